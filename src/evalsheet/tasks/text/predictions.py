"""A model's texts, as each row's statistics. The texts themselves are not kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import STEADY_ROWS
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import Source, measure
from evalsheet.estimators.sums import Sums
from evalsheet.metrics.means import Proportion
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.losses import Grades
from evalsheet.predictions.protocol import Distribution, PerRow, Skill
from evalsheet.stats.tails import is_led_by_few
from evalsheet.tasks.text import metrics
from evalsheet.tasks.text.metrics import Statistics, edit_count, reference_length

_ERROR_RATES = (metrics.WER, metrics.CER, metrics.LENIENT_ERROR_RATE, metrics.INSERTION_RATE)


class Corpus(Sums[Statistics]):
    def __init__(self, rows: Rows, counts: Floats) -> None:
        """`counts` has each statistic for the whole dataset, along its last axis."""
        super().__init__(rows, lambda: Statistics(rows.of(counts).T))

    def is_approximate(self, metric: Metric[Statistics]) -> bool:
        is_few = self.rows.effective_n / self.rows.design_effect < STEADY_ROWS
        return is_few or self.is_led_by_few(metric) or super().is_approximate(metric)

    def is_led_by_few(self, metric: Metric[Statistics]) -> bool:
        """An output that repeats itself without end can hold more errors than hundreds of others."""
        if metric not in _ERROR_RATES:
            return False
        counts = self._per_row().counts
        return is_led_by_few(counts[:, metrics.INSERTIONS] if metric is metrics.INSERTION_RATE else edit_count(counts))


@dataclass(frozen=True)
class TextPredictions(PerRow):
    truth: Floats
    """A checksum of the references, which tells one test set from another."""
    output: Floats
    """Likewise."""
    length: Floats
    """Of the first reference, in words or, where it has none, in characters."""
    is_exact: Bools
    is_empty: Bools
    is_alike: Bools | None = None
    words: Floats | None = None
    characters: Floats | None = None
    lenient_edits: Floats | None = None
    word_ngrams: Floats | None = None
    character_ngrams: Floats | None = None

    @property
    def edits(self) -> Floats | None:
        return self.characters if self.words is None else self.words

    @property
    def usual_metric(self) -> Metric[Any]:
        choices = metrics.WER, metrics.CER, metrics.BLEU, metrics.CHRF, metrics.EXACT_MATCH
        return next(metric for metric in choices if metric.applies(self))

    @property
    def skill(self) -> Skill:
        return Skill(self.usual_metric, 0 if self.edits is None else 1)

    def on(self, rows: Rows) -> Scorecard:
        sources: dict[type, Source] = {
            Statistics: lambda metric: Corpus(rows, metric.of_rows(self)),
            Proportion: lambda metric: proportion(rows, metric.of_rows(self)),
        }
        return measure(metrics.METRICS if self.character_ngrams is None else metrics.OF_TRANSLATIONS, self, sources)

    def arrays(self) -> list[NDArray[Any]]:
        return [self.truth, self.output]

    def losses(self, rows: Rows) -> Grades:
        if self.edits is not None:
            counts = rows.of(self.edits).T
            # Words that were added to silence count too.
            size = np.maximum(reference_length(counts), 1)
            return Grades(edit_count(counts) / size, size)
        if self.character_ngrams is not None:
            return Grades(1 - metrics.CHRF.formula(Statistics(rows.of(self.character_ngrams).T)) / 100, is_noisy=True)
        return Grades(1.0 - rows.of(self.is_exact))

    def errors(self, rows: Rows) -> list[Floats]:
        """Beyond what a row of its size has on average, since long rows hold more errors."""
        grades = self.losses(rows)
        sizes = np.broadcast_to(grades.size, len(grades.loss))
        return [sizes * (grades.loss - np.average(grades.loss, weights=sizes))]

    def distributions(self) -> list[Distribution]:
        return [Distribution("The references’ length", self.length)]
