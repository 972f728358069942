import re
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib as mpl
import pytest
from charts import undrawn_html
from support import COSTS, Page, binary, from_counts, labelled, measured, pdf_pages, regression, scored

from evalsheet import Results
from evalsheet.documents.html import render_html

FULL = {"threshold": {"value": 0.3, "costs": COSTS}, "prevalence": [0.01], "groups": ["g"]}
IN_FULL = {"full": True}
SHORT = {"omit": ["thresholds", "ranking", "calibration", "glossary", "methods", "by-group"]}
MARKUP = ["<script>alert(1)</script>", "$10-$20", "_other", "{{ 7*7 }}", "a\x07b", "--> & \"'"]


def page(results):
    return Page(undrawn_html(results))


def figure_titles(html):
    return re.findall(r"Figure \d+</span> ([^<]+)", html)


@pytest.fixture(scope="module")
def full():
    return binary(scored(1000), unit="loans", event="default", **FULL, report=IN_FULL)


@pytest.fixture(scope="module")
def full_html(full):
    return render_html(full)


def test_a_binary_report_has_every_figure(full_html):
    assert figure_titles(full_html) == [
        "Confusion matrix", "Rates against the threshold", "Cost against the threshold", "Decision curve",
        "Gains curve", "ROC curve", "Precision against recall", "Scores by outcome", "Reliability",
        "Precision against the base rate", "Results by g",
    ]  # fmt: skip


def test_the_bins_sizes_are_drawn_only_when_they_are_uneven(full_html):
    assert "Rows in each bin" not in figure_titles(full_html)
    assert re.search(r"Each bin holds 9\d to 1[01]\d rows", full_html)
    assert "Rows in each bin" in figure_titles(undrawn_html(binary(scored(), calibration={"strategy": "uniform"})))


def test_recalibration_is_drawn_only_where_it_helps():
    titles = figure_titles(undrawn_html(binary(scored(1000).assign(p=lambda f: f.p**3))))
    assert "Reliability, after recalibration" in titles


def test_rare_positives_put_precision_and_recall_first():
    titles = figure_titles(undrawn_html(binary(scored(3000, centre=-4.5))))
    assert titles.index("Precision against recall") < titles.index("ROC curve")


def test_a_regression_report_has_its_figures_and_advice():
    html = undrawn_html(
        regression(measured().assign(y=lambda f: f.y - f.y[0]), prediction_intervals={0.8: ["low", "high"]})
    )
    assert figure_titles(html) == [
        "Predicted against actual",
        "Residuals",
        "Distribution of errors",
        "Error by size of the prediction",
    ]
    for words in ("use MAE", "use RMSE", "MAPE is withheld, because a true value is zero", "Too narrow"):
        assert words in Page(html).text


def test_interval_coverage_is_tabulated_for_each_group():
    frame = measured().assign(high=lambda f: f.high.where(f.g != "b", f.low))
    text = page(regression(frame, groups=["g"], prediction_intervals={0.8: ["low", "high"]}, report=IN_FULL)).text
    assert re.search(r"Interval coverage claimed 80%\d\d% [\d–]+%0% ", text)


def test_an_approximate_interval_is_hedged_in_the_verdict():
    for score_type in ("probability", "ranking"):
        assert "likely range roughly" in binary(scored(60), score_type=score_type, weight="w").summary.verdict


def test_page_one_stands_alone(full, full_html):
    first, second, *others = pdf_pages(full_html)
    assert re.match(
        r"The model is wrong on \d+ of every 100 loans \(likely range \d+–\d+\): \d+.missed", full.summary.opening
    )
    for words in (
        full.summary.reason,
        full.summary.opening,
        full.summary.comparison[0].text,
        "Which rows",
        "1,000 loans",
        "Which measure",
        "Which baseline",
        "Who is served worse",
        "Sign-off",
    ):
        assert "".join(words.split()) in "".join(first.split())
    last = re.findall(r'<li><a href="#[\w-]+">([^<]+)', full_html)[-1]
    contents = (first + second).partition("Contents")[2].partition(last)[0]
    listed = [int(number) for number in re.findall(r"(\d+)\. ?[A-Z]", contents + "E")]
    assert listed == list(range(1, full_html.count("<section ") + 1))
    assert all(full.provenance.fingerprint in text for text in (first, second, *others))
    assert len(others) <= 11


def test_page_one_holds_back_findings_sooner_than_overflow():
    frame = scored(4000, centre=-5).assign(p=lambda f: f.p**0.5, y=lambda f: f.y.mask(f.index < 5))
    wordy = {"name": "A long name " * 9, "headline": {"metric": "precision", "why": "Reviewers are scarce. " * 9}}
    results = binary(
        frame, missing="drop", threshold={"value": 0.3, "chosen_on": "test"}, weight="w", report=SHORT, **wordy
    )
    crowded = results.summary.model_copy(update={"doubts": results.summary.doubts * 6})
    first, second, *_ = pdf_pages(undrawn_html(results.model_copy(update={"summary": crowded})))
    assert ("more, under Findings" in first, "Sign-off" in first, "Contents" in second) == (True, True, True)


def test_the_outcomes_on_page_one_add_up(full_html):
    assert sum(map(int, re.findall(r"<strong>(\d+)</strong> (?:caught|missed|false alarms|rightly)", full_html))) == 100


