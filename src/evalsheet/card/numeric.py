"""The keys of every task whose model predicts a number."""

from typing import Self

from pydantic import model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.decisions import BaseRate
from evalsheet.card.fields import Text
from evalsheet.card.protocol import Rival
from evalsheet.card.schema import Card, refuse_truth_as_prediction
from evalsheet.errors import quote


class NumericCard(Card):
    needed_only_for_the_test = (*Card.needed_only_for_the_test, "prediction_intervals")

    truth: Text
    """The column of true values."""
    prediction: Text
    """The column of predicted values."""
    prediction_intervals: dict[BaseRate, tuple[Text, Text]] = {}
    """Levels and their columns: `{0.8: [low, high]}`. Adds `interval_coverage`."""

    @model_validator(mode="after")
    def _truth_is_not_the_prediction(self) -> Self:
        refuse_truth_as_prediction(self.truth, self.prediction)
        return self

    def task_columns(self) -> dict[str | None, str]:
        ends = [column for pair in self.prediction_intervals.values() for column in pair]
        return {**dict.fromkeys(ends, "prediction_intervals"), self.truth: "truth", self.prediction: "prediction"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column or self.prediction]

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        if fault["loc"][:1] != ("prediction_intervals",) or fault["type"] == "value_error":
            return None
        cause = f"`prediction_intervals` cannot be {quote(fault['input'])}."
        return cause, "Give each level, from 0 to 1, its two columns: {0.8: [low, high]}."
