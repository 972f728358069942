"""The user's own measures: each is the mean of a column."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.card.measures import OwnMeasure
from evalsheet.estimators.counts import proportion
from evalsheet.estimators.estimator import Estimator
from evalsheet.estimators.means import Means
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.strata import Strata, Stratified
from evalsheet.metrics.means import Totals, mean
from evalsheet.metrics.metric import NON_NEGATIVE, UNBOUNDED, Metric
from evalsheet.wording.phrases import lower


class Column(NamedTuple):
    """One model's values of one measure."""

    values: Floats
    """For the whole dataset, with NaN for a blank."""
    is_yes_or_no: bool
    fewest: int
    """A mean over fewer filled rows would give them away."""
    strata: Strata | None = None
    """The benchmarks of a suite, which count equally."""

    def on(self, rows: Rows) -> Estimator[Any]:
        is_filled = ~np.isnan(rows.of(self.values))
        is_shown = is_filled.all() or is_filled.sum() >= self.fewest
        if self.strata:
            shown = rows if is_filled.all() else rows.other(rows.index[is_filled & is_shown])
            return Stratified(shown, lambda within: within.of(self.values), self.strata)
        if is_filled.all() and self.is_yes_or_no:
            return proportion(rows, self.values == 1)
        return Means(rows, lambda: rows.of(self.values), (is_filled & is_shown).astype(float))


def is_yes_or_no(keys: OwnMeasure, filled: Floats) -> bool:
    return not keys.unit and bool(np.isin(filled, (0, 1)).all())


def own_metric(name: str, keys: OwnMeasure, filled: Floats) -> Metric[Any]:
    """`filled` is every value that any model has for it."""
    label, column = keys.label or name, keys.column or name
    metric = Metric(
        name, mean, label=label, plain=f"Average {lower(label)}", meaning=f"The mean of the column “{column}”.",
        tally=Totals, family="Further measures", better=keys.better, unit="number", symbol=keys.unit,
        bounds=NON_NEGATIVE if filled.min(initial=0) >= 0 else UNBOUNDED, undefined="too few rows have a value for it",
    )  # fmt: skip
    if is_yes_or_no(keys, filled):
        meaning = f"The share of rows that have a yes, or a 1, in the column “{column}”."
        return replace(metric, plain=label, meaning=meaning, unit="share", bounds=(0, 1))
    return metric
