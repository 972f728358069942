"""One series with its forecast."""

import numpy as np

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import BASELINE, MODEL, TINT, chart, column, finish
from evalsheet.report.theme import INK, RULE
from evalsheet.results import Results, Series
from evalsheet.wording.numbers import number, setting

_ROLES = {"worst": "The worst forecast", "middle": "A typical forecast", "best": "The best forecast"}


def forecast_plots(results: Results) -> list[Figure]:
    found = {role: series for role in (*_ROLES, "only") if (series := results.series.get(f"forecast {role}"))}
    alone = results.series["by_series"].facts["series"] == 1
    return [
        _plot(results, series, "The forecast" if alone else _ROLES.get(role, "One forecast"))
        for role, series in found.items()
    ]


def _plot(results: Results, series: Series, title: str) -> Figure:
    steps, truth, forecast = (column(series, name) for name in ("step", "truth", "forecast"))
    axes = chart("Steps after the history ends", results.setup.unit or results.card["truth"], wide=True, height=1.9)
    if "low" in series.columns:
        level = max(results.series["prediction_intervals"].numbers("level"))
        label = f"Its {setting(100 * level)}% range"
        axes.fill_between(steps, column(series, "low"), column(series, "high"), color=TINT, linewidth=0, label=label)
    axes.axvline(0.5, color=RULE, linewidth=1.2)
    marker = "o" if np.isfinite(forecast).sum() < 30 else ""
    axes.plot(steps, truth, color=INK, linewidth=0.9, marker=marker, markersize=2, label="Truth")
    axes.plot(steps, column(series, "baseline"), label="Baseline", **BASELINE)
    axes.plot(steps, forecast, marker=marker, markersize=3, label="Forecast", **MODEL)
    caption = (
        "Left of the upright line is the end of the history. The nearer the forecast keeps to the truth, the better."
    )
    name, miss = series.labels[0], number(float(np.nanmean(abs(forecast - truth))), 2)
    return Figure(
        f"{title}: {name}",
        finish(axes),
        caption,
        f"The truth, the forecast and the baseline for {name}. The forecast misses by {miss} on average.",
        wide=True,
    )
