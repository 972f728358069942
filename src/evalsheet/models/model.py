"""What the analyses need from any model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.metrics.metric import Metric
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Sample, Scorecard


class Model(Protocol):
    @property
    def truth(self) -> NDArray[Any]: ...

    def on(self, rows: Rows) -> Scorecard: ...

    def errors(self, rows: Rows) -> list[Floats]:
        """Each row's error, by one measure or several. Whether these bunch shows whether the rows are dependent."""

    def take(self, order: Ints) -> Self: ...

    def arrays(self) -> list[NDArray[Any]]:
        """The truth and the predictions."""

    @property
    def skill(self) -> "Skill": ...

    def predicting(self, means: Floats) -> Self:
        """A model of the same kind that knows only each row's expected truth."""


class Skill(NamedTuple):
    """A metric that means the same on rows with another mix of outcomes, and what guessing scores on it."""

    metric: Metric[Any]
    chance: float


TaskModel = TypeVar("TaskModel", bound=Model)


@dataclass(frozen=True)
class Models(Generic[TaskModel]):
    model: TaskModel
    baseline: TaskModel | None
    rivals: dict[str, TaskModel]

    def __iter__(self) -> Iterator[TaskModel]:
        return iter([self.model, *filter(None, [self.baseline]), *self.rivals.values()])

    def take(self, order: Ints) -> "Models[TaskModel]":
        rivals = {name: rival.take(order) for name, rival in self.rivals.items()}
        return Models(self.model.take(order), self.baseline and self.baseline.take(order), rivals)


class Baseline(NamedTuple):
    rule: str
    """Completes "The model beats …"."""
    sample: Sample[Any]


Baselines = dict[Metric[Any], Baseline]
"""A baseline must be hard to beat for the metric in question, so each metric has its own."""


def column_baselines(column: str, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(f"the baseline in column “{column}”", sample) for metric, sample in scorecard.items()}
