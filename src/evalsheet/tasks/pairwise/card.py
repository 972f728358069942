"""The keys of a pairwise card."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import model_validator
from pydantic_core import ErrorDetails

from evalsheet.card.fields import AnyCase, Text
from evalsheet.card.protocol import Names, Rival, rivals
from evalsheet.card.schema import Card
from evalsheet.text import fold


class PairwiseRival(Rival):
    """Another model that was judged against the same opponent. `column` is its `winner`."""

    winner_swapped: Text | None = None
    lengths: tuple[Text, Text] | None = None


class PairwiseCard(Card):
    is_benchmark = True

    sides: tuple[Text, Text] | None = None
    """How the verdicts name the model's answer, and then the other side's. They name the answer, never its position."""
    winner: Text | None = None
    """The column of verdicts with the model's answer shown first, unless the `order` is random. It and `sides` are
    required, except for [AlpacaEval's annotations](logs.md#alpacaeval)."""
    winner_swapped: Text | None = None
    """The verdicts with it shown second."""
    order: Annotated[Literal["random"], AnyCase] | None = None
    """`random` says that each pair was judged once, in an order that was drawn at random."""
    fractional: bool = False
    """Each of the judge's verdicts is a number from 0 to 1: its chance that the model's answer is the better."""
    human: Text | None = None
    """A person's verdicts. They may be blank on some rows."""
    lengths: tuple[Text, Text] | None = None
    """The columns of the model's length, and of the other side's."""
    tie: Names = []
    """Other words for a tie than tie, draw, equal, both and same."""
    compare: Annotated[Mapping[Text, PairwiseRival], rivals(PairwiseRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.winner and not self.sides:
            raise ValueError("`sides` is missing", "List two: the model's first, then the other side's.", "sides")
        if self.sides and len({fold(name) for name in (*self.sides, *self.tie)}) < 2 + len(self.tie):
            raise ValueError("two verdicts have one name", "Give the model's value, then the other side's.", "sides")
        if self.winner_swapped and fold(self.winner or "") == fold(self.winner_swapped):
            raise ValueError("both orders have one column", "Name the second order's own.", "winner_swapped")
        if self.order and self.winner_swapped:
            fix = "Give `winner` the verdicts with the model's answer shown first, and remove `order`."
            raise ValueError("`winner` and `winner_swapped` each hold one fixed order", fix, "order")
        if self.baseline.value is not None and not 0 < self.baseline.value < 1:
            raise ValueError("a win rate lies between 0 and 1", "Write 40% as 0.4.", "baseline")
        others: dict[tuple[str, ...], str | None] = {("baseline",): None} if self.baseline.column else {}
        others |= {("compare", name): self.outputs(rival).winner_swapped for name, rival in self.compare.items()}
        for keys, swapped in others.items():
            if bool(swapped) != bool(self.winner_swapped):
                cause = (
                    "one model is judged in both orders and another in one, so the judge's lean would pass for a gap"
                )
                fix = "Give `winner_swapped` for the model and for each rival under `compare`, or for none."
                raise ValueError(cause, fix, *keys)
        return self

    @classmethod
    def explain(cls, fault: ErrorDetails) -> tuple[str, str] | None:
        names = [key for key in fault["loc"] if isinstance(key, str)]
        if names[-1:] not in (["sides"], ["lengths"]):
            return None
        return (
            f"`{'.'.join(names)}` is missing, or is not a pair.",
            "List two: the model's first, then the other side's.",
        )

    @property
    def joins_rivals(self) -> bool:
        """Annotations name their own items."""
        return super().joins_rivals or not self.winner

    @property
    def one_order(self) -> bool:
        """Whether a judge's liking for one position would go into the win rate unseen."""
        return not (self.winner_swapped or self.order)

    def task_columns(self) -> dict[str | None, str]:
        verdicts = {self.winner: "winner", self.winner_swapped: "winner_swapped", self.human: "human"}
        return {**dict.fromkeys(self.lengths or (), "lengths"), **verdicts}

    @property
    def own_outputs(self) -> PairwiseRival:
        return PairwiseRival(column=self.winner, winner_swapped=self.winner_swapped, lengths=self.lengths)

    def outputs(self, rival: Rival) -> PairwiseRival:
        """A rival's file that names no columns has the model's."""
        assert isinstance(rival, PairwiseRival)
        return rival if rival.column else self.own_outputs

    def rival_columns(self, rival: Rival) -> list[str]:
        outputs = self.outputs(rival)
        return list(filter(None, [outputs.column, outputs.winner_swapped, *(outputs.lengths or ())]))
