"""The keys of a model of numbers, and of a forecast."""

from typing import Self

from pydantic import model_validator

from evalsheet.card.decisions import BaseRate
from evalsheet.card.fields import Text
from evalsheet.card.protocol import Rival
from evalsheet.card.schema import Card, refuse_truth_as_prediction


class NumericCard(Card):
    truth: Text
    """The column of true values."""
    prediction: Text
    """The column of predicted values."""
    prediction_intervals: dict[BaseRate, tuple[Text, Text]] = {}
    """Levels and their columns: `{0.8: [low, high]}`. Adds `interval_coverage`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        refuse_truth_as_prediction(self.truth, self.prediction)
        return self

    def task_columns(self) -> dict[str | None, str]:
        ends = [column for pair in self.prediction_intervals.values() for column in pair]
        return {**dict.fromkeys(ends, "prediction_intervals"), self.truth: "truth", self.prediction: "prediction"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column or self.prediction]
