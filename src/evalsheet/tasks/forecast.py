"""Forecasts of one series or many."""

from dataclasses import replace
from functools import partial

import numpy as np

from evalsheet.analysis.errors import interval_coverage
from evalsheet.analysis.forecasts import ForecastStudy, each_series, horizons
from evalsheet.analysis.leaks import HELD_OUT, LATER
from evalsheet.analysis.study import Study
from evalsheet.card.regression import ForecastCard
from evalsheet.data.columns import Columns
from evalsheet.data.dataset import Clusters, Dataset
from evalsheet.data.keys import combine
from evalsheet.data.labels import as_text, spell
from evalsheet.data.timeline import Timeline
from evalsheet.metrics import forecasts
from evalsheet.metrics.forecasts import BIAS, MAE, MAPE, MASE, RMSSE, SMAPE
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.models.forecaster import Forecaster, forecast_baselines
from evalsheet.models.forecaster_columns import Forecasts, read_forecasts
from evalsheet.results import Check
from evalsheet.samples.units import STEADY_CLUSTERS
from evalsheet.stats.jackknife import FEWEST_UNITS
from evalsheet.tasks.task import Task, choose_headline, scored_rows, sort_rows, supported
from evalsheet.wording.forecast import forecast_summary


def _prepare(card: ForecastCard, columns: Columns) -> ForecastStudy:
    read = read_forecasts(card, columns)
    dataset, models = sort_rows(columns, read.models)
    model, simple = models.model, read.simple.take(dataset.order)
    dataset = _with_ties(card, dataset, model)
    rows = scored_rows(card, dataset, model)
    scorecard = model.on(rows)
    is_scaled = MASE in scorecard and np.isfinite(scorecard[MASE].value(MASE))
    headline = choose_headline(columns, scorecard, MASE if is_scaled else MAE)

    names = columns.table.columns[card.series] if card.series else None

    def name_series(code: int) -> str:
        row = int(dataset.order[np.argmax(model.series == code)])
        return card.truth if names is None else spell(as_text(names[row : row + 1])[0].as_py())

    # Page one's opening sentence quotes MAPE wherever it can.
    in_percent = MAPE if np.isfinite(scorecard[MAPE].value(MAPE)) else SMAPE
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(forecast_baselines, read.rule, simple),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, MASE, in_percent, MAE, RMSSE)[:4],
        group_metrics=supported(scorecard, headline, SMAPE, BIAS),
        setup={
            "cases": "forecasts",
            "unit": card.unit,
            "trained_baseline": bool(read.history) or card.baseline.value is not None,
        },
        checks=_from_history(card, read),
        # From one origin, the periods are the horizons over again.
        by_period=bool(card.time_column) and _has_several_origins(model, dataset.scored),
        extras={"simple": simple, "history": read.history, "name_series": name_series},
    )


def _from_history(card: ForecastCard, read: Forecasts) -> tuple[Check, ...]:
    if not card.history or read.overlaps:
        return ()
    declared = HELD_OUT(
        status="declared", holds=True, detail="The card gives the training values in a file of their own."
    )
    if not card.time_column:
        return (declared,)
    return declared, LATER(status="checked", holds=True, detail="Every forecast is later than its series’ history.")


def _has_several_origins(model: Forecaster, scored: int) -> bool:
    series, origins = model.series[:scored], (model.step - model.horizon)[:scored]
    return len(np.unique(combine(series, origins - origins.min()))) > len(np.unique(series))


def _with_ties(card: ForecastCard, dataset: Dataset, model: Forecaster) -> Dataset:
    """A series' errors go together. Where the series are too few to show how far, its horizons stand for time."""
    count = len(np.unique(model.series[: dataset.scored]))
    if card.series and not dataset.clusters and count >= FEWEST_UNITS:
        dataset = replace(dataset, clusters=Clusters(card.series, model.series))
    if card.horizon and not card.time and count < STEADY_CLUSTERS:
        dataset = replace(
            dataset, timelines=[Timeline(card.horizon, model.horizon.astype(float), False, declared=True)]
        )
    return dataset


FORECAST = Task(
    metrics=(*forecasts.METRICS, INTERVAL_COVERAGE),
    prepare=_prepare,
    analyses=(horizons, each_series, interval_coverage),
    summarise=forecast_summary,
)
