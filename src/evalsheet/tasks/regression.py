"""Regression."""

from functools import partial

from evalsheet.analysis.errors import RegressionStudy, error_shapes, interval_coverage
from evalsheet.analysis.study import Study
from evalsheet.card.tasks import RegressionCard
from evalsheet.data.columns import Columns
from evalsheet.data.order import hash_rows
from evalsheet.metrics import numbers
from evalsheet.metrics.numbers import BIAS, MAE, MEDIAN_AE, R2, RMSE
from evalsheet.models.regressor import Constant, best_constants, constant_baselines
from evalsheet.models.regressor_columns import read_regressors
from evalsheet.tasks.task import Task, arrange, choose_headline, supported, training_rows
from evalsheet.wording.regression import regression_summary


def _prepare(card: RegressionCard, columns: Columns) -> RegressionStudy:
    models = read_regressors(card, columns)
    dataset, models, rows = arrange(columns, models, hash_rows(models.model.arrays()))
    scorecard, constants = models.model.on(rows), None
    if card.baseline.value is not None:
        constants = dict.fromkeys(numbers.METRICS, Constant("the training mean", card.baseline.value))
    elif training := training_rows(dataset, rows):
        constants = best_constants(models.model, training, "the training")

    headline = choose_headline(columns, scorecard, MAE)
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(constant_baselines, models.model, from_training=constants),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, MAE, MEDIAN_AE, RMSE, R2)[:4],
        group_metrics=supported(scorecard, headline, MAE, BIAS),
        setup={"unit": card.unit, "trained_baseline": bool(constants), "constant": constants and constants[RMSE].value},
    )


REGRESSION = Task(
    metrics=numbers.METRICS,
    prepare=_prepare,
    analyses=(error_shapes, interval_coverage),
    summarise=regression_summary,
)
