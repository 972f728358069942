"""What can be recovered from a report that is too old to have stored it."""

import numpy as np

from evalsheet.analysis.stability import DECILES
from evalsheet.results import Results
from evalsheet.results.stability import ScoreBands
from evalsheet.tasks.binary.series import ThresholdCurves


def recover_bands(results: Results) -> ScoreBands | None:
    """The share flagged is known exactly at each threshold of the curves, so cut at those nearest the deciles."""
    curves, base_rate = ThresholdCurves.find(results), results.value("base_rate")
    if not curves or base_rate is None:
        return None
    under = 1 - base_rate * np.nan_to_num(curves.recall) - (1 - base_rate) * np.nan_to_num(curves.fpr)
    under, first = np.unique(under.round(12), return_index=True)
    nearest = np.unique(np.abs(under[:, None] - DECILES).argmin(0))
    nearest = nearest[(under[nearest] > 0) & (under[nearest] < 1)]
    # A threshold flags its own score, whereas a band holds its upper edge.
    edges = np.nextafter(np.take(curves.threshold, first[nearest]), -np.inf)
    setup = results.setup
    effect = max((each.design_effect for each in setup.dependence), default=1)
    return ScoreBands(
        upper=np.append(edges, np.nan),
        shares=np.diff([0, *under[nearest], 1]),
        effective_rows=(setup.effective_n or setup.n) / effect,
    )
