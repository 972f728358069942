"""The shape of a regression's errors, in bins and quantiles with at least `min_group` rows to each."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate, series
from evalsheet.analysis.study import Study
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.results import Record, Skipped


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
