"""Binned calibration error. Noise biases it upwards, so its interval inverts a simulated test.

A resampling interval would never reach zero.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import gammaincc

from evalsheet.arrays import Floats, Ints, rows_by_code, sum_by
from evalsheet.card.decisions import Calibration
from evalsheet.estimators.dependence import Clustering
from evalsheet.estimators.estimator import Estimator, Unresampled
from evalsheet.estimators.probabilities import ToProbability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.estimators.widening import too_few
from evalsheet.metrics.calibration import Bins
from evalsheet.metrics.metric import Metric
from evalsheet.stats.bootstrap import DRAWS
from evalsheet.stats.interval import Interval, hull
from evalsheet.stats.jackknife import FEWEST_UNITS
from evalsheet.stats.serial import cosines, count_cosines

_HALVINGS = 9


class Reliability(Unresampled[Bins]):
    def __init__(
        self, scores: Scores, to_probability: ToProbability, scheme: Calibration, points: Floats | None = None
    ) -> None:
        """Merged scores have `points`, which give each row the mean probability that it had before."""
        super().__init__(scores.rows)
        self._scores, self._to_probability, self._scheme, self._points = scores, to_probability, scheme, points
        self._noise: dict[Clustering, Floats] = {}

    @cached_property
    def _probabilities(self) -> Floats:
        return self._to_probability(self._scores.scores)

    @cached_property
    def bin_of_score(self) -> Ints:
        return np.repeat(np.arange(len(self._starts)), np.diff(self._starts, append=len(self._probabilities)))

    @cached_property
    def _starts(self) -> Ints:
        """Each bin's first score. Bins are (low, high], and empty ones are left out."""
        steps = np.arange(1, self._scheme.bins)
        edges = steps / self._scheme.bins
        if self._scheme.strategy == "quantile":
            # The edges that scikit-learn takes, extended so that a weight of 3 acts as three rows.
            running = self._scores.weights.sum(0).cumsum()
            ranks = (running[-1] - min(1, self.rows.size.lightest)) * steps / self._scheme.bins
            edges = self._probabilities[np.searchsorted(running[:-1], ranks * (1 + 1e-12), "right")]
        ends = np.unique([0, *np.searchsorted(self._probabilities, edges, "right"), len(self._probabilities)])
        return np.asarray(ends[:-1])

    @cached_property
    def tally(self) -> Bins:
        bins = Bins.of(self._probabilities, self._scores.weights, self._starts)
        if self._points is None:
            return bins
        places = np.searchsorted(self._scores.scores[self._starts[1:]], self._scores.of_rows, "right")
        chances = self._to_probability(self.rows.of(self._points)).mean(0)
        return replace(bins, predicted=sum_by(places, self.rows.weigh(chances), len(self._starts)))

    def rows_by_bin(self) -> list[Rows]:
        return [self.rows.other(self.rows.index[at]) for at in rows_by_code(self.bin_of_score[self._scores.cells])]

    def by_subtraction(self, whole: Estimator[Any], part: Estimator[Any]) -> "Reliability":
        assert isinstance(whole, Reliability)
        assert isinstance(part, Reliability)
        scores = self._scores.by_subtraction(whole._scores, part._scores)
        return Reliability(scores, self._to_probability, self._scheme, self._points)

    def is_approximate(self, metric: Metric[Bins]) -> bool:
        """It is more a pair of bounds than a likely range: even a clear error's can be a fifth too wide."""
        return True

    def chance_level(self, metric: Metric[Bins]) -> float:
        """What perfectly calibrated probabilities would stay under, on these rows, at the interval's level."""
        noises = [
            self._when_calibrated,
            *(
                self._noise_over(clustering)
                for clustering in self.rows.clusterings
                if clustering.units.count >= FEWEST_UNITS
            ),
        ]
        return max(self._quantile(metric, noise, self.level) for noise in noises)

    def p_value_if_calibrated(self, metric: Metric[Bins]) -> float:
        """From a gamma fit to the draws, since a correction for many tests reaches past the last of them."""
        draws = self._of_gaps(metric, self._when_calibrated)
        if not (variance := draws.var()):
            return float(self.value(metric) <= draws.mean())
        return float(gammaincc(draws.mean() ** 2 / variance, self.value(metric) * draws.mean() / variance))

    @cached_property
    def _effective_rows(self) -> Floats:
        """How many equal and independent rows each bin is worth."""
        equal: Floats = self.tally.weight**2 / np.add.reduceat(self._scores.squares, self._starts, 1).sum(0)
        if not self.rows.dependence:
            return equal
        return np.maximum(equal / [rows.design_effect for rows in self.rows_by_bin()], 1)

    @cached_property
    def _gaps(self) -> Floats:
        return (self.tally.observed - self.tally.predicted) / self.tally.weight

    @cached_property
    def _when_calibrated(self) -> Floats:
        """Consistency resampling: each bin's gap, with the outcomes drawn from the model's own probabilities."""
        rows, rates = self._effective_rows.round().astype(int), np.clip(self.tally.predicted / self.tally.weight, 0, 1)
        return np.asarray(self.rows.random().binomial(rows, rates, (DRAWS, len(rows))) / rows - rates)

    @cached_property
    def _independent_noise(self) -> Floats:
        rows = self._effective_rows
        rate = (rows * np.minimum(self.tally.observed / self.tally.weight, 1) + 0.5) / (rows + 1)
        return np.asarray(
            self.rows.random().standard_normal((DRAWS, len(rows))) * np.sqrt(rate * (1 - rate) / (rows + 2))
        )

    def _noise_over(self, clustering: Clustering) -> Floats:
        """Draws of the error in each bin's gap, which move together as the clusters or blocks of time show them to."""
        if clustering not in self._noise:
            cells, units, size = self._scores.cells, clustering.units.count, len(self._gaps)
            bins = self.bin_of_score[cells]
            errors = self.rows.weigh(self._scores.truth - self._probabilities[cells] - self._gaps[bins])
            by_unit = clustering.units.sum_by(bins, size, errors)
            freedom = count_cosines(by_unit.sum(1), clustering.times) if clustering.in_time else units - 1
            by_unit = cosines(by_unit, freedom) if clustering.in_time else by_unit
            root, rng = np.linalg.qr(by_unit / self.tally.weight * units / (units - 1), "r"), self.rows.random()
            normal = rng.standard_normal((DRAWS, len(root))) @ root
            self._noise[clustering] = normal * np.sqrt(freedom / rng.chisquare(freedom, (DRAWS, 1)))
        return self._noise[clustering]

    def _of_gaps(self, metric: Metric[Bins], gaps: Floats) -> Floats:
        return metric.formula(Bins(self.tally.weight, np.zeros(1), gaps * self.tally.weight))

    def _quantile(self, metric: Metric[Bins], gaps: Floats, share: float) -> float:
        return float(np.sort(self._of_gaps(metric, gaps))[int(share * DRAWS)])

    def _interval(self, metric: Metric[Bins]) -> Interval:
        interval = self._under(metric, self._independent_noise)
        return interval if self.value(metric) > self.chance_level(metric) else replace(interval, low=0)

    def _widen(
        self, metric: Metric[Bins], own: Interval, clustering: Clustering, null: float | None = None
    ) -> Interval:
        if clustering.units.count < FEWEST_UNITS:
            return own if clustering.in_time else too_few(clustering)
        return hull(own, self._under(metric, self._noise_over(clustering)))

    def _under(self, metric: Metric[Bins], noise: Floats) -> Interval:
        """The low end shrinks the gaps until, with this noise added, they would seldom look as large as they do."""
        value, tail, errors = self.value(metric), (1 + self.level) / 2, noise.std(0) + 1e-300

        def shrunk(by: float) -> Floats:
            return np.asarray(self._gaps - np.clip(self._gaps, -by * errors, by * errors))

        too_little, enough = 0.0, 8.0
        for _ in range(_HALVINGS):
            middle = (too_little + enough) / 2
            fits = self._quantile(metric, shrunk(middle) + noise, tail) <= value
            too_little, enough = (too_little, middle) if fits else (middle, enough)
        reach = self._quantile(metric, self._gaps + noise, tail) - self._quantile(metric, self._gaps + noise, 0.5)
        return Interval(float(self._of_gaps(metric, shrunk(enough))), min(1, value + reach), "chance_level")

    def _difference(self, metric: Metric[Bins], other: Estimator[Bins]) -> Interval:
        # Each is biased upwards by an unknown amount, and biases do not cancel as noise does: assume the worst.
        mine, theirs = self.interval(metric), other.interval(metric)
        if not mine or not theirs:
            return hull(mine, theirs)
        return Interval(mine.low - theirs.high, mine.high - theirs.low, "chance_level", approximate=True)
