"""How far the scores have moved between two sets of rows."""

from dataclasses import dataclass

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.metrics.metric import NON_NEGATIVE, Metric


@dataclass(frozen=True)
class Shares:
    """Of two sets of rows, in the same bands. None is zero."""

    before: Floats
    after: Floats


PSI = Metric[Shares](
    "psi", lambda tally: ((tally.after - tally.before) * np.log(tally.after / tally.before)).sum(-1),
    "Population stability index", "How far the scores have moved",
    "PSI: how differently the scores are spread over the reference’s deciles. By custom, under 0.1 is little change "
    "and over 0.25 a large one.",
    tally=Shares, family="Stability", better="lower", unit="index", bounds=NON_NEGATIVE,
    undefined="the reference’s scores are too few, or too much alike, to cut into bands",
)  # fmt: skip
