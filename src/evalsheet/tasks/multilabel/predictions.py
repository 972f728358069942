"""A model that gives each case any number of labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.estimators.classes import Classes, OneClass, rankings
from evalsheet.estimators.counts import Proportions
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scorecard import Source, measure
from evalsheet.metrics.classes import (
    MICRO_F1,
    OF_LABELS,
    ROC_AUC,
    ByClass,
    Marks,
    Mistakes,
    ScoresByClass,
    marks_of_labels,
)
from evalsheet.metrics.means import Proportion, Totals
from evalsheet.predictions.losses import Grades, Outcomes
from evalsheet.predictions.protocol import Distribution, Skill
from evalsheet.predictions.two_class import TwoClassPredictions

MOST_DISTRIBUTIONS = 8


@dataclass(frozen=True)
class MultilabelPredictions:
    names: list[str]
    labels: list[TwoClassPredictions]
    measured: Bools | None = None
    """By label, and then by row, unless all were measured. Where one was not, its truth is false and is not scored."""

    @property
    def skill(self) -> Skill:
        return Skill(MICRO_F1, 0) if self.labels[0].scores is None else Skill(ROC_AUC, 0.5)

    @cached_property
    def truth(self) -> Bools:
        """By label, and then by row."""
        return np.stack([label.truth for label in self.labels])

    @cached_property
    def flags(self) -> Bools:
        return self._where_measured(np.stack([label.flags for label in self.labels]))

    @cached_property
    def wrong(self) -> Floats:
        return self.mistakes_of(self.flags)

    def mistakes_of(self, flags: Bools) -> Floats:
        """Each row's share of wrong labels."""
        return np.asarray(self._where_measured(self.truth != flags).sum(0) / np.maximum(self._labels_measured, 1))

    def on(self, rows: Rows) -> Scorecard:
        sources: dict[type, Source] = {}
        if all(label.decides for label in self.labels):
            sources = {ByClass: self.decisions(rows), **self._of_mistakes(rows, self.wrong)}
        if self.labels[0].scores is not None:
            sources[ScoresByClass] = rankings(rows, partial(self._each_ranking, rows))
        return measure(OF_LABELS, self, sources)

    def decisions(self, rows: Rows) -> Classes:
        return Classes(rows, len(self.names), partial(self._marks, rows))

    def by_row(self, rows: Rows, wrong: Floats) -> Scorecard:
        """The metrics that follow from each row's share of wrong labels."""
        return measure(OF_LABELS, self, self._of_mistakes(rows, wrong))

    def _of_mistakes(self, rows: Rows, wrong: Floats) -> dict[type, Source]:
        mistakes = Mistakes(rows.of(wrong), 1 if self.measured is None else rows.of(self._labels_measured))
        return {
            Totals: partial(Means.of_metric, rows, mistakes),
            Proportion: partial(Proportions.of_metric, rows, mistakes),
        }

    def measured_rows(self, code: int, rows: Rows) -> Rows:
        """Those of the rows that have this label's truth."""
        return rows if self.measured is None else rows.other(rows.index[rows.of(self.measured[code])])

    def one_class(self, code: int, *, ranked: bool = True) -> TwoClassPredictions:
        label = self.labels[code]
        return (
            label
            if ranked
            else replace(label, scores=None, threshold=None, labels=label.flags if label.decides else None)
        )

    def at(self, threshold: float) -> "MultilabelPredictions":
        return replace(self, labels=[label.at(threshold) for label in self.labels])

    def take(self, order: Ints) -> "MultilabelPredictions":
        measured = None if self.measured is None else self.measured.take(order, -1)
        return replace(self, labels=[label.take(order) for label in self.labels], measured=measured)

    def arrays(self) -> list[NDArray[Any]]:
        arrays = [array for label in self.labels for array in label.arrays()]
        return arrays if self.measured is None else [*arrays, *self.measured]

    def losses(self, rows: Rows) -> Outcomes | Grades | str:
        if not all(label.decides for label in self.labels):
            return "Scores that only rank the rows give no row a loss. A `threshold` would."
        size = rows.of(self._labels_measured)
        if not all(label.has_probabilities for label in self.labels):
            return Grades(rows.of(self.wrong), size, is_noisy=True)
        doubts = np.zeros(len(size))
        for code, label in enumerate(self.labels):
            assert label.scores is not None
            doubt = np.abs(rows.of(label.flags) - label.to_probability(rows.of(label.scores)))
            doubts += doubt if self.measured is None else doubt * rows.of(self.measured[code])
        return Outcomes(1 - rows.of(self.wrong), 1 - doubts / np.maximum(size, 1), of_being_right=True, size=size)

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.wrong), rows.of(self.flags.mean(0) - self.truth.mean(0))]

    def distributions(self) -> list[Distribution]:
        commonest = np.argsort(-self.truth.mean(1), kind="stable")[:MOST_DISTRIBUTIONS]
        scores = [label.scores for label in self.labels if label.scores is not None]
        return [
            Distribution("The number of true labels", self.truth.sum(0)),
            *map(self._distribution, sorted(commonest)),
            Distribution("The mean score", np.mean(scores, 0), is_score=True)
            if scores
            else Distribution("The number of labels given", self.flags.sum(0)),
        ]

    def _distribution(self, code: int) -> Distribution:
        name, truth = f"The label “{self.names[code]}”", self.truth[code]
        if self.measured is None:
            return Distribution(name, truth, ("absent", "present"))
        return Distribution(name, np.where(self.measured[code], truth, 2), ("absent", "present", "not measured"))

    @cached_property
    def _labels_measured(self) -> Floats:
        """How many each row has."""
        if self.measured is None:
            return np.broadcast_to(float(len(self.names)), self.truth.shape[1])
        return np.asarray(self.measured.sum(0), float)

    def _where_measured(self, marked: Bools) -> Bools:
        return marked if self.measured is None else marked & self.measured

    def _marks(self, rows: Rows) -> list[Marks]:
        truth, flags = rows.of(self.truth), rows.of(self.flags)
        unmeasured = [] if self.measured is None else [~rows.of(self.measured)]
        return [marks_of_labels(each) for each in (truth & flags, truth, flags, *unmeasured)]

    def _each_ranking(self, rows: Rows) -> Iterator[OneClass]:
        for code, label in enumerate(self.labels):
            assert label.scores is not None
            measured = slice(None) if self.measured is None else rows.of(self.measured[code])
            yield OneClass(rows.of(label.truth), rows.of(label.scores), measured)
