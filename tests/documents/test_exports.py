import io

import openpyxl
import pytest
from charts import undrawn_html
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from pypdf import PdfReader
from support import COSTS, Page, binary, scored

from evalsheet.documents.formats import render_files
from evalsheet.results import Estimate, cite

HOSTILE = ["=1+1", "@SUM(A1)", "a | b <img src=x> [link](http://x.example) **bold**", "+cmd|' /C calc'!A0"]
NINE_PARTS = [
    "Model details", "Intended use", "Factors", "Metrics", "Evaluation data", "Training data", "Quantitative analyses",
    "Ethical considerations", "Caveats and recommendations",
]  # fmt: skip
DATASHEET = ["motivation", "composition", "collection", "preprocessing", "uses", "distribution", "maintenance"]
PROSE = {
    "model": {
        "version": "1.10",
        "license": "Apache 2.0",
        "summary": "<script>x</script> ![i](http://x.example/i.png) *fine*",
    },
    "use": "Triage.",
    "factors": "Region.",
    "data": {
        role: {"name": "no", **{key: f"Its {role} {key}." for key in DATASHEET}} for role in ("training", "evaluation")
    },
    "ethics": "Consent.",
    "limitations": "One site.",
    "approvals": [{"name": "Model risk committee", "role": "Second line", "date": "2026-03-01"}],
}


@pytest.fixture(scope="module")
def results():
    frame = scored(1200)
    frame["g"] = [HOSTILE[row % 4] for row in range(1200)]
    frame.loc[frame.g == HOSTILE[2], "p"] = 0.1
    gates = ["recall >= 0.3", {"metric": "recall", "at_least": 0.3, "in_each": "g"}]
    return binary(
        frame, name="=HYPERLINK(1): #1", groups=["g"], gates=gates, threshold={"value": 0.3, "costs": COSTS}, **PROSE
    )


def export(results, name):
    (content,) = render_files(results, [name])[0].values()
    return content


def rendered(markdown):
    return Page("<body>" + MarkdownIt("commonmark").enable("table").render(markdown))


@pytest.fixture(scope="module")
def html(results):
    return undrawn_html(results)


def test_the_model_card_has_nine_parts_and_each_dataset_seven(html):
    section = html[html.index('<section id="card">') :].split("</section>")[0]
    assert [part for part in NINE_PARTS if f"<dt>{part}</dt>" in section] == NINE_PARTS
    assert all(f"Its {role} {key}." in section for role in ("training", "evaluation") for key in DATASHEET)
    assert "undocumented" not in html.lower()
    assert not any(word in Page(html).text.lower() for word in ("complian", "complies", "conform", "certif"))


def test_blank_parts_are_left_out_and_listed_once():
    html = undrawn_html(binary(scored(), use="Triage.", data={"training": {"name": "Ours", "uses": "This."}}))
    text = Page(html).text
    assert "<dt>Factors</dt>" not in html
    assert text.lower().count("ethical considerations") == 1
    assert "Motivation, composition, collection, preprocessing, distribution and maintenance." in text


def test_provenance_is_in_the_report_and_the_json(results, html):
    origin, text = results.provenance, Page(html).text
    assert (origin.seed, origin.inputs[0].rows, origin.approvals[0]["role"]) == (0, 1200, "Second line")
    for fact in (
        origin.inputs[0].sha256,
        origin.fingerprint,
        f"numpy {origin.versions['numpy']}",
        "Model risk committee, Second line, 2026-03-01",
    ):
        assert fact in text


def test_the_markdown_summary_has_the_verdict_and_gates_with_user_text_as_text(results):
    page = rendered(export(results, "md").decode())
    summary = results.summary
    for words in ("Does not pass", summary.reason, summary.opening, summary.served_worse[0].text):
        assert " ".join(words.split()) in page.text
    assert f"“{HOSTILE[2]}”: 0%" in page.text
    assert {"img", "a"}.isdisjoint(tag for tag, _ in page.tags)
    assert sum(tag == "td" for tag, _ in page.tags) == 2 * 3 + 4 * 3


