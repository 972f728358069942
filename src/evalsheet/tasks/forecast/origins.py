"""When each forecast was made: as the card says, or else as assumed, if the rows agree."""

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.dataset.columns import VALIDATION, Columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.keys import combine, read_keys, repeated
from evalsheet.tasks.forecast.card import ROLLING, ForecastCard
from evalsheet.tasks.forecast.predictions import ForecastPredictions
from evalsheet.tasks.forecast.seasons import Observed, least
from evalsheet.tasks.forecast.updates import follows_the_truth

MOST_ROWS = 10_000
"""Enough to show whether forecasts were updated."""
_IF_FIXED = "If all were made at the end of the history, add `origin: fixed`."


def assumed_origins(card: ForecastCard, columns: Columns, rows: Observed, last: Ints, live: Bools) -> Ints:
    """For a card that names no column for them. `last` is each series' last step of history."""
    series, step = rows.series, rows.step
    if card.origin == ROLLING:
        return step - 1
    first = least(series[live], step[live], len(last))
    if card.time_column:
        # A model that was tuned on the validation rows knew them.
        tuned = (columns.roles == VALIDATION) & np.isfinite(rows.values) & (step < first[series])
        last = np.maximum(last, -least(series[tuned], -step[tuned], len(last)))
    if not card.fold:
        return last[series]
    # Each fold's origin is as far before its first forecast as the earliest fold's is.
    folds = combine(series, read_keys(columns.table.columns[card.fold], any_case=True)[0])
    return np.asarray((last - first)[series] + least(folds[live], step[live], int(folds.max()) + 1)[folds])


def has_one_origin(card: ForecastCard, rows: Observed, horizon: Ints, live: Bools) -> bool:
    series = rows.series[live]
    if card.fold and not card.time_column:
        # With no times, folds are known to be different periods only by their different true values.
        return _one_each(combine(series, horizon[live]), np.unique(rows.values[live], return_inverse=True)[1])
    return _one_each(series, (rows.step - horizon)[live])


def _one_each(codes: Ints, values: Ints) -> bool:
    return bool((least(codes, values, int(codes.max()) + 1)[codes] == values).all())


def check_origins(card: ForecastCard, columns: Columns, model: ForecastPredictions, live: Bools) -> None:
    """Stop if the rows show other origins than the model has been given."""
    origin = model.step - model.horizon
    names = [name for name in (card.run, card.fold, card.shift.column if card.shift else None) if name]
    repetitions = [read_keys(columns.table.columns[name], blanks=("",))[0] for name in names]
    paths = combine(model.series, origin - origin.min(), *repetitions)
    is_assumed = not (card.origin or card.horizon or card.baseline.column) and card.baseline.value is None
    if is_assumed:
        _ask_about_cutoffs(card, columns, paths, live)
    _refuse_repeats(card, columns, combine(paths, model.step), live)
    if is_assumed:
        _ask_about_updates(card, columns, model, paths, live)


def _ask_about_cutoffs(card: ForecastCard, columns: Columns, paths: Ints, live: Bools) -> None:
    for name, values in columns.table.columns.items():
        if card.may_have_overlooked(name) and not _one_each(paths[live], read_keys(values)[0][live]):
            cause = "this seems to say when each forecast was made, but the card names no `origin` or `horizon`."
            fix = f"Add `origin: {name}`. {_IF_FIXED}"
            raise InputError(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))


def _refuse_repeats(card: ForecastCard, columns: Columns, places: Ints, live: Bools) -> None:
    fix = (
        "If there are several series, name their column under `series`. For forecasts made from several origins, "
        "give `time` with `origin` or `horizon`."
    )
    name = card.time_column or card.horizon or ""
    columns.reject(name, repeated(np.where(live, places, -1)), "an earlier row forecasts the same series at {}", fix)
    columns.raise_problems()


def _ask_about_updates(
    card: ForecastCard, columns: Columns, model: ForecastPredictions, paths: Ints, live: Bools
) -> None:
    sampled = live & (paths <= np.searchsorted(np.bincount(paths[live]).cumsum(), MOST_ROWS))
    order = np.flatnonzero(sampled)[np.lexsort((model.step[sampled], paths[sampled]))][:MOST_ROWS]
    if follows_the_truth(paths[order], model.step[order], model.truth[order], model.prediction[order]):
        cause = (
            "the forecasts follow the true values just before them, so they do not seem to have been made all at "
            "once, and the naive baseline has to know as much as they did."
        )
        fix = (
            f"If each was made one step ahead, add `origin: rolling`. {_IF_FIXED} "
            "Otherwise name the column of cutoffs under `origin`, or of steps ahead under `horizon`."
        )
        raise InputError(Problem(f"{columns.table.name}, column {quote(card.prediction)}", cause, fix))
    if model.horizon[live].max() > 1:
        whose = "Each fold’s forecasts" if card.fold else "The forecasts"
        columns.notes.append(f"{whose} are taken as made all at once, as the card gives no `origin` or `horizon`.")
