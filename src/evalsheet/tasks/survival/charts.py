"""The curves by risk group, the calibration plot and the decision curve."""

from dataclasses import replace

import numpy as np

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import ACCENT, MODEL, OTHER_LINES, chart, finish, ticks
from evalsheet.report.figures.decisions import net_benefit_chart
from evalsheet.report.figures.reliability import AxisTitles, draw_reliability
from evalsheet.results import Results
from evalsheet.results.decisions import DecisionCurve
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.series import RiskBins, RiskCurves, at_horizon
from evalsheet.tasks.survival.summary import risks_sentence
from evalsheet.tasks.survival.words import span, the_event, time_unit
from evalsheet.wording.numbers import count, percent
from evalsheet.wording.phrases import capital

_GROUP_NAMES = {
    2: ("Lower risk", "Higher risk"),
    3: ("Lowest risk", "Middle", "Highest risk"),
    4: ("Lowest risk", "Lower", "Higher", "Highest risk"),
}


def curves_by_risk_group(results: Results[SurvivalCard], curves: RiskCurves) -> Figure:
    axes = chart(capital(time_unit(results) or "time"), f"Share with {the_event(results)}", wide=True, height=2.8)
    groups, described = sorted(set(curves.group)), []
    table = np.array([curves.time, curves.risk, curves.low, curves.high])
    named = list(zip(groups, _GROUP_NAMES[len(groups)], strict=True))
    for (group, name), style in zip(reversed(named), [MODEL, *OTHER_LINES], strict=False):
        own = np.equal(curves.group, group)
        time, risk, low, high = np.pad(table[:, own], ((0, 0), (1, 0)))
        axes.fill_between(time, low, high, color=style["color"], alpha=0.13, linewidth=0)
        label = f"{name} ({curves.rows[own.argmax()]:,.0f})"
        axes.plot(time, risk, label=label, marker="o", markersize=2.2, **style)
        described.append(f"{name}: {percent(risk[-1])} by {span(results, time[-1])}")
    caption = (
        "The cases, in groups by the model’s prediction. The further apart the lines, the better it sorts them. Bands "
        "are likely ranges. For privacy, the lines join round times, and do not step at each event."
    )
    if np.isfinite(curves.predicted).any():
        axes.plot(curves.time, curves.predicted, "x", color=ACCENT, markersize=5, label="Predicted", zorder=4)
        caption += " Each cross should lie on its group’s line."
    axes.set(xlim=(0, 1.02 * max(curves.time)), ylim=(0, None))
    ticks(axes.yaxis, percent=True)
    return Figure("Events through time, by risk group", finish(axes), caption, "; ".join(described), wide=True)


def calibration_plot(results: Results[SurvivalCard], horizon: float) -> Figure | None:
    if not (bins := RiskBins.find(results, at_horizon(horizon))):
        return None
    caption = (
        f"Each dot is a bin of {min(bins.rows):,.0f} cases or more, and the band is its likely range. Below the line, "
        "the model overstates the risk."
    )
    if unseen := int(np.isnan(bins.observed).sum()):
        caption += f" For lack of follow-up, there is no dot for {count(unseen, 'bin')}."
    svg = draw_reliability(bins, AxisTitles("Predicted risk", "Observed risk"))
    alt = f"Observed against predicted risks. {risks_sentence(results, horizon)}"
    return Figure(f"Calibration at {span(results, horizon)}", svg, caption, alt)


def decision_curve(results: Results[SurvivalCard], horizon: float) -> Figure | None:
    if not (curve := DecisionCurve.find(results, at_horizon(horizon))):
        return None
    rivals = {
        name: own for name in results.setup.rivals if (own := DecisionCurve.find(results, at_horizon(horizon, name)))
    }
    risk = results.value("observed_risk", at={"time": horizon}) or 0
    figure = net_benefit_chart(curve, risk, rivals, f"Net benefit at each risk, for {span(results, horizon)}.")
    return replace(figure, title=f"Decision curve at {span(results, horizon)}")
