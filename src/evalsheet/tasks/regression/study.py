"""What a regression's own analyses are given."""

from dataclasses import dataclass

from evalsheet.analysis.numeric import NumericStudy
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.tasks.regression.card import RegressionCard


@dataclass(frozen=True, kw_only=True)
class RegressionStudy(NumericStudy[RegressionCard, NumericPredictions]):
    baseline_mean: float
    """The training mean if it is known, and otherwise that of the scored rows."""
