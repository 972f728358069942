"""Metrics of graded items, of log probabilities, of a judge's verdicts, and of behavioural tests."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evalsheet.metrics.means import MEAN
from evalsheet.metrics.metric import Metric

mean_metric: Callable[..., Metric[Any]] = partial(Metric, formula=MEAN, better="higher")
