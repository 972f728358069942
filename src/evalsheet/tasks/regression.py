"""Regression."""

import numpy as np

from evalsheet.analysis.errors import RegressionStudy, error_shapes, interval_coverage
from evalsheet.analysis.overall import overall, protocol
from evalsheet.analysis.study import Study
from evalsheet.analysis.subgroups import subgroups
from evalsheet.arrays import Floats
from evalsheet.card.tasks import RegressionCard
from evalsheet.data.columns import Columns
from evalsheet.data.dataset import build_dataset
from evalsheet.metrics import numbers
from evalsheet.metrics.numbers import BIAS, MAE, MEDIAN_AE, R2, RMSE
from evalsheet.models.model import column_baselines
from evalsheet.models.regressor import Regressor, constant_baselines
from evalsheet.samples.rows import Rows
from evalsheet.tasks.task import Task, choose_headline, supported
from evalsheet.wording.regression import regression_summary


def _prepare(card: RegressionCard, columns: Columns) -> RegressionStudy:
    rule = card.baseline.column
    ends = [name for pair in card.prediction_intervals.values() for name in pair]
    names = list(dict.fromkeys(name for name in (card.truth, card.prediction, rule, *ends) if name))
    columns.settle_decimal(names)
    values = {name: columns.numbers(name) for name in names}
    for low, high in card.prediction_intervals.values():
        fix = "List each interval's columns as [low, high]."
        columns.reject(low, values[low] > values[high], "the interval's low end, {}, is above its high end", fix)
    columns.require_same_scale({name: values[name] for name in (card.truth, card.prediction)})
    _refuse_totals_row(columns, card.truth, values[card.truth], values[card.prediction])

    dataset = build_dataset(columns, [values[name] for name in names if name not in ends])
    values = {name: column[dataset.order] for name, column in values.items()}
    ranges = {level: (values[low], values[high]) for level, (low, high) in sorted(card.prediction_intervals.items())}
    model = Regressor(values[card.truth], values[card.prediction], ranges)
    rows = Rows(np.arange(len(dataset)), dataset.weights, card.intervals)
    scorecard = model.on(rows)
    if rule:
        baselines = column_baselines(rule, Regressor(model.truth, values[rule]).on(rows))
    else:
        baselines = constant_baselines(model, scorecard, card.baseline.value)

    headline = choose_headline(columns, scorecard, MAE)
    return Study(
        card,
        dataset,
        rows,
        model,
        scorecard,
        baselines,
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, MAE, MEDIAN_AE, RMSE, R2)[:4],
        group_metrics=supported(scorecard, headline, MAE, BIAS),
        setup={"unit": card.unit},
    )


def _refuse_totals_row(columns: Columns, name: str, *numeric: Floats) -> None:
    """A spreadsheet's totals would pass for one more row, with its label in a column that is never read."""
    last = len(columns.table) - 1
    if last >= 10 and all(v[last] != 0 and np.isclose(v[last], np.nansum(v[:last]), 1e-5, 0) for v in numeric):
        columns.reject(name, np.arange(last + 1) == last, "{} is the total of the rows above", "Remove the totals row.")


REGRESSION = Task(
    metrics=numbers.METRICS,
    prepare=_prepare,
    analyses=(overall, error_shapes, interval_coverage, subgroups, protocol),
    summarise=regression_summary,
)
