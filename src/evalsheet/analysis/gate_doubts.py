"""Where an interval is known to be too narrow for a release to rest on it."""

from typing import Any

from evalsheet.analysis.study import Doubt, Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.estimators.rows import Rows
from evalsheet.wording.numbers import count

FEWEST_CLUSTERS = 20


def doubt_about(study: Study[Any, Any], gate: Condition, rows: Rows) -> Doubt | None:
    if doubt := study.doubt(gate):
        return doubt
    for clusters in rows.clusterings:
        if clusters.in_time or clusters.dependence.record.column == study.census:
            continue
        if clusters.units.count < FEWEST_CLUSTERS:
            few = count(clusters.units.count, "cluster")
            return Doubt(f"the rows come from only {few}, which may all be good ones")
        if clusters.effective_units < FEWEST_CLUSTERS / 2:
            return Doubt("a few clusters hold most of the rows, and they may all be good ones")
    scorecard = study.scorecard_on(rows)
    if any(metric.key == gate.metric and estimator.is_led_by_few(metric) for metric, estimator in scorecard.items()):
        return Doubt("a few large misses make up most of it, and other rows may hold larger ones")
    return None
