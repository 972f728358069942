"""What the other columns are for: ids, dates, splits, weights and groups."""

from typing import Any

import numpy as np

from evalsheet.data.columns import TEST
from evalsheet.data.splits import USUAL_NAMES
from evalsheet.starter.survey import Column, Survey
from evalsheet.starter.tasks import GRADE, PREDICTION, TRUTH, Guess

MOST_GROUPINGS = 6


def as_forecast(guess: Guess, file: Survey) -> Guess | None:
    """A regression whose rows can be placed in time, and in their series."""
    others = Survey([column for column in file.columns if column not in guess.columns], [])
    time = next((column for column in others.columns if column.is_date), None)
    horizon = others.exactly("horizon", "h", "step", "steps_ahead", "lead")
    order = {key: column for key, column in (("time", time), ("horizon", horizon)) if column}
    if not order:
        return None
    labels = [column for column in others.columns if column not in order.values() and not column.has_fractions]
    for series in (None, *sorted(labels, key=lambda column: not column.is_named("series id uniqueid store item sku"))):
        roles = order | ({"series": series} if series else {})
        places = list(zip(*(column.labels for column in roles.values()), strict=True))
        if len(set(places)) == len(places) and not (series and series.is_distinct):
            keys = guess.keys | {"task": "forecast"} | {key: column.name for key, column in roles.items()}
            is_named = bool(horizon or file.exactly("ds")) or any(
                column.is_named("forecast yhat") for column in guess.columns
            )
            return Guess(guess.strength + (0.1 if is_named else -0.1), keys, [*guess.columns, *roles.values()])
    return None


def guess_roles(guess: Guess, file: Survey, rivals: list[str]) -> dict[str, Any]:
    left = [column for column in file.columns if column not in guess.columns and column.name not in rivals]
    parts = {name for names in USUAL_NAMES.values() for name in names}
    tests = {
        "split": lambda c: c.levels <= parts and not c.levels.isdisjoint(USUAL_NAMES[TEST]),
        "fold": lambda c: (
            len(c.levels) > 1 and (c.is_named("fold folds kfold resample") or min(c.levels).startswith("fold"))
        ),
        "run": lambda c: c.is_named("seed run") and 1 < len(c.levels) <= 50,
        # A column named only "weight" may be in kilograms.
        "weight": lambda c: c.is_named("sampleweight sampleweights samplingweight surveyweight"),
        "time": lambda c: c.is_date and len(c.levels) > 1 and "time" not in guess.keys,
        "id": _is_id,
        "cluster": lambda c: _is_id(c) and not c.is_distinct,
    }
    keys: dict[str, Any] = {}
    for key, fits in tests.items():
        if found := max(filter(fits, left), key=lambda column: len(column.levels), default=None):
            keys[key] = found.name
            left.remove(found)
    if groups := [group for column in left if (group := _as_group(column))][:MOST_GROUPINGS]:
        keys["groups"] = groups
    return keys


def _is_id(column: Column) -> bool:
    if column.has_fractions or column.is_date or len(column.levels) <= min(20, len(column.values) / 2):
        return False
    is_code = column.numbers is None and column.is_distinct and not any(" " in level for level in column.levels)
    return is_code or column.is_named("id uuid key problem") or column.name.lower().endswith("id")


def _as_group(column: Column) -> str | dict[str, Any] | None:
    if column.is_named(f"{TRUTH} {PREDICTION} {GRADE} filter") or column.is_date:
        return None
    most = min(12 if column.numbers is not None else 60, len(column.values) // 10)
    if 2 <= len(column.levels) <= most and not column.has_fractions:
        return column.name if max(map(len, column.levels)) <= 60 else None
    if column.is_named("age") and column.numbers is not None:
        edges = np.unique((np.nanquantile(column.numbers, [0.25, 0.5, 0.75]) / 5).round() * 5)
        return {"column": column.name, "bins": [int(edge) for edge in edges]}
    return None
