"""The steps towards a study that every task shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalsheet.analysis.dependence import rows_with_ties
from evalsheet.card.schema import Card
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset, build_dataset
from evalsheet.dataset.order import hash_rows
from evalsheet.errors import InputError, quote, suggest
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Models, Predictions, TaskPredictions


def sort_rows(
    columns: Columns, models: Models[TaskPredictions], sort_by: NDArray[Any] | None = None
) -> tuple[Dataset, Models[TaskPredictions]]:
    sort_by = hash_rows(models.model.arrays()) if sort_by is None else sort_by
    dataset = build_dataset(columns, sort_by, [array for model in models for array in model.arrays()])
    return dataset, models.map(lambda model: model.take(dataset.order))


def scored_rows(card: Card, dataset: Dataset, model: Predictions) -> Rows:
    return rows_with_ties(card, dataset, model, np.arange(dataset.scored))


def choose_headline(columns: Columns, scorecard: Scorecard, default: Metric[Any]) -> Metric[Any]:
    if not (asked := columns.card.headline) or asked.metric in columns.card.measures:
        return default
    options = {metric.key: metric for metric in scorecard if metric.better in ("higher", "lower")}
    if asked.metric.lower() not in options:
        cause = f"{quote(asked.metric)} is not a metric by which this card and these columns can judge the model."
        raise InputError(columns.source.problem(("headline",), cause, suggest(asked.metric, options)))
    return options[asked.metric.lower()]


def supported(scorecard: Scorecard, *metrics: Metric[Any]) -> list[Metric[Any]]:
    """Those of the metrics that the scorecard has, once each and in order."""
    return [metric for metric in dict.fromkeys(metrics) if metric in scorecard]
