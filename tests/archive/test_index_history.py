"""The order of a model's reports in the index, and the metric that its history is told in."""

import re

import pandas as pd
import pytest
from charts import without_drawing
from support import Page, binary, scored

from evalsheet.report.index import Entry, render_index
from evalsheet.wording.periods import written_end


def index_of(*reports):
    with without_drawing():
        return Page(render_index([Entry.of(each, "", [], [], is_superseded=False) for each in reports], [])).text


def test_reports_follow_their_datas_period_and_a_rarer_outcome_does_not_change_the_metric():
    rare = binary(scored(900, centre=-5.5), data={"evaluation": {"period": "Q1 2026"}})
    dated = binary(scored(200, 1).assign(day=pd.date_range("2025-01-01", periods=200)))
    first = binary(scored(200, 2), data={"evaluation": {"period": "Q4 2024"}})
    assert (rare.setup.headline, first.setup.headline) == ("average_precision", "roc_auc")
    text = index_of(rare, dated, first)
    assert re.findall(r"Q\d \d{4}|to \d{4}-\d\d-\d\d", text) == ["Q1 2026", "to 2025-07-19", "Q4 2024"]
    assert "ROC AUC over time" in text
    assert "Brier score over time" in index_of(rare, first, binary(scored(99), headline="brier"))


@pytest.mark.parametrize(
    ("period", "end"),
    [
        ("2025Q3", "2025-09-31"),
        ("H1 2025", "2025-06-31"),
        ("January to June 2024", "2024-06-31"),
        ("1 Dec 2023 – 15th February 2024", "2024-02-15"),
        ("March 3, 2024", "2024-03-03"),
        ("2024-01-01 to 2024-03-15", "2024-03-15"),
        ("202411", "2024-11-31"),
        ("2019–2021", "2021-12-31"),
        ("the last 1000 days", None),
    ],
)
def test_a_written_period_ends_at_the_last_time_that_it_names(period, end):
    assert written_end(period) == end
