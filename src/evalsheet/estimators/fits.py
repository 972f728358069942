"""Curves fitted from scores to outcomes: logistic lines, and the isotonic steps that split the Brier score."""

from dataclasses import replace
from functools import cached_property
from math import nan
from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats, Ints, positions
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.probabilities import ToProbability
from evalsheet.estimators.scores import Scores
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.calibration import UNCERTAINTY, NewtonSums, Squares
from evalsheet.metrics.decisions import BASE_RATE, Confusion
from evalsheet.metrics.metric import UNBOUNDED, Metric
from evalsheet.stats.interval import Interval
from evalsheet.stats.isotonic import rising_blocks
from evalsheet.stats.logistic import Line, fit_line

MOST_CELLS = 5000
STEADY_OUTCOMES = 100


class Cells(NamedTuple):
    """The weight of the negatives, then of the positives, at rising values."""

    x: Floats
    weights: Floats


def merge_cells(x: Floats, weights: Floats) -> tuple[Cells, Ints]:
    """Few enough cells to fit quickly, and the cell of each value. Cells are narrow both in rows and in value."""
    if len(x) <= MOST_CELLS:
        return Cells(x, weights), np.arange(len(x))
    shares = np.arange(MOST_CELLS // 2) / (MOST_CELLS // 2)
    starts = np.union1d(positions(weights.sum(0), shares), np.searchsorted(x, x[0] + np.ptp(x) * shares))
    merged = np.add.reduceat(weights, starts, 1)
    means = np.add.reduceat(x * weights.sum(0), starts) / merged.sum(0)
    return Cells(means, merged), np.repeat(np.arange(len(starts)), np.diff(starts, append=len(x)))


def isotonic(weights: Floats) -> tuple[Floats, Ints]:
    """Isotonic regression: the never-falling rates that fit the cells best, and the edges of each run of equal ones."""
    edges = np.append(rising_blocks(weights[1], weights[0] + weights[1]), weights.shape[1])
    negatives, positives = np.add.reduceat(weights, edges[:-1], 1)
    # Equal rates must be equal to the last bit, whatever the order of the sums: each run counts as a fitted parameter,
    # and rows that tie across folds share a calibration bin.
    fractions, exponents = np.frexp(positives / (negatives + positives))
    rates = np.ldexp(fractions.round(13), exponents)
    rises = np.append(True, rates[1:] > np.maximum.accumulate(rates)[:-1])
    edges = np.append(edges[:-1][rises], edges[-1])
    return np.repeat(rates[rises], np.diff(edges)), edges


class FittedLine(Sums[NewtonSums]):
    """The intercept, the slope or both are free. The tally is of the slope if that is, and else of the intercept."""

    def __init__(self, scores: Scores, log_odds: Floats, *, intercept: bool, slope: bool) -> None:
        self._scores, self._log_odds, self._is_of_slope = scores, log_odds, slope
        cells = merge_cells(log_odds, scores.weights)[0]
        self.line = fit_line(*cells, intercept=intercept, slope=slope) or Line(nan, nan)
        super().__init__(scores.rows, self._of_rows)

    def is_approximate(self, metric: Metric[NewtonSums]) -> bool:
        return min(self._scores.counts) < STEADY_OUTCOMES or super().is_approximate(metric)

    def _of_rows(self) -> NewtonSums:
        x, chance = self._log_odds[self._scores.cells], self.line.chance(self._log_odds)[self._scores.cells]
        error, variance = self._scores.truth - chance, chance * (1 - chance)
        fitted = self.line.slope if self._is_of_slope else self.line.intercept
        one, start = (np.broadcast_to(constant, len(x)) for constant in (1.0, fitted))
        return NewtonSums(one, start, error, error * x, variance, variance * x, variance * x * x)


class BrierParts(Sums[Squares]):
    """The CORP decomposition of Dimitriadis, Gneiting and Jordan (2021), which needs no bins and sums exactly."""

    def __init__(self, scores: Scores, to_probability: ToProbability, outcomes: Estimator[Confusion]) -> None:
        self._scores, self._to_probability, self._outcomes = scores, to_probability, outcomes
        self._rates, self._steps = isotonic(scores.weights)
        super().__init__(scores.rows, self._of_rows)

    def interval(self, metric: Metric[Squares]) -> Interval:
        if metric is UNCERTAINTY:
            rates = self._outcomes.interval(BASE_RATE)
            ends = [rate * (1 - rate) for rate in (rates.low, rates.high, np.clip(0.5, rates.low, rates.high))]
            return replace(rates, low=min(ends), high=float(max(ends))) if rates else rates
        # Both parts are flattered by steps fitted to these same rows, and can be zero, so no log scale suits them.
        raw = super().interval(replace(metric, bounds=UNBOUNDED))
        low, high = np.clip([raw.low - self._optimism, raw.high], *metric.bounds)
        return replace(raw, low=float(low), high=float(high)).marked(True)

    @cached_property
    def _optimism(self) -> float:
        """Each step is a fitted parameter, and gains about twice its variance, as in Mallows' Cp."""
        rates = self._rates[self._steps[:-1]]
        return 2 * float((rates * (1 - rates)).sum()) * self.rows.design_effect / self.rows.effective_n

    def _of_rows(self) -> Squares:
        truth, cells = self._scores.truth.astype(float), self._scores.cells
        fits = self._to_probability(self._scores.scores), self._rates
        return Squares(np.broadcast_to(1.0, len(truth)), truth, *(np.square(truth - fit[cells]) for fit in fits))
