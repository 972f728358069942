"""The keys of a scores card."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, Text, as_list
from evalsheet.card.protocol import Rival
from evalsheet.card.schema import Card, Tries


class ScoresCard(Card):
    is_benchmark = True
    is_one_model_to_a_row = True

    score: Text
    """A column of numbers, or of true and false, yes and no, or pass and fail."""
    values: dict[Text, float] = {}
    """The score for each other grade, such as `{C: 1, I: 0}`."""
    better: Annotated[Literal["higher", "lower"], AnyCase] | None = None
    """`higher` or `lower`. Without it, [the score's name decides](#which-way-is-better)."""
    k: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list), Field(max_length=20)] = []
    """The tries for pass@k, in place of a range up to the fewest samples. The largest is given in every slice."""
    tries: Text | None = None
    """A column that tells apart the tries of one item, for when [the file does not show](#items-and-tries) that."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.k or self.tries) and not self.id:
            key = "k" if self.k else "tries"
            raise ValueError("pass@k needs to know which samples are of one item", "Add `id`.", key)
        return self

    @property
    def possible_tries(self) -> Tries:
        return Tries(
            are_declared=bool(self.k or self.tries), how_to_declare="If the rows are separate tries, give `k`."
        )

    def task_columns(self) -> dict[str | None, str]:
        return {self.tries: "tries", self.score: "score"}

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column or self.score]
