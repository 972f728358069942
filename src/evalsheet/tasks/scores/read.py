"""From columns of grades to each model's scores."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Floats
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import quote_all
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Models
from evalsheet.reading.labels import YES_OR_NO, as_text, spell
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction
from evalsheet.tasks.scores.metrics import mean_score
from evalsheet.tasks.scores.predictions import ScoresPredictions
from evalsheet.tasks.scores.tries import find_tries


class Source(NamedTuple):
    """Where one model's grades are."""

    columns: Columns
    column: str | None
    """None where it is named as the model's own is."""

    def name(self, card: ScoresCard) -> str:
        assert card.score
        return self.column or card.score


def read_scores(card: ScoresCard, columns: Columns, direction: Direction) -> Models[ScoresPredictions]:
    tries = find_tries(card, columns.table, card.id_name, columns.items) if card.id and not columns.merged else None
    scores = {}
    for key, source in find_sources(card, columns).items():
        name = source.name(card)
        if not (in_words := are_words(card, source.columns.table.columns[name])):
            source.columns.settle_decimal([name])
        scores[key] = read_grades(source.columns, name, card.values, in_words=in_words)
    metric, is_pass_or_fail = metric_for(scores.values(), card.values.values(), direction)
    return Models.named({key: ScoresPredictions(each, tries, metric, is_pass_or_fail) for key, each in scores.items()})


def find_sources(card: ScoresCard, columns: Columns) -> dict[str, Source]:
    sources = {"model": Source(columns, None)}
    for name, rival in card.compare.items():
        sources[name] = Source(find_rival(columns, name, partial(find_tries, card)), rival.column)
    return sources | ({"baseline": Source(columns, card.baseline.column)} if card.baseline.column else {})


def metric_for(scores: Iterable[Floats], declared: Iterable[float], direction: Direction) -> tuple[Metric[Any], bool]:
    """From every model's scores: their mean, and whether they are all 0 or 1."""
    found = np.concatenate([values[np.isfinite(values)] for values in scores])
    # The card's grades count even where no row has them, so the scale does not depend on the sample.
    grades = np.append(found, list(declared))
    is_pass_or_fail = bool(np.isin(grades, (0, 1)).all())
    metric = mean_score(direction.better, direction.mark if is_pass_or_fail else None)
    if not is_pass_or_fail and found.min(initial=0) >= 0 and grades.max(initial=0) <= 1:
        metric = replace(metric, unit="index", bounds=(0, 1))
    return metric, is_pass_or_fail


def are_words(card: ScoresCard, cells: pa.ChunkedArray) -> bool:
    first = as_text(pa.chunked_array([cells.unique()[:50]])).to_pylist()
    return bool(card.values) or any(label.strip().casefold() in YES_OR_NO.keys() - {"0", "1"} for label in first)


def read_grades(columns: Columns, name: str, declared: Mapping[str, float], *, in_words: bool) -> Floats:
    if not in_words:
        return columns.numbers(name, hint="`values`, such as {C: 1, I: 0}, gives words their scores.")
    labels = columns.labels(name, "`values` is for a short list of grades. Leave it out for numbers.")
    meanings = {spell(label).casefold(): value for label, value in declared.items()}
    known = meanings or {word: float(value) for word, value in YES_OR_NO.items()}
    values = np.array([known.get(label.casefold(), np.nan) for label in labels.names])[labels.codes]
    blank = np.isnan(values) & labels.where([label.casefold() in BLANKS for label in labels.names])
    cause = f"{{}} is not one of the grades {quote_all(declared or ['true', 'false'])}"
    columns.reject(name, np.isnan(values) & ~blank, cause, "Give every grade its score under `values`.")
    columns.require(name, blank)
    return np.asarray(values)
