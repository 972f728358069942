"""What a task has to supply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalsheet.analysis.study import Analysis, Study
from evalsheet.data.columns import Columns
from evalsheet.errors import InputError, quote, suggest
from evalsheet.metrics.metric import Metric
from evalsheet.results import Results, Summary
from evalsheet.samples.sample import Scorecard


@dataclass(frozen=True)
class Task:
    metrics: tuple[Metric[Any], ...]
    prepare: Callable[[Any, Columns], Study[Any, Any]]
    """From the task's card and its columns to a study."""
    analyses: tuple[Analysis, ...]
    summarise: Callable[[Results], Summary]


def choose_headline(columns: Columns, scorecard: Scorecard, default: Metric[Any]) -> Metric[Any]:
    if not (asked := columns.card.headline):
        return default
    options = {metric.key: metric for metric in scorecard if metric.better in ("higher", "lower")}
    if asked.metric.lower() not in options:
        cause = f"{quote(asked.metric)} is not a metric by which this card and these columns can judge the model."
        raise InputError(columns.source.problem(("headline",), cause, suggest(asked.metric, options)))
    return options[asked.metric.lower()]


def supported(scorecard: Scorecard, *metrics: Metric[Any]) -> list[Metric[Any]]:
    """Those of the metrics that the scorecard has, once each and in order."""
    return [metric for metric in dict.fromkeys(metrics) if metric in scorecard]
