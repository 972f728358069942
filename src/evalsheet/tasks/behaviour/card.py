"""The keys of a card whose task is a behavioural test suite."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import model_validator

from evalsheet.card.fields import Text
from evalsheet.card.protocol import Rival, rivals
from evalsheet.card.schema import Card
from evalsheet.card.suite import Outputs, Suite


class BehaviourRival(Outputs, Rival):
    """`column` stands for `passed`."""


class BehaviourCard(Suite, Card):
    is_benchmark = True

    compare: Annotated[Mapping[Text, BehaviourRival], rivals(BehaviourRival)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.behaviour:
            raise ValueError("this card is a suite already", "Put both suites in one file.", "behaviour")
        if self.baseline.value is not None and not 0 <= self.baseline.value <= 1:
            raise ValueError("a failure rate lies between 0 and 1", "Write 40% as 0.4.", "baseline")
        for name, rival in self.compare.items():
            theirs, ours = (set(each.output_columns().values()) for each in (self.outputs(rival), self))
            if theirs not in ({"passed"}, ours):
                fix = f"Give it `passed`, or the same keys as the model: {', '.join(sorted(ours))}."
                raise ValueError(f"{name!r} cannot be judged as the model is", fix, "compare", name)
        return self

    def task_columns(self) -> dict[str | None, str]:
        own = {self.capability: "capability", self.test: "test", self.type: "type", self.expected: "expected"}
        return own | {self.direction: "direction"} | self.output_columns()

    def sliced_columns(self) -> set[str]:
        return super().sliced_columns() | self.slicing_columns

    def outputs(self, rival: Rival) -> Outputs:
        """A rival's file that names no columns has the model's."""
        assert isinstance(rival, BehaviourRival)
        if rival.column:
            return Outputs(passed=rival.column)
        return rival if rival.output_columns() else self

    def rival_columns(self, rival: Rival) -> list[str]:
        return list(self.outputs(rival).output_columns())
