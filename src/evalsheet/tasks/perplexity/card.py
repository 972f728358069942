"""The keys of a perplexity card."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import model_validator

from evalsheet.card.fields import Text
from evalsheet.card.protocol import Rival, rivals
from evalsheet.card.schema import Card


class PerplexityRival(Rival):
    tokens: Text | None = None


class PerplexityCard(Card):
    is_benchmark = True
    is_one_model_to_a_row = True

    logprob: Text
    """The column with the natural log of the probability, summed over the document."""
    tokens: Text
    """How many tokens that covers."""
    bytes: Text | None = None
    """The size of the text."""
    compare: Annotated[Mapping[Text, PerplexityRival], rivals(PerplexityRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.baseline.value is not None and self.baseline.value < 1:
            raise ValueError(
                "no perplexity is under 1", "Give a perplexity, such as the vocabulary's size.", "baseline"
            )
        return self

    @property
    def truth_column(self) -> str | None:
        return self.bytes

    def task_columns(self) -> dict[str | None, str]:
        return {self.logprob: "logprob", self.tokens: "tokens", self.bytes: "bytes"}

    def rival_columns(self, rival: Rival) -> list[str]:
        assert isinstance(rival, PerplexityRival)
        return [rival.column or self.logprob, rival.tokens or self.tokens]
