"""A model that gives each case any number of labels, and the guesses that it has to beat."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.metrics import classes
from evalsheet.metrics.classes import AVERAGE_PRECISION, EXACT_MATCH, HAMMING_LOSS, MICRO_F1, ROC_AUC, ByClass
from evalsheet.models.classifier import Classifier
from evalsheet.models.model import Baseline, Baselines, Distribution, Skill
from evalsheet.models.multiclass import ranking_baselines
from evalsheet.samples.classes import Classes, Marks, Ranking, rank_each_class
from evalsheet.samples.means import Means, hits
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Derived, Scorecard

MOST_DISTRIBUTIONS = 8


@dataclass(frozen=True)
class Multilabel:
    names: list[str]
    labels: list[Classifier]

    @property
    def skill(self) -> Skill:
        return Skill(MICRO_F1, 0) if self.labels[0].scores is None else Skill(ROC_AUC, 0.5)

    @cached_property
    def truth(self) -> Bools:
        """By label, and then by row."""
        return np.stack([label.truth for label in self.labels])

    @cached_property
    def flags(self) -> Bools:
        return np.stack([label.flags for label in self.labels])

    @cached_property
    def wrong(self) -> Floats:
        """Each row's share of wrong labels."""
        return np.asarray((self.truth != self.flags).mean(0))

    def on(self, rows: Rows) -> Scorecard:
        scorecard: Scorecard = {}
        if all(label.decides for label in self.labels):
            scorecard |= dict.fromkeys(classes.OF_LABELS, Classes(rows, len(self.names), partial(self._marks, rows)))
            scorecard |= _by_row(rows, self.wrong)
        if self.labels[0].scores is not None:
            rankings = cache(lambda: rank_each_class((_of(rows, label) for label in self.labels), rows.weights))
            scorecard |= {metric: Ranking(rows, rankings, metric.key) for metric in (ROC_AUC, AVERAGE_PRECISION)}
        return scorecard

    def one_class(self, code: int, *, ranked: bool = True) -> Classifier:
        label = self.labels[code]
        return (
            label
            if ranked
            else replace(label, scores=None, threshold=None, labels=label.flags if label.decides else None)
        )

    def at(self, threshold: float) -> "Multilabel":
        return replace(self, labels=[label.at(threshold) for label in self.labels])

    def take(self, order: Ints) -> "Multilabel":
        return replace(self, labels=[label.take(order) for label in self.labels])

    def arrays(self) -> list[NDArray[Any]]:
        return [array for label in self.labels for array in label.arrays()]

    def errors(self, rows: Rows) -> list[Floats]:
        return [rows.of(self.wrong), rows.of(self.flags.mean(0) - self.truth.mean(0))]

    def distributions(self) -> list[Distribution]:
        commonest = np.argsort(-self.truth.mean(1), kind="stable")[:MOST_DISTRIBUTIONS]
        scores = [label.scores for label in self.labels if label.scores is not None]
        return [
            Distribution("The number of true labels", self.truth.sum(0)),
            *(
                Distribution(f"The label “{self.names[c]}”", self.truth[c], ("absent", "present"))
                for c in sorted(commonest)
            ),
            Distribution("The mean score", np.mean(scores, 0))
            if scores
            else Distribution("The number of labels given", self.flags.sum(0)),
        ]

    def _marks(self, rows: Rows) -> list[Marks]:
        truth, flags = rows.of(self.truth), rows.of(self.flags)
        return [np.divmod(np.flatnonzero(marked), len(rows.index)) for marked in (truth & flags, truth, flags)]


def _of(rows: Rows, label: Classifier) -> tuple[Bools, Floats]:
    assert label.scores is not None
    return rows.of(label.truth), rows.of(label.scores)


def _by_row(rows: Rows, wrong: Floats) -> Scorecard:
    return {HAMMING_LOSS: Means(rows, lambda: rows.of(wrong)), EXACT_MATCH: hits(rows, wrong == 0)}


def label_baselines(model: Multilabel, source: Rows, scorecard: Scorecard) -> Baselines:
    baselines = ranking_baselines(scorecard)
    if MICRO_F1 not in scorecard:
        return baselines
    rows = scorecard[MICRO_F1].rows
    at_random = Baseline("giving each label just as often at random", Derived(scorecard[MICRO_F1], ByClass.at_random))
    seen = source.of(model.truth)
    sets = np.ascontiguousarray(np.packbits(seen, axis=0).T)
    _, first, set_of_row = np.unique(sets.view(f"V{sets.shape[1]}").ravel(), return_index=True, return_inverse=True)
    constants = {
        HAMMING_LOSS: ("always giving each label its usual answer", seen @ source.weights > source.weights.sum() / 2),
        EXACT_MATCH: (
            "always giving the commonest set of labels",
            seen[:, first[source.sum_by(set_of_row, 0).argmax()]],
        ),
    }
    for metric, (rule, labels) in constants.items():
        baselines[metric] = Baseline(rule, _by_row(rows, (model.truth != labels[:, None]).mean(0))[metric])
    return baselines | dict.fromkeys(classes.OF_LABELS, at_random)
