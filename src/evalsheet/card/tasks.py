"""The keys that belong to one task."""

from math import isclose
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.card.schema import Baseline, Card
from evalsheet.text import fold

ScoreType = Annotated[Literal["probability", "logit", "ranking"], AnyCase]
Cost = Annotated[float, Field(ge=0, le=1e15)]
BaseRate = Annotated[float, Field(gt=0, lt=1)]


def _without_float_dust(threshold: float) -> float:
    """NumPy's `linspace` gives 0.7000000000000001, which would not flag a score of 0.7."""
    return min(threshold, short) if isclose(short := float(f"{threshold:.9g}"), threshold, rel_tol=1e-15) else threshold


Cut = Annotated[float, AfterValidator(_without_float_dust)]


class Costs(Part):
    miss: Cost
    false_alarm: Cost


class Threshold(Part):
    shorthand = "value"
    value: Cut | None = None
    chosen_on: Annotated[Literal["training", "validation", "test", "policy"], AnyCase] | None = None
    table: Annotated[list[Cut], BeforeValidator(as_list), Field(max_length=100)] = []
    costs: Costs | None = None


class Calibration(Part):
    shorthand = "bins"
    bins: Annotated[int, Field(ge=1, le=100)] = 10
    strategy: Annotated[Literal["quantile", "uniform"], AnyCase] = "quantile"


class BinaryBaseline(Baseline):
    value: BaseRate | None = None
    score_type: ScoreType | None = None
    threshold: Cut | None = None


def _refuse_truth_as_prediction(truth: str, *predictions: str | None) -> None:
    if fold(truth) in [fold(column) for column in predictions if column]:
        raise ValueError(f"{truth!r} is both the truth and the prediction", "Name the column that the model wrote.")


class BinaryCard(Card):
    score: Text | None = None
    prediction: Text | None = None
    positive: Text | None = None
    event: Text | None = None
    score_type: ScoreType = "probability"
    threshold: Threshold = Threshold()
    prevalence: Annotated[list[BaseRate], BeforeValidator(as_list), Field(max_length=20)] = []
    beta: Annotated[float, Field(gt=0, le=100)] | None = None
    calibration: Calibration = Calibration()
    baseline: BinaryBaseline = BinaryBaseline()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.score and not self.prediction:
            raise ValueError("no column of predictions is named", "Add `score` for scores or `prediction` for labels.")
        _refuse_truth_as_prediction(self.truth, self.score, self.prediction)
        thresholds = self.threshold.table + ([] if self.threshold.value is None else [self.threshold.value])
        if thresholds and not self.score:
            raise ValueError("a threshold needs scores", "Add `score`, or remove the threshold.", "threshold")
        if self.score_type == "probability" and not all(0 <= threshold <= 1 for threshold in thresholds):
            fix = "Write 30% as 0.3. If the scores are not probabilities, set `score_type` to logit or ranking."
            raise ValueError("a threshold on probabilities lies outside 0 to 1", fix, "threshold")
        return self

    def _task_columns(self) -> dict[str | None, str]:
        return {self.score: "score", self.prediction: "prediction"}


class RegressionCard(Card):
    prediction: Text
    prediction_intervals: dict[BaseRate, tuple[Text, Text]] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _refuse_truth_as_prediction(self.truth, self.prediction)
        return self

    def _task_columns(self) -> dict[str | None, str]:
        ends = [column for pair in self.prediction_intervals.values() for column in pair]
        return {self.prediction: "prediction", **dict.fromkeys(ends, "prediction_intervals")}


CARDS: dict[str, type[Card]] = {"binary": BinaryCard, "regression": RegressionCard}
