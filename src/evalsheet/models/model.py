"""What the analyses need from any model."""

from typing import Any, NamedTuple, Protocol

from evalsheet.metrics.metric import Metric
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Sample, Scorecard


class Model(Protocol):
    def on(self, rows: Rows) -> Scorecard: ...


class Baseline(NamedTuple):
    rule: str
    """Completes "The model beats …"."""
    sample: Sample[Any]


Baselines = dict[Metric[Any], Baseline]
"""A baseline must be hard to beat for the metric in question, so each metric has its own."""


def column_baselines(column: str, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(f"the baseline in column “{column}”", sample) for metric, sample in scorecard.items()}
