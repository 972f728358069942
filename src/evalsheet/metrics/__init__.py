"""Each metric, declared once, as a function of an additive tally.

A tally's arrays may have leading axes, so one call gives an estimate, a thousand draws or every threshold.
"""

from typing import Any

from evalsheet.metrics import calibration, decisions, numbers, probabilities, ranking
from evalsheet.metrics.metric import Metric

METRICS: dict[str, Metric[Any]] = {
    metric.key: metric
    for family in (ranking, decisions, probabilities, calibration, numbers)
    for metric in family.METRICS
}
