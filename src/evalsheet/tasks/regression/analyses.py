"""The shape of the errors, in bins and quantiles with at least `min_group` rows to each."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from evalsheet.analysis.cuts import choose_cuts, joined_edges, slices_as_bands, spaced_shares, too_few_rows
from evalsheet.analysis.slices import Subset, measure_slices
from evalsheet.arrays import Floats, lower_quantiles, padded_range, positions, quantiles, rows_by_code, sum_by
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.numbers import BIAS, MAE, MEDIAN_AE, RMSE, Sizes
from evalsheet.results import Record
from evalsheet.tasks.regression.series import ErrorBySize, ErrorHistogram, ErrorTiles, MissCurve, MissSizes, TruthRange
from evalsheet.tasks.regression.study import RegressionStudy

WORST_SHARE = 0.05
GRID = 44
TILES_A_BAND = 4
ROWS_A_BAND, MOST_BANDS = 30, 8
_CURVE_SHARES = np.arange(1, 49) / 50


def error_shapes(study: RegressionStudy) -> Iterator[Record]:
    truth, prediction = study.rows.of(study.model.truth), study.rows.of(study.model.prediction)
    errors, weights = study.model.errors(study.rows)[0], study.rows.weights
    sizes, min_group = study.scorecard[MEDIAN_AE].tally, study.dataset.fewest
    if len(errors) >= 2 * TILES_A_BAND * min_group:
        yield _tiles(study, truth, prediction, errors).stored()
        yield _histogram(errors, weights, sizes, min_group).stored()
    else:
        yield too_few_rows("Charts of the errors’ spread", min_group)
    yield _truth_range(truth, weights, min_group).stored()
    yield _miss_sizes(sizes, study.rows, min_group).stored()
    yield _by_size(study, prediction).stored()
    shares = spaced_shares(_CURVE_SHARES, len(errors), min_group)
    if study.rivals and len(shares) > 2:
        for name, scorecard in {"model": study.scorecard, **study.rivals}.items():
            sizes = scorecard[MEDIAN_AE].tally
            yield MissCurve(share=shares, size=quantiles(sizes.sizes, sizes.weights, shares)).stored(name)


def _tiles(study: RegressionStudy, truth: Floats, prediction: Floats, errors: Floats) -> ErrorTiles:
    """Bands of predictions, each cut along the errors. The tiles are squares of a grid, joined where rows are few."""
    weights, min_group = study.rows.weights, study.dataset.fewest
    even = np.linspace(*padded_range(prediction.min(), prediction.max()), GRID + 1)
    up = np.linspace(*padded_range(errors.min(), errors.max()), GRID + 1)
    across = joined_edges(prediction, even, TILES_A_BAND * min_group)
    total = weights.sum()
    tiles, bands = [], rows_by_code(np.searchsorted(across[1:], prediction, "right"))
    for sides, index in zip(pairwise(across), bands, strict=False):
        edges = joined_edges(errors[index], up, min_group) if len(index) else up
        shares = sum_by(np.searchsorted(edges[1:], errors[index], "right"), weights[index], len(edges) - 1) / total
        tiles += [(*sides, *ends, share) for ends, share in zip(pairwise(edges), shares, strict=True) if share]
    left, right, low, high, share = np.transpose(tiles)
    least, most = _round_range(truth)
    baseline = None if study.card.baseline.column else study.constants[RMSE].value
    return ErrorTiles(
        left=left, right=right, low=low, high=high, share=share, least=least, most=most, baseline=baseline
    )


def _round_range(values: Floats) -> tuple[float, float]:
    """Rounded outwards, so that its ends are not two rows' own values."""
    least, most = padded_range(values.min(), values.max())
    step = 10 ** np.floor(np.log10((most - least) / 4))
    return np.floor(least / step) * step, np.ceil(most / step) * step


def _histogram(errors: Floats, weights: Floats, sizes: Sizes, min_group: int) -> ErrorHistogram:
    # A far outlier would squeeze all the other rows into one bar.
    reach = min(float(sizes.sizes[-1]), 2 * float(quantiles(*sizes, 0.99)) or np.inf)
    even = np.linspace(*padded_range(-reach, reach), 2 * int(np.clip(np.sqrt(len(errors)) / 1.5, 4, 20)) + 1)
    within = np.clip(errors, -reach, reach)
    heights, edges = np.histogram(within, joined_edges(within, even, min_group), weights=weights)
    return ErrorHistogram(
        left=edges[:-1],
        right=edges[1:],
        share=heights / weights.sum(),
        width=even[1] - even[0],
        open_ended=reach < float(sizes.sizes[-1]),
    )


def _truth_range(truth: Floats, weights: Floats, min_group: int) -> TruthRange:
    order, tail = np.argsort(truth), max(0.05, min_group / len(truth))
    shares = [tail, 1 - tail]
    ends = quantiles(truth[order], weights[order], shares) if tail <= 0.25 else [np.nan, np.nan]
    return TruthRange(share=shares, value=ends)


def _miss_sizes(sizes: Sizes, rows: Rows, min_group: int) -> MissSizes:
    first_worst = min(int(positions(sizes.weights, 1 - WORST_SHARE)) + 1, len(sizes.sizes) - 1)
    squares = sizes.weights * sizes.sizes**2
    # The last is the largest round share, up to nine tenths, that leaves enough rows beyond it.
    shares = [0.5, *(share for share in (0.9, 0.8, 0.75) if round(1 - share, 2) * len(squares) >= min_group)][:2]
    worst = sizes.weights[first_worst:].sum() / sizes.weights.sum()
    return MissSizes(
        share=shares,
        size=quantiles(*sizes, shares),
        worst_rows=round(worst * rows.n) if rows.merged else len(squares) - first_worst,
        worst_share_of_rows=worst,
        worst_share_of_squares=squares[first_worst:].sum() / squares.sum() if squares.any() else 0,
    )


def _by_size(study: RegressionStudy, prediction: Floats) -> ErrorBySize:
    bands = _bands(study, prediction)
    mae, bias = zip(*(found.estimates for found in measure_slices(study, bands, (MAE, BIAS))), strict=True)
    return ErrorBySize(
        rows=[band.rows.n for band in bands],
        prediction=[np.average(band.rows.of(study.model.prediction), weights=band.rows.weights) for band in bands],
        mae=[each.value for each in mae],
        mae_low=[each.low for each in mae],
        mae_high=[each.high for each in mae],
        bias=[each.value for each in bias],
        bias_low=[each.low for each in bias],
        bias_high=[each.high for each in bias],
    )


def _bands(study: RegressionStudy, prediction: Floats) -> list[Subset]:
    """The rows in bands of about equal size, by their prediction."""
    rows, min_group = study.rows, study.dataset.fewest
    count = int(np.clip(len(prediction) // max(ROWS_A_BAND, min_group), 1, MOST_BANDS))
    edges = np.nextafter(lower_quantiles(prediction, np.arange(1, count) / count, rows.counts), np.inf)
    cuts = choose_cuts(prediction, min_group, edges, beside=slices_as_bands(study.dataset, rows, prediction))
    return [
        Subset("band", {"band": str(band)}, rows.other(rows.index[index]))
        for band, index in enumerate(rows_by_code(cuts.bands(prediction)))
        if len(index)
    ]
