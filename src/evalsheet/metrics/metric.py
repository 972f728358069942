"""What there is to know about a metric."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Generic, TypeVar

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.results import Better, Unit

Tally = TypeVar("Tally")
UNBOUNDED = (-inf, inf)
NON_NEGATIVE = (0.0, inf)


@dataclass(frozen=True, eq=False)
class Metric(Generic[Tally]):
    key: str
    formula: Callable[[Tally], Floats]
    """Gives NaN where the metric is undefined."""
    label: str
    plain: str
    """A few words for a reader who has never met the label."""
    meaning: str
    tally: type
    """The kind of tally that the formula takes. It decides which of a model's estimators measures the metric."""
    family: str
    better: Better | None
    unit: Unit = "share"
    symbol: str | None = None
    """Its own unit, such as ms."""
    bounds: tuple[float, float] = (0.0, 1.0)
    undefined: str = "there are no rows"
    """Why the formula can give NaN."""
    exponential: bool = False
    """Whether two models' values can lie orders of magnitude apart."""
    needs_threshold: bool = False
    """Whether it measures decisions, and so moves with the threshold where a threshold makes them."""
    counterparts: tuple[str, ...] = ()
    """The keys of other usual metrics that can reverse its verdict, the most telling first."""
    full_marks: float | None = None
    """The top of its scale, where that is not 1."""
    too_good: float | None = None
    """At this value or a better one, the truth has probably leaked into the model's inputs."""
    decimals: int | None = None
    """The fewest that it is printed with, where custom asks for more than its interval would."""
    per_row: Callable[[Any], Any] | None = None
    """For a mean or a proportion: what each row gives it, from the task's view of some rows."""
    share: Callable[[Any], Floats | float] = lambda _: 1
    """For a mean: how much each row counts, from that same view. A row with no share is left out."""
    applies: Callable[[Any], bool] = lambda _: True
    """Whether a model has the inputs for it, beyond those of its tally."""

    def value(self, tally: Tally) -> float:
        return float(np.clip(self.formula(tally), *self.bounds))

    def of_rows(self, view: Any) -> Any:
        assert self.per_row, f"{self.key} does not say what each row gives it"
        return self.per_row(view)


class Catalogue:
    """Declares metrics with shared defaults, and lists them in that order, which is the report's."""

    def __init__(self, **defaults: Any) -> None:
        self._defaults = defaults
        self.metrics: tuple[Metric[Any], ...] = ()

    def __call__(self, *fields: Any, **named: Any) -> Metric[Any]:
        return self.add(Metric(*fields, **(self._defaults | named)))

    def add(self, metric: Metric[Any], **changes: Any) -> Metric[Any]:
        """List a metric that was declared elsewhere, with any changes that it needs here."""
        metric = replace(metric, **changes) if changes else metric
        self.metrics += (metric,)
        return metric
