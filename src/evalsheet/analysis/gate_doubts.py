"""Where an interval is known to be too narrow for a release to rest on it."""

from typing import Any, NamedTuple

from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.estimators.rows import Rows
from evalsheet.wording.numbers import count

FEWEST_CLUSTERS = 20
_SWAYED_BY_ORDER = ("win_rate", "length_adjusted_win_rate", "longer_wins_rate", "verbosity_bias")


class Doubt(NamedTuple):
    cause: str
    cuts_both_ways: bool = False
    """Unseen misses or clusters are a reason not to trust a pass. A judge's lean could make a failure, too."""


def doubt_about(study: Study[Any, Any], gate: Condition, rows: Rows) -> Doubt | None:
    is_paired = gate.against in study.models.rivals or bool(gate.against and study.models.baseline)
    if getattr(study.card, "one_order", False) and gate.metric in _SWAYED_BY_ORDER and not is_paired:
        return Doubt("the judge saw the answers in one order only, and may favour that position", cuts_both_ways=True)
    for ties in rows.ties:
        # A forecast's series are the ones that it is for, and no sample of others.
        is_series = ties.dependence.record.column == getattr(study.card, "series", None) and not study.card.cluster
        if ties.in_time or is_series:
            continue
        if ties.units.count < FEWEST_CLUSTERS:
            return Doubt(f"the rows come from only {count(ties.units.count, 'cluster')}, which may all be good ones")
        if ties.effective_units < FEWEST_CLUSTERS / 2:
            return Doubt("a few clusters hold most of the rows, and they may all be good ones")
    scorecard = study.model.on(rows)
    if any(metric.key == gate.metric and estimator.is_led_by_few(metric) for metric, estimator in scorecard.items()):
        return Doubt("a few large misses make up most of it, and other rows may hold larger ones")
    return None
