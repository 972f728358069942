"""The influence function (Hampel, 1974), which lets the jackknife treat any smooth estimate as a mean.

To first order, such an estimate is the mean of one pseudo-value for each row. Leaving a row or a cluster out of that
mean then stands in for a refit without it. This is also called linearisation, or the infinitesimal jackknife.
"""

from typing import NamedTuple

import numpy as np

from evalsheet.arrays import Floats


class Linearised(NamedTuple):
    estimate: Floats | float
    """One value, or for each row that of its own part of the data."""
    influence: Floats
    """How fast the estimate moves as each row's share of the weight grows. Its weighted mean is zero."""

    @classmethod
    def of_mean(cls, values: Floats, mean: Floats | float) -> "Linearised":
        return cls(mean, values - mean)

    def transformed(self, value: Floats | float, derivative: Floats | float) -> "Linearised":
        """The delta method, for a function that has this value and this derivative at the estimate."""
        return Linearised(value, derivative * self.influence)

    @property
    def pseudo_values(self) -> Floats:
        return np.asarray(self.estimate + self.influence)
