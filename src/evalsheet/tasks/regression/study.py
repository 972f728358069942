"""What a regression's own analyses are given."""

from dataclasses import dataclass

from evalsheet.analysis.numeric import NumericStudy
from evalsheet.predictions.numeric import NumericPredictions
from evalsheet.tasks.regression.baselines import Constants
from evalsheet.tasks.regression.card import RegressionCard


@dataclass(frozen=True, kw_only=True)
class RegressionStudy(NumericStudy[RegressionCard, NumericPredictions]):
    constants: Constants
    """From the training rows if those are known, and otherwise from the scored rows."""
