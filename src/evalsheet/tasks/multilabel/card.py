"""The keys of a multilabel card."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.classes import MOST_CLASSES, ByClass, ClassRival, columns_of
from evalsheet.card.decisions import Calibration, Cut, ScoreType, Target, explain_target
from evalsheet.card.fields import LabelsPattern, Part, Text, as_list
from evalsheet.card.protocol import Names, Rival, rivals
from evalsheet.card.schema import Baseline, Card, refuse_truth_as_prediction


class LabelThresholds(Part):
    shorthand = "value"
    other_forms = [{"type": "object", "additionalProperties": {"type": "number"}}]
    value: Cut | None = None
    """For every label that has none of its own."""
    per_label: dict[Text, Cut] = {}
    """`{label: number}`."""
    target: Target | None = None
    """Choose the other labels' thresholds, each on the validation rows: `f1`, `{recall: 0.9}` or `{precision: 0.5}`. It
    needs those rows."""
    table: Annotated[list[Cut], BeforeValidator(as_list), Field(max_length=100)] = []
    """The common thresholds to tabulate."""

    @model_validator(mode="before")
    @classmethod
    def _bare_labels(cls, value: Any) -> Any:
        """`{cat: 0.3, dog: 0.5}` needs no key around it."""
        if isinstance(value, dict) and isinstance(value.get("value"), dict):
            return {key: item for key, item in value.items() if key != "value"} | {"per_label": value["value"]}
        return {"per_label": value} if isinstance(value, dict) and not set(value) & set(cls.model_fields) else value

    @model_validator(mode="after")
    def _no_prices(self) -> Self:
        if self.target == Target():
            raise ValueError("labels have no prices", "Choose for `f1`, or a rate such as {recall: 0.9}.", "target")
        return self

    @property
    def is_chosen(self) -> bool:
        return self.value is not None or bool(self.per_label or self.target)


class MultilabelRival(ClassRival):
    prediction: ByClass | None = None
    threshold: LabelThresholds | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_column_lists_labels(cls, value: Any) -> Any:
        keys = dict(value) if isinstance(value, dict) else {"column": value}
        if isinstance(column := keys.get("column"), str) and "*" not in column:
            if keys.get("prediction"):
                raise ValueError("this rival has both a `column` and a `prediction`", "Keep one of them.")
            keys["prediction"] = keys.pop("column")
        return keys


class MultilabelCard(Card):
    blank_drops_row = False

    truth: ByClass
    """A yes-or-no column for each label: a pattern whose `*` is the label, or `{label: column}`. Or one column that
    [lists each row's labels](tasks/multilabel.md#lists-of-labels)."""
    scores: ByClass | None = None
    """A column of scores for each label, named in the same ways. Or one column that holds [a list for each
    row](predictions.md#lists-of-scores)."""
    prediction: ByClass | None = None
    """The given labels, in any form that the truth can have. Give this, `scores` or both."""
    classes: Annotated[list[Text], Field(max_length=MOST_CLASSES)] = []
    """The labels, in order. A list of scores, or of yes and no, is taken in this order."""
    ignore: Names = []
    """Truths that stand for "[not measured](tasks/multilabel.md#labels-that-were-not-measured)", such as `-100`."""
    score_type: ScoreType = "probability"
    """Or `logit`, or `ranking`, which has no default threshold."""
    threshold: LabelThresholds = LabelThresholds()
    """One number, `{label: number}`, or a mapping. Without one the model is judged by its ranking, and the metrics that
    need one use a probability of 0.5."""
    calibration: Calibration = Calibration()
    """The bins of each label's reliability diagram."""
    compare: Annotated[Mapping[Text, MultilabelRival], rivals(MultilabelRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.scores and not self.prediction:
            raise ValueError("no columns of predictions are named", "Add `scores`, or `prediction` for labels.")
        if self.baseline != Baseline():
            raise ValueError(
                "one column or number cannot stand for several labels", "Use `compare` or `split`.", "baseline"
            )
        if self.threshold != LabelThresholds() and not self.scores:
            raise ValueError("a threshold needs scores", "Add `scores`, or remove the threshold.", "threshold")
        for column in columns_of(self.truth):
            refuse_truth_as_prediction(column, *columns_of(self.scores), *columns_of(self.prediction))
        return self

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        return explain_target(fault)

    def task_columns(self) -> dict[str | None, str]:
        named = {
            "truth": columns_of(self.truth, LabelsPattern),
            "scores": columns_of(self.scores),
            "prediction": columns_of(self.prediction, LabelsPattern),
        }
        return {column: key for key, columns in named.items() for column in columns}

    def outputs(self, rival: Rival) -> MultilabelRival:
        assert isinstance(rival, MultilabelRival)
        own = {"scores": self.scores, "prediction": self.prediction}
        return rival if rival.scores or rival.prediction else rival.model_copy(update=own)

    def rival_columns(self, rival: Rival) -> list[str]:
        return [*columns_of(self.outputs(rival).scores), *columns_of(self.outputs(rival).prediction, LabelsPattern)]
