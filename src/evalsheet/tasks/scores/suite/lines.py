"""A suite's results read back as a line for each benchmark, which every sentence, table and chart is made from."""

from typing import NamedTuple

from evalsheet.results import Benchmark, Difference, Estimate, Results, Verdict
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.wording.rivals import basis

SCORE = "mean_score"
MOST_RIVALS = 4


class Line(NamedTuple):
    name: str
    results: Results[ScoresCard]
    """As if this benchmark were the whole report."""
    score: Estimate
    against: dict[str, Difference]
    """The comparison that decides, for each rival."""

    @property
    def is_share(self) -> bool:
        return self.results.measures[self.score.metric].unit == "share"

    @property
    def chance(self) -> Estimate | None:
        return self.results.estimate(self.score.metric, model="baseline")

    @property
    def against_chance(self) -> Difference | None:
        return self.results.difference(self.score.metric)

    def theirs(self, rival: str) -> Estimate | None:
        gap = self.against.get(rival)
        return self.results.estimate(gap.metric, model=rival, at=gap.at) if gap else None

    def verdict(self, rival: str) -> Verdict | None:
        return self.against[rival].verdict if rival in self.against else None


def is_suite(results: Results[ScoresCard]) -> bool:
    """A lone benchmark is told as any scores are."""
    return len(results.suite) > 1


def averaged_in(results: Results[ScoresCard]) -> list[Benchmark]:
    return [each for each in results.suite if each.is_averaged]


def left_out_of(results: Results[ScoresCard]) -> list[str]:
    """The benchmarks that the overall score, if there is one, does without."""
    return [each.name for each in results.suite if not each.is_averaged] if averaged_in(results) else []


def line_of(name: str, results: Results[ScoresCard], metric: str = SCORE) -> Line | None:
    if not (score := results.estimate(metric)) or score.value is None:
        return None
    gaps = (results.difference(metric, against=each, at=basis(results, metric, each)) for each in results.setup.rivals)
    return Line(name, results, score, {gap.against: gap for gap in gaps if gap})


def lines_of(results: Results[ScoresCard], metric: str = SCORE) -> list[Line]:
    return [line for name, own in results.benchmarks.items() if (line := line_of(name, own, metric))]


def with_verdict(lines: list[Line], rival: str, verdict: Verdict) -> list[Line]:
    """The clearest first."""
    found = (line for line in lines if line.verdict(rival) == verdict)
    return sorted(found, key=lambda line: line.against[rival].p_value or 0)


def not_above_chance(lines: list[Line]) -> list[Line]:
    """A baseline from a column is another model, and only a clear loss to that is worth telling."""
    return [
        line
        for line in lines
        if (gap := line.against_chance) and gap.low is not None
        if gap.verdict == "worse" or (gap.verdict != "better" and not line.results.settings.baseline.column)
    ]


def most_telling(lines: list[Line], most: int) -> list[Line]:
    """In their own order. A bound on length drops a loss last, and before that a score that could be chance."""
    at_chance = {line.name for line in not_above_chance(lines)}

    def rank(line: Line) -> tuple[bool, bool, float]:
        losses = [gap for gap in line.against.values() if gap.verdict == "worse"]
        p_values = (gap.p_value for gap in losses or line.against.values() if gap.p_value is not None)
        return not losses, not losses and line.name not in at_chance, min(p_values, default=1)

    kept = {line.name for line in sorted(lines, key=rank)[:most]}
    return [line for line in lines if line.name in kept]


def hardest_rivals(results: Results[ScoresCard], lines: list[Line]) -> list[str]:
    """In the card's order: those that the model loses to most often."""
    rivals = [name for name in results.setup.rivals if any(name in line.against for line in lines)]
    kept = sorted(rivals, key=lambda name: -len(with_verdict(lines, name, "worse")))[:MOST_RIVALS]
    return [name for name in rivals if name in kept]
