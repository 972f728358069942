"""A language model's log probabilities for whole documents."""

from dataclasses import dataclass
from functools import partial

from evalsheet.arrays import Floats
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import measure
from evalsheet.metrics.means import Totals
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.tasks.perplexity.metrics import BITS_PER_BYTE, METRICS, PERPLEXITY


@dataclass(frozen=True)
class PerplexityPredictions(PerRow):
    surprise: Floats
    """Minus the log probability, in nats."""
    tokens: Floats | None
    """None for a model whose tokens are not those of the model under test."""
    bytes: Floats | None

    @property
    def skill(self) -> Skill:
        return Skill(PERPLEXITY if self.bytes is None else BITS_PER_BYTE, 0)

    def on(self, rows: Rows) -> Scorecard:
        return measure(METRICS, self, {Totals: partial(Means.of_metric, rows, self.take(rows.index))})

    def losses(self, rows: Rows) -> Grades:
        size = self.tokens if self.bytes is None else self.bytes
        assert size is not None
        return Grades(rows.of(self.surprise) / rows.of(size), rows.of(size), is_noisy=True)

    def errors(self, rows: Rows) -> list[Floats]:
        assert self.tokens is not None
        return [rows.of(self.surprise) / rows.of(self.tokens)]

    def distributions(self) -> list[Distribution]:
        assert self.tokens is not None
        return [Distribution("The documents’ length in tokens", self.tokens)]
