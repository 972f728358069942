"""Gates. One passes only when its whole interval clears it, and fails only when the whole interval misses it."""

from math import inf
from typing import Any, NamedTuple, get_args

from evalsheet.analysis.gate_evidence import Evidence, UnusableGateError, gather
from evalsheet.analysis.study import Analysis, Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.card.load import CardSource
from evalsheet.errors import InputError, quote
from evalsheet.metrics.metric import UNBOUNDED
from evalsheet.results import POOL, Gate, Measure, Measured, Results, Status
from evalsheet.stats.interval import Interval
from evalsheet.stats.power import round_up, rows_to_settle
from evalsheet.stats.scales import Bounds
from evalsheet.wording.gates import gate_rule, gate_title, more_rows, observed


class Range(NamedTuple):
    """The values that would pass. A strict end does not pass itself."""

    low: float
    high: float
    strict_low: bool = False
    strict_high: bool = False

    def status(self, record: Measured) -> Status:
        if record.low is None or record.high is None:
            return "inconclusive"
        if self._is_above(record.low) and self._is_below(record.high):
            return "pass"
        return "inconclusive" if self._is_above(record.high) and self._is_below(record.low) else "fail"

    def room(self, value: float | None) -> float:
        """How far inside the value lies, which is negative outside."""
        return -inf if value is None else min(value - self.low, self.high - value)

    def _is_above(self, value: float) -> bool:
        return value > self.low or (value == self.low and not self.strict_low)

    def _is_below(self, value: float) -> bool:
        return value < self.high or (value == self.high and not self.strict_high)


def judge_gates(
    study: Study[Any, Any], results: Results, source: CardSource, analyses: tuple[Analysis, ...] = ()
) -> list[Gate]:
    gates, problems = [], []
    ranges = {key: (0.0, 1.0) if measure.unit == "share" else UNBOUNDED for key, measure in results.measures.items()}
    ranges |= {metric.key: metric.bounds for metric in study.scorecard}
    for position, condition in enumerate(study.card.gates):
        try:
            evidence = gather(study, results, condition)
            passing = _passing(condition, results.measures[condition.metric], ranges[condition.metric])
        except UnusableGateError as error:
            problems.append(source.problem(("gates", position), *error.args))
        else:
            gates.append(_judge(condition, evidence, passing, results))
    if problems:
        raise InputError(*problems)
    return gates


def _passing(condition: Condition, measure: Measure, possible: Bounds) -> Range:
    """A gate that no value could fail, or pass, is a slip of units."""
    least, most = possible
    if (condition.rule or "").strip().endswith("%") and measure.unit not in ("share", "index", "percent"):
        raise UnusableGateError(f"{measure.key} is not a share.", "Give the bound in its own units, with no % sign.")
    if not condition.against:
        bounds = condition.lowest, condition.highest
        if any(bound is not None and not least <= bound <= most for bound in bounds):
            cause = f"this bound is outside {least:g} to {most:g}, where {measure.key} always lies."
            raise UnusableGateError(cause, "Write 70% as 0.7.")
        low, high = (default if bound is None else bound for bound, default in zip(bounds, (-inf, inf), strict=True))
        return Range(low, high, condition.above is not None, condition.below is not None)
    if measure.better not in ("higher", "lower"):
        raise UnusableGateError(
            f"{quote(measure.key)} is not better for being higher or lower.", "Give it bounds instead."
        )
    if condition.margin >= min(most - least, most if most > 0 else inf):
        raise UnusableGateError(f"this margin is the whole of {measure.key}'s range.", "Write 1 point as 0.01.")
    lead, is_strict = condition.margin if condition.beats else -condition.margin, bool(condition.beats)
    return Range(lead, inf, is_strict) if measure.better == "higher" else Range(-inf, -lead, False, is_strict)


def _judge(condition: Condition, evidence: Evidence, passing: Range, results: Results) -> Gate:
    def badness(record: Measured) -> tuple[int, float]:
        return get_args(Status).index(passing.status(record)), -passing.room(record.value)

    worst = max(evidence.records, key=badness)
    status, reason, more = passing.status(worst), "", None
    if status == "pass" and evidence.has_unseen_groups:
        pool = next((record for record in evidence.records if set(record.slice.values()) == {POOL}), worst)
        worst, status = pool, "inconclusive"
        reason = f"Groups of under {results.card['min_group']:,} rows are pooled, so they cannot each be shown to pass."
    elif status == "inconclusive" and (worst.value is None or worst.low is None or worst.high is None):
        reason = f"It {'is undefined' if worst.value is None else 'has no interval'}, because {worst.reason}."
    elif status == "inconclusive":
        more = _more_rows(worst, passing, results.card["intervals"]["level"])
        reason = more_rows(worst, more, would_pass=passing.room(worst.value) > 0)
    return Gate(
        rule=gate_rule(condition.model_dump()),
        status=status,
        severity=condition.severity,
        title=gate_title(results, condition.model_dump()),
        observed=observed(results, worst),
        reason=reason,
        more_rows=more,
        **worst.model_dump(include={"metric", "slice", "value", "low", "high"}),
    )


def _more_rows(record: Measured, passing: Range, level: float) -> int | None:
    assert record.value is not None
    nearest = min(passing[:2], key=lambda end: abs(end - (record.value or 0)))
    interval = Interval(record.low or 0, record.high or 0, None).shifted(-nearest)
    needed = rows_to_settle(record.value - nearest, interval, record.n, level)
    return None if needed is None else round_up(needed - record.n)
