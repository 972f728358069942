"""Charts of single series with their forecasts, and of the headline across all the series."""

from math import ceil
from typing import Literal

import numpy as np
from matplotlib.ticker import MaxNLocator

from evalsheet.report.blocks import Figure
from evalsheet.report.figures.canvas import BASELINE, MODEL, TINT, chart, finish
from evalsheet.report.figures.curves import quantile_chart
from evalsheet.report.theme import INK, RULE
from evalsheet.results import Results
from evalsheet.results.prediction_intervals import PredictionIntervals
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.series import BestTrace, BySeries, MiddleTrace, Trace, UnrankedTrace, WorstTrace
from evalsheet.wording.numbers import number, setting

MOST_DATES = 8
_TITLES: dict[type[Trace], str] = {
    WorstTrace: "The worst forecast",
    MiddleTrace: "A typical forecast",
    BestTrace: "The best forecast",
    UnrankedTrace: "One forecast",
}


def spread_over_series(by_series: BySeries, label: str, alt: str) -> Figure:
    x_label = "Share of the series, the best first"
    axes = quantile_chart(x_label, label, by_series.share, by_series.ours, {"baseline": by_series.baseline})
    caption = "Lower is better. Each line has its own order of series, and the very best and worst are not drawn."
    return Figure(f"{label} across the series", finish(axes), caption, alt, wide=True)


def forecast_plots(results: Results[ForecastCard]) -> list[Figure]:
    alone = BySeries.of(results).series == 1
    traces = {title: role.find(results) for role, title in _TITLES.items()}
    return [_plot(results, trace, "The forecast" if alone else title) for title, trace in traces.items() if trace]


def _plot(results: Results[ForecastCard], trace: Trace, title: str) -> Figure:
    steps, truth, forecast = trace.step, np.array(trace.truth), np.array(trace.forecast)
    x_label = "Date" if trace.day else "Steps after the history ends"
    axes = chart(x_label, results.setup.unit or results.settings.truth, wide=True, height=1.9)
    if trace.day:
        axes.set_xticks(*_date_ticks(steps, trace.day))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(12, steps=[1, 2, 5, 10], integer=True))
    if trace.low and trace.high:
        label = f"Its {setting(100 * max(PredictionIntervals.of(results).level))}% range"
        axes.fill_between(steps, trace.low, trace.high, color=TINT, linewidth=0, label=label)
    axes.axvline(0.5, color=RULE, linewidth=1.2)
    marker = "o" if np.isfinite(forecast).sum() < 30 else ""
    axes.plot(steps, truth, color=INK, linewidth=0.9, marker=marker, markersize=2, label="Truth")
    axes.plot(steps, trace.baseline, label="Baseline", **BASELINE)
    axes.plot(steps, forecast, marker=marker, markersize=3, label="Forecast", **MODEL)
    caption = (
        "Left of the upright line is the end of the history. The nearer the forecast keeps to the truth, the better."
    )
    name, miss = trace.labels[0], number(float(np.nanmean(abs(forecast - truth))), 2)
    return Figure(
        f"{title}: {name}",
        finish(axes),
        caption,
        f"The truth, the forecast and the baseline for {name}. The forecast misses by {miss} on average.",
        wide=True,
    )


def _date_ticks(steps: list[float], days: list[float]) -> tuple[list[float], list[str]]:
    """Evenly spaced from the first forecast, and no more exact than the steps between the dates need."""
    least = min(np.diff(days), default=1)
    unit: Literal["Y", "M", "D", "m"] = "Y" if least >= 365 else "M" if least >= 28 else "D" if least > 0.9 else "m"
    first = next(step for step in steps if step > 0)
    stride = ceil((steps[-1] - steps[0] + 1) / (MOST_DATES - 2 * (unit == "m")))
    marked = {step: day for step, day in zip(steps, days, strict=True) if (step - first) % stride == 0}
    minutes = (np.array([*marked.values()]) * 24 * 60).round().astype("datetime64[m]")
    return list(marked), [text.replace("T", " ") for text in np.datetime_as_string(minutes, unit)]
