"""The keys of a multiclass card."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.classes import MOST_CLASSES, ByClass, ClassRival, columns_of
from evalsheet.card.decisions import Calibration, Cut, ScoreType
from evalsheet.card.fields import Part, Text, as_list
from evalsheet.card.protocol import Names, Rival, rivals
from evalsheet.card.schema import Baseline, Card, refuse_truth_as_prediction

Share = Annotated[Cut, Field(ge=0, le=1)]


class ColumnBaseline(Baseline):
    @model_validator(mode="after")
    def _no_value(self) -> Self:
        if self.value is not None:
            raise ValueError(
                "one number cannot stand for several classes", "Give a `column`, or training rows in `split`."
            )
        return self


class MulticlassRival(ClassRival):
    confidence: Text | None = None


class Cutoffs(Part):
    shorthand = "table"
    table: Annotated[list[Share], BeforeValidator(as_list), Field(max_length=100)] = []


class MulticlassCard(Card):
    truth: Text
    """The column of true classes."""
    scores: ByClass | None = None
    """A column for each class: a pattern such as `prob_*`, whose `*` is the class; a list of columns named for their
    classes; or `{class: column}`. Or one column that holds [a list for each row](predictions.md#lists-of-scores)."""
    prediction: Text | None = None
    """A column of predicted classes."""
    confidence: Text | None = None
    """Beside `prediction`, the probability that it is right."""
    classes: Annotated[list[Text], Field(max_length=MOST_CLASSES)] = []
    """The classes, in order. A list of `scores` that are not named for them is taken in this order."""
    ordered: bool = False
    """The classes [have an order](tasks/multiclass.md#ordered-classes), that of `classes`, so that a mistake can be
    near or far."""
    ignore: Names = []
    """Truths that stand for "not labelled", such as `-100`. Their rows are left out, and counted."""
    score_type: ScoreType = "probability"
    """Or `logit`, or `ranking`. A row's probabilities must sum to about 1, and are not rescaled."""
    k: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list), Field(max_length=20)] = []
    """Which top-k accuracies to give, in place of those that suit the number of classes. The largest is given in every
    slice."""
    threshold: Cutoffs = Cutoffs()
    """The cut-offs on confidence to tabulate, in place of a round grid."""
    calibration: Calibration = Calibration()
    """The bins of the reliability diagram."""
    baseline: ColumnBaseline = ColumnBaseline()
    compare: Annotated[Mapping[Text, MulticlassRival], rivals(MulticlassRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.scores and not self.prediction:
            raise ValueError("no column of predictions is named", "Add `scores`, or `prediction` for labels.")
        if self.confidence and not self.prediction:
            raise ValueError("a confidence needs the label that it is for", "Add `prediction`.", "confidence")
        if self.k and not self.scores:
            raise ValueError("top-k accuracy needs a score for each class", "Add `scores`, or remove `k`.", "k")
        refuse_truth_as_prediction(self.truth, self.prediction, self.confidence, *columns_of(self.scores))
        return self

    def task_columns(self) -> dict[str | None, str]:
        named = {self.truth: "truth", self.prediction: "prediction", self.confidence: "confidence"}
        return {**dict.fromkeys(columns_of(self.scores), "scores"), **named}

    def outputs(self, rival: Rival) -> "MulticlassRival":
        """A rival's file that names no columns has the model's."""
        assert isinstance(rival, MulticlassRival)
        own = {"column": self.prediction, "scores": self.scores, "confidence": self.confidence}
        return rival if rival.column or rival.scores else rival.model_copy(update=own)

    def rival_columns(self, rival: Rival) -> list[str]:
        outputs = self.outputs(rival)
        return [*columns_of(outputs.scores), *filter(None, [outputs.column, outputs.confidence])]
