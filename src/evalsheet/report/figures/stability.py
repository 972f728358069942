"""How the scores are spread now, against before."""

import numpy as np

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, chart, finish, key_label, ticks
from evalsheet.report.theme import MUTED, RULE
from evalsheet.results import Estimate, Results
from evalsheet.results.stability import BandShares
from evalsheet.wording.phrases import quantity


def band_shares(results: Results, shares: BandShares, psi: Estimate, before: str, after: str) -> Figure:
    axes = chart("Band of scores, from the lowest to the highest", "Share of cases", wide=True, height=1.9)
    places = np.arange(1, len(shares.before) + 1)
    earlier, later = (key_label(name, (before, after)) for name in (before, after))
    axes.bar(places - 0.19, shares.before, 0.38, color=RULE, edgecolor=MUTED, linewidth=0.5, label=earlier)
    axes.bar(places + 0.19, shares.after, 0.38, color=ACCENT, label=later)
    axes.set_xticks(places)
    axes.grid(False, axis="x")
    ticks(axes.yaxis, percent=True, most=4)
    caption = "The bands are cut at the earlier scores’ tenths, or as near as can be. Equal bars mean no change."
    alt = f"The share of cases in each band. The population stability index is {quantity(results, psi)}."
    return Figure("How the scores have moved", finish(axes), caption, alt, wide=True)
