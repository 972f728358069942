"""From what the first pass found to the cells that the second counts in."""

from functools import reduce
from itertools import pairwise
from math import prod
from operator import add

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.card.schema import Card
from evalsheet.dataset.merged import Merging, Number
from evalsheet.errors import InputError, Problem
from evalsheet.metrics.tally import MOST_UNITS
from evalsheet.reading.numbers import Decimal
from evalsheet.stats.rounding import roundest
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.cells import MOST_CELLS, TOO_MANY, Axis, Buckets, Counting
from evalsheet.streaming.sketch import Sketch
from evalsheet.streaming.survey import Found

FEWEST_STEPS = 500
COARSE_STEPS = 16
EVEN_STEPS = 250
FEWEST_BUCKETS = 100


def lay_out(card: Card, merging: Merging, found: Found, decimal: Decimal) -> Counting:
    levels = found.levels | {name: few for name, few in found.few_values.items() if few and name not in found.levels}
    designs = prod(map(len, levels.values()))
    if designs > 2**40:
        raise InputError(TOO_MANY)
    axes = {}
    for number in (number for number in merging.numbers if number.name not in levels):
        sketches = [sketch for (name, *_), sketch in found.sketches.items() if name == number.name]
        axes[number.name] = _axis(number, sketches, _steps(found.rows))
    kinds = designs * (len(next(iter(axes.values())).coarse.edges) if axes else 1)
    size = int(np.clip(MOST_CELLS // 4 // kinds, FEWEST_BUCKETS, MOST_UNITS))
    buckets = {key: _buckets(sketch, size) for key, sketch in found.keys.items() if sketch.repeats}
    if buckets and len(axes) > 1:
        cause = "rows that are too many to hold cannot show how several columns of scores vary from cluster to cluster."
        fix = "Evaluate one model at a time, or evaluate fewer rows, so that they fit in memory."
        raise InputError(Problem("the predictions", cause, fix))
    return Counting(card, decimal, {name: sorted(each, key=repr) for name, each in levels.items()}, axes, buckets)


def _steps(rows: int) -> int:
    """The error of merging falls with the square of the number of cells, and an interval with the root of the rows."""
    return max(FEWEST_STEPS, round(6 * rows**0.25))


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
