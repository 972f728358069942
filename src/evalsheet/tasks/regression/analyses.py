"""The shape of the errors, in bins and quantiles with at least `min_group` rows to each."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import choose_cuts, slices_as_bands, spaced_shares, too_few_rows
from evalsheet.analysis.mosaic import TILES_A_BAND, joined_edges, mosaic
from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, padded_range, positions, quantiles
from evalsheet.metrics.numbers import BIAS, MAE, MEDIAN_AE, Sizes
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.results import Record, Series
from evalsheet.tasks.regression.card import RegressionCard

RegressionStudy = Study[RegressionCard, NumericPredictions]
WORST_SHARE = 0.05
ROWS_A_BAND = 30
_SHARES = np.arange(1, 49) / 50


def error_shapes(study: RegressionStudy) -> Iterator[Record]:
    truth, prediction = study.rows.of(study.model.truth), study.rows.of(study.model.prediction)
    errors, weights = prediction - truth, study.rows.weights
    sizes, min_group = study.scorecard[MEDIAN_AE].tally, study.dataset.fewest
    if len(errors) >= 2 * TILES_A_BAND * min_group:
        yield series("error_tiles", _scatter_facts(study, truth), **mosaic(prediction, errors, weights, min_group))
        yield _histogram(errors, weights, sizes, min_group)
    else:
        yield too_few_rows("Charts of the errors’ spread", min_group)
    order, tail = np.argsort(truth), max(0.05, min_group / len(truth))
    ends = quantiles(truth[order], weights[order], [tail, 1 - tail]) if tail <= 0.25 else [np.nan] * 2
    yield series("truth_range", share=[tail, 1 - tail], value=ends)
    yield _miss_sizes(sizes, min_group)
    yield _by_size(study, prediction)
    if study.rivals and len(shares := spaced_shares(_SHARES, len(errors), min_group)) > 2:
        for name, scorecard in {"model": study.scorecard, **study.rivals}.items():
            sizes = scorecard[MEDIAN_AE].tally
            yield series("miss_curve", None, name, share=shares, size=quantiles(sizes.sizes, sizes.weights, shares))


def _scatter_facts(study: RegressionStudy, truth: Floats) -> dict[str, float]:
    """The range of the truths, rounded outwards so that it is not two rows' own values, and the baseline's constant."""
    least, most = padded_range(truth.min(), truth.max())
    step = 10 ** np.floor(np.log10((most - least) / 4))
    facts = {"least": np.floor(least / step) * step, "most": np.ceil(most / step) * step}
    if not study.card.baseline.column:
        trained = study.extras["training_mean"]
        facts["baseline"] = np.average(truth, weights=study.rows.weights) if trained is None else trained
    return facts


def _histogram(errors: Floats, weights: Floats, sizes: Sizes, min_group: int) -> Series:
    # A far outlier would squeeze all the other rows into one bar.
    reach = min(float(sizes.sizes[-1]), 2 * float(quantiles(*sizes, 0.99)) or np.inf)
    even = np.linspace(*padded_range(-reach, reach), 2 * int(np.clip(np.sqrt(len(errors)) / 1.5, 4, 20)) + 1)
    within = np.clip(errors, -reach, reach)
    heights, edges = np.histogram(within, joined_edges(within, even, min_group), weights=weights)
    facts = {"width": even[1] - even[0], "open_ended": reach < sizes.sizes[-1]}
    return series("error_histogram", facts, left=edges[:-1], right=edges[1:], share=heights / weights.sum())


def _miss_sizes(sizes: Sizes, min_group: int) -> Series:
    """How large the misses run, and how much of the squared error comes from the worst few."""
    first_worst = min(int(positions(sizes.weights, 1 - WORST_SHARE)) + 1, len(sizes.sizes) - 1)
    squares = sizes.weights * sizes.sizes**2
    facts = {
        "worst_rows": len(squares) - first_worst,
        "worst_share_of_rows": sizes.weights[first_worst:].sum() / sizes.weights.sum(),
        "worst_share_of_squares": squares[first_worst:].sum() / squares.sum() if squares.any() else 0,
    }
    # The last is the largest round share, up to nine tenths, that leaves enough rows beyond it.
    shares = [0.5, *(share for share in (0.9, 0.8, 0.75) if round(1 - share, 2) * len(squares) >= min_group)][:2]
    return series("miss_sizes", facts, share=shares, size=quantiles(*sizes, shares))


def _by_size(study: RegressionStudy, prediction: Floats) -> Series:
    min_group = study.dataset.fewest
    bands = int(np.clip(len(prediction) // max(ROWS_A_BAND, min_group), 1, 8))
    edges = np.nextafter(np.quantile(prediction, np.arange(1, bands) / bands, method="lower"), np.inf)
    slices = slices_as_bands(study.dataset, study.rows, prediction)
    band_of_row = choose_cuts(prediction, min_group, edges, beside=slices).bands(prediction)
    columns: dict[str, list[float | None]] = {}
    for band in np.flatnonzero(np.bincount(band_of_row)):
        rows = study.rows.other(study.rows.index[band_of_row == band])
        point: dict[str, float | None] = {"rows": rows.n}
        point["prediction"] = float(np.average(rows.of(study.model.prediction), weights=rows.weights))
        estimator = study.model.on(rows)[MAE]
        for record in (estimate(MAE, estimator), estimate(BIAS, estimator)):
            point |= {
                record.metric: record.value,
                f"{record.metric}_low": record.low,
                f"{record.metric}_high": record.high,
            }
        for key, value in point.items():
            columns.setdefault(key, []).append(value)
    return series("error_by_size", None, "model", **{key: np.array(values, float) for key, values in columns.items()})
