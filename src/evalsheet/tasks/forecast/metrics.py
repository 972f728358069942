"""Metrics of forecasts. Each is worked out for each series, and then averaged over the series."""

from evalsheet.metrics import numbers
from evalsheet.metrics.means import MEAN
from evalsheet.metrics.metric import restated

_NO_SCALE = "no series has a history that varies"

MAE, RMSE, MSE, BIAS, MAPE, SMAPE = (
    restated(metric, MEAN)
    for metric in (numbers.MAE, numbers.RMSE, numbers.MSE, numbers.BIAS, numbers.MAPE, numbers.SMAPE)
)
MASE = restated(
    MAE, MEAN, key="mase", label="MASE", plain="Average miss, against the usual change",
    unit="index", undefined=_NO_SCALE,
    meaning="Mean absolute scaled error: the average miss, as a multiple of how much the series changed from one "
    "season to the next in its training history. Lower is better.",
    counterparts=("rmsse",),
)  # fmt: skip
RMSSE = restated(
    MASE, MEAN, key="rmsse", label="RMSSE", plain="Scaled miss, large ones weighing more",
    meaning="Root mean squared scaled error: like MASE, but large misses and large changes weigh more.",
    counterparts=("mase",),
)  # fmt: skip

UNSCALED = {MASE: MAE, RMSSE: RMSE}
METRICS = (MASE, RMSSE, MAE, RMSE, MSE, BIAS, SMAPE, MAPE)
