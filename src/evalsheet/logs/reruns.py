"""One task that was run several times: a trial before the real run, a retry, or shards of its items."""

from collections.abc import Collection
from typing import NamedTuple

from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.logs.runs import ITEM, Run, Samples
from evalsheet.wording.phrases import listing


class Read(NamedTuple):
    run: Run
    by_filter: dict[str, Samples]

    @property
    def scored(self) -> list[str]:
        """The item of each sample that has a score."""
        samples = next(iter(self.by_filter.values()))
        score = next(iter(samples.scores), None)
        return list((samples.scored(score) if score else samples).columns[ITEM])

    @property
    def fullness(self) -> tuple[int, int, bool, str]:
        return len(set(scored := self.scored)), len(scored), not self.run.fault, self.run.time

    @property
    def layout(self) -> dict[str, list[str]]:
        return {name: list(samples.scores) for name, samples in self.by_filter.items()}


def choose_runs(reads: list[Read], chosen: Collection[str], like: Run | None) -> list[Read]:
    """The fullest run, and the latest of those, with any that did other items. How well one scored plays no part.

    `chosen` are the card's labels of runs. For a rival, `like` is the model's own run.
    """
    if len(reads) < 2:
        return reads
    reads = [read for read in reads if read.run.label in chosen] or reads
    reads = [read for read in reads if like and read.run.setup == like.setup] or reads
    best, *others = sorted(reads, key=lambda read: read.fullness, reverse=True)
    _refuse_other_settings([best.run, *(read.run for read in others if not read.run.fault)])
    kept, done = [best], set(best.scored)
    for read in others:
        is_alike = read.layout == best.layout and not differing(read.run, best.run)
        if is_alike and read.scored and done.isdisjoint(read.scored):
            kept.append(read)
            done.update(read.scored)
    return kept


def differing(one: Run, other: Run) -> list[str]:
    ours, theirs = one.setup | one.settings, other.setup | other.settings
    return [key for key in ours if key in theirs and ours[key] != theirs[key]]


def _refuse_other_settings(runs: list[Run]) -> None:
    if keys := dict.fromkeys(key for run in runs for key in differing(runs[0], run)):
        labels = sorted(run.label for run in runs)
        cause = (
            f"{quote(runs[0].task)} was run {len(runs)} times, and the runs differ in the {listing(keys)}. They are "
            f"{quote_all(labels)}."
        )
        fix = f"Choose one, as in `where: {{log: {labels[-1]!r}}}`, or list one for each task and model."
        raise InputError(Problem(str(runs[0].path.parent), cause, fix))
