"""Whether the probabilities hold within a group or a shifted set. Opposite errors cancel when those are pooled."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.reliability import Reliability
from evalsheet.results import Miscalibration, Slice
from evalsheet.stats.interval import bonferroni_stretch
from evalsheet.wording.calibration import material_error


def miscalibration(study: Study[Any, Any], scorecard: Scorecard, slice: Slice) -> Iterator[Miscalibration]:
    """ECE sees any shape of error. The mean alone, or calibration in the large, sees a steady lean sooner."""
    metrics = {metric.key: metric for metric in scorecard}
    if not (ece := metrics.get("ece")) or not isinstance(reliability := scorecard[ece], Reliability):
        return
    dataset, bins = study.dataset, reliability.tally
    tests = 2 * (sum(map(len, dataset.groupings.values())) + len(dataset.sets[1:]))
    stretch = bonferroni_stretch(reliability.level, tests)
    predicted, observed = (float(sums.sum() / bins.weight.sum()) for sums in (bins.predicted, bins.observed))

    error = reliability.value(ece)
    least_error = error - (error - reliability.interval(ece).low) * stretch
    if reliability.p_value_if_calibrated(ece) * tests > 1 - reliability.level:
        least_error = 0
    # A confidence is the probability of being right, so its outcome's rate is the accuracy.
    rate = metrics.get("base_rate") or metrics["accuracy"]
    rates = scorecard[rate].interval(rate)
    reach = rates.high - observed if predicted > observed else observed - rates.low
    least_error = max(least_error, abs(predicted - observed) - reach * stretch)
    if least_error > material_error(observed):
        yield Miscalibration(slice=slice, predicted=predicted, observed=observed, least_error=least_error)
