"""From a survival card's columns to its model, its rivals and, if it names one, its baseline."""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints, renumber
from evalsheet.card.yaml import KeyPath
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.metrics.ranking import distinct_scores
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.survival.card import Outputs, SurvivalCard
from evalsheet.tasks.survival.outcomes import Outcomes
from evalsheet.tasks.survival.predictions import SurvivalPredictions
from evalsheet.tasks.survival.status import BLANK, read_status
from evalsheet.wording.numbers import count

MOST_STRATA = 50
_NOT_RISKS = "Write a risk of 12% as 0.12. A score on another scale goes under `score`."


class Named(NamedTuple):
    """A model's columns, and where the card names them."""

    outputs: Outputs
    place: KeyPath


def named_outputs(card: SurvivalCard) -> dict[str, Named]:
    named = {"model": Named(card.outputs, ())}
    if card.baseline.column:
        named["baseline"] = Named(card.outputs_of(card.baseline), ("baseline",))
    return named | {name: Named(card.outputs_of(rival), ("compare", name)) for name, rival in card.compare.items()}


def read_survival(card: SurvivalCard, columns: Columns) -> tuple[Models[SurvivalPredictions], list[str]]:
    """The models, and the statuses that are the event."""
    named = named_outputs(card)
    files = {name: find_rival(columns, name) if name in card.compare else columns for name in named}
    own = (column for name, each in named.items() if files[name] is columns for column in each.outputs.columns)
    columns.settle_decimal([card.duration, *own])
    endings, positive = read_status(card, columns)
    durations = _read_durations(columns, card.duration)
    strata = _read_strata(columns, card.strata_column) if card.strata_column else None
    steps = _steps(np.nan_to_num(durations))
    is_blank = endings == BLANK
    outcomes = Outcomes(np.where(is_blank, np.nan, durations), endings * ~is_blank, steps, strata)
    models = {}
    for name, (outputs, _) in named.items():
        if (file := files[name]) is not columns:
            file.settle_decimal([card.duration, *outputs.columns])
            if card.duration in file.table.columns:
                file.require_same_truth(~np.isclose(file.numbers(card.duration, required=False), durations))
        models[name] = SurvivalPredictions(outcomes, *_read_outputs(file, outputs), card.horizon, card.threshold.value)
    return Models.named(models), positive


def fifths(values: Floats) -> Ints:
    known = values[np.isfinite(values)]
    return renumber(np.searchsorted(np.quantile(known, [0.2, 0.4, 0.6, 0.8]) if len(known) else [], values))


def _steps(durations: Floats) -> Ints:
    """Each one's place among the distinct ones. Whole days need no sorting."""
    if ((days := np.clip(durations, 0, len(durations)).astype(int)) == durations).all():
        return renumber(days).astype(np.int32)
    return distinct_scores(durations)[1]


def _read_durations(columns: Columns, name: str) -> Floats:
    durations = columns.numbers(name, hint="A duration is a plain number, such as the days between two dates.")
    fix = "Correct it, or remove the row if its event came before the prediction."
    columns.reject(name, durations < 0, "the duration {} is negative", fix)
    if zeros := int(np.count_nonzero((durations == 0) & columns.scored)):
        columns.notes.append(f"The duration is 0 on {count(zeros, 'row')}. An event at 0 comes before all others.")
    return durations


def _read_strata(columns: Columns, name: str) -> Ints:
    if edges := columns.card.bins.get(name):
        return renumber(np.searchsorted(edges, columns.numbers(name, required=False), "right"))
    if columns.distinct(name) <= MOST_STRATA:
        return columns.labels(name, "").codes.astype(int)
    return fifths(columns.numbers(name, hint=f"`censoring_by` takes up to {MOST_STRATA} names, or any numbers."))


def _read_outputs(columns: Columns, outputs: Outputs) -> tuple[Floats | None, dict[float, Floats]]:
    risks = {time: columns.probabilities(name, _NOT_RISKS) for time, name in outputs.risks.items()}
    if outputs.chance_of == "survival":
        # Rounded, so that 1 - 0.8 reaches a threshold of 0.2.
        risks = {time: (1 - chances).round(15) for time, chances in risks.items()}
    score = columns.numbers(outputs.score) if outputs.score else None
    return -score if score is not None and outputs.higher_means == "later" else score, risks
