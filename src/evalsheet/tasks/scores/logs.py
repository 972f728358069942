"""Logs of lm-evaluation-harness and of Inspect, which name their own benchmarks, items and scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, quote
from evalsheet.guessing.guess import Choice, Guess, Keys
from evalsheet.guessing.logs import model_keys
from evalsheet.logs import harness, inspect
from evalsheet.logs.choosing import Graded, Own, Wishes
from evalsheet.logs.finding import find_logs
from evalsheet.logs.opening import Opened, as_columns, open_logs, open_table
from evalsheet.logs.runs import BENCHMARK, EPOCH, FILTER, ITEM, LOG, MODEL, TASK, Run
from evalsheet.reading.read import PredictionsSource
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.text import fold


def open_scores(predictions: PredictionsSource, card: ScoresCard, source: CardSource) -> Columns:
    # A card that names its own columns reads a file of samples, or an Inspect log in JSON, as the table that it is.
    names_columns = bool(card.score or card.id) and card.id != ITEM
    is_a_path = any(score.startswith("scores.") for score in card.score_columns)
    if is_a_path or not (logs := find_logs(predictions, _whole_runs if names_columns else _runs)):
        return open_table(predictions, card, source)
    _refuse_keys_of_tables(card, source)
    own = {name: Own(each.score, each.where) for name, each in card.benchmarks.items()}
    wishes = Wishes(card.where, card.columns(), card.score, own, joins_groups=card.benchmark != TASK)
    opened = open_logs(logs, card, source, _runs, wishes)
    scored = {fold(each.benchmark) for each in opened.chosen.graded}
    for name in (name for name, each in card.benchmarks.items() if each.gates and fold(name) not in scored):
        cause = f"{quote(name)} has gates, but `where` leaves it out or the logs give it no score."
        raise InputError(source.problem(("benchmarks", name), cause, "Include its samples, or remove its gates."))
    return as_columns(opened, card, source, _settled(opened, card))


def _refuse_keys_of_tables(card: ScoresCard, source: CardSource) -> None:
    if card.benchmark not in (None, BENCHMARK, TASK):
        fix = "Remove `benchmark`. Or write `benchmark: task`, to count each task of a group by itself."
        raise InputError(source.problem(("benchmark",), "logs name their own benchmarks.", fix))
    if card.values or any(own.values for own in card.benchmarks.values()):
        raise InputError(source.problem(("values",), "a log's grades are scored as its tool does.", "Remove `values`."))
    for name in (name for name, own in card.benchmarks.items() if own.where.keys() & {LOG, MODEL}):
        cause = "logs and models are chosen for the whole card."
        raise InputError(source.problem(("benchmarks", name, "where"), cause, "Move it to the card's own `where`."))


def _runs(paths: list[Path]) -> Iterator[Run]:
    yield from harness.find_runs(paths)
    yield from inspect.find_runs(paths)


def _whole_runs(paths: list[Path]) -> Iterator[Run]:
    """Samples without their results are only a table."""
    return _runs(paths) if any(map(harness.is_results, paths)) else inspect.find_runs(paths)


def _settled(opened: Opened, card: ScoresCard) -> dict[str, Any]:
    by_benchmark = defaultdict(list)
    for each in opened.chosen.graded:
        by_benchmark[each.benchmark].append(each)
    keys: dict[str, Any] = {
        "benchmark": card.benchmark or BENCHMARK,
        "score": Counter(tasks[0].score for tasks in by_benchmark.values()).most_common(1)[0][0],
        "benchmarks": {name: _settings(tasks, card) for name, tasks in by_benchmark.items()},
        # The card's filter holds only for the benchmarks that had a choice, and moves to their settings.
        "where": {key: values for key, values in card.where.items() if key != FILTER},
    }
    if len(set(opened.table.columns[EPOCH].unique())) > 1:
        keys["tries"] = EPOCH
    # Benchmarks are no groups of people, so a short trial run has nobody to hide.
    sizes = (sum(each.samples.scored(each.score).item_count for each in tasks) for tasks in by_benchmark.values())
    if (
        "min_group" not in card.model_fields_set
        and not (card.groupings or card.explore)
        and min(sizes) < card.min_group
    ):
        keys["min_group"] = 1
    return keys


def _settings(tasks: list[Graded], card: ScoresCard) -> dict[str, Any]:
    graded = tasks[0]
    own = card.settings_of(graded.benchmark)
    where = {key: values for key, values in own.where.items() if key != FILTER}
    if any(each.had_filters for each in tasks):
        where[FILTER] = list(dict.fromkeys(each.filter for each in tasks))
    is_the_cards = not card.score or fold(card.score) == fold(graded.score)
    better = own.better or (card.better if is_the_cards else None) or graded.shards[0][1].scores[graded.score].better
    return own.model_dump(exclude_unset=True) | {"score": graded.score, "better": better, "where": where}


def recognise(paths: list[Path]) -> Guess | None:
    if not (logs := find_logs(paths, _whole_runs)):
        return None
    read = [by_filter for run in logs.runs if (by_filter := run.read(()))]
    keys = {"task": "scores"} | model_keys(logs) | _filter_keys([list(by_filter) for by_filter in read])
    means = [[name for name, score in next(iter(each.values())).scores.items() if score.is_reported] for each in read]
    further = Counter(name for names in means for name in names[1:]).most_common(3)
    suggestions: Keys = {"compare": {"old": {"file": "another/folder"}}}
    suggestions |= {"measures": {name: {"better": "higher"} for name, _ in further}} if further else {}
    suggestions |= {"groups": [TASK]} if any(run.group for run in logs.runs) else {}
    return Guess(10, keys, suggestions=suggestions)


def _filter_keys(filters: list[list[str]]) -> Keys:
    """Each candidate has a filter for every task that has several: each task's first, then its second, and so on."""
    if not (several := [names for names in filters if len(names) > 1]):
        return {}
    candidates = []
    for place in range(max(map(len, several))):
        chosen: list[str] = []
        for names in several:
            if not set(names) & set(chosen):
                chosen.append(names[min(place, len(names) - 1)])
        candidates.append({FILTER: chosen if len(chosen) > 1 else chosen[0]})
    return {"where": Choice(candidates, "Each filter reads the same answers in another way, and gives another score")}
