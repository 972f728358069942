"""From what the first pass found to the cells that the second counts in."""

from functools import reduce
from itertools import pairwise
from math import prod
from operator import add

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.merged import Merging, Number
from evalsheet.errors import InputError
from evalsheet.metrics.tally import MOST_UNITS
from evalsheet.reading.numbers import Decimal
from evalsheet.stats.rounding import roundest
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.cells import MOST_CELLS, TOO_MANY, Axis, Buckets, Counting
from evalsheet.streaming.sketch import Sketch
from evalsheet.streaming.steps import Steps
from evalsheet.streaming.survey import Found

FEWEST_STEPS = 500
COARSE_STEPS = 16
EVEN_STEPS = 250
FEWEST_BUCKETS = 100


def lay_out(card: Card, source: CardSource, merging: Merging, found: Found, decimal: Decimal) -> Counting:
    levels = found.levels | {name: few for name, few in found.few_values.items() if few and name not in found.levels}
    numbers = [number for number in merging.numbers if number.name not in levels]
    sketches = {each.name: [s for (name, *_), s in found.sketches.items() if name == each.name] for each in numbers}
    rows = {name: sum(sketch.rows for sketch in own) for name, own in sketches.items()}
    rows |= {" cluster": found.keys["cluster"].rows} if card.cluster else {}
    gappy = [name for name, filled in rows.items() if filled < found.rows]
    steps = Steps.of(found.times, [*found.last_times.values()], is_date=found.has_dates) if card.time_column else None
    designs = prod(map(len, levels.values()))
    if designs << len(gappy) > 2**30:
        raise InputError(TOO_MANY)
    fineness = _fineness(found.rows, designs * len(numbers) * (steps.size if steps else 1))
    axes = {number.name: _axis(number, sketches[number.name], fineness) for number in numbers}
    kinds = designs * (len(axes[numbers[0].name].coarse.edges) if axes else 1)
    size = int(np.clip(MOST_CELLS // 4 // kinds, FEWEST_BUCKETS, MOST_UNITS))
    buckets = {key: _buckets(sketch, size) for key, sketch in found.keys.items() if sketch.repeats}
    if "id" in buckets and merging.needs_single_ids:
        cause = "rows that share an id are tries of one item, which needs all the rows at once, and these are too many."
        raise InputError(source.problem(("id",), cause, "Give each item one row, with its mean score."))
    for key in buckets if len(axes) > 1 else ():
        cause = "rows that are too many to hold cannot show how several columns of numbers vary together by cluster."
        fix = "Evaluate one model at a time, or evaluate fewer rows, so that they fit in memory."
        raise InputError(source.problem((key,), cause, fix))
    in_order = {name: sorted(each, key=repr) for name, each in levels.items()}
    return Counting(card, source, decimal, in_order, axes, gappy, steps, buckets)


def _fineness(rows: int, designs: int) -> int:
    """The error of merging falls with the square of the number of cells, and an interval with the root of the rows.

    A large design makes do with fewer, down to as few as keep that error under a hundredth of the interval.
    """
    room = MOST_CELLS // (8 * max(designs, 1))
    return int(np.clip(room, max(FEWEST_STEPS // 2, 2.5 * rows**0.25), max(FEWEST_STEPS, 6 * rows**0.25)))


def _axis(number: Number, sketches: list[Sketch], steps: int) -> Axis:
    if not sketches:
        sketches = [Sketch.of(np.zeros(1))]
    whole = reduce(add, sketches)
    coarse = np.unique(np.concatenate([number.thresholds, *(_coarse_edges(sketch) for sketch in sketches)]))
    even = np.linspace(whole.values[0], whole.values[-1], EVEN_STEPS + 1).tolist()
    rounded = [roundest(low, high) for low, high in pairwise(even) if low < high]
    fine = np.concatenate([rounded, *(sketch.edges(steps) for sketch in sketches)])
    cells, fewer = Cells(np.union1d(fine, [*coarse, *number.edges]) + 0.0), Cells(coarse + 0.0)
    return Axis(cells, fewer, cells.among(fewer))


def _coarse_edges(sketch: Sketch) -> Floats:
    tail = 0.25 ** np.arange(1, 5) / COARSE_STEPS
    return sketch.quantiles(np.concatenate([np.arange(1, COARSE_STEPS) / COARSE_STEPS, tail, 1 - tail]))


def _buckets(hashes: Sketch, most: int) -> Buckets:
    is_few = hashes.distinct <= most
    return Buckets(min(hashes.distinct, most), hashes.distinct, hashes.values if is_few else None)
