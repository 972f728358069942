"""From a card's columns of numbers to its model, its rivals and, if it names one, its baseline."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.card.numeric import NumericCard, NumericRival
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.join import find_rival
from evalsheet.predictions.merged_numeric import MergedNumeric
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.predictions.protocol import Models
from evalsheet.wording.numbers import count

MOST_RANGES = 5
USUAL_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.98)


def read_numeric(card: NumericCard, columns: Columns, also: Iterable[str | None] = ()) -> Models[NumericPredictions]:
    """`also` are other columns of numbers, which help to settle the decimal mark."""
    sources = {"model": (columns, card.own_outputs)}
    if card.baseline.column:
        sources["baseline"] = columns, card.outputs(NumericRival(column=card.baseline.column))
    sources |= {name: (find_rival(columns, name), card.outputs(rival)) for name, rival in card.compare.items()}
    beside = [name for source, outputs in sources.values() if source is columns for name in outputs.columns]
    names = list(dict.fromkeys([card.truth, *beside]))
    columns.settle_decimal([*names, *also])
    values = {name: columns.numbers(name) for name in names}
    truth = values[card.truth]
    columns.require_same_scale({name: values[name] for name in (card.truth, card.prediction)})
    read, aim = {}, None if card.predicts_the_middle else card.predicted_level
    for key, (source, outputs) in sources.items():
        own = values if source is columns else _from_own_file(source, outputs.columns, truth)
        whose = "" if key == "model" else f" of “{key}”"
        quantiles = _quantiles(source, outputs.quantiles, own, whose)
        ranges = _between(quantiles) | {
            level: _in_order(source, level, low, own[low], own[high], whose)
            for level, (low, high) in outputs.prediction_intervals.items()
        }
        prediction, ranges = own[str(outputs.column)], dict(sorted(ranges.items()))
        read[key] = NumericPredictions(truth, prediction, ranges, quantiles, card.asks_for("wape"), aim)
        if columns.merged:
            read[key] = MergedNumeric.of(read[key], columns.merged, card.truth, str(outputs.column))
    return Models.named(read)


def _quantiles(columns: Columns, named: dict[float, str], values: dict[str, Floats], whose: str) -> dict[float, Floats]:
    """Each is scored as it was given, though those that were fitted one by one can cross."""
    is_crossed = np.zeros(len(columns.table), bool)
    for lower, higher in pairwise(named.values()):
        is_above = values[lower] > values[higher]
        if is_above.sum() > 2 * (values[lower] < values[higher]).sum() + len(is_above) / 10:
            cause = f"this quantile, {{}}, is above that of a higher level in “{higher}”"
            columns.reject(lower, is_above, cause, "Check which column `quantiles` gives to each level.")
        is_crossed |= is_above
    if crossed := int((is_crossed & columns.scored & ~columns.dropped).sum()):
        columns.notes.append(
            f"The quantiles{whose} cross on {count(crossed, 'row')}, and are scored as they were given."
        )
    return {level: values[name] for level, name in named.items()}


def _between(quantiles: dict[float, Floats]) -> dict[float, tuple[Floats, Floats]]:
    """The central ranges, such as 80% between the quantiles at 0.1 and 0.9. Of many, only the usual ones."""
    mirrored = {round(1 - level, 10): values for level, values in quantiles.items()}
    lows = [level for level in quantiles if level < 0.5 and level in mirrored]
    pairs = {round(1 - 2 * low, 10): (quantiles[low], mirrored[low]) for low in lows}
    kept = (level for level in pairs if len(pairs) <= MOST_RANGES or level in USUAL_LEVELS)
    return {level: (np.minimum(*pairs[level]), np.maximum(*pairs[level])) for level in kept}


def _in_order(
    columns: Columns, level: float, low_name: str, low: Floats, high: Floats, whose: str
) -> tuple[Floats, Floats]:
    """Quantiles that were fitted one by one can cross. Sorting them is the usual repair, known as rearrangement."""
    is_crossed = low > high
    if is_crossed.sum() > (low < high).sum():
        fix = "List each interval's columns as [low, high]."
        columns.reject(low_name, is_crossed, "the interval's low end, {}, is above its high end", fix)
    elif crossed := int((is_crossed & columns.scored & ~columns.dropped).sum()):
        columns.notes.append(
            f"The ends of the {100 * level:g}% prediction interval{whose} were crossed on {count(crossed, 'row')}, "
            "and were swapped there."
        )
    return np.minimum(low, high), np.maximum(low, high)


def _from_own_file(columns: Columns, names: list[str], truth: Floats) -> dict[str, Floats]:
    truth_name = columns.card.truth_column or ""
    columns.settle_decimal([*names, truth_name])
    if truth_name in columns.table.columns:
        # Another program may have rounded it.
        slack = 0.05 * np.nanstd(truth) + 1e-6 * np.abs(truth)
        columns.require_same_truth(np.abs(columns.numbers(truth_name, required=False) - truth) > slack)
    return {name: columns.numbers(name) for name in names}
