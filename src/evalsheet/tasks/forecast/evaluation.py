"""From the card and its columns to a study, and what is made of it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.findings.quantiles import miscalibrated_quantiles
from evalsheet.analysis.leaks import HELD_OUT, LATER
from evalsheet.analysis.numeric import unprinted_wape, usual_headline, with_quantiles
from evalsheet.analysis.prediction_intervals import interval_coverage, quantile_scores
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.arrays import renumber, sum_by
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Clusters, Dataset
from evalsheet.dataset.timeline import Timeline
from evalsheet.estimators.rows import Rows
from evalsheet.metrics import quantiles
from evalsheet.metrics.metric import Metric
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.predictions.numeric import mostly_one_value
from evalsheet.results import STEADY_CLUSTERS, Check
from evalsheet.stats.jackknife import FEWEST_UNITS
from evalsheet.tasks.forecast import metrics as forecasts
from evalsheet.tasks.forecast.analyses import each_series, horizons
from evalsheet.tasks.forecast.baselines import training_means
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.findings import constant_history
from evalsheet.tasks.forecast.metrics import BIAS, MAE, MAPE, MASE, MSE, RMSE, RMSSE, SMAPE
from evalsheet.tasks.forecast.names import commonest_spelling
from evalsheet.tasks.forecast.predictions import ForecastPredictions, forecast_baselines, spread_rule
from evalsheet.tasks.forecast.read import Forecasts, read_forecasts
from evalsheet.tasks.forecast.spread import with_normal_spread
from evalsheet.tasks.forecast.study import ForecastStudy
from evalsheet.tasks.forecast.summary import forecast_summary

MOST_EMPTY = 0.25
"""How far the empty series may offset the others. In simulations, zero begins to win from about 0.3."""


def _prepare(card: ForecastCard, columns: Columns) -> ForecastStudy:
    read = read_forecasts(card, columns)
    dataset, models = sort_rows(columns, read.models)
    model, rule, simple = models.model, read.rule, read.simple.take(dataset.order)
    dataset = _with_ties(card, dataset, model)
    rows = scored_rows(card, dataset, model)
    scorecard = model.on(rows)
    is_intermittent = mostly_one_value(rows.of(model.truth), rows.weights)
    usual = _for_intermittent(model, rows) if is_intermittent else (MASE, MAE)
    defined = (metric for metric in supported(scorecard, *usual) if np.isfinite(scorecard[metric].value(metric)))
    headline = choose_headline(columns, scorecard, usual_headline(card, next(defined)))
    season = card.season if read.history and card.baseline.value is None else None
    if is_intermittent and headline in usual and read.history and card.baseline.value is None:
        # Even a forecast of zero beats the naive one here, so a model must not lose to the training mean either.
        by_mean = training_means(simple, read.history)
        if scorecard[headline].difference(headline, by_mean.on(rows)[headline]).low > 0:
            rule, simple, season = "always predicting each series’ training mean", by_mean, None
    if has_spread := card.asks_for(quantiles.INTERVAL_SCORE.key):
        simple = with_normal_spread(simple, model, rows, season)

    def name_series(code: int) -> str:
        if not card.series:
            return card.truth
        return commonest_spelling(columns.table.columns[card.series].take(dataset.order[model.series == code]))

    # Page one's opening sentence quotes MAPE wherever it can.
    in_percent = MAPE if np.isfinite(scorecard[MAPE].value(MAPE)) else SMAPE
    # Absolute and percentage errors are the ones that reward a forecast of zero.
    key_metrics = (RMSSE, RMSE, BIAS) if is_intermittent else (MASE, in_percent, MAE, RMSSE)
    group_metrics = (BIAS,) if is_intermittent else (SMAPE, BIAS)
    study = ForecastStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(forecast_baselines, rule, simple),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *key_metrics)[:4],
        group_metrics=supported(scorecard, headline, *group_metrics),
        setup={
            "cases": "forecasts",
            "unit": card.unit,
            "trained_baseline": bool(read.history) or card.baseline.value is not None,
            "one_origin": model.one_origin,
        },
        checks=_own_checks(card, read),
        # From one origin, the periods are the horizons over again.
        by_period=bool(card.time_column) and not model.one_origin,
        # A short stretch has a row or two of each series, whose root is only an absolute error. MSE is not.
        period_stand_in=MSE if headline in (RMSE, RMSSE) else None,
        census=None if card.cluster else card.series,
        baseline_forecasts=models.baseline if models.baseline and headline.applies(models.baseline) else simple,
        spread_baseline=(spread_rule(rule), simple) if has_spread else None,
        history=read.history,
        dates=read.dates,
        name_series=name_series,
    )
    return with_quantiles(study)


def _for_intermittent(model: ForecastPredictions, rows: Rows) -> tuple[Metric[Any], ...]:
    """The root of a series' squared error is safe only if few series are empty throughout.

    Forecasting a small rate r in place of zero adds r to an empty series' RMSE, and takes about r·√share from that of
    a series with that share of its steps filled. Where the first outweighs the second, only MSE favours the true rate.
    """
    truth, series = rows.of(model.truth), renumber(rows.of(model.series))
    filled = sum_by(series, (truth != np.median(truth)).astype(float), 0) / np.bincount(series)
    return (MSE,) if np.mean(filled == 0) > MOST_EMPTY * np.sqrt(filled).mean() else (RMSSE, RMSE)


def _own_checks(card: ForecastCard, read: Forecasts) -> tuple[Check, ...]:
    """What the origins or a history file settle. A split or folds are otherwise checked as for any task."""
    if card.origin_column and read.trained_before_origins:
        detail = f"Column “{card.origin_column}” gives the last time that each forecast knew."
        later = LATER(status="checked", holds=True, detail="Every forecast is later than its origin.")
        return HELD_OUT(status="declared", holds=True, detail=detail), later
    if not card.history or read.overlaps or card.split or card.fold:
        return ()
    declared = HELD_OUT(
        status="declared", holds=True, detail="The card gives the training values in a file of their own."
    )
    if not card.time_column:
        return (declared,)
    return declared, LATER(status="checked", holds=True, detail="Every forecast is later than its series’ history.")


def _with_ties(card: ForecastCard, dataset: Dataset, model: ForecastPredictions) -> Dataset:
    """A series' errors go together. Where the series are too few to show how far, its horizons stand for time."""
    count = len(np.unique(model.series[: dataset.scored]))
    if card.series and not dataset.clusters and count >= FEWEST_UNITS:
        dataset = replace(dataset, clusters=Clusters(card.series, model.series))
    if card.horizon and not card.time and count < STEADY_CLUSTERS:
        dataset = replace(
            dataset, timelines=[Timeline(card.horizon, model.horizon.astype(float), False, declared=True)]
        )
    return dataset


EVALUATION = Evaluation(
    metrics=tuple(dict.fromkeys([*forecasts.METRICS, INTERVAL_COVERAGE, *quantiles.METRICS])),
    prepare=_prepare,
    analyses=(horizons, each_series, interval_coverage, quantile_scores, unprinted_wape),
    findings=(miscalibrated_quantiles, constant_history),
    summarise=forecast_summary,
)
