"""From columns of grades to each model's scores."""

from dataclasses import replace
from functools import partial

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import quote_all
from evalsheet.predictions.protocol import Models
from evalsheet.reading.labels import YES_OR_NO, as_text, spell
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction
from evalsheet.tasks.scores.metrics import mean_score
from evalsheet.tasks.scores.predictions import ScoresPredictions
from evalsheet.tasks.scores.tries import find_tries


def read_scores(card: ScoresCard, columns: Columns, direction: Direction) -> Models[ScoresPredictions]:
    tries = find_tries(card, columns.table, card.id_name, columns.items) if card.id else None
    sources = {"model": (columns, card.score)}
    for name, rival in card.compare.items():
        sources[name] = find_rival(columns, name, partial(find_tries, card)), card.rival_columns(rival)[0]
    if card.baseline.column:
        sources["baseline"] = columns, card.baseline.column
    scores = {key: _read_scores(card, *source) for key, source in sources.items()}
    found = np.concatenate([values[np.isfinite(values)] for values in scores.values()])
    # The card's grades count even where no row has them, so the scale does not depend on the sample.
    grades = np.append(found, list(card.values.values()))
    is_pass_or_fail = bool(np.isin(grades, (0, 1)).all())
    metric = mean_score(direction.better, direction.mark if is_pass_or_fail else None)
    if not is_pass_or_fail and found.min(initial=0) >= 0 and grades.max(initial=0) <= 1:
        metric = replace(metric, unit="index", bounds=(0, 1))
    read = {key: ScoresPredictions(values, tries, metric, is_pass_or_fail) for key, values in scores.items()}
    return Models.named(read)


def _read_scores(card: ScoresCard, columns: Columns, name: str) -> Floats:
    meanings = {spell(label).casefold(): value for label, value in card.values.items()}
    first = as_text(columns.table.columns[name]).unique()[:50].to_pylist()
    if not meanings and not any(label.strip().casefold() in YES_OR_NO.keys() - {"0", "1"} for label in first):
        columns.settle_decimal([name])
        return columns.numbers(name, hint="`values`, such as {C: 1, I: 0}, gives words their scores.")
    labels = columns.labels(name, "`values` is for a short list of grades. Leave it out for numbers.")
    known = meanings or {word: float(value) for word, value in YES_OR_NO.items()}
    values = np.array([known.get(label.casefold(), np.nan) for label in labels.names])[labels.codes]
    blank = np.isnan(values) & labels.where([label.casefold() in BLANKS for label in labels.names])
    cause = f"{{}} is not one of the grades {quote_all(card.values or ['true', 'false'])}"
    columns.reject(name, np.isnan(values) & ~blank, cause, "Give every grade its score under `values`.")
    columns.require(name, blank)
    return np.asarray(values)
