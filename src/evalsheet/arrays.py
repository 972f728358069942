"""Array types, and the few array operations that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Divide, with NaN for "undefined" wherever the denominator is zero."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        quotient = np.asarray(np.divide(top, bottom))
    np.copyto(quotient, np.nan, where=np.equal(bottom, 0))
    return quotient


def subtract(a: ArrayLike, b: ArrayLike) -> Floats:
    """Subtract, giving exactly zero where only rounding tells the two apart, so that noise never has a sign."""
    difference = np.subtract(a, b)
    return np.where(np.abs(difference) <= 1e-12 * np.abs(a), 0.0, difference)


def softmax_in_place(logits: Floats) -> Floats:
    """Over the first axis. With a thousand classes, there is no room for copies."""
    logits -= logits.max(0)
    np.exp(logits, out=logits)
    logits /= logits.sum(0)
    return logits


def sum_by(codes: Ints, values: Floats, size: int) -> Floats:
    """The total of `values` for each code from 0 to `size` - 1."""
    return np.bincount(codes, values, size).astype(float, copy=False)


def rows_by_code(codes: Ints) -> list[Ints]:
    """The positions that hold each code, in their own order."""
    sizes = np.bincount(codes)
    return np.split(np.argsort(codes.astype(np.min_scalar_type(len(sizes))), kind="stable"), sizes.cumsum()[:-1])


def renumber(codes: Ints) -> Ints:
    """The same order, from 0 and with no code unused."""
    return np.asarray(((np.bincount(codes) > 0).cumsum() - 1)[codes])


def even_blocks(steps: Ints, blocks: int) -> Ints:
    """Runs of neighbouring steps, with about as many rows in each. Rows of one step stay together."""
    sizes = np.bincount(steps)
    if np.count_nonzero(sizes) <= blocks:
        return renumber(steps)
    return renumber(((sizes.cumsum() - sizes / 2) * blocks / len(steps)).astype(int)[steps])


def effective_size(weights: Floats) -> float:
    """How many equally weighted rows carry as much information (Kish, 1965)."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def positions(weights: Floats, shares: ArrayLike) -> Ints:
    """The first position at which the running weight reaches each share of the total."""
    running = weights.cumsum()
    return np.asarray(np.searchsorted(running, np.multiply(shares, running[-1] * (1 - 1e-12))))


def quantiles(ascending: Floats, weights: Floats, shares: ArrayLike) -> Floats:
    """Weighted quantiles. A share that falls exactly between two values gives their mean, as a median does."""
    from_above = ascending[::-1][positions(weights[::-1], np.subtract(1, shares))]
    return np.asarray((ascending[positions(weights, shares)] + from_above) / 2)


def lower_quantiles(values: Floats, shares: Floats, counts: Ints | None) -> Floats:
    """Each is one of the values, which may stand for several rows."""
    return np.quantile(values, shares, weights=counts, method="lower" if counts is None else "inverted_cdf")


def linear_quantiles(values: Floats, shares: Floats, counts: Ints | None) -> Floats:
    """NumPy's default kind, where a value may stand for several rows."""
    if counts is None:
        return np.quantile(values, shares)
    order = np.argsort(values)
    running = counts[order].cumsum()
    ranks = (running[-1] - 1) * shares
    under, over = (values[order[np.searchsorted(running, each, "right")]] for each in (ranks, np.ceil(ranks)))
    return np.asarray(under + (over - under) * (ranks % 1))


def padded_range(low: float, high: float) -> tuple[float, float]:
    """A little wider than the values, so that it can be cut into bins even when they are all the same."""
    size = max(abs(low), abs(high))
    room = (high - low) / 50 if high - low > 1e-12 * size else size / 10 or 1
    return float(low - room), float(high + room)
