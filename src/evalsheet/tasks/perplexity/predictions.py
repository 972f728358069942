"""A language model's log probabilities for whole documents."""

from dataclasses import dataclass

from evalsheet.arrays import Floats
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.tasks.perplexity.metrics import BITS_PER_BYTE, PERPLEXITY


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
        sizes = {PERPLEXITY: self.tokens, BITS_PER_BYTE: self.bytes}
        return {metric: self._pooled(rows, rows.of(size)) for metric, size in sizes.items() if size is not None}

    def errors(self, rows: Rows) -> list[Floats]:
        assert self.tokens is not None
        return [rows.of(self.surprise) / rows.of(self.tokens)]

    def distributions(self) -> list[Distribution]:
        assert self.tokens is not None
        return [Distribution("The documents’ length in tokens", self.tokens)]

    def _pooled(self, rows: Rows, sizes: Floats) -> Means:
        return Means(rows, lambda: rows.of(self.surprise) / sizes, sizes)
