"""Columns that are named as quantiles, and whose values bear that out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.guess import Guess, Keys
from evalsheet.guessing.survey import Column, Survey

# As `q10`, `old_p975`, `quantile_0.9`, and a bare `0.9`.
_NAME = re.compile(
    r"(?:(?P<whose>.+?)[-_. ])??"
    r"(?:(?:q|p|quantile)[-_ ]?(?P<percent>\d\d5?)|(?:(?:q|p|quantile)[-_ ]?)?(?P<share>0\.\d+))"
)
ByLevel = dict[float, Column]


def quantile_sets(file: Survey) -> dict[str, ByLevel]:
    """Each model's, under what their names start with. A rival's come last."""
    found: dict[str, ByLevel] = defaultdict(dict)
    for column in file.columns:
        if column.is_numeric and (match := _NAME.fullmatch(column.name.lower())):
            digits = match["percent"]
            if level := int(digits) / 10 ** len(digits) if digits else float(match["share"]):
                found[match["whose"] or ""][level] = column
    ascending = {whose: dict(sorted(each.items())) for whose, each in found.items() if len(each) > 1}
    rising = [whose for whose, each in ascending.items() if _rise(list(each.values()))]
    return {whose: ascending[whose] for whose in sorted(rising, key=lambda whose: whose in names.RIVAL.split())}


def _rise(columns: list[Column]) -> bool:
    """On nearly every row, which numbered features or the chances of classes do not."""
    steps = np.diff([column.numbers for column in columns], axis=0)
    return bool(np.mean(steps < 0) < 0.2 and (steps > 0).any())


def with_quantiles(found: Guess, sets: dict[str, ByLevel]) -> Guess:
    """For a guess from the other columns. A set goes with the column that its names start with."""
    rivals = found.keys.get("compare", [])
    theirs = {name: sets.get(name.lower(), {}) for name in rivals}
    others = (each for each in sets.values() if each not in theirs.values())
    if not (own := sets.get(found.output.name.lower() if found.output else "") or next(others, {})):
        return found
    keys: Keys = {"quantiles": _names(own)}
    if found.output and found.output.is_named_only("mean"):
        keys["prediction"] = found.output.name
    if any(each.keys() == own.keys() for each in theirs.values()):
        keys["compare"] = {
            name: {"column": name} | ({"quantiles": _names(each)} if each.keys() == own.keys() else {})
            for name, each in theirs.items()
        }
    return replace(found, keys=found.keys | keys, others=[*found.others, *columns_in(sets)])


def from_quantiles_alone(file: Survey, sets: dict[str, ByLevel], task: str) -> Iterator[Guess]:
    (_, own), *others = sets.items()
    rivals = {whose or "other": {"quantiles": _names(each)} for whose, each in others if each.keys() == own.keys()}
    middle = own[min(own, key=lambda level: abs(level - 0.5))]
    for truth in file.without(columns_in(sets)).columns:
        if truth.is_numeric and (evidence := names.as_truth(truth)) > 1:
            keys: Keys = {"task": task, "truth": truth.name, "prediction": middle.name, "quantiles": _names(own)}
            keys |= {"compare": rivals} if rivals else {}
            yield Guess(evidence + 4, keys, truth, middle, columns_in(sets))


def columns_in(sets: dict[str, ByLevel]) -> list[Column]:
    return [column for each in sets.values() for column in each.values()]


def _names(by_level: ByLevel) -> dict[float, str]:
    return {level: column.name for level, column in by_level.items()}
