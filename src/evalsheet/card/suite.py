"""The keys of a behavioural test suite, whether it is a card's task or a second file."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evalsheet.card.fields import Part, Text
from evalsheet.card.protocol import File


class Outputs(Part):
    """What one model did."""

    passed: Text | None = None
    """A column of ready verdicts, in place of the raw predictions."""
    prediction: Text | None = None
    """The column of predicted labels."""
    original: Text | None = None
    """The predicted labels for the inputs before the change."""
    score: Text | None = None
    """The column of scores."""
    original_score: Text | None = None
    """The scores before the change."""

    def output_columns(self) -> dict[str, str]:
        """Each with the key that names it."""
        return {column: key for key, column in self if key in Outputs.model_fields and column}


class Suite(Outputs):
    capability: Text
    """The column that names what is tested."""
    test: Text
    """The column that names the test."""
    type: Text | None = None
    """A column of test types. For raw predictions they are MFT, INV and DIR, or their full names."""
    expected: Text | None = None
    """The column of expected labels."""
    direction: Text | None = None
    """The column that says which way the score should move."""
    tolerance: Annotated[float, Field(ge=0)] = 0
    """How far the score may move the wrong way."""
    acceptable: Annotated[float, Field(ge=0, lt=1)] = 0.1
    """A test whose failure rate is clearly above this is a finding."""

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        by_label, by_score = self.expected or self.original, self.score or self.original_score or self.direction
        if self.passed and (by_label or by_score or self.prediction):
            raise ValueError("there are both verdicts and predictions to judge", "Keep `passed`, or the others.")
        if bool(by_label) != bool(self.prediction):
            raise ValueError("labels cannot be judged", "Give `prediction`, with `expected`, `original` or both.")
        if by_score and not (self.score and self.original_score and self.direction):
            raise ValueError("scores cannot be judged", "Give `score`, `original_score` and `direction` together.")
        if not (self.passed or by_label or by_score):
            raise ValueError("there is nothing to judge", "Add `passed`, or `prediction` and `expected`.")
        return self

    @property
    def slicing_columns(self) -> set[str]:
        return {column for column in (self.capability, self.test, self.type) if column}


class AttachedSuite(Suite, File):
    file: Text
    cluster: Text | None = None