def test_the_hub_card_loads_in_huggingface_hub(results):
    card = ModelCard(export(results, "hf").decode())
    found = {result.metric_type: result for result in card.data.eval_results}
    assert (card.data.model_name, card.data.license, found["recall"].dataset_name) == (
        "=HYPERLINK(1): #1",
        "apache-2.0",
        "no",
    )
    assert found["roc_auc"].metric_value == results.value("roc_auc")
    tags = [tag for tag, _ in rendered(card.text).tags]
    assert ("em" in tags, "script" in tags, "img" in tags) == (True, False, False)
    assert all(f"## {part}" in card.text for part in NINE_PARTS)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"data": {"evaluation": {"name": "Kreditanträge 2024"}}}, "kreditantrage-2024"),
        ({"data": {"evaluation": {"name": "Straße / 不良 (test)"}}}, "strasse-test"),
        ({"data": {"evaluation": {"name": "不良"}}}, "unnamed"),
        ({"hub": {"dataset": "kreditanträge-2024"}}, "kreditantrage-2024"),
        ({"hub": {"dataset": "My-Org/loans_v1.0"}}, "My-Org/loans_v1.0"),
    ],
)
def test_the_dataset_id_is_one_that_the_hub_accepts(keys, expected):
    card = ModelCard(export(binary(scored(40), **keys), "hf").decode())
    assert card.data.eval_results[0].dataset_type == expected


def test_the_workbook_has_every_number_as_a_number_and_no_formula(results):
    book = openpyxl.load_workbook(io.BytesIO(export(results, "xlsx")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n", "b"}
    assert not any(cell.hyperlink for cell in cells)
    assert set(HOSTILE) <= {cell.value for cell in cells}
    assert (book["Estimates"].max_row, book["Gaps"].max_row) == (len(results.estimates) + 1, len(results.gaps) + 1)
    head, *rows = book["Thresholds"].values
    row = next(row for row in rows if row[:2] == (0.3, "model"))
    assert row[head.index("recall")] == pytest.approx(results.value("recall"))


def test_the_workbook_takes_settings_that_it_has_never_met_and_lists_what_a_finding_cites(results):
    new = [Estimate(metric="recall", at={"top/k": 5, "iou": iou}, value=iou / 2, n=1) for iou in (0.5, 0.75)]
    finding = results.findings[0].model_copy(update={"records": cite(new[0])})
    changed = results.model_copy(update={"estimates": [results.estimates[0], *new], "findings": [finding]})
    book = openpyxl.load_workbook(io.BytesIO(export(changed, "xlsx")))
    assert list(book["By top k and iou"].values) == [
        ("top/k", "iou", "model", "n", "recall"),
        (5, 0.5, "model", 1, 0.25),
        (5, 0.75, "model", 1, 0.375),
    ]
    cited = dict(zip(*book["Findings"].values, strict=True))["records"]
    assert cited == "estimates (metric = recall; model = model; at = top/k = 5.0; iou = 0.5)"


def test_the_brief_is_page_one_alone_however_much_it_holds(results):
    crowded = results.model_copy(
        update={"summary": results.summary.model_copy(update={"measure": "A long reason. " * 90})}
    )
    for each in (results, crowded):
        (page,) = PdfReader(io.BytesIO(export(each, "brief"))).pages
        text = " ".join(page.extract_text().split())
        assert all(words in text for words in ("Release checks", "Sign-off", results.provenance.fingerprint))
        assert "Evidence" not in text


def test_code_in_the_cards_prose_reaches_the_hub_unchanged_and_an_open_fence_is_contained(tmp_path):
    results = binary(scored(), limitations="Use when `age < 65`, not <b>after</b>.", ethics="```\nleft open")
    text = results.write(tmp_path, "hf")[0].read_text("utf-8")
    assert "Use when `age < 65`, not \\<b>" in text
    assert "\n```" not in text
