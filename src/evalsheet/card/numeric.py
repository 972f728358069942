"""The keys of every task whose model predicts a number."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.decisions import BaseRate
from evalsheet.card.fields import Text
from evalsheet.card.protocol import Rival, rivals
from evalsheet.card.schema import Card, refuse_truth_as_prediction
from evalsheet.errors import quote

Ranges = dict[BaseRate, tuple[Text, Text]]
Quantiles = Annotated[dict[BaseRate, Text], Field(max_length=199), AfterValidator(lambda by: dict(sorted(by.items())))]
_HOW_TO_WRITE = {
    "prediction_intervals": "Give each level, from 0 to 1, its two columns: {0.8: [low, high]}.",
    "quantiles": "Give each level, from 0 to 1, its column: {0.1: q10, 0.9: q90}.",
}


def _middle(levels: Iterable[Any]) -> Any:
    return min(levels, key=lambda level: abs(float(level) - 0.5))


class NumericRival(Rival):
    quantiles: Quantiles = {}
    prediction_intervals: Ranges = {}

    @property
    def columns(self) -> list[str]:
        ends = [column for pair in self.prediction_intervals.values() for column in pair]
        return list(dict.fromkeys(filter(None, [self.column, *self.quantiles.values(), *ends])))


class NumericCard(Card):
    needed_only_for_the_test = (*Card.needed_only_for_the_test, "prediction_intervals", "quantiles")

    truth: Text
    """The column of true values."""
    prediction: Text = ""
    """The column of predicted values. Only a card with `quantiles` may leave it out, and the middle one then serves."""
    prediction_intervals: Ranges = {}
    """Levels and their columns: `{0.8: [low, high]}`. Adds `interval_coverage` and `interval_score`."""
    quantiles: Quantiles = {}
    """Levels and their columns: `{0.1: q10, 0.9: q90}`. Adds [the pinball loss](quantiles.md)."""
    compare: Annotated[Mapping[Text, NumericRival], rivals(NumericRival)] = {}

    @model_validator(mode="before")
    @classmethod
    def _middle_quantile_predicts(cls, keys: Any) -> Any:
        # Faulty quantiles are reported by their own check.
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            if not keys.get("prediction"):
                return keys | {"prediction": keys["quantiles"][_middle(keys["quantiles"])]}
        return keys

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.prediction:
            raise ValueError("the key `prediction` is missing or blank", "Give `prediction` a value.", "prediction")
        refuse_truth_as_prediction(self.truth, self.prediction, *self.quantiles.values())
        for name, rival in self.compare.items():
            for key in ("quantiles", "prediction_intervals"):
                if getattr(rival, key) and getattr(rival, key).keys() != getattr(self, key).keys():
                    fix = "Give both the same levels, so that they are scored alike."
                    raise ValueError(f"the levels of its `{key}` are not the model's", fix, "compare", name)
            if not rival.file:
                refuse_truth_as_prediction(self.truth, *rival.quantiles.values())
                if rival.prediction_intervals and not (rival.column or rival.quantiles):
                    raise ValueError("this rival has no predictions", "Give it a `column`.", "compare", name)
        return self

    @property
    def predicted_level(self) -> float | None:
        """Where the prediction is itself one of the quantiles."""
        return next((level for level, column in self.quantiles.items() if column == self.prediction), None)

    @property
    def predicts_the_middle(self) -> bool:
        return self.predicted_level in (None, 0.5)

    def asks_for(self, metric: str) -> bool:
        """For a metric that is printed only beside quantiles, or where the headline or a gate is on it."""
        named = [*(gate.metric for gate in self.gates), self.headline.metric.lower() if self.headline else ""]
        if any(rival.prediction_intervals for rival in self.compare.values()):
            named.append("interval_score")
        return bool(self.quantiles) or metric in named

    def task_columns(self) -> dict[str | None, str]:
        ends = [column for pair in self.prediction_intervals.values() for column in pair]
        named: dict[str | None, str] = dict.fromkeys(ends, "prediction_intervals")
        named |= dict.fromkeys(self.quantiles.values(), "quantiles")
        return named | {self.truth: "truth", self.prediction: "prediction"}

    @property
    def own_outputs(self) -> NumericRival:
        return NumericRival(
            column=self.prediction, quantiles=self.quantiles, prediction_intervals=self.prediction_intervals
        )

    def outputs(self, rival: Rival) -> NumericRival:
        """A rival's file that names no columns has the model's prediction, and its quantiles if there are any."""
        assert isinstance(rival, NumericRival)
        if rival.quantiles:
            middle = rival.quantiles[self.predicted_level or _middle(rival.quantiles)]
            return rival.model_copy(update={"column": rival.column or middle})
        if not rival.column:
            return self.own_outputs if self.quantiles else rival.model_copy(update={"column": self.prediction})
        # A model of one quantile alone has rivals for that same quantile.
        is_lone = len(self.quantiles) == 1 and self.predicted_level
        return rival.model_copy(update={"quantiles": {self.predicted_level: rival.column}}) if is_lone else rival

    def rival_columns(self, rival: Rival) -> list[str]:
        return self.outputs(rival).columns

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        key = next((str(key) for key in fault["loc"] if key in _HOW_TO_WRITE), None)
        if not key or fault["type"] in ("value_error", "too_long"):
            return None
        return f"`{key}` cannot be {quote(fault['input'])}.", _HOW_TO_WRITE[key]
