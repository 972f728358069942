"""Forecasts by how far ahead they look, and series by series."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import spaced_shares
from evalsheet.analysis.neighbours import join_neighbours, join_small, span_name
from evalsheet.analysis.periods import period_metrics
from evalsheet.analysis.slices import Subset, slice_estimates
from evalsheet.arrays import Floats, Ints, subtract
from evalsheet.results import Record, Skipped, Slicing
from evalsheet.tasks.forecast.metrics import MASE, UNSCALED
from evalsheet.tasks.forecast.series import BestTrace, BySeries, MiddleTrace, Trace, UnrankedTrace, WorstTrace
from evalsheet.tasks.forecast.study import ForecastStudy

NAMED_SERIES = 5
MOST_POINTS = 120


def horizons(study: ForecastStudy) -> Iterator[Record]:
    column, rows = study.card.horizon or "horizon", study.rows
    ahead = rows.of(study.model.horizon)
    blocks = join_neighbours(study, join_small(np.unique(ahead, return_inverse=True)[1], study.dataset.fewest))
    if len(blocks) < 2:
        yield Skipped(topic="Error by horizon", reason="The forecasts have only one horizon, or too few rows for two.")
        return
    parts = []
    for index in blocks:
        name = span_name(str(ahead[index].min()), str(ahead[index].max()))
        parts.append(Subset("horizon", {column: name}, rows.other(rows.index[index])))
    yield from slice_estimates(study, parts, beside=period_metrics(study))
    yield Slicing(name="horizons", slices=[part.slice for part in parts])


def each_series(study: ForecastStudy) -> Iterator[Record]:
    if MASE not in study.scorecard:
        reason = "They need the training values, under `history`, or each series’ `scale`."
        yield Skipped(topic="MASE, RMSSE and the seasonal naive baseline", reason=reason)
    present = np.unique(study.rows.of(study.model.series))
    headline = study.model.by_series(study.rows, study.task_headline)
    defined = present[np.isfinite(headline[present])]
    ranked = defined[np.argsort(headline[defined], kind="stable")].tolist()
    yield _by_series(study, headline, present, defined).stored()
    if not study.card.show_series:
        return
    if study.card.series and len(ranked) > 1:
        yield from _best_and_worst(study, study.card.series, ranked)
    drawn: dict[int, type[Trace]] = {int(present[0]): UnrankedTrace}
    if ranked:
        # With under three series, one is drawn once, in the last of its roles.
        drawn = {ranked[len(ranked) // 2]: MiddleTrace, ranked[0]: BestTrace, ranked[-1]: WorstTrace}
    for code, role in drawn.items():
        yield _trace(study, code, role).stored()


def _by_series(study: ForecastStudy, headline: Floats, present: Ints, defined: Ints) -> BySeries:
    model, baseline, rows = study.model, study.baseline_forecasts, study.rows
    # A scale changes no winner, and some series have none.
    unscaled = UNSCALED.get(study.task_headline, study.task_headline)
    gains = subtract(baseline.by_series(rows, unscaled)[present], model.by_series(rows, unscaled)[present])
    shares = spaced_shares(np.linspace(0, 0.98, 50), len(rows.index), study.dataset.fewest)

    def spread(values: Floats) -> Floats:
        return np.quantile(values[defined], shares) if len(defined) else np.full(len(shares), np.nan)

    return BySeries(
        share=shares,
        ours=spread(headline),
        baseline=spread(baseline.by_series(rows, study.task_headline)),
        furthest=int(rows.of(model.horizon).max()),
        series=len(present),
        undefined=int(np.isnan(model.by_series(rows, MASE)[present]).sum()) if MASE in study.scorecard else 0,
        ranked=len(defined),
        better=int((gains > 0).sum()),
        worse=int((gains < 0).sum()),
        labels=[study.task_headline.key],
    )


def _best_and_worst(study: ForecastStudy, column: str, ranked: list[int]) -> Iterator[Record]:
    listed = [
        Subset("series", {column: study.name_series(code)}, study.rows.other(_rows_of(study, code)))
        for code in dict.fromkeys([*ranked[:NAMED_SERIES], *ranked[-NAMED_SERIES:]])
    ]
    yield from slice_estimates(study, listed, beside=[study.task_headline])
    yield Slicing(name="series", slices=[subset.slice for subset in listed])


def _rows_of(study: ForecastStudy, code: int) -> Ints:
    return np.asarray(study.rows.index[study.rows.of(study.model.series) == code])


def _trace(study: ForecastStudy, code: int, role: type[Trace]) -> Trace:
    """One series' last seasons and its forecasts, at the shortest horizon where there are several."""
    model, index = study.model, _rows_of(study, code)
    index = index[np.lexsort((model.horizon[index], model.step[index]))]
    index = index[np.unique(model.step[index], return_index=True)[1]][:MOST_POINTS]
    steps, values = model.step[:0], model.truth[:0]
    if history := study.history:
        own = np.flatnonzero(history.series == code)
        own = own[np.argsort(history.step[own])][-min(MOST_POINTS, max(3 * study.card.season, 2 * len(index))) :]
        steps, values = history.step[own], history.values[own]

    def after_the_history(column: Floats) -> Floats:
        return np.append(np.full(len(steps), np.nan), column[index])

    origin = model.step[index[0]] - model.horizon[index[0]]
    widest = model.ranges[max(model.ranges)] if model.ranges else None
    steps_drawn = np.append(steps, model.step[index])
    return role(
        step=steps_drawn - origin,
        day=_days(study, code, steps_drawn),
        truth=np.append(values, model.truth[index]),
        forecast=after_the_history(model.prediction),
        baseline=after_the_history(study.baseline_forecasts.prediction),
        low=after_the_history(widest[0]) if widest else None,
        high=after_the_history(widest[1]) if widest else None,
        labels=[study.name_series(code)],
    )


def _days(study: ForecastStudy, code: int, steps: Ints) -> list[float] | None:
    days: dict[int, float] = {}
    for dates in study.dates:
        own = (dates.series == code) & np.isin(dates.step, steps) & np.isfinite(dates.values)
        days |= zip(dates.step[own].tolist(), dates.values[own].tolist(), strict=True)
    return [days[step] for step in steps.tolist()] if days.keys() == set(steps.tolist()) else None
