"""Whether the probabilities hold within a group or a shifted set. Opposite errors cancel when those are pooled."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.results import Miscalibration, Slice
from evalsheet.samples.reliability import Reliability
from evalsheet.samples.sample import Scorecard
from evalsheet.stats.interval import bonferroni_stretch


def material_error(base_rate: float | None) -> float:
    """With a million rows even a trivial gap is beyond chance, so it must also be large enough to matter."""
    return 0.01 if base_rate is None else min(0.1, base_rate, 1 - base_rate) / 10


def miscalibration(study: Study[Any, Any], scorecard: Scorecard, slice: Slice) -> Iterator[Miscalibration]:
    dataset = study.dataset
    tests = sum(map(len, dataset.groupings.values())) + len(dataset.sets[1:])
    for metric, sample in scorecard.items():
        if metric.key == "ece" and isinstance(sample, Reliability):
            value, bins = sample.value(metric), sample.tally
            low = value - (value - sample.interval(metric).low) * bonferroni_stretch(sample.level, tests)
            predicted, observed = (float(sums.sum() / bins.weight.sum()) for sums in (bins.predicted, bins.observed))
            if low > material_error(observed) and sample.p_value_if_calibrated(metric) * tests <= 1 - sample.level:
                yield Miscalibration(slice=slice, predicted=predicted, observed=observed)
