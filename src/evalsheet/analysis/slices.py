"""The one way to measure slices of the rows: groups, sets, parts, folds, runs, periods or a task's own."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from evalsheet.analysis.records import estimate
from evalsheet.analysis.study import Study
from evalsheet.dataset.groups import Group
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.results import Estimate, Slice

Metrics = Sequence[Metric[Any]]


class Subset(NamedTuple):
    """A slice with its rows."""

    kind: str
    slice: Slice
    rows: Rows

    @property
    def identity(self) -> dict[str, Any]:
        """The fields that place a record in it."""
        return {"slice": self.slice, "slice_kind": self.kind}


class Measurement(NamedTuple):
    subset: Subset
    scorecard: Scorecard
    estimates: list[Estimate]


def subsets(study: Study[Any, Any], kind: str, groups: Iterable[Group]) -> list[Subset]:
    return [Subset(kind, group.slice, study.rows.other(group.index)) for group in groups]


def measure_slices(
    study: Study[Any, Any], slices: Iterable[Subset], metrics: Metrics | None = None, *, beside: Metrics = ()
) -> Iterator[Measurement]:
    """The model on these `metrics`, or on all that it has, and the baseline and the rivals on those `beside`."""
    for subset in slices:
        scorecard = study.scorecard if subset.rows is study.rows else study.scorecard_on(subset.rows)
        found = [estimate(metric, scorecard[metric], **subset.identity) for metric in metrics or scorecard]
        yield Measurement(subset, scorecard, [*found, *(_others(study, subset, scorecard, beside) if beside else ())])


def slice_estimates(
    study: Study[Any, Any], slices: Iterable[Subset], metrics: Metrics | None = None, *, beside: Metrics = ()
) -> Iterator[Estimate]:
    return (each for found in measure_slices(study, slices, metrics, beside=beside) for each in found.estimates)


def _others(study: Study[Any, Any], subset: Subset, own: Scorecard, metrics: Metrics) -> Iterator[Estimate]:
    baselines, rivals = study.baselines_for(own), study.rivals_on(subset.rows)
    for metric in metrics:
        if baseline := baselines.get(metric):
            yield estimate(metric, baseline.estimator, model="baseline", rule=baseline.rule, **subset.identity)
        for name, scorecard in rivals.items():
            if metric in scorecard:
                yield estimate(metric, scorecard[metric], model=name, **subset.identity)
