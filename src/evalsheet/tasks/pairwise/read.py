"""From columns of verdicts and lengths to each model's predictions."""

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import quote_all
from evalsheet.predictions.protocol import (
    Models,
)
from evalsheet.reading.labels import spell
from evalsheet.reading.numbers import BLANKS
from evalsheet.tasks.pairwise.card import PairwiseCard, PairwiseRival
from evalsheet.tasks.pairwise.predictions import PairwisePredictions

TIES = ("tie", "draw", "equal", "both", "same", "tie (bothbad)")


def read_pairwise(card: PairwiseCard, columns: Columns) -> Models[PairwisePredictions]:
    human = _verdicts(card, columns, card.human, required=False) if card.human else None
    read = {"model": _read(card, columns, card.own_outputs, human)}
    read |= {
        name: _read(card, find_rival(columns, name), card.outputs(rival), None) for name, rival in card.compare.items()
    }
    if card.baseline.column:
        read["baseline"] = _read(card, columns, PairwiseRival(column=card.baseline.column), None)
    return Models.named(read)


def _read(card: PairwiseCard, columns: Columns, outputs: PairwiseRival, human: Floats | None) -> PairwisePredictions:
    def judged(name: str) -> Floats:
        return _chances(columns, name) if card.fractional else _verdicts(card, columns, name)

    assert outputs.column
    second = judged(outputs.winner_swapped) if outputs.winner_swapped else None
    longer = _relative_length(columns, outputs.lengths) if outputs.lengths else None
    return PairwisePredictions(judged(outputs.column), second, human, longer, card.one_order)


def _chances(columns: Columns, name: str) -> Floats:
    columns.settle_decimal([name])
    return columns.probabilities(name, "Give the chance that the model's answer is the better, or remove `fractional`.")


def _relative_length(columns: Columns, names: tuple[str, str]) -> Floats:
    columns.settle_decimal(names)
    ours, theirs = (columns.numbers(name) for name in names)
    for name, lengths in zip(names, (ours, theirs), strict=True):
        columns.reject(name, lengths < 0, "the length {} is negative", "Give each answer's length.")
    return np.where(ours == theirs, 0, ratio(ours - theirs, ours + theirs))


def _verdicts(card: PairwiseCard, columns: Columns, name: str, *, required: bool = True) -> Floats:
    assert card.sides
    fix = "A verdict names the winning answer, as `sides` spells it. List other words for a tie under `tie`."
    named = {**dict.fromkeys((*TIES, *card.tie), 0.5), card.sides[0]: 1, card.sides[1]: 0}
    meanings, labels = {spell(word).casefold(): value for word, value in named.items()}, columns.labels(name, fix)
    values = np.array([meanings.get(label.casefold(), np.nan) for label in labels.names], float)[labels.codes]
    blank = np.isnan(values) & labels.where([label.casefold() in BLANKS for label in labels.names])
    columns.reject(name, np.isnan(values) & ~blank, f"{{}} is neither a tie nor one of {quote_all(card.sides)}", fix)
    if required:
        columns.require(name, blank)
    return np.asarray(values)
