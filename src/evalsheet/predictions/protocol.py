"""What the analyses need from any model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.merged import Within
from evalsheet.estimators.estimator import NO_CAVEATS, Caveats, Estimator, Fixed, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric


class Predictions(Protocol):
    def on(self, rows: Rows) -> Scorecard: ...

    def errors(self, rows: Rows) -> list[Floats]:
        """Each row's error, by one measure or several. Whether these bunch shows whether the rows are dependent."""

    def distributions(self) -> list["Distribution"]:
        """What could move from one test set to another."""

    def take(self, order: Ints) -> Self: ...

    def arrays(self) -> list[NDArray[Any]]:
        """What tells its rows apart, the truth first."""

    @property
    def skill(self) -> "Skill": ...


@runtime_checkable
class HasTruth(Protocol):
    @property
    def truth(self) -> NDArray[Any]:
        """For the whole dataset, along the last axis."""


@runtime_checkable
class Learnable(HasTruth, Protocol):
    """A model whose truth could be guessed from a row's group."""

    @property
    def own_score(self) -> Floats | None:
        """The one number for each row that groups, such as rating grades, could have been cut from."""

    def group_only(self, rows: Rows, codes: Ints, folds: Ints) -> tuple[Predictions, Floats]:
        """A model that knows only each group's truths in the other folds, and how much each group's truth varies."""


@runtime_checkable
class HasCaseMix(Protocol):
    """A model whose skill falls where the cases' predictions are more alike, however right they are."""

    def expected_skill(self, rows: Rows, whole: Rows) -> float:
        """On these rows, if each prediction meant there what it means in the whole."""


@runtime_checkable
class HasOutcomesApart(Protocol):
    """A `Learnable` model whose `truth` is only a summary of its outcomes."""

    def with_outputs_from(self, order: Ints) -> Predictions:
        """Each row keeps its outcomes, and takes the predictions of the row at its place in `order`."""


@dataclass(frozen=True)
class PerRow:
    """A model whose arrays have one value for each row, along their last axis."""

    def take(self, order: Ints) -> Self:
        within: dict[str, Any] = {name: each.take(order) for name, each in self._of_type(Within).items()}
        return replace(
            self, **{name: each.take(order, -1) for name, each in self._of_type(np.ndarray).items()} | within
        )

    def arrays(self) -> list[NDArray[Any]]:
        return [array for array in self._of_type(np.ndarray).values() if array.ndim == 1]

    def _of_type(self, kind: type) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, kind)}


class Distribution(NamedTuple):
    name: str
    values: NDArray[Any]
    """For the whole dataset: numbers, or else codes into `labels`."""
    labels: Sequence[str] = ()
    is_score: bool = False
    """Whether it is the number that the model gives each row. Its stability is then measured."""


class Skill(NamedTuple):
    """A metric that means the same on rows with another mix of outcomes, and what guessing scores on it."""

    metric: Metric[Any]
    chance: float


TaskPredictions = TypeVar("TaskPredictions", bound=Predictions)


@dataclass(frozen=True)
class Models(Generic[TaskPredictions]):
    model: TaskPredictions
    baseline: TaskPredictions | None
    rivals: dict[str, TaskPredictions]

    def __iter__(self) -> Iterator[TaskPredictions]:
        """Rivals come by name, so that their order in the card does not decide that of tied rows."""
        return iter([self.model, *filter(None, [self.baseline]), *map(self.rivals.__getitem__, sorted(self.rivals))])

    @classmethod
    def named(cls, models: dict[str, TaskPredictions]) -> "Models[TaskPredictions]":
        rivals = {name: model for name, model in models.items() if name not in ("model", "baseline")}
        return cls(models["model"], models.get("baseline"), rivals)

    def map(self, change: Callable[[TaskPredictions], TaskPredictions]) -> "Models[TaskPredictions]":
        rivals = {name: change(rival) for name, rival in self.rivals.items()}
        return Models(change(self.model), self.baseline and change(self.baseline), rivals)


class Baseline(NamedTuple):
    rule: str
    """Completes "The model beats …"."""
    estimator: Estimator[Any]


Baselines = dict[Metric[Any], Baseline]
"""A baseline must be hard to beat for the metric in question, so each metric has its own, or none."""


def is_close(commoner: float, rarer: float, rows: Rows) -> bool:
    """Whether chance alone could have decided which of two shares of these rows is the larger."""
    return bool(commoner - rarer < 2 * np.sqrt((commoner + rarer) * rows.design_effect / rows.effective_n))


def fixed_baselines(
    scorecard: Scorecard, rule: str, values: dict[Metric[Any], float], caveats: Caveats = NO_CAVEATS
) -> Baselines:
    return {
        m: Baseline(rule, Fixed(scorecard[m].rows, value, caveats)) for m, value in values.items() if m in scorecard
    }


def column_rule(column: str) -> str:
    return f"the predictions in column “{column}”"


def column_baselines(column: str, scorecard: Scorecard) -> Baselines:
    return {metric: Baseline(column_rule(column), estimator) for metric, estimator in scorecard.items()}
