"""One metric at one setting, alone or against another model, measured on whichever rows a gate covers."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from evalsheet.analysis.records import difference, estimate, measured
from evalsheet.analysis.repeats import folds, runs
from evalsheet.analysis.study import Analysis, Study
from evalsheet.results import Difference, Estimate, Measured, Results, Setting, Slice
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.repeats import across_runs


class Question(NamedTuple):
    metric: str
    against: str | None
    at: Setting

    def recorded(self, results: Results, slice: Slice) -> Measured | None:
        if self.against:
            return results.difference(self.metric, against=self.against, slice=slice, at=self.at)
        return results.estimate(self.metric, slice=slice, at=self.at)

    def is_answered_by(self, record: Measured) -> bool:
        found = record.metric, getattr(record, "against", None), record.at
        return (
            isinstance(record, Estimate | Difference) and record.model == "model" and not record.slice and found == self
        )

    def unanswered(self, n: int) -> Measured:
        return Measured(metric=self.metric, at=self.at, value=None, reason="these rows do not allow it", n=n)


def answer(study: Study[Any, Any], question: Question, analyses: tuple[Analysis, ...]) -> Measured | None:
    """From the scorecard if it can be, and otherwise from the first of the task's analyses that gives it."""
    metric = next((metric for metric in study.scorecard if metric.key == question.metric), None)
    if metric and not question.at:
        if not question.against:
            return estimate(metric, study.scorecard[metric])
        baselines = {metric: baseline.estimator for metric, baseline in study.baselines.items()}
        other = (baselines if question.against == "baseline" else study.rivals[question.against]).get(metric)
        return difference(metric, study.scorecard[metric], other, question.against) if other else None
    if "threshold" in question.at:
        listed = study.card.threshold.model_copy(update={"table": [question.at["threshold"]]})
        study = replace(study, card=study.card.model_copy(update={"threshold": listed}))
    records = chain.from_iterable(
        analysis(study) for analysis in ((folds, runs) if "over" in question.at else analyses)
    )
    return next((each for each in records if isinstance(each, Measured) and question.is_answered_by(each)), None)


def mean_over_runs(
    study: Study[Any, Any], question: Question, pooled: Measured, analyses: tuple[Analysis, ...]
) -> Measured:
    """The `pooled` record itself unless these rows come from several training runs."""
    runs = (study.on(study.rows.other(part.index)) for part in study.dataset.repetitions.get("runs", []))
    return averaged(study, pooled, (answer(run, question, analyses) for run in runs))


def averaged(study: Study[Any, Any], pooled: Measured, in_each_run: Iterable[Measured | None]) -> Measured:
    has_runs = len(study.dataset.repetitions.get("runs", [])) > 1
    if not has_runs or pooled.value is None or pooled.low is None or pooled.high is None:
        return pooled
    values = np.array([each and each.value for each in in_each_run], float)
    fields: dict[str, Any] = {"value": None, "low": None, "high": None, "reason": "some runs have no value for it"}
    if np.isfinite(values).all():
        mean, rows = float(values.mean()), Interval(pooled.low, pooled.high, pooled.method)
        # A rate near its bound has a lopsided interval, which a t interval would cut short.
        around_the_mean = rows.shifted(mean - pooled.value)
        fields = measured(mean, hull(around_the_mean, across_runs(values, rows, study.rows.options.level) or rows))
    return pooled.model_copy(update=fields | {"at": pooled.at | {"over": "runs"}})
