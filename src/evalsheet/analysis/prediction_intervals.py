"""How often a model's own prediction intervals hold the truth, overall and in each group."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from evalsheet.analysis.records import estimate
from evalsheet.analysis.slices import subsets
from evalsheet.analysis.study import Study
from evalsheet.metrics.numbers import INTERVAL_COVERAGE
from evalsheet.results import Record, Skipped
from evalsheet.results.prediction_intervals import PredictionIntervals


def interval_coverage(study: Study[Any, Any]) -> Iterator[Record]:
    model, rows = study.model, study.rows
    if not model.ranges:
        yield Skipped(topic="Prediction intervals", reason="The card names no `prediction_intervals`.")
        return
    groups = subsets(study, "group", chain(*study.dataset.groupings.values()))
    for level in model.ranges:
        at = {"level": level}
        yield estimate(INTERVAL_COVERAGE, model.covered(rows, level), at=at)
        for group in groups:
            yield estimate(INTERVAL_COVERAGE, model.covered(group.rows, level), at=at, **group.identity)
    widths = [np.average(rows.of(high - low), weights=rows.weights) for low, high in model.ranges.values()]
    yield PredictionIntervals(level=list(model.ranges), width=widths).stored()
