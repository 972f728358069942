"""Pairs of answers and a judge's verdicts. A row holds both orders, so the two are always left out together."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.estimators.classes import Classes
from evalsheet.estimators.counts import Proportions
from evalsheet.estimators.estimator import Estimator, Fixed, Scorecard
from evalsheet.estimators.means import STEADY_ROWS, Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import Source, measure
from evalsheet.metrics.classes import ByClass, Marks
from evalsheet.metrics.means import Proportion, Totals
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.stats.interval import Interval
from evalsheet.tasks.pairwise import metrics
from evalsheet.tasks.pairwise.metrics import Pairs

STEADY_PAIRS = 50


class InOneOrder(Means):
    """The judge's lean to one position is in the value, and no interval covers it. Between two models it cancels."""

    def interval(self, metric: Metric[Totals]) -> Interval:
        return super().interval(metric).marked(True)

    def difference(self, metric: Metric[Totals], other: Estimator[Totals]) -> Interval:
        return super().difference(metric, other).marked(isinstance(other, Fixed))


@dataclass(frozen=True)
class PairwisePredictions(PerRow):
    """A verdict is 1 for the model, 0 for the other side and a half for a tie. A judge may give any fraction."""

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
    def chances(self) -> Floats:
        """By order, and then by row."""
        return np.stack([self.first] if self.second is None else [self.first, self.second])

    @cached_property
    def verdicts(self) -> Floats:
        """Likewise, with a fraction given to the side that it leans to."""
        return np.asarray((np.sign(self.chances - 0.5) + 1) / 2)

    @cached_property
    def wins(self) -> Floats:
        return np.asarray(self.chances.mean(0))

    def on(self, rows: Rows) -> Scorecard:
        not_given = np.broadcast_to(np.nan, len(rows.index))
        human, longer = (not_given if each is None else rows.of(each) for each in (self.human, self.longer))
        pairs = Pairs(rows.of(self.verdicts), rows.of(self.wins), human, longer, rows.weights)

        def mean(metric: Metric[Any]) -> Means:
            kind = InOneOrder if self.one_order and metric in metrics.SWAYED_BY_ORDER else Means
            steady_rows = STEADY_ROWS if metric is metrics.LENGTH_ADJUSTED else STEADY_PAIRS
            return kind.of_metric(rows, pairs, metric, steady_rows=steady_rows)

        sources: dict[type, Source] = {
            Totals: mean,
            Proportion: partial(Proportions.of_metric, rows, pairs),
            ByClass: Classes(rows, 3, partial(_marks, pairs.verdicts, human)),
        }
        return measure(metrics.OF_PAIRS, self, sources)

    def losses(self, rows: Rows) -> Grades:
        return Grades(1 - rows.of(self.wins), is_noisy=True, bars={"the other side": 0.5})

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.wins)]

    def distributions(self) -> list[Distribution]:
        verdicts = Distribution("The mix of verdicts", 2 * self.verdicts[0], ("loss", "tie", "win"))
        return [verdicts, *([] if self.longer is None else [Distribution("The answers’ relative length", self.longer)])]


def _marks(verdicts: Floats, human: Floats) -> list[Marks]:
    orders, rows = np.nonzero(np.broadcast_to(np.isfinite(human), verdicts.shape))
    judge, people = (2 * verdicts[orders, rows]).astype(int), (2 * human[rows]).astype(int)
    return [(judge[judge == people], rows[judge == people]), (people, rows), (judge, rows)]
