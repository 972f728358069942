"""Forecasts: how to read their measures, how they fare further ahead, and series by series."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figures, Heading, Row, Section, Table, Text, lead
from evalsheet.report.cells import cell, measure_cell, table_of
from evalsheet.report.figures.slices import across
from evalsheet.report.sections import Sections
from evalsheet.report.sections.additions import Additions
from evalsheet.report.sections.prediction_intervals import claimed_level, prediction_intervals
from evalsheet.report.sections.quantiles import quantiles
from evalsheet.report.sections.slices import MOST_ROWS, charted
from evalsheet.results import Results, Setting
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.charts import forecast_plots, spread_over_series
from evalsheet.tasks.forecast.series import BySeries
from evalsheet.tasks.forecast.summary import is_squared
from evalsheet.wording.phrases import group_name, quantity, stated

_MAPE = (
    "MAPE has two defects. It has no value when a truth is zero, and explodes near one. And it punishes a forecast "
    "that is too high more than one that is too low, which can miss by 100% at most, so it favours low forecasts."
)


def forecasts(results: Results[ForecastCard]) -> Section:
    by_series = BySeries.of(results)
    key = next(iter(by_series.labels), "mase" if "mase" in results.measures else "mae")
    texts = " ".join(_scaling(results, by_series)), f"{stated(results, 'mape')} {_MAPE}"
    blocks: list[Block] = [lead(stated(results, key), _wins(by_series)), *map(Text, filter(None, texts))]
    blocks += [Figures([figure]) for figure in forecast_plots(results)]
    return Section("forecasts", "The forecasts", [*blocks, *_horizons(results), *_each_series(results, by_series, key)])


def _wins(by_series: BySeries) -> str:
    better, count = by_series.better, by_series.series
    return f"The model beats the baseline in {better:,} of the {count:,} series." if count > 1 else ""


def _scaling(results: Results[ForecastCard], by_series: BySeries) -> Iterator[str]:
    card = results.settings
    if is_squared(results) and not card.headline:
        yield (
            f"Most true values are the same, so the verdict rests on {results.measures[results.setup.headline].label}. "
            "Absolute errors would favour a forecast that never says anything else."
        )
    if "mase" in results.measures:
        steps = f"{card.season:,} steps" if card.season > 1 else "one step"
        change = f"its mean change over {steps} in the training history"
        yield f"MASE divides each series’ misses by {'the scale that the file gives' if card.scale else change}."
        yield (
            "A value over 1 need not be bad when the forecasts look further ahead than that, so judge it against "
            "the baseline."
        )
    if by_series.series > 1:
        yield "Every measure is worked out for each series, and then averaged over the series."
        if {"rmse", "mse"} <= set(results.setup.metrics):
            yield "So RMSE is not the root of MSE, in which the series with large misses weigh more."
        if "wape" in results.setup.metrics:
            yield "WAPE alone pools the series, so that the large ones count for more."
    if undefined := by_series.undefined:
        yield f"MASE is undefined for {undefined:,} series, whose history is constant or no longer than a season."


def _horizons(results: Results) -> Iterator[Block]:
    slices = results.slicings.get("horizons")
    if not slices or not (overall := charted(results, "horizon")):
        return
    label = results.measures[overall.metric].label
    first, last = (results.estimate(overall.metric, slice=slice) for slice in (slices[0], slices[-1]))
    assert first
    assert last
    near, far = (
        f"{quantity(results, e, bare=True) or 'undefined'} at horizon {group_name(e.slice)}" for e in (first, last)
    )
    yield Heading("Further ahead")
    yield Text(text := f"{label} is {near}, and {far}.")
    yield Figures([across(results, slices, f"{label} by horizon", overall, text)])
    if len(slices) <= MOST_ROWS and first.n > 1:
        keys = ["mse", "bias"] if overall.metric == "mse" else results.setup.key_metrics
        rows = ([group_name(slice), *(results.estimate(key, slice=slice) for key in keys)] for slice in slices)
        yield table_of(
            results,
            "Each horizon",
            ["Steps ahead", *(measure_cell(results, key) for key in keys)],
            rows,
            style="inline",
        )


def _each_series(results: Results, by_series: BySeries, key: str) -> Iterator[Block]:
    ranked = by_series.series - by_series.undefined if by_series.ranked is None else by_series.ranked
    if ranked < 2:
        return
    label = results.measures[key].label
    yield Heading("Series by series")
    if len(by_series.share) > 1:
        yield Figures([spread_over_series(by_series, label, _wins(by_series))])
    if slices := results.slicings.get("series"):
        head = [
            Cell("Series"),
            Cell(label),
            Cell(f"Baseline’s {label}"),
            *(measure_cell(results, k) for k in ("smape", "bias")),
        ]
        wanted = ((key, "model"), (key, "baseline"), ("smape", "model"), ("bias", "model"))
        rows = [
            Row(
                [
                    Cell(group_name(slice)),
                    *(cell(results, results.estimate(k, model=m, slice=slice), bare=True) for k, m in wanted),
                ]
            )
            for slice in slices
        ]
        note = "The best come first, and the worst last. Each rests on few rows, so some of its place is luck."
        yield Table("The best and the worst series", head, rows, [note])


def _small_print(results: Results, metric: str, at: Setting) -> str:
    """Beside MSE, RMSE would otherwise look like a slip."""
    if metric == "rmse" and BySeries.of(results).series > 1:
        return "mean over series"
    return claimed_level(results, metric, at)


SECTIONS: Sections = {"forecasts": forecasts, "quantiles": quantiles, "prediction-intervals": prediction_intervals}
ADDITIONS = Additions(measure_detail=_small_print)
