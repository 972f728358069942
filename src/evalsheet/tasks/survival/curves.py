"""The observed risk through time in each risk group.

A Kaplan-Meier curve steps at each event, and so shows when each one happened. These have points only at round times,
with no event between two of them or else at least `min_group`.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evalsheet.analysis.cuts import choose_cuts, too_few_rows
from evalsheet.analysis.records import estimate
from evalsheet.arrays import Floats, rows_by_code
from evalsheet.estimators.rows import Rows
from evalsheet.results import Record
from evalsheet.tasks.survival.estimators import observed
from evalsheet.tasks.survival.metrics import OBSERVED_RISK
from evalsheet.tasks.survival.series import RiskCurves
from evalsheet.tasks.survival.status import EVENT
from evalsheet.tasks.survival.study import SurvivalStudy

MOST_TIMES = 12


def risk_curves(study: SurvivalStudy) -> Iterator[Record]:
    rows = study.rows
    groups = [rows.other(rows.index[at]) for at in rows_by_code(study.plan.groups) if len(at)]
    grid = _round_times(rows.of(study.model.outcomes.durations), study.dataset.fewest)
    points = [point | {"group": code} for code, group in enumerate(groups) for point in _points(study, group, grid)]
    if len({point["group"] for point in points}) < 2:
        yield too_few_rows("Curves by risk group", study.dataset.fewest)
    else:
        yield RiskCurves.model_validate({key: [point[key] for point in points] for key in points[0]}).stored()


def _round_times(durations: Floats, min_group: int) -> Floats:
    """Up to where a twentieth of the cases are still followed."""
    left = min(len(durations), max(min_group, len(durations) // 20))
    if not (end := np.partition(durations, -left)[-left]):
        return np.empty(0)
    steps = np.array([1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(end / MOST_TIMES))
    step = steps[steps * MOST_TIMES >= end][0]
    return np.array([float(f"{step * place:.9g}") for place in range(1, int(end / step) + 1)])


def _points(study: SurvivalStudy, group: Rows, grid: Floats) -> Iterator[dict[str, Any]]:
    model, fewest, main = study.model, study.dataset.fewest, study.card.horizon
    durations, horizons = group.of(model.outcomes.durations), np.array(sorted(study.card.horizons))
    event_times = durations[group.of(model.outcomes.endings) == EVENT]
    times = np.concatenate([horizons, grid[::-1]])
    times = times[[np.count_nonzero(durations > time) >= fewest for time in times]]
    # A cut has the values under it on one side, and an event at a time counts as by that time.
    just_after = np.nextafter(times, np.inf)
    cuts = choose_cuts(event_times, fewest, just_after, np.nextafter(horizons, np.inf))
    ranks = np.searchsorted(cuts.ascending, just_after)
    is_safe = cuts.allows(just_after) & ((ranks == 0) | (ranks >= fewest))
    for time in sorted({*times[is_safe].tolist(), *filter(None, [main])}):
        found = estimate(OBSERVED_RISK, observed(model.follow_up(group, time)))
        predicted = np.average(group.of(model.risks[time]), weights=group.weights) if time in model.risks else None
        if found.value is not None:
            ends = {"low": found.low, "high": found.high}
            yield {"time": time, "risk": found.value, **ends, "rows": group.n, "predicted": predicted}
