"""What there is to know about a metric."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Generic, TypeVar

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
    family: str
    better: Better | None
    unit: Unit = "share"
    bounds: tuple[float, float] = (0.0, 1.0)
    undefined: str = "there are no rows"
    """Why the formula can give NaN."""
    exponential: bool = False
    """Whether two models' values can lie orders of magnitude apart."""
    needs_threshold: bool = False
    """Whether it measures decisions, and so moves with the threshold where a threshold makes them."""
    counterparts: tuple[str, ...] = ()
    """The keys of other usual metrics that can reverse its verdict, the most telling first."""
    too_good: float | None = None
    """At this value or a better one, the truth has probably leaked into the model's inputs."""


def restated(metric: Metric[Any], formula: Callable[[Any], Floats], **changes: Any) -> Metric[Any]:
    """The same measure, for another kind of tally."""
    return replace(metric, formula=formula, **changes)
