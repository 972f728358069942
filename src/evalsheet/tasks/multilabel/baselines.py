"""The hardest guesses of labels. None of them looks at a case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalsheet.arrays import Bools, ratio
from evalsheet.estimators.estimator import Derived, Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.classes import (
    EXACT_MATCH,
    HAMMING_LOSS,
    MACRO_F1,
    MICRO_F1,
    WEIGHTED_F1,
    ByClass,
)
from evalsheet.predictions.guessing import at_matched_rates, guessing_with, unranked
from evalsheet.predictions.protocol import Baseline, Baselines
from evalsheet.tasks.multilabel.predictions import MultilabelPredictions

MOST_SETS_TRIED = 20


@dataclass(frozen=True)
class LabelGuesses:
    """Constant sets of labels, fitted to the `source` rows."""

    model: MultilabelPredictions
    source: Rows

    def baselines(self, scorecard: Scorecard) -> Baselines:
        if MICRO_F1 not in scorecard:
            return unranked(scorecard)
        # A label's F1 only rises as it is given more often. One that never applies would add a 0 to the macro mean.
        every_label = Derived(scorecard[MICRO_F1], lambda tally: tally.guessing(tally.actual > 0))
        baselines = dict.fromkeys((MACRO_F1, WEIGHTED_F1), Baseline("always giving every label", every_label))
        baselines[MICRO_F1] = guessing_with(scorecard, f"always giving {self._name(self._commonest)}", self._commonest)
        for metric, rule, labels in (
            (HAMMING_LOSS, "always giving each label its usual answer", self._usual),
            (EXACT_MATCH, "always giving the commonest set of labels", self._commonest_set),
        ):
            estimator = self.model.by_row(scorecard[metric].rows, self.model.mistakes_of(labels[:, None]))[metric]
            baselines[metric] = Baseline(rule, estimator)
        return baselines | at_matched_rates(scorecard, "giving each label") | unranked(scorecard)

    @cached_property
    def _tally(self) -> ByClass:
        return self.model.decisions(self.source).tally

    @cached_property
    def _usual(self) -> Bools:
        return self._tally.actual > self._tally.weight / 2

    @cached_property
    def _commonest(self) -> Bools:
        """The set with the best micro F1, which is always the commonest few labels."""
        actual, measured = np.broadcast_arrays(self._tally.actual, self._tally.weight)
        ranked = np.argsort(-ratio(actual, measured), kind="stable")
        micro_f1 = ratio(2 * actual[ranked].cumsum(), actual.sum() + measured[ranked].cumsum())
        return np.isin(np.arange(len(ranked)), ranked[: np.argmax(np.nan_to_num(micro_f1)) + 1])

    @cached_property
    def _commonest_set(self) -> Bools:
        source, measured, seen = self.source, self.model.measured, self.source.of(self.model.truth)
        if measured is not None:
            seen = np.where(source.of(measured), seen, self._usual[:, None])
        sets = np.ascontiguousarray(np.packbits(seen, axis=0).T)
        _, first, set_of_row = np.unique(sets.view(f"V{sets.shape[1]}").ravel(), return_index=True, return_inverse=True)
        leading = seen[:, first[np.argsort(-source.sum_by(set_of_row, 0), kind="stable")[:MOST_SETS_TRIED]]].T
        if measured is None:
            return np.asarray(leading[0])
        # A row with unmeasured labels matches several sets, so counting the sets only draws up a shortlist.
        matches = [source.of(self.model.mistakes_of(labels[:, None]) == 0) @ source.weights for labels in leading]
        return np.asarray(leading[np.argmax(matches)])

    def _name(self, labels: Bools) -> str:
        if labels.all():
            return "every label"
        if labels.sum() == 1:
            return f"the commonest label (“{self.model.names[labels.argmax()]}”)"
        return f"the {labels.sum():,} commonest labels"
