"""A number and a prediction of it on the same scale, with any prediction intervals or quantiles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.agreement import LEAST_EXPLAINED, explained
from evalsheet.guessing.amounts import could_be_amounts
from evalsheet.guessing.guess import DECISIVE, Guess
from evalsheet.guessing.pairs import Pair, pair_up, with_rivals
from evalsheet.guessing.quantiles import columns_in, from_quantiles_alone, quantile_sets, with_quantiles
from evalsheet.guessing.survey import Column, Survey

BOUND = "low high lo hi lower upper q quantile std sd se"
# As Nixtla's `AutoETS-lo-80`, and R's `Lo 80`.
_END_AND_LEVEL = re.compile(r"(?P<end>lo|lower|hi|upper)[-_. ]?(?P<percent>\d\d(\.\d+)?)$")


def numeric_guesses(file: Survey, task: str) -> Iterator[Guess]:
    sets = quantile_sets(file)
    pairs = list(with_rivals(pair_up(file.without(columns_in(sets)), _fit)))
    if sets and not any(names.as_output(pair.output) or pair.output.is_named("mean") for pair in pairs):
        yield from from_quantiles_alone(file, sets, task)
    for pair in pairs:
        found = with_intervals(pair, file, task)
        is_likely = could_be_amounts(pair.truth, pair.output)
        yield found if is_likely else replace(found, evidence=found.evidence - 2 * DECISIVE)


def with_intervals(pair: Pair, file: Survey, task: str) -> Guess:
    return with_quantiles(_with_ends(pair, file, task), quantile_sets(file))


def _with_ends(pair: Pair, file: Survey, task: str) -> Guess:
    bounds = [column for column in file.columns if column.is_numeric and is_bound(column)]
    bounds = [column for column in bounds if column not in (pair.truth, pair.output)]
    own = [bound for bound in bounds if bound.name.startswith(pair.output.name)]
    if levels := _by_level(own or [bound for bound in bounds if bound.is_named_only(BOUND)]):
        return pair.guess(task, "prediction", {"prediction_intervals": levels}, *bounds)
    found = pair.guess(task, "prediction", {}, *bounds)
    low, high = ([b.name for b in own or bounds if b.is_named(side)] for side in ("low lo lower", "high hi upper"))
    if low and high:  # Prophet's file, for one, does not say what its level is.
        return replace(found, suggestions=found.suggestions | {"prediction_intervals": {0.8: [low[0], high[0]]}})
    return found


def _by_level(bounds: list[Column]) -> dict[float, list[str]]:
    """The low and the high column of each level that the names give."""
    ends: dict[float, dict[str, str]] = defaultdict(dict)
    for bound in bounds:
        if found := _END_AND_LEVEL.search(bound.name.lower()):
            side = "low" if found["end"].startswith("lo") else "high"
            ends[round(float(found["percent"]) / 100, 6)][side] = bound.name
    return {level: [sides["low"], sides["high"]] for level, sides in sorted(ends.items()) if len(sides) == 2}


def _fit(truth: Column, output: Column) -> float | None:
    if not (truth.is_numeric and output.is_numeric) or output.levels == {"0", "1"}:
        return None
    # `predicted_high` is no bound if the truth is `actual_high`.
    is_shared = not (truth.words & output.words).isdisjoint(BOUND.split())
    if ((is_bound(truth) or is_bound(output)) and not is_shared) or output.is_named(names.RESIDUAL):
        return None
    if len(truth.levels) <= 2 and not truth.has_fractions and np.nanmax(truth.numbers) <= 2:
        return None
    share = explained(truth.numbers, output.numbers)
    if share > LEAST_EXPLAINED:
        return share
    if output.is_probability and not truth.has_fractions:
        return None
    is_named = names.as_truth(truth) > 1 and output.is_named(f"{names.PREDICTION} p")
    return 0 if is_named or share > -1 else None


def is_bound(column: Column) -> bool:
    """An end of an interval, a spread, or any quantile but the median."""
    if level := re.search(r"(?:^[pq]_?|[^\d]0\.)(\d{1,3})$", column.name.lower()):
        return level[1] not in ("5", "50", "500") if "." in level[0] else level[1] not in ("1", "2", "50")
    return column.is_named(BOUND)


def is_on_scale(truth: Column, output: Column) -> bool:
    """Even a poor model's typical value is within a few times the truth's."""
    sizes = [np.nanmean(np.abs(column.numbers)) for column in (truth, output)]
    return bool(max(sizes) <= 5 * min(sizes))
