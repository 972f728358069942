"""The verdicts in the two orders, and the win rate against length."""

import numpy as np

from evalsheet.report.figures.canvas import ACCENT, BASELINE, MODEL, TINT, chart, finish, ticks
from evalsheet.report.figures.curves import other_lines
from evalsheet.report.figures.grids import grid
from evalsheet.report.theme import ALERT
from evalsheet.tasks.pairwise.series import Verdicts, WinsByLength
from evalsheet.wording.numbers import percent

_VERDICTS = ("The model wins", "A tie", "The model loses")


def verdict_grid(verdicts: Verdicts) -> str:
    shares = np.reshape(verdicts.share, (3, 3))[::-1, ::-1]
    texts = [[percent(share) if share else "" for share in row] for row in shares]
    titles = "Shown first", "With the model’s answer shown second"
    return grid(_VERDICTS, _VERDICTS, 0.9 * np.sqrt(shares), texts, np.where(np.eye(3), ACCENT, ALERT), titles)


def win_rate_by_length(bands: WinsByLength) -> str:
    share_of_length = (np.array(bands.longer) + 1) / 2
    axes = chart("The model’s share of the two answers’ length", "Win rate", wide=True, height=2.1)
    axes.fill_between(share_of_length, bands.low, bands.high, color=TINT, linewidth=0)
    axes.plot(share_of_length, bands.win_rate, marker="o", markersize=3, label="By the judge", clip_on=False, **MODEL)
    other_lines(axes, share_of_length, {"By human labels": bands.human})
    axes.axhline(0.5, label="An even match", **BASELINE)
    axes.set_ylim(0, 1)
    for axis in (axes.xaxis, axes.yaxis):
        ticks(axis, percent=True)
    return finish(axes)
