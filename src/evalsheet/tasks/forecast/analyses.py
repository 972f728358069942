"""Forecasts by how far ahead they look, and series by series."""

from collections.abc import Iterator

import numpy as np

from evalsheet.analysis.cuts import spaced_shares
from evalsheet.analysis.neighbours import join_neighbours
from evalsheet.analysis.others import others_on
from evalsheet.analysis.periods import join_small, stretch_metrics
from evalsheet.analysis.records import estimates, series
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints, subtract
from evalsheet.results import Record, Series, Skipped, Slicing
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.tasks.forecast.metrics import MASE, UNSCALED
from evalsheet.tasks.forecast.predictions import ForecastPredictions
from evalsheet.tasks.forecast.seasons import Observed

ForecastStudy = Study[ForecastCard, ForecastPredictions]
NAMED_SERIES = 5
MOST_POINTS = 120


def horizons(study: ForecastStudy) -> Iterator[Record]:
    card, rows = study.card, study.rows
    ahead = rows.of(study.model.horizon)
    blocks = join_neighbours(study, join_small(np.unique(ahead, return_inverse=True)[1], study.dataset.fewest))
    if len(blocks) < 2:
        yield Skipped(topic="Error by horizon", reason="The forecasts have only one horizon, or too few rows for two.")
        return
    slices = []
    for index in blocks:
        ends = dict.fromkeys(str(end) for end in (ahead[index].min(), ahead[index].max()))
        slices.append({card.horizon or "horizon": " to ".join(ends)})
        scorecard = study.model.on(rows.other(rows.index[index]))
        yield from estimates(scorecard, slice=slices[-1])
        yield from others_on(study, scorecard, stretch_metrics(study), slices[-1])
    yield Slicing(name="horizons", slices=slices)


def each_series(study: ForecastStudy) -> Iterator[Record]:
    model, rows, card, headline = study.model, study.rows, study.card, study.headline
    if MASE not in study.scorecard:
        reason = "They need the training values, under `history`, or each series’ `scale`."
        yield Skipped(topic="MASE, RMSSE and the seasonal naive baseline", reason=reason)
    simple: ForecastPredictions = study.models.baseline or study.extras["simple"]
    present = np.unique(rows.of(model.series))
    ours, theirs = (each.by_series(rows, headline)[present] for each in (model, simple))
    defined = np.flatnonzero(np.isfinite(ours))
    ranked = defined[np.argsort(ours[defined], kind="stable")]
    # A scale changes no winner, and some series have none.
    gains = subtract(*(each.by_series(rows, UNSCALED.get(headline, headline))[present] for each in (simple, model)))
    facts = {
        "furthest": rows.of(model.horizon).max(),
        "series": len(present),
        "undefined": np.isnan(model.by_series(rows, MASE)[present]).sum() if MASE in study.scorecard else 0,
        "ranked": len(ranked),
        "better": (gains > 0).sum(),
        "worse": (gains < 0).sum(),
    }
    shares = spaced_shares(np.linspace(0, 0.98, 50), len(rows.index), study.dataset.fewest)
    spread = {
        name: np.quantile(v[defined], shares) if len(defined) else shares * np.nan
        for name, v in (("ours", ours), ("baseline", theirs))
    }
    yield series("by_series", facts, "model", share=shares, **spread).model_copy(update={"labels": [headline.key]})
    if not card.show_series:
        return
    name = study.extras["name_series"]
    if card.series and len(ranked) > 1:
        listed = list(dict.fromkeys([*ranked[:NAMED_SERIES], *ranked[-NAMED_SERIES:]]))
        for place in listed:
            scorecard = model.on(rows.other(rows.index[rows.of(model.series) == present[place]]))
            yield from estimates(scorecard, slice={card.series: name(present[place])})
            yield from others_on(study, scorecard, [headline], {card.series: name(present[place])})
        yield Slicing(name="series", slices=[{card.series: name(present[place])} for place in listed])
    places = {"middle": len(ranked) // 2, "best": 0, "worst": -1}
    drawn = {int(ranked[at]): role for role, at in places.items()} if len(ranked) else {0: "only"}
    for place, role in drawn.items():
        yield _plot(study, simple, rows.index[rows.of(model.series) == present[place]], role, name(present[place]))


def _plot(study: ForecastStudy, simple: ForecastPredictions, index: Ints, role: str, name: str) -> Series:
    """One series' last seasons and its forecasts, at the shortest horizon where there are several."""
    model = study.model
    index = index[np.lexsort((model.horizon[index], model.step[index]))]
    index = index[np.unique(model.step[index], return_index=True)[1]][:MOST_POINTS]
    steps, values = model.step[:0], model.truth[:0]
    history: Observed | None = study.extras["history"]
    if history:
        own = np.flatnonzero(history.series == model.series[index[0]])
        own = own[np.argsort(history.step[own])][-min(MOST_POINTS, max(3 * study.card.season, 2 * len(index))) :]
        steps, values = history.step[own], history.values[own]

    def after(column: Floats) -> Floats:
        return np.append(np.full(len(steps), np.nan), column[index])

    columns = {"forecast": after(model.prediction), "baseline": after(simple.prediction)}
    if model.levels:
        columns |= {"low": after(model.ends[-1, 0]), "high": after(model.ends[-1, 1])}
    ahead = np.append(steps, model.step[index]) - model.step[index[0]] + model.horizon[index[0]]
    found = series(
        f"forecast {role}", None, "model", step=ahead, truth=np.append(values, model.truth[index]), **columns
    )
    return found.model_copy(update={"labels": [name]})