def test_the_threshold_table_marks_the_operating_and_the_cheapest_rows(full, full_html):
    text = Page(full_html).text
    assert "0.3 in use" in text
    assert f"{full.series['threshold_table'].facts['cheapest']} cheapest" in text


def test_base_rates_are_told_in_natural_frequencies():
    text = page(labelled(from_counts(tp=99, fp=1, fn=1, tn=99), prevalence=[0.001])).text
    assert (
        "10,000 would hold 10 positive cases. The model would catch about 10 and raise about 100 false alarms" in text
    )


def test_the_html_is_one_file_whose_links_all_land(full_html):
    document = Page(full_html)
    assert all(source.startswith("data:image/svg+xml,") for source in document.attributes("src"))
    assert {link[1:] for link in document.attributes("href")} <= set(document.attributes("id"))
    assert all(attributes["alt"] for tag, attributes in document.tags if tag == "img")
    assert set(re.findall(r"url\((\w+):", full_html)) == {"data"}


def test_the_report_is_rebuilt_from_the_json_alone_whatever_matplotlibs_settings(full, full_html):
    with mpl.rc_context({"lines.linewidth": 9, "axes.facecolor": "red", "svg.fonttype": "none"}):
        assert render_html(Results.model_validate_json(full.model_dump_json())) == full_html


def test_users_text_stays_text():
    attack = "<img src=x onerror=alert(1)> ![x](file:///etc/passwd) [y](javascript:alert(1)) [z](file:///etc/passwd)"
    frame = scored().assign(g=MARKUP * 50)
    html = render_html(
        binary(
            frame,
            name="</title><b>",
            groups=["g"],
            event="$a^$",
            ethics=f"# Head\n**Bold** {attack}",
            report={"omit": ["calibration", "glossary", "methods", "by-group", "measures", "protocol"]},
        )
    )
    document = Page(html)
    assert not {"script", "b"} & {tag for tag, _ in document.tags}
    assert all(link.startswith("#") for link in document.attributes("href"))
    assert "<strong>Bold</strong>" in html
    assert [tag for tag, _ in document.tags].count("h1") == 1
    assert all(name.replace("\x07", "\ufffd") in document.text for name in MARKUP)
    for source in document.attributes("src"):
        assert ElementTree.fromstring(unquote(source.partition(",")[2])).tag.endswith("svg")
    assert "<script>alert(1)</script>" in "".join(pdf_pages(html)).replace(" ", "")


def test_the_cards_prose_and_what_was_not_assessed_are_shown():
    prose = {
        "use": {"out_of_scope": "Hiring"},
        "risks": [{"risk": "Drift", "mitigation": "Refit"}],
        "approvals": ["The board"],
    }
    text = page(labelled(from_counts(9, 3, 4, 20), **prose)).text
    for words in ("Hiring", "Drift", "Refit", "The board", "They need a score column", "names no columns under groups"):
        assert words in text


def test_long_prose_loses_no_line_between_pages():
    prose = "\n\n".join(f"Paragraph number {n}." for n in range(150))
    text = " ".join(
        pdf_pages(undrawn_html(labelled(from_counts(9, 3, 4, 20), limitations=prose, report={"sections": ["card"]})))
    )
    assert re.findall(r"Paragraph number (\d+)", text) == [str(n) for n in range(150)]


EDGES = {
    "one row": lambda: binary({"y": [1], "p": [0.7], "g": ["a"]}, **FULL),
    "four perfect rows": lambda: binary({"y": [0, 0, 1, 1], "p": [0, 0, 1, 1], "g": list("abab")}, min_group=1, **FULL),
    "no positives": lambda: binary(scored().assign(y=0), **FULL),
    "all positive": lambda: binary(scored().assign(y=1), weight="w", **FULL),
    "always zero": lambda: binary(scored().assign(p=0), **FULL),
    "always one": lambda: binary(scored().assign(p=1), threshold={"value": 1, "costs": {"miss": 0, "false_alarm": 0}}),
    "no threshold": lambda: binary(scored().assign(p=lambda f: f.p * 1e12), score_type="ranking", prevalence=0.1),
    "huge logits": lambda: binary(scored().assign(p=lambda f: (f.p - 0.5) * 5000), score_type="logit", **FULL),
    "one number": lambda: regression({"y": [3], "p": [4]}),
    "all zero": lambda: regression(measured().assign(y=0, p=0), groups=["g"]),
    "perfect numbers": lambda: regression(measured().assign(p=lambda f: f.y), groups=["g"]),
    "tiny units": lambda: regression(measured().assign(y=lambda f: f.y * 1e-15, p=lambda f: f.p * 1e-15), groups=["g"]),
    "huge units": lambda: regression(measured().assign(y=lambda f: f.y * 1e40, p=lambda f: f.p * 1e40), groups=["g"]),
}  # fmt: skip
ODD_AXES = {"one row", "huge logits", "one number", "all zero", "tiny units", "huge units"}


@pytest.mark.parametrize("edge", EDGES)
def test_edge_cases_render_without_leaking_a_non_number(edge):
    document = Page(render_html(EDGES[edge]())) if edge in ODD_AXES else page(EDGES[edge]())
    assert not re.findall(
        r"\bnan\b|\binf\b|None\b(?! (?:are|was|of) )|\(\)|range \)",
        " ".join([document.text, *document.attributes("alt")]),
    )
