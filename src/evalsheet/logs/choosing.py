"""What is taken from one model's logs: for each task its runs, its filter, its score and its benchmark."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalsheet.card.choices import as_yaml
from evalsheet.errors import InputError, Problem, quote, quote_all, suggest
from evalsheet.logs.reruns import Read, choose_runs
from evalsheet.logs.runs import BENCHMARK, FILTER, LOG, TASK, Group, Run, Samples
from evalsheet.text import fold, tidy


class Own(NamedTuple):
    """What the card gives one benchmark."""

    score: str | None = None
    where: Mapping[str, list[str]] = {}


@dataclass(frozen=True)
class Wishes:
    where: Mapping[str, list[str]]
    labels: Collection[str]
    """The columns that the card names, among which may be fields of the documents."""
    score: str | None = None
    """For every benchmark that has it."""
    own: Mapping[str, Own] = field(default_factory=dict)
    joins_groups: bool = True

    def of(self, benchmark: str) -> Own:
        own = next((own for name, own in self.own.items() if fold(name) == fold(benchmark)), Own())
        return Own(own.score, {**self.where, **own.where})


@dataclass(frozen=True)
class Graded:
    """One model on one task."""

    benchmark: str
    task: str
    filter: str
    shards: list[tuple[Run, Samples]]
    passed_over: int
    """How many other runs of the task there were."""
    had_filters: bool
    group: Group | None = None
    score: str = ""

    @property
    def run(self) -> Run:
        return self.shards[0][0]

    @cached_property
    def samples(self) -> Samples:
        parts = [samples for _, samples in self.shards]
        shared = [name for name in parts[0].columns if all(name in part.columns for part in parts)]
        return replace(parts[0], columns={name: np.concatenate([p.columns[name] for p in parts]) for name in shared})


class Chosen(NamedTuple):
    graded: list[Graded]
    without_samples: list[str]
    without_a_mean: list[Graded]


def choose(runs: list[Run], wishes: Wishes, place: str) -> Chosen:
    by_benchmark: dict[str, list[Graded]] = defaultdict(list)
    without_samples = []
    for benchmark, task, group in wanted_tasks(runs, wishes, place):
        where = wishes.of(benchmark).where
        if graded := read_task(runs, benchmark, task, where.get(FILTER, []), wishes):
            by_benchmark[benchmark].append(replace(graded, group=group))
        else:
            without_samples.append(task)
    if not by_benchmark:
        raise InputError(no_samples(place, without_samples))
    scored = [each for name, tasks in by_benchmark.items() for each in _with_score(tasks, wishes.of(name), wishes)]
    _refuse_unmet(scored, wishes, place)
    return Chosen([each for each in scored if each.score], without_samples, [each for each in scored if not each.score])


def wanted_tasks(runs: list[Run], wishes: Wishes, place: str) -> Iterator[tuple[str, str, Group | None]]:
    """Each task, after its benchmark. One that was run again alone stays in its group."""
    groups = {run.task: run.group for run in runs if run.group and wishes.joins_groups}
    benchmarks = {run.task: tidy(groups[run.task].name if run.task in groups else run.task) for run in runs}
    for asked, known, kind in (
        ([*wishes.own, *wishes.where.get(BENCHMARK, [])], benchmarks.values(), BENCHMARK),
        (wishes.where.get(TASK, []), benchmarks, TASK),
    ):
        for name in asked:
            if not _among([name], known):
                raise InputError(Problem(place, f"the logs have no {kind} {quote(name)}.", suggest(name, known)))
    for task, benchmark in benchmarks.items():
        names = {BENCHMARK: benchmark, TASK: task}
        if all(_among([name], wishes.of(benchmark).where.get(key, [name])) for key, name in names.items()):
            yield benchmark, task, groups.get(task)


def read_task(
    runs: list[Run], benchmark: str, task: str, filters: list[str], wishes: Wishes, like: Run | None = None
) -> Graded | None:
    """None if no run of it has samples."""
    reads = [Read(run, samples) for run in runs if run.task == task and (samples := run.read(wishes.labels))]
    if not (kept := choose_runs(reads, wishes.where.get(LOG, []), like)):
        return None
    names = list(kept[0].by_filter)
    if len(found := names if len(names) == 1 else _among(names, filters)) != 1:
        cause = f"{quote(task)} is scored under each of the filters {quote_all(names)}, or ways to read an answer."
        others = [name for name in filters if not _among([name], names)]
        choice = as_yaml([*others, names[0]] if others else names[0])
        fix = "Run both models with the same filters." if like else f"Choose one, as in `where: {{filter: {choice}}}`."
        raise InputError(Problem(str(kept[0].run.path), cause, fix))
    shards = [(read.run, read.by_filter[found[0]]) for read in kept]
    return Graded(benchmark, task, found[0], shards, len(reads) - len(kept), len(names) > 1)


def no_samples(place: str, tasks: list[str]) -> Problem:
    cause = f"there are no scored samples of {quote_all(tasks) or 'the tasks asked for'}."
    return Problem(place, cause, "Name the whole folder, and run the tool with its logging of samples on.")


def _with_score(tasks: list[Graded], own: Own, wishes: Wishes) -> list[Graded]:
    """A benchmark's tasks share one score: the card's, or else the first whose mean the log gives."""
    each = [task.shards[0][1].scores for task in tasks]
    shared = [name for name in each[0] if all(name in scores for scores in each)]
    if own.score and not _among(shared, [own.score]):
        cause = f"{quote(tasks[0].benchmark)} has no score {quote(own.score)} that is a mean over its items."
        raise InputError(Problem(str(tasks[0].run.path), cause, suggest(own.score, shared)))
    asked = _among(shared, [own.score or wishes.score or ""])
    of_group = _among(shared, tasks[0].group.metrics) if tasks[0].group else []
    score = next(iter([*asked, *of_group, *(name for name in shared if each[0][name].is_reported)]), "")
    return [replace(task, score=score) for task in tasks]


def _refuse_unmet(graded: list[Graded], wishes: Wishes, place: str) -> None:
    scores = dict.fromkeys(name for each in graded for name in each.shards[0][1].scores)
    if wishes.score and not _among(scores, [wishes.score]):
        cause = f"no benchmark has a score {quote(wishes.score)} that is a mean over its items."
        raise InputError(Problem(place, cause, suggest(wishes.score, scores)))
    if not any(each.score for each in graded):
        metrics = dict.fromkeys(name for each in graded for name in each.shards[0][1].other_metrics)
        cause = f"the logs have no metric that is a mean over items, only {quote_all(metrics) or 'unscored samples'}."
        fix = f"To average a score anyway, name it, as in `score: {next(iter(scores))}`." if scores else ""
        raise InputError(Problem(place, cause, fix or "Save the outputs as a table, for a task that has that metric."))
    used = dict.fromkeys(each.filter for each in graded)
    wheres = [wishes.where, *(own.where for own in wishes.own.values())]
    for name in (name for where in wheres for name in where.get(FILTER, [])):
        if not any(each.had_filters for each in graded) and not _among([name], used):
            raise InputError(Problem(place, f"no task has the filter {quote(name)}.", suggest(name, used)))


def _among(names: Iterable[str], asked: Iterable[str]) -> list[str]:
    """Those that are asked for, whatever the letter case."""
    folded = set(map(fold, asked))
    return [name for name in names if fold(name) in folded]
