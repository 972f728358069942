"""Page one: its status, its four answers, the readers' names, and what it holds back."""

import numpy as np
import pandas as pd
import pytest
from charts import undrawn_html
from pages import Page
from support import binary

from evalsheet.documents.html import render_html
from evalsheet.documents.markdown import render_markdown
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.front import front_page
from evalsheet.results import Finding, Gate, Point
from evalsheet.wording.attention import merged
from evalsheet.wording.breakdown import base_of, out_of_every
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import for_whom, with_unit
from evalsheet.wording.status import about_the_checks, reason_for, status_of

NAMES = {"credit_file": "credit history", "credit_file=thin": "people new to credit", "THICK": "long"}


@pytest.fixture(scope="module")
def loans():
    """The model catches 80 of 100 defaults in one group and 40 in the other. Each has 60 false alarms in 400."""
    cells = [(1, 0.9), (1, 0.1), (0, 0.9), (0, 0.1)]
    frame = pd.DataFrame(np.repeat(cells * 2, [80, 20, 60, 340, 40, 60, 60, 340], axis=0), columns=["y", "p"])
    return binary(
        frame.assign(y=frame.y.astype(int), credit_file=np.repeat(["thick", "thin"], 500)),
        score_type="ranking",
        unit="loans",
        event="default",
        groups=["credit_file"],
        names=NAMES,
        threshold={"value": 0.5, "costs": {"miss": 500, "false_alarm": 100, "unit": "£"}},
        gates=["cost <= 90000"],
    )


def gate(status, severity="block"):
    return Gate(rule="", status=status, severity=severity, title="", observed="", metric="recall", brief=status)


def finding(severity):
    return Finding(code="any", severity=severity, message=severity, advice="", evidence="")


@pytest.mark.parametrize(
    ("gates", "findings", "status", "reason"),
    [
        ([gate("pass")], [finding("note")], "passes its checks", "pass"),
        ([gate("pass")], [finding("warning")], "passes, with warnings", "Warning: warning"),
        ([gate("pass"), gate("fail", "warn")], [], "passes, with warnings", "Warning: fail"),
        (
            [gate("fail", "warn")],
            [finding("warning"), finding("critical")],
            "passes its checks, but has a serious fault",
            "Serious fault: critical",
        ),
        ([gate("inconclusive"), gate("fail")], [finding("critical")], "does not pass", "fail"),
        ([gate("fail", "warn"), gate("inconclusive")], [], "not yet shown to pass", "inconclusive"),
        ([], [finding("critical")], "no checks were set", "Serious fault: critical"),
    ],
)
def test_the_status_comes_with_the_reason_that_matters_most(loans, gates, findings, status, reason):
    results = loans.model_copy(update={"gates": gates, "findings": findings})
    assert (status_of(results), reason_for(results)) == (status, reason)


@pytest.mark.parametrize(
    ("missed", "findings", "opening"),
    [
        (1, [], "The warning comes from an extra check,"),
        (2, [], "The warning comes from one of 2 extra checks,"),
        (1, [finding("critical")], "It misses an extra check,"),
    ],
)
def test_a_warning_is_traced_to_the_check_that_was_not_required(loans, missed, findings, opening):
    results = loans.model_copy(update={"gates": [gate("pass"), *[gate("fail", "warn")] * missed], "findings": findings})
    assert list(about_the_checks(results))[-1].startswith(opening)


def test_a_serious_fault_is_set_as_heavily_as_a_failure_even_with_no_checks(loans):
    faulty = loans.model_copy(update={"gates": [], "findings": [finding("critical")]})
    assert [front_page(each, 0, Additions()).weight for each in (loans, faulty)] == ["wary", "grave"]


def test_each_question_is_answered_in_the_readers_words(loans):
    summary = loans.summary
    assert summary.opening.startswith("The model is wrong on 20 of every 100 loans")
    assert [part.number for part in summary.breakdown.parts] == ["12", "8", "12", "68"]
    assert summary.comparison[0].text.startswith("Not compared.")
    harm = "It misses more default cases for people new to credit: it catches 40% of them, against 80% elsewhere."
    assert (summary.reason, summary.served_worse[0].text) == (f"Warning: {harm}", harm)
    assert "Its mistakes cost £52,000 per 1,000 loans. Needed: at most £90,000." in summary.release
    assert summary.doubts[0].text.endswith("If it had seen them, it will do worse in use.")


def test_documents_use_the_names_and_records_keep_the_files_own(loans):
    assert {"credit_file": "thin"} in [gap.slice for gap in loans.gaps]
    assert loans.findings[0].slice == {"credit_file": "thin"}
    for text in (Page(undrawn_html(loans)).text, render_markdown(loans)):
        assert "people new to credit" in text
        assert "“thin”" not in text


def test_a_name_for_one_group_stands_alone_and_one_for_a_value_keeps_its_column():
    slices = {"credit_file": "thin"}, {"credit_file": "thick"}, {"coat_type": "thin"}
    with readers_words(NAMES):
        said = list(map(for_whom, slices))
    assert said == ["for people new to credit", "for credit history “long”", "for coat type “thin”"]
    assert for_whom(slices[0]) == "for credit file “thin”"


def test_a_currency_goes_before_its_digits_and_after_their_sign():
    said = [with_unit("−40", unit) for unit in ("£", "US$", "hours", None)]
    assert said == ["−£40", "−US$40", "−40 hours", "−40"]


def test_warnings_about_one_group_are_merged_and_the_gravest_comes_first():
    north = {"site": "north"}
    points = [
        Point(text="A note.", severity="note"),
        Point(text="It is slow for site “north”.", severity="warning", slice=north),
        Point(text="It is late for site “north”.", severity="warning", slice=north),
        *[Point(text="A leak.", severity="critical")] * 2,
    ]
    texts = ["A leak.", "It is slow for site “north”. It is late there.", "A note."]
    assert [point.text for point in merged(points)] == texts


def test_the_mistakes_add_up_to_their_own_rounding_and_the_parts_to_the_whole():
    for sizes in np.random.default_rng(0).dirichlet([1, 1, 1, 3], 200):
        styles = ["good", "bad", "poor", "fair"]
        breakdown = out_of_every("cases", {style: (size, style) for size, style in zip(sizes, styles, strict=True)})
        _, missed, alarms, _ = (int(part.number.replace(",", "")) for part in breakdown.parts)
        base = base_of(breakdown)
        assert breakdown.title == f"Out of every {base:,} cases"
        assert missed + alarms == round(base * (sizes[1] + sizes[2]))


def test_further_measures_give_way_before_any_warning_does(loans):
    def page(count):
        doubts = [Point(text=f"Doubt {each}. " * 20, severity="warning") for each in range(count)]
        summary = loans.summary.model_copy(update={"doubts": doubts})
        front = front_page(loans.model_copy(update={"summary": summary}), 0, Additions())
        return len(front.evidence.gauges), front.answers[-1].left_out

    pages = [page(count) for count in range(1, 13)]
    assert (pages[0][0] > 1, pages[-1][1] > 0) == (True, True)
    assert all(gauges == 1 for gauges, left_out in pages if left_out)


def test_the_sign_off_has_the_cards_approvals_or_else_lines_to_sign(loans):
    card = type(loans.settings).model_validate(loans.card | {"approvals": [{"name": "Risk <b>", "date": "1 May"}]})
    signed = loans.model_copy(update={"settings": card})
    blank, named = (Page(render_html(each, brief=True)).text.partition("Sign-off")[2] for each in (loans, signed))
    assert ("Signature" in blank, "Risk <b> · 1 May" in named) == (True, True)
