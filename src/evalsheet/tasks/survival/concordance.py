"""Harrell's C-index: exactly, in n log n steps, with each row's influence on it.

An event is compared with every case that is known to have gone longer without it, or was censored at that same time.
A case with a competing event never has it, so it counts as longer than all (Wolbers and others, 2009).
"""

import numpy as np

from evalsheet.arrays import Bools, Floats, Ints, ratio, renumber, subtract, sum_by
from evalsheet.metrics.ranking import weight_below
from evalsheet.stats.influence import Linearised
from evalsheet.tasks.survival.status import COMPETING, EVENT

COARSE_CELLS = 128
"""Of the score and of the time. The influence is read off their table, and the estimate never is."""


def pair_order(ranks: Ints, steps: Ints, endings: Ints) -> Ints:
    """Rows that are sorted by this, as any slice of them then is, need no sorting again."""
    return _packed(ranks, _turns(steps, endings))


def concordance(ranks: Ints, steps: Ints, endings: Ints, weights: Floats) -> Linearised:
    """From each row's place among the scores and among the times. A pair weighs the product of its rows' weights."""
    turns = _turns(steps, endings)
    by_turn = sum_by(turns, weights, 0)
    pairs = float((by_turn * _from_next(by_turn))[::2].sum())
    if not pairs:
        return Linearised(np.nan, np.zeros(len(turns)))
    return Linearised(_concordant(ranks, turns, weights, by_turn) / pairs, _influence(ranks, turns, weights))


def _concordant(ranks: Ints, turns: Ints, weights: Floats, by_turn: Floats) -> float:
    """The pairs that are rightly ordered, with a tie in the score as half. Few scores need only a table."""
    if (cells := (int(ranks.max()) + 1) * len(by_turn)) <= len(ranks):
        table = sum_by(ranks.astype(np.intp) * len(by_turn) + turns, weights, cells).reshape(-1, len(by_turn))
        return float((table.T * weight_below(_from_next(table).T))[::2].sum())
    packed = _packed(ranks, turns)
    order = np.argsort(packed) if (packed[1:] < packed[:-1]).any() else slice(None)
    turns, weights = turns[order], weights[order]
    return _rightly_ordered(turns, weights, by_turn) + _tied(ranks[order], turns, weights) / 2


def _turns(steps: Ints, endings: Ints) -> Ints:
    """The events at the k-th time that has any get 2k, and the rows censored from then until the next get 2k + 1."""
    is_event = endings == EVENT
    times_so_far = (np.bincount(steps.compress(is_event), minlength=steps.max() + 1) > 0).cumsum()
    last = 2 * int(times_so_far[-1]) + 1
    turns = (2 * times_so_far + 1).astype(np.min_scalar_type(last)).take(steps) - is_event
    turns[endings == COMPETING] = last
    return np.asarray(turns)


def _packed(ranks: Ints, turns: Ints) -> Ints:
    return ranks.astype(np.int64) << 32 | turns


def _from_next(by_turn: Floats) -> Floats:
    return np.asarray(by_turn.sum(-1, keepdims=True) - by_turn.cumsum(-1))


def _rightly_ordered(turns: Ints, weights: Floats, by_turn: Floats) -> float:
    """The pairs in which an event comes after a row of a later turn, counted by a radix sort from the highest bit.

    A pair counts at the first bit in which its turns differ. What the sort counts at the other bits is the same for
    any order of the rows, so it is taken off by sorting them again from an order that has no such pair.
    """
    in_rising_order = _crossings(np.arange(len(by_turn)), by_turn)
    # Equal weights are one number seen many times, and need no moving.
    crossings = _crossings(turns, weights) if weights.strides[0] else _crossings(turns, None) * float(weights[0]) ** 2
    return float(subtract(crossings, in_rising_order))


def _crossings(turns: Ints, weights: Floats | None) -> float:
    """How often a radix sort moves an event ahead of another row."""
    total, places = 0.0, np.arange(len(turns))
    for bit in reversed(range(int(turns.max()).bit_length())):
        is_late = (turns & (1 << bit)) > 0
        early, late = np.flatnonzero(~is_late), np.flatnonzero(is_late)
        moved = turns.take(early)
        turns, passed = np.concatenate([moved, turns.take(late)]), early - places[: len(early)]
        if weights is not None:
            ahead, behind = weights.take(early), weights.take(late)
            weights, passed = np.concatenate([ahead, behind]), np.append(0, behind.cumsum()).take(passed) * ahead
        total += float(np.einsum("i,i", passed, ~moved & 1))
    return total


def _tied(ranks: Ints, turns: Ints, weights: Floats) -> float:
    """The comparable pairs that have one score."""
    ends_score = np.append(ranks[1:] != ranks[:-1], True)
    # Only an event that is followed by the same score can be in such a pair.
    if not len(events := np.flatnonzero(~ends_score & ((turns & 1) == 0))):
        return 0
    ends_turn = ends_score | np.append(turns[1:] != turns[:-1], True)
    of_turn, of_score = (_next_true(ends, events) for ends in (ends_turn, ends_score))
    so_far = weights.cumsum()
    return float(np.einsum("i,i", weights[events], so_far[of_score] - so_far[of_turn]))


def _next_true(flags: Bools, places: Ints) -> Ints:
    """At or after each of these places."""
    found: Ints = np.flatnonzero(flags).take(flags.cumsum(dtype=np.int32)[places] - flags[places])
    return found


def _influence(ranks: Ints, turns: Ints, weights: Floats) -> Floats:
    """The projection of a U-statistic: each row's rightly ordered pairs, beyond the share that all rows have."""
    every_turn = np.arange(int(turns.max()) // 2 * 2 + 2)
    times = every_turn // 2
    coarse_turns = 2 * -(-times * min(COARSE_CELLS, times[-1]) // times[-1]) + every_turn % 2
    size, bands = int(coarse_turns[-1]) + 1, _bands(ranks, (turns & 1) == 0)
    cells = (bands * size).take(ranks) + coarse_turns.take(turns)
    table = sum_by(cells, weights, (int(bands.max()) + 1) * size).reshape(-1, size)

    is_event = np.arange(size) % 2 == 0
    later, events = _from_next(table) * is_event, table * is_event
    earlier = events.cumsum(1) - events
    pairs = later.sum(0) + earlier.sum(0)
    right = weight_below(later.T).T + earlier.sum(0) - weight_below(earlier.T).T
    twice_all = (table * pairs).sum()
    excess = right - pairs * ratio((table * right).sum(), twice_all)
    return np.asarray(np.take(excess * ratio(2 * table.sum(), twice_all), cells))


def _bands(ranks: Ints, is_event: Bools) -> Ints:
    """Each score's band. They are narrow both in rows and in events, which may all be at the top."""
    rows = np.bincount(ranks)
    if np.count_nonzero(rows) <= COARSE_CELLS:
        return np.asarray(np.maximum((rows > 0).cumsum() - 1, 0))
    of_events = ranks.compress(is_event)
    shares = rows / len(ranks) + np.bincount(of_events, minlength=len(rows)) / len(of_events)
    return renumber(((shares.cumsum() - shares / 2) * COARSE_CELLS / 2).astype(int))
