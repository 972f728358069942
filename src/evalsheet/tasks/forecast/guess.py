"""How `init` knows a forecast: predicted numbers whose rows can be placed in time, and in their series."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.agreement import explained
from evalsheet.guessing.guess import DECISIVE, Choice, Guess, Guesser, named
from evalsheet.guessing.numeric import is_bound, is_on_scale, numeric_guesses, with_intervals
from evalsheet.guessing.pairs import Pair, precedence
from evalsheet.guessing.survey import Column, Survey, are_unique

ORIGIN = ("cutoff", "origin", "forecast_origin", "cutoff_date", "origin_date", "vintage")
HORIZON = ("horizon", "h", "step", "steps_ahead", "lead")
WHICH_TASK = (
    "These rows form series in time. A forecast is set against the last known value, other numbers against the mean"
)
SERIES = "series id uniqueid store item sku"


def guess(file: Survey) -> Iterator[Guess]:
    for values in _nixtla(file) or numeric_guesses(file, "forecast"):
        others = file.without(values.columns)
        if not (roles := _places(others)):
            continue
        is_named = bool(file.exactly("ds")) or "horizon" in roles or "origin" in roles
        is_named |= bool(values.output and values.output.is_named("forecast forecasts fcst yhat"))
        keys, evidence = values.keys | named(**roles), values.evidence
        if is_named:
            evidence += DECISIVE
        elif values.truth and _persists(values.truth, roles):
            # The mean is too easy a baseline where the last value says more, so the user is asked.
            keys["task"] = Choice(["forecast"], WHICH_TASK)
        else:
            evidence -= DECISIVE
        yield replace(values, evidence=evidence, keys=keys, others=[*values.others, *roles.values()])


def _persists(truth: Column, roles: dict[str, Column]) -> bool:
    """Whether, in the file's order within each series, each value is nearer the last than the mean is."""
    series = roles["series"].codes if "series" in roles else np.zeros(len(truth.values))
    order = np.argsort(series, kind="stable")
    follows = np.diff(series[order]) == 0
    values = truth.numbers[order]
    return explained(values[1:][follows], values[:-1][follows]) > 0


def _nixtla(file: Survey) -> list[Guess]:
    """Its backtests hold `unique_id`, `ds`, `cutoff` and `y`, and then a column for each model, under any name."""
    truth, fixed = file.exactly("y"), [file.exactly(name) for name in ("unique_id", "ds", "cutoff")]
    if not truth or not all(fixed):
        return []
    models = [
        column
        for column in file.without([truth, *fixed]).columns
        if column.is_numeric and not (is_bound(column) or column.is_named(names.BOOKKEEPING))
        if column.name.lower() not in HORIZON and is_on_scale(truth, column)
    ]
    pairs = [Pair(truth, model, 1, 3, 3) for model in sorted(models, key=lambda model: precedence(model)[0])]
    return [with_intervals(replace(pairs[0], rivals=tuple(pairs[1:])), file, "forecast")] if pairs else []


def _places(file: Survey) -> dict[str, Column]:
    """The columns that together give each row a place of its own."""
    order = _order(file)
    if not order:
        return {}
    if series := file.exactly("unique_id"):
        return order | {"series": series}
    if are_unique(*order.values()):
        return order
    labels = [c for c in file.without(order.values()).columns if not c.has_fractions and not c.is_distinct]
    labels.sort(key=lambda column: not column.is_named(SERIES))
    series = next((column for column in labels if are_unique(column, *order.values())), None)
    return order | {"series": series} if series else {}


def _order(file: Survey) -> dict[str, Column]:
    """A time with its origin, or else whichever there is of a time and a horizon."""
    ds, origin, horizon = file.exactly("ds"), file.exactly(*ORIGIN), file.exactly(*HORIZON)
    if origin and not (origin.is_date or ds):
        origin = None
    time = ds or next((column for column in file.columns if column.is_date and column is not origin), None)
    step = file.exactly("t", "time", "period", "week", "day")
    if not time and step and step.is_numeric and not step.has_fractions:
        time = step
    if time and origin:
        return {"time": time, "origin": origin}
    order = {"time": time} if time else {}
    if horizon and horizon.is_numeric:
        order["horizon"] = horizon
    return order


GUESSER = Guesser(
    guess,
    meanings={
        "series": "names each row's series",
        "origin": "the last date that each forecast knew",
        "horizon": "steps ahead",
    },
    examples=("season: STEPS_IN_A_SEASON", "history: history.csv"),
)
