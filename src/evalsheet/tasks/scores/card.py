"""The keys of a scores card."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.fields import AnyCase, Part, Text, as_list
from evalsheet.card.gates import BENCHMARK, Gate
from evalsheet.card.protocol import Names, Rival
from evalsheet.card.schema import Baseline, Card, Tries
from evalsheet.card.yaml import KeyPath
from evalsheet.text import fold

Better = Annotated[Literal["higher", "lower"], AnyCase]


class Chance(Part):
    shorthand = "value"
    value: float


class BenchmarkSettings(Part):
    """What one benchmark of a suite has in place of the card's own keys."""

    shorthand = "score"
    score: Text | None = None
    values: dict[Text, float] | None = None
    better: Better | None = None
    where: dict[Text, Names] = {}
    baseline: Chance | None = None
    out_of: Annotated[float, Field(gt=0)] | None = None
    overall: bool = True
    gates: Annotated[list[Gate], BeforeValidator(as_list), Field(max_length=100)] = []


class ScoresCard(Card):
    is_benchmark = True
    is_one_model_to_a_row = True

    score: Text | None = None
    """A column of numbers, or of true and false, yes and no, or pass and fail. It is required, unless each benchmark
    has its own."""
    values: dict[Text, float] = {}
    """The score for each other grade, such as `{C: 1, I: 0}`."""
    better: Better | None = None
    """`higher` or `lower`. Without it, [the score's name decides](tasks/scores.md#which-way-is-better)."""
    k: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(as_list), Field(max_length=20)] = []
    """The tries for pass@k, in place of a range up to the fewest samples. The largest is given in every slice."""
    tries: Text | None = None
    """A column that tells apart the tries of one item, for when
    [the file does not show](tasks/scores.md#items-and-tries) that."""
    benchmark: Text | None = None
    """The column that names each row's benchmark, for [a suite](tasks/suites.md) in which each counts equally."""
    benchmarks: dict[Text, BenchmarkSettings] = {}
    """[A benchmark's own settings](tasks/suites.md#a-benchmarks-own-settings), under its name."""

    @model_validator(mode="after")
    def _benchmarks_differ(self) -> Self:
        seen: dict[str, str] = {}
        for name in self.benchmarks:
            if seen.setdefault(fold(name), name) != name:
                raise ValueError(f"the benchmark {name!r} is listed twice", "Keep one of them.", "benchmarks", name)
        return self

    @model_validator(mode="after")
    def _slices_have_one_meaning(self) -> Self:
        named = (part.column for grouping in self.groups for part in grouping)
        if self.benchmark and fold(self.benchmark) != BENCHMARK and BENCHMARK in map(fold, named):
            cause = f"the results call each value of {self.benchmark!r} a benchmark, and so would this group"
            raise ValueError(cause, "Rename its column, or name it under `benchmark`.", "groups")
        return self

    @property
    def joins_rivals(self) -> bool:
        """Logs name their own items, and only opening the predictions shows whether they are logs."""
        return True

    @property
    def possible_tries(self) -> Tries:
        return Tries(
            are_declared=bool(self.k or self.tries), how_to_declare="If the rows are separate tries, give `k`."
        )

    @property
    def benchmark_column(self) -> str | None:
        return self.benchmark

    @property
    def benchmark_filters(self) -> dict[str, dict[str, list[str]]]:
        return {name: own.where for name, own in self.benchmarks.items() if own.where}

    @property
    def all_gates(self) -> dict[KeyPath, Gate]:
        return super().all_gates | {
            ("benchmarks", name, "gates", position): gate.model_copy(update={"at": gate.at | {BENCHMARK: name}})
            for name, own in self.benchmarks.items()
            for position, gate in enumerate(own.gates)
        }

    @property
    def score_columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.score, *(own.score for own in self.benchmarks.values())])))

    def settings_of(self, benchmark: str) -> BenchmarkSettings:
        own = (settings for name, settings in self.benchmarks.items() if fold(name) == fold(benchmark))
        return next(own, BenchmarkSettings())

    def of_benchmark(self, benchmark: str) -> Self:
        """The card that this benchmark would have alone."""
        own = self.settings_of(benchmark)
        # The card's grades and direction are those of its own score, and say nothing of another column.
        is_alike = not (own.score and self.score) or own.score == self.score
        keys = {
            "score": own.score or self.score,
            "values": own.values if own.values is not None else self.values if is_alike else {},
            "better": own.better or (self.better if is_alike else None),
            "where": self.where | own.where,
            "baseline": Baseline(value=own.baseline.value) if own.baseline else self.baseline,
        }
        return self.model_copy(update=keys | {"benchmark": None, "benchmarks": {}})

    def task_columns(self) -> dict[str | None, str]:
        return {self.tries: "tries"} | dict.fromkeys(self.score_columns, "score")

    def rival_columns(self, rival: Rival) -> list[str]:
        return [rival.column] if rival.column else self.score_columns
