"""Pairs of answers and a judge's verdicts. A row holds both orders, so the two are always left out together."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from evalsheet.arrays import Floats, ratio
from evalsheet.estimators.classes import Classes, Marks
from evalsheet.estimators.estimator import Estimator, Fixed, Scorecard
from evalsheet.estimators.fits import merge_cells
from evalsheet.estimators.means import Means, hits
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.means import Totals
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import (
    Distribution,
    PerRow,
    Skill,
)
from evalsheet.stats.interval import Interval
from evalsheet.stats.logistic import fit_line
from evalsheet.tasks.pairwise import metrics

STEADY_PAIRS = 50


class InOneOrder(Means):
    """The judge's lean to one position is in the value, and no interval covers it. Between two models it cancels."""

    def interval(self, metric: Metric[Totals]) -> Interval:
        return super().interval(metric).marked(True)

    def difference(self, metric: Metric[Totals], other: Estimator[Totals]) -> Interval:
        return super().difference(metric, other).marked(isinstance(other, Fixed))


@dataclass(frozen=True)
class PairwisePredictions(PerRow):
    """A verdict is 1 for the model, 0 for the other side and a half for a tie."""

    first: Floats
    """With the model's answer shown first."""
    second: Floats | None
    human: Floats | None
    """NaN where there is no label."""
    longer: Floats | None
    """The model's length less the other side's, as a share of the two together."""
    one_order: bool

    @property
    def skill(self) -> Skill:
        return Skill(metrics.WIN_RATE, 0)

    @cached_property
    def verdicts(self) -> Floats:
        """By order, and then by row."""
        return np.stack([self.first] if self.second is None else [self.first, self.second])

    @cached_property
    def wins(self) -> Floats:
        return np.asarray(self.verdicts.mean(0))

    def on(self, rows: Rows) -> Scorecard:
        verdicts, wins = self.verdicts[:, rows.index], rows.of(self.wins)
        swayed = InOneOrder if self.one_order else Means

        def mean(values: Floats, kind: type[Means] = Means) -> Means:
            return kind(rows, lambda: values, np.isfinite(values).astype(float), steady_rows=STEADY_PAIRS)

        found: Scorecard = {metrics.WIN_RATE: mean(wins, swayed), metrics.TIE_RATE: mean((verdicts == 0.5).mean(0))}
        if self.second is not None:
            found[metrics.CONSISTENCY] = hits(rows, self.first == self.second)
            found[metrics.FIRST_POSITION] = mean((verdicts[0] + 1 - verdicts[1]) / 2)
        if self.longer is not None:
            sign = ratio(rows.of(self.longer), np.abs(rows.of(self.longer)))
            found[metrics.LONGER_WINS] = mean(0.5 + sign * (wins - 0.5), swayed)
            found[metrics.LENGTH_ADJUSTED] = swayed(rows, partial(_at_equal_length, wins, rows.of(self.longer), rows))
        if self.human is not None:
            human = rows.of(self.human)
            found[metrics.HUMAN_WIN_RATE] = mean(human)
            found[metrics.HUMAN_AGREEMENT] = mean(np.where(np.isnan(human), np.nan, (verdicts == human).mean(0)))
            found[metrics.KAPPA] = Classes(rows, 3, partial(_marks, verdicts, human))
            if self.longer is not None:
                found[metrics.VERBOSITY_BIAS] = mean(sign * (wins - human), swayed)
        return {metric: found[metric] for metric in metrics.OF_PAIRS if metric in found}

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.wins)]

    def distributions(self) -> list[Distribution]:
        verdicts = Distribution("The mix of verdicts", 2 * self.first, ("loss", "tie", "win"))
        return [verdicts, *([] if self.longer is None else [Distribution("The answers’ relative length", self.longer)])]


def _marks(verdicts: Floats, human: Floats) -> list[Marks]:
    orders, rows = np.nonzero(np.broadcast_to(np.isfinite(human), verdicts.shape))
    judge, people = (2 * verdicts[orders, rows]).astype(int), (2 * human[rows]).astype(int)
    return [(judge[judge == people], rows[judge == people]), (people, rows), (judge, rows)]


def _at_equal_length(wins: Floats, longer: Floats, rows: Rows) -> Floats:
    """Values whose mean is the fitted win rate at no difference in length, and which vary as each row sways it."""
    if not longer.any():
        return wins
    distinct, cells = np.unique(longer, return_inverse=True)
    outcomes = np.stack([np.bincount(cells, rows.weigh(side)) for side in (1 - wins, wins)]).astype(float)
    if not (line := fit_line(*merge_cells(distinct, outcomes)[0])):
        return wins if not np.ptp(wins) else wins * np.nan
    chances, inputs = line.chance(longer), np.stack([np.ones_like(longer), longer])
    information = (inputs * rows.weigh(chances * (1 - chances))) @ inputs.T / rows.weights.sum()
    sways, rate = np.linalg.pinv(information)[0] @ inputs * (wins - chances), float(line.chance(np.zeros(1))[0])
    return np.asarray(rate + rate * (1 - rate) * sways)
