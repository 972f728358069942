"""A model of numbers, and the constants that it has to beat."""

from dataclasses import dataclass, field

import numpy as np

from evalsheet.arrays import Floats, quantiles
from evalsheet.metrics import numbers
from evalsheet.metrics.numbers import BIAS, MAE, MAPE, MAX_ERROR, MEDIAN_AE, MSE, R2, RMSE, Errors
from evalsheet.models.model import Baseline, Baselines
from evalsheet.samples.errors import ErrorSizes, ErrorSums
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Derived, Scorecard
from evalsheet.wording.numbers import number


@dataclass(frozen=True)
class Regressor:
    truth: Floats
    prediction: Floats
    ranges: dict[float, tuple[Floats, Floats]] = field(default_factory=dict)
    """The model's own prediction intervals, by level."""

    def on(self, rows: Rows) -> Scorecard:
        sums: Scorecard = dict.fromkeys(numbers.FROM_SUMS, ErrorSums(rows, self.truth, self.prediction))
        return sums | dict.fromkeys((MEDIAN_AE, MAX_ERROR), ErrorSizes(rows, self.truth, self.prediction))


def constant_baselines(model: Regressor, scorecard: Scorecard, training_mean: float | None) -> Baselines:
    rows = scorecard[MAE].rows

    def always(name: str, value: float | Floats) -> Baselines:
        constant = Regressor(model.truth, np.broadcast_to(value, len(model.truth))).on(rows)
        rule = f"always predicting {name} of {number(float(value))}"
        return {metric: Baseline(rule, sample) for metric, sample in constant.items()}

    if training_mean is not None:
        return always("the training mean", training_mean)
    truth = rows.of(model.truth)
    order = np.argsort(truth)
    truth, weights = truth[order], rows.weights[order]
    baselines = always("these rows’ median", quantiles(truth, weights, 0.5))
    mean_rule = always("these rows’ mean", float(np.average(truth, weights=weights)))[MSE].rule
    mean = Baseline(mean_rule, Derived(scorecard[MSE], Errors.predicting_the_mean))
    baselines |= dict.fromkeys((MSE, RMSE, R2, BIAS), mean)
    baselines[MAX_ERROR] = always("these rows’ midpoint", (truth[0] + truth[-1]) / 2)[MAX_ERROR]
    if truth.all():
        relative_weights = weights * (np.abs(truth).min() / np.abs(truth))
        baselines[MAPE] = always("the MAPE-minimising constant", quantiles(truth, relative_weights, 0.5))[MAPE]
    return baselines
