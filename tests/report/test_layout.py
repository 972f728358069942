"""How some awkward reports fall on the page."""

import re

import pytest
from charts import undrawn_html
from support import Page, binary, from_counts, labelled, measured, regression, scored

from evalsheet.report.measure import fitted, text_width


def test_a_label_is_cut_by_its_width_and_not_its_length():
    assert fitted("i" * 40, 100) == "i" * 40
    assert 85 < text_width(fitted("W" * 40, 100)) <= 100


def scaled(factor):
    return regression(measured().assign(y=lambda f: f.y * factor, p=lambda f: f.p * factor), unit="m")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (
            lambda: labelled(from_counts(90, 0, 0, 210)),
            r" 0.false alarms\. It catches 100% .*does better than a simple",
        ),
        (
            lambda: labelled(from_counts(30, 70, 30, 70)),
            "is not shown to beat .*: these data cannot tell the two apart",
        ),
        (
            lambda: labelled(from_counts(2, 0, 0, 2)),
            r"catches 100% .*\(likely range roughly 34–100%\).* not shown to beat",
        ),
        (
            lambda: binary(scored().assign(y=0)),
            "Only one outcome occurs .* cannot be judged.* cannot show whether it beats a simple rule",
        ),
        (
            lambda: binary(scored().assign(y=0), threshold=0.5),
            "There are no positive cases .* is unknown.* worse than never flagging",
        ),
        (lambda: scaled(1e-6), r"misses by 0\.000003\d m "),
        (lambda: scaled(1e9), r"misses by 3\.\d+bn m "),
    ],
    ids=["perfect", "useless", "four rows", "no positives", "none at a threshold", "tiny units", "huge units"],
)
def test_the_verdict_reads_true_at_the_edges(make, words):
    assert re.search(words, make().summary.verdict)


def test_a_perfect_score_and_a_handful_of_rows_each_draw_a_caveat():
    assert "leak" in labelled(from_counts(90, 0, 0, 210)).summary.verdict
    assert "only 4 cases" in labelled(from_counts(2, 0, 0, 2)).summary.caveat
    assert "very rough" not in labelled(from_counts(80, 9, 9, 210)).summary.caveat


def test_page_one_never_says_that_all_is_well_beside_a_failed_check():
    results = binary(scored(), gates="recall > 0.95")
    assert not results.findings
    assert "Does not pass: not cleared for release" in Page(undrawn_html(results)).text
