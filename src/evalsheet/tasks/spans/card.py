"""The keys of a spans card."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evalsheet.card.fields import Text
from evalsheet.card.protocol import Names, Rival
from evalsheet.card.schema import Card, refuse_truth_as_prediction
from evalsheet.text import fold

DOCUMENT = "document"
"""The column that a CoNLL file's -DOCSTART- lines make."""


class SpansCard(Card):
    is_one_model_to_a_row = True
    may_hold_totals = False

    truth: Text | None = None
    """In a table: the column of true tags. A CoNLL file needs no keys."""
    prediction: Text | None = None
    """The column of the model's tags."""
    sentence: Annotated[Names, Field(max_length=4)] = []
    """With a row for each token: the column that names its sentence, or several that do together. Without it, each
    row is a sentence and each cell lists its tags."""
    tags: Names = []
    """For tags that are saved as numbers: their names in order, from 0, as in `[O, B-PER, I-PER]`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.truth and self.prediction:
            refuse_truth_as_prediction(self.truth, self.prediction, self.baseline.column)
        elif self.truth or self.prediction or self.sentence:
            fix = "A table needs `truth` and `prediction`. A CoNLL file needs neither, and no `sentence`."
            raise ValueError(f"the key `{'prediction' if self.truth else 'truth'}` is missing", fix)
        else:
            self._check_conll()
        if self.baseline.value is not None and not 0 <= self.baseline.value <= 1:
            raise ValueError("the baseline is outside 0 to 1", "Give a value of the headline, such as 0.6.", "baseline")
        named = set(map(fold, self.sentence))
        if named and any(named <= {fold(part.column) for part in grouping} for grouping in self.groupings):
            raise ValueError("a report names no single sentence", "Group by a column that many share.", "groups")
        return self

    def _check_conll(self) -> None:
        for name, rival in self.compare.items():
            if rival.column or not rival.file:
                raise ValueError(
                    "a CoNLL file holds one model", f"Write it as {{{name}: {{file: ...}}}}.", "compare", name
                )
        for column, key in self.columns().items():
            if (column, key) != (DOCUMENT, "cluster"):
                fix = "Save the tags as a table with this column, and name `sentence`, `truth` and `prediction`."
                raise ValueError(f"a CoNLL file has no column {column!r}", fix, key)

    @property
    def joins_rivals(self) -> bool:
        return True

    def task_columns(self) -> dict[str | None, str]:
        return {**dict.fromkeys(self.sentence, "sentence"), self.truth: "truth", self.prediction: "prediction"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return list(filter(None, [rival.column or self.prediction]))

    def may_have_overlooked(self, column: str) -> bool:
        return fold(column) in ("model", "model_name")
