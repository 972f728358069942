"""When each forecast was made: as the card says, or else as assumed, if the rows agree."""

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.card.regression import ROLLING, ForecastCard
from evalsheet.data.columns import VALIDATION, Columns
from evalsheet.data.keys import combine, read_keys, repeated
from evalsheet.errors import InputError, Problem, quote
from evalsheet.models.forecaster import Forecaster
from evalsheet.models.forecaster_updates import follows_the_truth
from evalsheet.models.seasons import Observed, least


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


def has_one_origin(series: Ints, origin: Ints) -> bool:
    return bool((least(series, origin, int(series.max()) + 1)[series] == origin).all())


def check_origins(card: ForecastCard, columns: Columns, model: Forecaster, live: Bools) -> None:
    origin = model.step - model.horizon
    names = [name for name in (card.run, card.fold, card.shift and card.shift.column) if name]
    repetitions = [read_keys(columns.table.columns[name], blanks=("",))[0] for name in names]
    paths = combine(model.series, origin - origin.min(), *repetitions)
    fix = (
        "If there are several series, name their column under `series`. For forecasts made from several origins, "
        "give `time` with `origin` or `horizon`."
    )
    is_repeat = repeated(np.where(live, combine(paths, model.step), -1))
    columns.reject(
        card.time_column or card.horizon or "", is_repeat, "an earlier row forecasts the same series at {}", fix
    )
    columns.raise_problems()

    if card.origin or card.horizon or card.baseline.column or card.baseline.value is not None:
        return
    order = np.flatnonzero(live)[np.lexsort((model.step[live], paths[live]))]
    if follows_the_truth(paths[order], model.step[order], model.truth[order], model.prediction[order]):
        cause = (
            "the forecasts follow the true values just before them, so they do not seem to have been made all at "
            "once, and the naive baseline has to know as much as they did."
        )
        fix = (
            "If each was made one step ahead, add `origin: rolling`. If all were made at the end of the history, add "
            "`origin: fixed`. Otherwise name the column of cutoffs under `origin`, or of steps ahead under `horizon`."
        )
        raise InputError(Problem(f"{columns.table.name}, column {quote(card.prediction)}", cause, fix))
