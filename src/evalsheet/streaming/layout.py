"""From what the first pass found to the cells that the second counts in."""

from functools import reduce
from itertools import pairwise
from math import prod
from operator import add

import numpy as np

from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.merged import Merging, Number
from evalsheet.errors import InputError
from evalsheet.metrics.tally import MOST_UNITS
from evalsheet.reading.numbers import Decimal
from evalsheet.stats.rounding import roundest
from evalsheet.streaming.axes import Cells
from evalsheet.streaming.cells import BYTES_A_CELL, TOO_MANY, Axis, Buckets, Counting
from evalsheet.streaming.size import memory
from evalsheet.streaming.sketch import Sketch
from evalsheet.streaming.steps import Steps, scored_span
from evalsheet.streaming.survey import Found

USUAL_CELLS = 2_500_000
"""The cells are sized to stay within this where they can, which is about 1.5 GiB."""
FEWEST_STEPS, FEWEST_ROUGH_STEPS = 500, 20
FEWEST_COARSE, MOST_COARSE = 12, 100
EVEN_STEPS = 250
FEWEST_BUCKETS = 100


def lay_out(card: Card, source: CardSource, merging: Merging, found: Found, decimal: Decimal) -> Counting:
    subtracted = {name for number in merging.numbers for name in number.error_of or ()}
    levels = found.levels | {name: few for name, few in found.few_values.items() if few and name not in subtracted}
    numbers = [number for number in merging.numbers if number.name not in levels]
    sketches = {each.name: [s for (name, *_), s in found.sketches.items() if name == each.name] for each in numbers}
    rows = {name: sum(sketch.rows for sketch in own) for name, own in sketches.items()}
    rows |= {" cluster": found.keys["cluster"].rows} if card.cluster else {}
    gappy = [name for name, filled in rows.items() if filled < found.rows]
    steps = None
    if card.time_column:
        steps = Steps.of(found.times, found.spans, scored_span(found.spans, card, source), is_date=found.has_dates)
    designs = prod(map(len, levels.values()))
    if designs << len(gappy) > 2**30:
        raise InputError(TOO_MANY)
    parts = len({part for *_, part in found.sketches})
    crossings = designs * parts * len(numbers) * (steps.size if steps else 1)
    has_buckets = any(sketch.repeats for sketch in found.keys.values())
    coarseness = FEWEST_COARSE if has_buckets else _coarseness(crossings)
    axes = {
        each.name: _axis(each, sketches[each.name], _fineness(each, found.rows, crossings), coarseness)
        for each in numbers
    }
    crossed = [axis for axis in axes.values() if not axis.number.is_incidental]
    kinds = designs * prod(len(axis.coarse.edges) for axis in crossed)
    size = int(np.clip(USUAL_CELLS // 4 // kinds, FEWEST_BUCKETS, MOST_UNITS))
    buckets = {key: _buckets(sketch, size) for key, sketch in found.keys.items() if sketch.repeats}
    if "id" in buckets and merging.needs_single_ids:
        cause = "rows that share an id are tries of one item, which needs all the rows at once, and these are too many."
        raise InputError(source.problem(("id",), cause, "Give each item one row, with its mean score."))
    for key in buckets if len(crossed) > 2 else ():
        cause = "rows that are too many to hold cannot show how so many columns vary together from cluster to cluster."
        fix = "Name fewer rivals at a time, or evaluate fewer rows, so that they fit in memory."
        raise InputError(source.problem((key,), cause, fix))
    in_order = {name: sorted(each, key=repr) for name, each in levels.items()}
    return Counting(card, source, decimal, in_order, axes, gappy, steps, buckets, memory() // 2 // BYTES_A_CELL)


def _fineness(number: Number, rows: int, designs: int) -> int:
    """The error of merging falls with the square of the number of cells, and an interval with the root of the rows.

    A large design makes do with fewer, down to as few as keep that error under a hundredth of the interval.
    """
    room = USUAL_CELLS // (8 * max(designs, 1))
    fewest = FEWEST_ROUGH_STEPS if number.is_rough else max(FEWEST_STEPS // 2, 2.5 * rows**0.25)
    return int(np.clip(room, fewest, max(FEWEST_STEPS, 6 * rows**0.25)))


def _coarseness(designs: int) -> int:
    """Within a coarse cell, two columns are taken to be unrelated. That widens the interval of their difference."""
    return int(np.clip((USUAL_CELLS / 40 / max(designs, 1)) ** 0.5, FEWEST_COARSE, MOST_COARSE))


def _axis(number: Number, sketches: list[Sketch], steps: int, coarse_steps: int) -> Axis:
    if not sketches:
        sketches = [Sketch.of(np.zeros(1))]
    whole = reduce(add, sketches)
    coarse = np.unique(np.concatenate([number.thresholds, *(sketch.spread(coarse_steps) for sketch in sketches)]))
    even = np.linspace(whole.values[0], whole.values[-1], min(steps, EVEN_STEPS) + 1).tolist()
    rounded = [roundest(low, high) for low, high in pairwise(even) if low < high]
    fine = np.concatenate([rounded, *(sketch.edges(steps) for sketch in sketches)])
    cells, fewer = Cells(np.union1d(fine, [*coarse, *number.edges]) + 0.0), Cells(coarse + 0.0)
    return Axis(number, cells, fewer, cells.among(fewer), cells.edges, whole.tied_pairs)


def _buckets(hashes: Sketch, most: int) -> Buckets:
    is_few = hashes.distinct <= most
    return Buckets(min(hashes.distinct, most), hashes.distinct, hashes.values if is_few else None)
