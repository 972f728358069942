"""The keys that classifiers share: kinds of score, thresholds and calibration bins."""

from math import isclose
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.fields import AnyCase, Part
from evalsheet.errors import quote
from evalsheet.text import fold

ScoreType = Annotated[Literal["probability", "logit", "ranking"], AnyCase]
BaseRate = Annotated[float, Field(gt=0, lt=1)]


def _without_float_dust(threshold: float) -> float:
    """NumPy's `linspace` gives 0.7000000000000001, which would not flag a score of 0.7."""
    short = float(f"{threshold:.9g}")
    return min(threshold, short) if isclose(short, threshold, rel_tol=1e-15) else threshold


Cut = Annotated[float, AfterValidator(_without_float_dust)]


class Target(Part):
    """What a threshold is chosen for: a rate to reach, the best F1, or else the least cost."""

    other_forms = [{"enum": ["cost", "f1"]}]
    recall: Annotated[float, Field(gt=0, le=1)] | None = None
    precision: Annotated[float, Field(gt=0, le=1)] | None = None
    f1: bool = False

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, value: object) -> object:
        return {"cost": {}, "f1": {"f1": True}}.get(fold(value), value) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_rate(self) -> Self:
        if len([aim for aim in (self.recall, self.precision, self.f1) if aim]) > 1:
            raise ValueError("a threshold cannot be chosen for two aims", "Keep one of them.")
        return self


class Calibration(Part):
    shorthand = "bins"
    bins: Annotated[int, Field(ge=1, le=100)] = 10
    """Up to 100. Each holds its upper edge."""
    strategy: Annotated[Literal["quantile", "uniform"], AnyCase] = "quantile"
    """Or `uniform`."""


def explain_target(fault: ErrorDetails) -> tuple[str, str] | None:
    """For `Card.explain`, on a card that has `threshold.target`."""
    if (fault["type"], fault["loc"]) != ("model_type", ("threshold", "target")):
        return None
    fix = "Write `cost`, `f1`, or a rate to reach, such as {recall: 0.9} or {precision: 0.5}."
    return f"`threshold.target` cannot be {quote(fault['input'])}.", fix
