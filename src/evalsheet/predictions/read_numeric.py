"""From a card's columns of numbers to its model, its rivals and, if it names one, its baseline."""

from collections.abc import Iterable

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.card.numeric import NumericCard
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.protocol import Models
from evalsheet.wording.numbers import count


def read_numeric(card: NumericCard, columns: Columns, also: Iterable[str | None] = ()) -> Models[NumericPredictions]:
    """`also` are other columns of numbers, which help to settle the decimal mark."""
    rule = card.baseline.column
    rivals = {name: (find_rival(columns, name), card.rival_columns(rival)[0]) for name, rival in card.compare.items()}
    ends = [name for pair in card.prediction_intervals.values() for name in pair]
    beside = [name for source, name in rivals.values() if source is columns]
    names = list(dict.fromkeys(name for name in (card.truth, card.prediction, rule, *ends, *beside) if name))
    columns.settle_decimal([*names, *also])
    values = {name: columns.numbers(name) for name in names}
    truth = values[card.truth]
    columns.require_same_scale({name: values[name] for name in (card.truth, card.prediction)})
    ranges = {
        level: _in_order(columns, level, low, values[low], values[high])
        for level, (low, high) in sorted(card.prediction_intervals.items())
    }
    others = {
        key: NumericPredictions(truth, values[name] if source is columns else _from_own_file(source, name, truth))
        for key, (source, name) in rivals.items()
    }
    baseline = NumericPredictions(truth, values[rule]) if rule else None
    return Models(NumericPredictions(truth, values[card.prediction], ranges), baseline, others)


def _in_order(columns: Columns, level: float, low_name: str, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Quantiles that were fitted one by one can cross. Sorting them is the usual repair, known as rearrangement."""
    is_crossed = low > high
    if is_crossed.sum() > (low < high).sum():
        fix = "List each interval's columns as [low, high]."
        columns.reject(low_name, is_crossed, "the interval's low end, {}, is above its high end", fix)
    elif crossed := int((is_crossed & columns.scored & ~columns.dropped).sum()):
        columns.notes.append(
            f"The ends of the {100 * level:g}% prediction interval were crossed on {count(crossed, 'row')}, and were "
            "swapped there."
        )
    return np.minimum(low, high), np.maximum(low, high)


def _from_own_file(columns: Columns, name: str, truth: Floats) -> Floats:
    truth_name = columns.card.truth_column or ""
    columns.settle_decimal([name, truth_name])
    if truth_name in columns.table.columns:
        # Another program may have rounded it.
        slack = 0.05 * np.nanstd(truth) + 1e-6 * np.abs(truth)
        columns.require_same_truth(np.abs(columns.numbers(truth_name, required=False) - truth) > slack)
    return columns.numbers(name)
