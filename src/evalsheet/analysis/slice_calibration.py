"""Whether the probabilities hold within a group or a shifted set. Opposite errors cancel when those are pooled."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.results import Miscalibration, Slice
from evalsheet.stats.interval import bonferroni_stretch


def material_error(base_rate: float | None) -> float:
    """With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter."""
    return 0.01 if base_rate is None else min(0.1, base_rate, 1 - base_rate) / 10


def miscalibration(study: Study[Any, Any], scorecard: Scorecard, slice: Slice) -> Iterator[Miscalibration]:
    dataset = study.dataset
    tests = sum(map(len, dataset.groupings.values())) + len(dataset.sets[1:])
    for metric, estimator in scorecard.items():
        if metric.key == "ece" and isinstance(estimator, Reliability):
            value, bins = estimator.value(metric), estimator.tally
            low = value - (value - estimator.interval(metric).low) * bonferroni_stretch(estimator.level, tests)
            predicted, observed = (float(sums.sum() / bins.weight.sum()) for sums in (bins.predicted, bins.observed))
            if (
                low > material_error(observed)
                and estimator.p_value_if_calibrated(metric) * tests <= 1 - estimator.level
            ):
                yield Miscalibration(slice=slice, predicted=predicted, observed=observed)
