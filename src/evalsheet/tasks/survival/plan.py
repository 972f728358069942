"""Where the models' risks are cut. The tables, the curves, the bins and the risk groups all agree on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evalsheet.analysis.cuts import Cuts, choose_cuts, slices_as_bands
from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.tasks.survival.card import SurvivalCard
from evalsheet.tasks.survival.predictions import SurvivalPredictions

EVENTS_IN_A_BIN, EVENTS_IN_A_GROUP = 25, 50
CURVE_POINTS, MOST_THRESHOLDS, MOST_RIVALS_DRAWN = 25, 9, 4
_ROUND_RISKS = np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, *(np.arange(2, 10) / 10)])


class RiskCuts(NamedTuple):
    """Of the model's risks at one horizon."""

    table: list[float]
    bins: Floats
    curves: dict[str, Floats]
    """The thresholds of each model's decision curve."""


@dataclass(frozen=True)
class Plan:
    by_horizon: dict[float, RiskCuts]
    groups: Ints
    """Each scored row's risk group, from the lowest."""


def plan_cuts(study: Study[SurvivalCard, SurvivalPredictions], events: int) -> Plan:
    """Each ordering of the rows is cut so as to show no few of them beside those that are already cut."""
    card, rows, model = study.card, study.rows, study.model
    bins, groups = int(np.clip(events // EVENTS_IN_A_BIN, 3, 10)), int(np.clip(events // EVENTS_IN_A_GROUP, 2, 4))
    drawn: list[Ints] = []
    if card.threshold.value and card.horizon:
        deciders = (each for each in study.models if card.horizon in each.risks)
        drawn += [(rows.of(each.risks[card.horizon]) >= card.threshold.value).astype(np.int8) for each in deciders]

    def cut(values: Floats, wanted: list[Floats], published: list[float]) -> Cuts:
        beside = [*drawn, *slices_as_bands(study.dataset, rows, values)]
        cuts = choose_cuts(values, study.dataset.fewest, np.concatenate(wanted), published, beside)
        drawn.append(cuts.bands(values))
        return cuts

    by_horizon: dict[float, RiskCuts] = {}
    group_of_row: Ints | None = None
    for horizon in sorted(model.risks, key=lambda time: time != card.horizon):
        risks, is_main = rows.of(model.risks[horizon]), horizon == card.horizon
        grid, curve = np.array(card.threshold.table or _grid(risks)), _along_the_curve(risks, card.threshold.value)
        asked = _asked_for(card, horizon)
        edges, of_groups = _quantiles(risks, bins), _quantiles(risks, groups)
        cuts = cut(risks, [grid, edges, of_groups, curve], asked)
        curves = {"model": cuts.snap(curve)}
        for name, rival in [each for each in study.models.rivals.items() if horizon in each[1].risks][
            :MOST_RIVALS_DRAWN
        ]:
            curves[name] = cut(rows.of(rival.risks[horizon]), [curve], []).snap(curve)
        by_horizon[horizon] = RiskCuts(sorted({*asked, *grid[cuts.allows(grid)].tolist()}), cuts.snap(edges), curves)
        if is_main:
            group_of_row = np.searchsorted(cuts.snap(of_groups), risks, "right")
    if group_of_row is None:
        scores = rows.of(model.ranking)
        group_of_row = cut(scores, [_quantiles(scores, groups)], []).bands(scores)
    return Plan(dict(sorted(by_horizon.items())), group_of_row)


def _asked_for(card: SurvivalCard, horizon: float) -> list[float]:
    """The card's own thresholds, which stay however near each other they are."""
    in_use = [card.threshold.value] if card.threshold.value and horizon == card.horizon else []
    of_gates = (gate.setting.get("threshold") for gate in card.gates if gate.setting.get("time") == horizon)
    return [*in_use, *card.threshold.table, *(each for each in of_gates if isinstance(each, float) and 0 < each < 1)]


def _grid(risks: Floats) -> list[float]:
    """Round risks, from flagging nearly everyone to flagging few."""
    low, high = np.quantile(risks, [0.02, 0.98])
    return [float(each) for each in _ROUND_RISKS[(low < _ROUND_RISKS) & (high >= _ROUND_RISKS)][-MOST_THRESHOLDS:]]


def _along_the_curve(risks: Floats, in_use: float | None) -> Floats:
    top = np.clip(np.ceil(20 * max(float(np.quantile(risks, 0.98)), 1.2 * (in_use or 0))) / 20, 0.05, 0.95)
    return np.linspace(0, top, CURVE_POINTS + 1)[1:].round(6)


def _quantiles(values: Floats, parts: int) -> Floats:
    """Halfway to the next lower value, so that no threshold is a case's own."""
    ascending = np.sort(values)
    places = np.searchsorted(ascending, ascending[np.arange(1, parts) * len(values) // parts])
    places = np.unique(places[places > 0])
    return np.asarray((ascending[places - 1] + ascending[places]) / 2)
