"""A metric against k, and the queries won and lost against a rival."""

import numpy as np

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, chart, finish, ticks
from evalsheet.report.figures.curves import other_lines, with_band
from evalsheet.report.theme import ALERT, GREY
from evalsheet.results import Results
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.series import Cutoffs, Duels
from evalsheet.wording.numbers import setting
from evalsheet.wording.phrases import capital, lower, quantity

MOST_TICKS = 9


def bare_label(results: Results[RankingCard], key: str) -> str:
    """Without the cutoff that the headline is at."""
    return results.measures[key].label.partition("@")[0]


def against_k(results: Results[RankingCard], key: str, caption: str) -> Figure:
    ks, label = Cutoffs.of(results).k, bare_label(results, key)
    own = [results.estimate(key, at={"k": k}) for k in ks]
    axes = chart("k, the number of top results", label)
    axes.set_xscale("log")
    with_band(axes, ks, own)
    models = "baseline", *results.setup.rivals
    other_lines(axes, ks, {m: np.array([results.value(key, model=m, at={"k": k}) for k in ks], float) for m in models})
    marked = ks if len(ks) <= MOST_TICKS else [k for k in (1, 10, 100, 1000, 10_000) if k <= ks[-1]]
    axes.set_xticks(marked, map(setting, marked))
    axes.minorticks_off()
    axes.set_ylim(0, min(1, max(axes.get_ylim()[1], 0.01)))
    ticks(axes.yaxis, percent=results.measures[key].unit == "share")
    ends = [f"{quantity(results, each, bare=True)} at {each.at['k']:g}" for each in (own[0], own[-1]) if each]
    return Figure(f"{label} against k", finish(axes), caption, f"{label} goes from {' to '.join(ends)}.")


def wins_and_losses(results: Results[RankingCard], rival: str, alt: str) -> Figure:
    duels, cases = Duels.of(results, rival), results.setup.cases
    bands = list(zip(duels.low, duels.high, strict=True))
    label = lower(results.measures[duels.labels[0]].label)
    axes = chart("", capital(cases), wide=True, height=1.9)
    colours = [ACCENT if high > 0 else ALERT if low < 0 else GREY for low, high in bands]
    bars = axes.bar(range(len(bands)), duels.queries, 0.7, color=colours)
    axes.bar_label(bars, [f"{n:,.0f}" for n in duels.queries], padding=2)
    axes.set_xticks(range(len(bands)), [_band_name(*band) for band in bands])
    axes.grid(False, axis="x")
    caption = f"Each of the {cases} is counted once, by how far the model is ahead or behind in {label}."
    return Figure(f"Wins and losses against “{rival}”", finish(axes), caption, alt, wide=True)


def _band_name(low: float, high: float) -> str:
    if low == high:
        return "Tied"
    near, far = sorted((abs(low), abs(high)))
    size = f"{near:g} to {far:g}" if near and far < 1 else f"{near:g} or more" if near else f"under {far:g}"
    return ("Won" if high > 0 else "Lost") + ("" if far - near == 1 else f" by\n{size}")
