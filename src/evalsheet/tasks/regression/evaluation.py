"""From the card and its columns to a study, and what is made of it."""

from functools import partial

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.findings.quantiles import miscalibrated_quantiles
from evalsheet.analysis.numeric import unprinted_wape, usual_headline, with_quantiles
from evalsheet.analysis.prediction_intervals import interval_coverage, quantile_scores
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import training_rows
from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.estimators.rows import Rows
from evalsheet.metrics import numbers, quantiles
from evalsheet.metrics.numbers import BIAS, MAE, MEDIAN_AE, R2, RMSE, SMAPE
from evalsheet.predictions.numeric import NumericPredictions, mostly_one_value
from evalsheet.predictions.read_numeric import read_numeric
from evalsheet.tasks.regression.analyses import error_shapes
from evalsheet.tasks.regression.baselines import (
    Constant,
    Constants,
    best_constants,
    constant_baselines,
    constant_quantiles,
)
from evalsheet.tasks.regression.card import RegressionCard
from evalsheet.tasks.regression.findings import large_misses
from evalsheet.tasks.regression.merging import cuts, merging
from evalsheet.tasks.regression.study import RegressionStudy
from evalsheet.tasks.regression.summary import regression_summary


def _prepare(card: RegressionCard, columns: Columns) -> RegressionStudy:
    dataset, models = sort_rows(columns, read_numeric(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    trained = _trained_constants(card, dataset, models.model, rows)
    constants = trained or best_constants(models.model, rows, "these rows’")
    spread, training = None, training_rows(dataset, rows)
    if card.asks_for(quantiles.INTERVAL_SCORE.key):
        spread = constant_quantiles(models.model, training or rows, "the training rows’" if training else "these rows’")
    baselines = partial(constant_baselines, models.model, constants, None if trained else rows, spread)
    truth = rows.of(models.model.truth)
    usual = usual_headline(card, RMSE if mostly_one_value(truth, rows.weights) else MAE)
    headline = choose_headline(columns, scorecard, usual)
    relative = [SMAPE] if _groups_differ_in_scale(dataset, models.model.truth) else []
    study = RegressionStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        baselines,
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, MAE, MEDIAN_AE, RMSE, R2)[:4],
        group_metrics=supported(scorecard, headline, MAE, BIAS, *relative),
        setup={"unit": card.unit, "trained_baseline": bool(trained)},
        constants=constants,
        spread_baseline=spread,
    )
    return with_quantiles(study)


def _trained_constants(
    card: RegressionCard, dataset: Dataset, model: NumericPredictions, rows: Rows
) -> Constants | None:
    if card.baseline.value is not None:
        return dict.fromkeys(numbers.METRICS, Constant("the training mean", card.baseline.value))
    training = training_rows(dataset, rows)
    return best_constants(model, training, "the training") if training else None


def _groups_differ_in_scale(dataset: Dataset, truth: Floats) -> bool:
    """Absolute errors then hide which group is served worse, so relative ones are tested too."""
    if truth[: dataset.scored].min() <= 0:
        return False

    def mean(index: Ints) -> float:
        return float(np.average(truth[index], weights=dataset.merged.counts[index] if dataset.merged else None))

    means = ([mean(group.index) for group in groups] for groups in dataset.groupings.values())
    return any(max(each) >= 1.5 * min(each) for each in means)


EVALUATION = Evaluation(
    metrics=(*numbers.METRICS, *quantiles.METRICS),
    prepare=_prepare,
    analyses=(error_shapes, interval_coverage, quantile_scores, unprinted_wape),
    findings=(miscalibrated_quantiles, large_misses),
    summarise=regression_summary,
    merging=merging,
    cuts=cuts,
)
