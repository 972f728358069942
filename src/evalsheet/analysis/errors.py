"""The shape of a regression's errors, binned so that no single row is on show."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, padded_range, positions, quantiles
from evalsheet.card.regression import RegressionCard
from evalsheet.metrics.numbers import BIAS, INTERVAL_COVERAGE, MAE, MEDIAN_AE, Sizes
from evalsheet.models.regressor import Regressor
from evalsheet.results import Record, Series, Skipped

RegressionStudy = Study[RegressionCard, Regressor]
GRID = 44
WORST_SHARE = 0.05
ROWS_A_BAND = 30
_SHARES = np.arange(1, 49) / 50


def error_shapes(study: RegressionStudy) -> Iterator[Record]:
    truth, prediction = study.rows.of(study.model.truth), study.rows.of(study.model.prediction)
    errors, weights = prediction - truth, study.rows.weights
    values = padded_range(min(truth.min(), prediction.min()), max(truth.max(), prediction.max()))
    largest = np.abs(errors).max()
    predictions, misses = padded_range(prediction.min(), prediction.max()), padded_range(-largest, largest)
    scatter = _density("predicted_actual", prediction, values, truth, values, weights)
    if not study.card.baseline.column:
        trained = study.extras["training_mean"]
        constant = float(np.average(truth, weights=weights)) if trained is None else trained
        scatter = scatter.model_copy(update={"facts": scatter.facts | {"baseline": constant}})
    yield scatter
    yield _density("residuals", prediction, predictions, errors, misses, weights)
    order = np.argsort(truth)
    yield series("truth_range", share=[0.05, 0.95], value=quantiles(truth[order], weights[order], [0.05, 0.95]))
    sizes = study.scorecard[MEDIAN_AE].tally
    yield _histogram(errors, weights, sizes)
    yield _miss_sizes(sizes)
    yield _by_size(study, prediction)
    if study.rivals:
        for name, scorecard in {"model": study.scorecard, **study.rivals}.items():
            sizes = scorecard[MEDIAN_AE].tally
            yield series("miss_curve", None, name, share=_SHARES, size=quantiles(sizes.sizes, sizes.weights, _SHARES))


def interval_coverage(study: Study[Any, Any]) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if not model.ranges:
        yield Skipped(topic="Prediction intervals", reason="The card names no `prediction_intervals`.")
        return
    slices = [({}, rows), *((g.slice, rows.other(g.index)) for gs in study.dataset.groupings.values() for g in gs)]
    for level, (slice, part) in product(model.ranges, slices):
        yield estimate(INTERVAL_COVERAGE, model.covered(part, level), slice=slice, at={"level": level})
    widths = [np.average(rows.of(high - low), weights=rows.weights) for low, high in model.ranges.values()]
    yield series("prediction_intervals", level=list(model.ranges), width=widths)


def _density(
    name: str, x: Floats, x_range: tuple[float, float], y: Floats, y_range: tuple[float, float], weights: Floats
) -> Series:
    """The share of rows in each occupied square of a grid."""
    width, height = np.ptp(x_range) / GRID, np.ptp(y_range) / GRID
    column, row = ((x - x_range[0]) / width).astype(int), ((y - y_range[0]) / height).astype(int)
    shares = np.bincount(column * GRID + row, weights) / weights.sum()
    squares = np.flatnonzero(shares)
    facts = {"left": x_range[0], "bottom": y_range[0], "width": width, "height": height, "size": GRID}
    return series(name, facts, column=squares // GRID, row=squares % GRID, share=shares[squares])


def _histogram(errors: Floats, weights: Floats, sizes: Sizes) -> Series:
    # A far outlier would squeeze all the other rows into one bar.
    reach = min(float(sizes.sizes[-1]), 2 * float(quantiles(*sizes, 0.99)) or np.inf)
    bins = 2 * int(np.clip(np.sqrt(len(errors)) / 1.5, 4, 20))
    heights, edges = np.histogram(errors, bins, padded_range(-reach, reach), weights=weights)
    facts = {"rows_beyond": np.count_nonzero(np.abs(errors) > edges[-1])}
    return series("error_histogram", facts, left=edges[:-1], right=edges[1:], share=heights / weights.sum())


def _miss_sizes(sizes: Sizes) -> Series:
    """How large the misses run, and how much of the squared error comes from the worst few."""
    first_worst = min(int(positions(sizes.weights, 1 - WORST_SHARE)) + 1, len(sizes.sizes) - 1)
    squares = sizes.weights * sizes.sizes**2
    facts = {
        "worst_rows": len(squares) - first_worst,
        "worst_share_of_rows": sizes.weights[first_worst:].sum() / sizes.weights.sum(),
        "worst_share_of_squares": squares[first_worst:].sum() / squares.sum() if squares.any() else 0,
    }
    return series("miss_sizes", facts, share=[0.5, 0.9], size=quantiles(*sizes, np.array([0.5, 0.9])))


def _by_size(study: RegressionStudy, prediction: Floats) -> Series:
    bands = int(np.clip(len(prediction) // ROWS_A_BAND, 1, 8))
    edges = np.quantile(prediction, np.arange(1, bands) / bands, method="lower")
    band_of_row = np.searchsorted(edges, prediction)
    columns: dict[str, list[float | None]] = {}
    for band in np.flatnonzero(np.bincount(band_of_row)):
        rows = study.rows.other(study.rows.index[band_of_row == band])
        point: dict[str, float | None] = {"rows": rows.n}
        point["prediction"] = float(np.average(rows.of(study.model.prediction), weights=rows.weights))
        sample = study.model.on(rows)[MAE]
        for record in (estimate(MAE, sample), estimate(BIAS, sample)):
            point |= {
                record.metric: record.value,
                f"{record.metric}_low": record.low,
                f"{record.metric}_high": record.high,
            }
        for key, value in point.items():
            columns.setdefault(key, []).append(value)
    return series("error_by_size", None, "model", **{key: np.array(values, float) for key, values in columns.items()})
