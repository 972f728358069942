"""Each benchmark's scores, from its own column and on its own scale."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evalsheet.arrays import Floats, Ints, rows_by_code
from evalsheet.dataset.benchmarks import read_benchmarks
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.metrics.metric import Metric
from evalsheet.reading.labels import is_blank
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction, names_a_fault, read_direction
from evalsheet.tasks.scores.read import Source, are_words, find_sources, metric_for, read_grades
from evalsheet.text import fold


@dataclass(frozen=True)
class Benchmark:
    name: str
    code: int
    """Among the dataset's labels."""
    card: ScoresCard
    """That which it would have alone."""
    direction: Direction
    metric: Metric[Any]
    is_pass_or_fail: bool
    top: float
    """The size of the largest score that any model has."""

    @property
    def is_share(self) -> bool:
        return self.metric.unit == "share"


def read_suite(card: ScoresCard, columns: Columns) -> tuple[list[Benchmark], dict[str, Floats]]:
    """The benchmarks, and each model's score in every row."""
    assert card.benchmark
    labels = read_benchmarks(columns, card.benchmark)
    columns.raise_problems()
    places = {name: rows for name, rows in zip(labels.names, rows_by_code(labels.codes), strict=True) if name}
    _refuse_unknown(card, columns, list(places))
    cards = {name: card.of_benchmark(name) for name in places}
    if unscored := next((name for name, own in cards.items() if not own.score), None):
        fix = "Give it a `score` under `benchmarks`, or give the card a `score` for all the others."
        raise InputError(columns.source.problem(("benchmarks",), f"the benchmark {quote(unscored)} has no score.", fix))
    scores = {key: _read_model(card, source, cards, places) for key, source in find_sources(card, columns).items()}

    benchmarks = []
    for name, own in cards.items():
        rows, out_of = places[name], card.settings_of(name).out_of or 1
        direction = _direction(name, own, columns, rows)
        found = [each[rows] for each in scores.values()]
        metric, is_pass_or_fail = metric_for(found, [value / out_of for value in own.values.values()], direction)
        if metric.bounds == (0, 1):
            metric = replace(metric, unit="share", decimals=1)
        if len(cards) > 1:
            metric = replace(metric, plain=metric.label)
        top = float(np.nanmax(np.abs(found), initial=0))
        benchmarks.append(Benchmark(name, labels.names.index(name), own, direction, metric, is_pass_or_fail, top))
    return benchmarks, scores


def _direction(name: str, card: ScoresCard, columns: Columns, rows: Ints) -> Direction:
    """A benchmark of toxicity may score the toxic answers, or the safe ones."""
    direction = read_direction(card, columns, rows)
    if direction.mark == "unnamed" and not card.better and names_a_fault(name):
        cause = f"a high score on the benchmark {quote(name)} could be good or bad."
        fix = f"Say which, as in `benchmarks: {{{quote(name)}: {{better: lower}}}}`."
        raise InputError(columns.source.problem(("benchmarks", name), cause, fix))
    return direction


def _refuse_unknown(card: ScoresCard, columns: Columns, names: list[str]) -> None:
    """A benchmark that `where` leaves out may keep its settings."""
    known = set(map(fold, names))
    problems = [
        columns.source.problem(("benchmarks", name), f"no row is of the benchmark {quote(name)}.", suggest(name, names))
        for name in card.benchmarks
        if fold(name) not in known and card.benchmark not in card.where
    ]
    if problems:
        raise InputError(*problems)


def _read_model(card: ScoresCard, source: Source, cards: dict[str, ScoresCard], places: dict[str, Ints]) -> Floats:
    columns, table = source.columns, source.columns.table
    columns.settle_decimal({source.name(own) for own in cards.values()})
    # Benchmarks that are written alike are read together, so a column is parsed about once.
    alike: dict[tuple[str, bool, tuple[tuple[str, float], ...], float | None], list[Ints]] = {}
    for name, own in cards.items():
        cells = table.columns[column := source.name(own)].take(places[name])
        if is_blank(cells).all() and columns.scored[places[name]].any():
            fix = "Name its own `score` under `benchmarks`, or list under `where` those that every model has."
            cause = f"it is blank throughout the benchmark {quote(name)}."
            raise InputError(*columns.problems, Problem(f"{table.name}, column {quote(column)}", cause, fix))
        way = column, are_words(own, cells), tuple(own.values.items()), card.settings_of(name).out_of
        alike.setdefault(way, []).append(places[name])

    scores = np.full(len(table), np.nan)
    for (column, in_words, values, out_of), parts in alike.items():
        is_other = np.ones(len(table), bool)
        is_other[np.concatenate(parts)] = False
        own_rows = columns.ignoring(is_other)
        grades = read_grades(own_rows, column, dict(values), in_words=in_words)
        if out_of:
            cause = f"{{}} is outside 0 to {out_of:g}"
            own_rows.reject(column, (grades < 0) | (grades > out_of), cause, "Check the benchmark's `out_of`.")
        scores[~is_other] = grades[~is_other] / (out_of or 1)
    return scores
