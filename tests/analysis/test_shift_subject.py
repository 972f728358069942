"""Shifted sets beside a split, the set that a report is about, and the stability of the scores."""

import numpy as np
import pandas as pd
import pytest
from charts import undrawn_html
from scipy import stats
from support import BINARY, Page, binary, codes, refusal, scored

from evalsheet.analysis.stability import deciles, stability
from evalsheet.card.schema import Intervals
from evalsheet.estimators.rows import Rows

Q1, Q2 = scored(900, decimals=9), scored(700, 1, decimals=9)
Q3 = scored(800, 2, centre=0.6, decimals=9).assign(p=lambda frame: frame.old)
QUARTERS = pd.concat([Q1.assign(q="Q1", part="train"), Q2.assign(q="Q2", part="test"), Q3.assign(q="Q3", part="test")])


def psi(before, after):
    edges = [-np.inf, *np.quantile(before, np.arange(1, 10) / 10), np.inf]
    counts = [pd.cut(side, edges).value_counts(sort=False) for side in (before, after)]
    return stats.entropy(*counts) + stats.entropy(*counts[::-1])


def test_the_subject_is_scored_and_every_set_is_set_against_the_reference():
    gates = [{"rule": "roc_auc >= 0.76", "rows": rows} for rows in ("all", "reference", "subject")]
    shift = {"column": "q", "reference": "Q1", "subject": "q3"}
    results = binary(QUARTERS.drop(columns="part"), shift=shift, gates=[*gates, "psi <= 0.1"], compare=["old"])
    assert (results.setup.n, results.value("brier")) == (800, pytest.approx(((Q3.p - Q3.y) ** 2).mean()))
    for name, frame in (("Q2", Q2), ("Q3", Q3)):
        assert results.estimate("psi", slice={"q": name}).value == pytest.approx(psi(Q1.p, frame.p))
    assert results.estimate("psi", model="old", slice={"q": "Q2"}).value == pytest.approx(psi(Q1.old, Q2.old))
    assert {str(change.reference) for change in results.contrasts} == {"{'q': 'Q1'}"}
    assert [gate.status == "pass" for gate in results.gates] == [False, True, False, False]
    assert [gate.observed[:17] for gate in results.gates[1:]] == [
        "On the reference ",
        "On “Q3” alone: 0.",
        "Against “Q1”. Wor",
    ]
    assert "It does worse for q “Q3” than for q “Q1”:" in results.summary.verdict
    assert "are about “Q3” alone" in Page(undrawn_html(results)).text


def test_a_reference_among_the_training_rows_gives_psi_and_no_blame_for_a_fall():
    results = binary(QUARTERS[QUARTERS.q != "Q2"], split="part", shift={"column": "q", "reference": "Q1"})
    assert (results.setup.subject, results.setup.n, results.setup.shifted) == ("Q3", 800, 0)
    assert results.estimate("psi", slice={"q": "Q3"}).value == pytest.approx(psi(Q1.p, Q3.p))
    assert "shift_drop" not in codes(results)
    assert "which it learned from" in Page(undrawn_html(results)).text


def test_one_column_can_hold_both_the_split_and_the_sets():
    frame = QUARTERS.assign(part=QUARTERS.part.where(QUARTERS.q != "Q3", "oot"))
    results = binary(frame, split="part", shift={"column": "part", "reference": "test"})
    assert (results.setup.n, results.setup.parts) == (700, {"training": 900})
    assert [finding.slice for finding in results.findings if finding.code == "shift_drop"] == [{"part": "oot"}]
    frame = frame[frame.part != "test"].assign(old=lambda rows: rows.old.where(rows.part == "oot"))
    results = binary(frame, split="part", shift={"column": "part", "reference": "train"}, compare=["old"])
    assert results.estimate("roc_auc", model="old", slice={"part": "train"}) is None
    assert "This is the set “oot”" in Page(undrawn_html(results)).text


@pytest.mark.parametrize(
    ("shift", "frame", "cause"),
    [
        ({"reference": "Q1"}, QUARTERS, "Add `subject`, with one of 'Q2', 'Q3'"),
        ({"reference": "Q2", "subject": "Q1"}, QUARTERS, "no test row has 'Q1'"),
        ({"reference": "Q2", "subject": "q2"}, QUARTERS, "the subject is the reference"),
        ({"reference": "Q2", "subject": "Q3"}, QUARTERS[1595:], "the reference has 5 rows"),
        ({"reference": "Q1"}, QUARTERS[:1600].assign(p=[None] * 900 + [0.5] * 700), "no rows that can be scored"),
        ({"reference": "Q1"}, QUARTERS[:1600].assign(q=["Q0"] * 3 + ["Q1"] * 897 + ["Q2"] * 700), "all but a few"),
    ],
)
def test_a_subject_or_reference_that_cannot_be_used_is_refused(shift, frame, cause):
    assert cause in refusal(BINARY | {"split": "part", "shift": {"column": "q"} | shift}, frame)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([1] * 5 + [2] * 95, [1] * 50 + [2] * 50, 0.45 * np.log(10) + 0.45 * np.log(1.9)),
        ([1] * 50 + [2] * 50, [1] * 100, 0.5 * np.log(2) + 0.495 * np.log(100)),
        ([1] * 100, [2] * 100, None),
    ],
)
def test_tied_scores_stay_together_and_an_empty_band_gets_half_a_row(before, after, expected):
    scores, rows = np.array(before + after, float), Rows(np.arange(100), None, Intervals())
    found, _ = stability(deciles(scores, rows, 1), scores, rows.other(np.arange(100, 200)))
    assert found.value == pytest.approx(expected)
