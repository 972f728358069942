"""What the report says of the logs: whether they are whole, give their own figures, and were made alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from evalsheet.logs.choosing import Chosen, Graded
from evalsheet.logs.runs import agrees
from evalsheet.results import Check, Record, Skipped
from evalsheet.text import tidy
from evalsheet.wording.numbers import count, number
from evalsheet.wording.phrases import capital, listing

MOST_NAMED = 3
Rivals = dict[str, list[Graded]]


def log_records(chosen: Chosen, rivals: Rivals, used: set[str], fewest: int) -> Iterator[Record]:
    """`used` are the columns that the card names. No figure of under `fewest` items is given."""
    models = {"": chosen.graded} | {f" for “{name}”": graded for name, graded in rivals.items()}
    yield _completeness(chosen, models)
    yield _agreement(models, fewest)
    if rivals:
        yield _same_setup(chosen.graded, rivals)
    yield from _left_out(chosen, used)


def log_notes(model: str, graded: list[Graded], rivals: Rivals, rival_models: dict[str, str]) -> Iterator[str]:
    others = "".join(f" “{name}” is {each}." for name, each in rival_models.items() if each != name)
    yield f"The logs are of {model}.{others}"
    filters = _benchmarks_by((each.filter, each) for each in graded if each.had_filters)
    yield from (f"The filter “{name}” is used in {_some(names, 10)}." for name, names in filters.items())
    groups = {each.benchmark: each.group for each in graded if each.group}
    for name, size in Counter(each.benchmark for each in graded if each.group).items():
        equal = "task" if groups[name].weighs_tasks_equally else "item"
        yield f"“{name}” is {count(size, 'task')}, in which each {equal} counts equally, as in the log."
    everything = [*graded, *(each for tasks in rivals.values() for each in tasks)]
    if again := [each.benchmark for each in everything if each.passed_over]:
        yield (
            f"There were several runs of {_some(again, 10)}. Unless the card chose one, the run with the most items "
            "is used, and the latest of those."
        )
    if joined := [each.benchmark for each in everything if len(each.shards) > 1]:
        yield f"Runs on separate items were joined in {_some(joined, 10)}."


def _completeness(chosen: Chosen, models: dict[str, list[Graded]]) -> Check:
    check = partial(Check, key="log_complete", item="Every item of each benchmark was run and scored")
    faults = [*_not_run(chosen.graded), *(fault for each in models.items() for fault in _not_scored(*each))]
    if chosen.without_samples:
        faults.append(f"there are no scored samples of {_some(chosen.without_samples)}")
    if faults:
        return check(status="checked", holds=False, detail=f"The logs are incomplete: {'; '.join(faults)}.")
    if unknown := [each.benchmark for each in chosen.graded if each.run.items is None]:
        return check(status="unknown", detail=f"The logs do not say how many items there are in {_some(unknown)}.")
    return check(status="checked", holds=True, detail="The logs show no limit, no error and no early end.")


def _not_run(graded: list[Graded]) -> Iterator[str]:
    sizes = [(each.benchmark, each.samples.item_count, each.run.items or 0) for each in graded]
    if short := {name: None for name, run, whole in sizes if run < whole}:
        run, whole = np.sum([(run, max(run, whole)) for name, run, whole in sizes if name in short], axis=0)
        yield f"only {run:,} of the {whole:,} items in {_some(short)} were run"


def _not_scored(whose: str, graded: list[Graded]) -> Iterator[str]:
    faults = _benchmarks_by((run.fault, each) for each in graded for run, _ in each.shards if run.fault)
    yield from (f"the run of {_some(names)}{whose} {fault}" for fault, names in faults.items())
    unscored = Counter[str]()
    for each in graded:
        samples = each.samples
        unscored[each.benchmark] += samples.item_count * each.run.epochs - len(samples.scored(each.score))
    if unscored := +unscored:
        lost = unscored.total()
        yield f"{count(lost, 'sample')} in {_some(unscored)} got no score{whose}, as after an error"


def _agreement(models: dict[str, list[Graded]], fewest: int) -> Check:
    check = partial(Check, key="log_agrees", item="The samples give the log’s own figures")
    compared, unchecked, faults = 0, [], []
    for whose, graded in models.items():
        for each, samples in [(task, samples) for task in graded for _, samples in task.shards]:
            if (own := samples.scores[each.score].own) is None:
                unchecked.append(each.benchmark)
                continue
            compared += 1
            if not agrees(mean := samples.mean(each.score), own):
                digits = next(digits for digits in range(3, 16) if number(mean, digits) != number(own, digits))
                figures = f" ({number(mean, digits)} here, and {number(own, digits)} in the log)"
                faults.append(f"“{tidy(each.task)}”{whose}{figures if samples.item_count >= fewest else ''}")
    if faults:
        detail = f"The mean of the samples is not the log’s own figure in {_listed(faults, MOST_NAMED)}."
        return check(status="checked", holds=False, detail=detail)
    which = "figure" if compared == 1 else f"figure, in each of {compared:,} comparisons"
    agreed = f"The mean of the samples is the log’s own {which}."
    if unchecked:
        detail = f"There is no figure to check against in {_some(unchecked)}."
        return check(status="unknown", detail=f"{agreed} {detail}" if compared else detail)
    return check(status="checked", holds=True, detail=agreed)


def _same_setup(ours: list[Graded], rivals: Rivals) -> Check:
    check = partial(Check, key="same_setup", item="Every model was tested in the same way")
    faults = []
    compared: dict[str, None] = {}
    for name, graded in rivals.items():
        differing = []
        for each, other in zip(ours, graded, strict=True):
            shared = {key: None for key in each.run.setup if key in other.run.setup}
            compared |= shared
            differing += [(key, each) for key in shared if each.run.setup[key] != other.run.setup[key]]
            differing += [("filter", each)] * (each.filter != other.filter)
        faults += [f"the {key} for “{name}” in {_some(names)}" for key, names in _benchmarks_by(differing).items()]
    if faults:
        detail = f"The models were not tested alike. The logs differ in {_listed(faults, MOST_NAMED)}."
        return check(status="checked", holds=False, detail=detail)
    if not compared:
        return check(status="unknown", detail="The logs do not say how each model was tested.")
    return check(status="checked", holds=True, detail=f"The logs agree on the {listing(compared)}.")


def _left_out(chosen: Chosen, used: set[str]) -> Iterator[Skipped]:
    tasks = [(each, each.shards[0][1]) for each in (*chosen.graded, *chosen.without_a_mean)]
    if others := _benchmarks_by((name, each) for each, samples in tasks for name in samples.other_metrics):
        named = _listed([f"“{tidy(name)}” in {_some(names)}" for name, names in others.items()], 30)
        reason = f"{capital(named)}. An interval here needs a score for each item, so see the log for these."
        yield Skipped(topic="Metrics that are no mean over items", reason=reason)
    if lacking := [each.benchmark for each in chosen.without_a_mean]:
        reason = f"{_some(lacking, 60)}. None of their metrics is a mean over items."
        yield Skipped(topic="Benchmarks that are left out", reason=reason)
    means = [name for _, each in tasks for name, score in each.scores.items() if score.is_reported and name not in used]
    if means:
        reason = f"{_some(means, 30)}. To add one, name it under `measures`."
        yield Skipped(topic="The logs’ other scores", reason=reason)


def _benchmarks_by(pairs: Iterable[tuple[str, Graded]]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for key, graded in pairs:
        found[key].append(graded.benchmark)
    return found


def _some(names: Iterable[str], most: int = MOST_NAMED) -> str:
    return _listed([f"“{tidy(name)}”" for name in dict.fromkeys(names)], most)


def _listed(items: list[str], most: int) -> str:
    return listing(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])
