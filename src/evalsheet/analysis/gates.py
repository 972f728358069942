"""Gates. One passes only when its whole interval clears it, and fails only when the whole interval misses it."""

from math import inf
from typing import Any, NamedTuple, get_args

import numpy as np

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.gate_benchmarks import Alone, benchmarks_gated, of_the_suite
from evalsheet.analysis.gate_changes import against_previous, on_stability
from evalsheet.analysis.gate_doubts import doubt_about
from evalsheet.analysis.gate_evidence import Evidence, Exhibit, UnusableGateError, gather
from evalsheet.analysis.gate_ratios import on_a_ratio
from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, quote
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import UNBOUNDED
from evalsheet.metrics.stability import PSI
from evalsheet.results import POOL, PREVIOUS, Gate, Measure, Measured, Results, Status
from evalsheet.results.calibration import AT_A_NEW_SITE, OVER_SITES
from evalsheet.stats.interval import Interval
from evalsheet.stats.power import round_up, rows_to_settle
from evalsheet.stats.scales import Bounds
from evalsheet.wording.gates import gate_rule, gate_title, more_rows, needed_and_got, observed
from evalsheet.wording.markup import keys_in_quotes

STEADY_ROWS = 60
"""Where this many rows all have the same error, fewer than one in twenty can have another."""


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


def judge_gates(study: Study[Any, Any], results: Results, source: CardSource, evaluation: Evaluation) -> list[Gate]:
    gates, problems = [], []
    for keys, condition in study.card.all_gates.items():
        try:
            if benchmarks := benchmarks_gated(study, results, condition):
                gates.append(_judge_each(benchmarks, results, condition, evaluation))
            else:
                gates.append(_judge(study, results, condition, evaluation)[0])
        except UnusableGateError as error:
            problems.append(source.problem(keys, *error.args))
    if problems:
        raise InputError(*problems)
    return gates


def _judge_each(benchmarks: dict[str, Alone], results: Results, condition: Condition, evaluation: Evaluation) -> Gate:
    gates, badness = {}, {}
    for name, alone in benchmarks.items():
        try:
            gates[name], badness[name] = _judge(*alone, evaluation)
        except UnusableGateError as error:
            cause, fix = error.args
            raise UnusableGateError(f"for the benchmark {quote(name)}, {cause}", fix) from None
    return of_the_suite(results, condition, gates, max(badness, key=badness.__getitem__))


def _evidence(study: Study[Any, Any], results: Results, condition: Condition, evaluation: Evaluation) -> Evidence:
    if condition.metric == PSI.key and PSI.key not in study.card.measures:
        return on_stability(study, results, condition)
    if ratio := next((each for each in study.ratios if each.key == condition.metric), None):
        return on_a_ratio(study, results, condition, ratio)
    if condition.against == PREVIOUS and results.previous:
        return against_previous(study, results, condition)
    if condition.against == PREVIOUS and PREVIOUS not in results.setup.rivals:
        raise UnusableGateError("the card names no earlier report.", "Add `previous`, with its PDF or its folder.")
    return gather(study, results, condition, evaluation)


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


class _Outcome(NamedTuple):
    status: Status
    record: Measured
    reason: str = ""
    more_rows: int | None = None


def _judge(
    study: Study[Any, Any], results: Results, condition: Condition, evaluation: Evaluation
) -> tuple[Gate, tuple[int, float]]:
    """The gate, and how badly it came out."""
    evidence, measure = _evidence(study, results, condition, evaluation), results.measures[condition.metric]
    usual = (0.0, 1.0) if measure.unit == "share" else UNBOUNDED
    possible = next((metric.bounds for metric in (*study.scorecard, *study.ratios) if metric.key == measure.key), usual)
    passing = _passing(condition, measure, possible)

    def badness(outcome: _Outcome) -> tuple[int, float]:
        return get_args(Status).index(outcome.status), -passing.room(outcome.record.value)

    outcomes = [_outcome(study, condition, exhibit, passing) for exhibit in evidence.exhibits]
    worst = max(outcomes, key=badness)
    if worst.status == "pass" and evidence.unseen:
        pool = next((each.record for each in outcomes if POOL in each.record.slice.values()), worst.record)
        worst = _Outcome("inconclusive", pool, evidence.unseen)
    record = worst.record
    if record.low is not None and record.high is not None and not condition.against:
        record = record.model_copy(update={"low": max(record.low, possible[0]), "high": min(record.high, possible[1])})
    gate = Gate(
        rule=gate_rule(condition),
        status=worst.status,
        severity=condition.severity,
        title=gate_title(results, condition),
        observed=observed(results, record, evidence.scope),
        reason=keys_in_quotes(worst.reason),
        brief=needed_and_got(results, condition, record, worst.status),
        more_rows=worst.more_rows,
        **record.model_dump(include={"metric", "slice", "value", "low", "high"}),
    )
    return gate, badness(worst)


def _outcome(study: Study[Any, Any], condition: Condition, exhibit: Exhibit, passing: Range) -> _Outcome:
    record, rows = exhibit
    reason = ""
    if condition.against in study.rivals and not study.can_judge(condition.against or ""):
        return _Outcome("inconclusive", record, "A score points the wrong way, so the two cannot be compared.")
    if record.low is None and record.value is not None and rows and _errors_never_vary(study, rows):
        record = record.model_copy(update={"low": record.value, "high": record.value})
        reason = "It is the same on every row, so it is judged by its value."
    if record.value is None or record.low is None or record.high is None:
        lack = "is undefined" if record.value is None else "has no interval"
        return _Outcome("inconclusive", record, f"It {lack}, because {record.reason}.")

    status = passing.status(record)
    doubt = doubt_about(study, condition, rows) if rows else None
    if doubt and (status != "fail" or doubt.cuts_both_ways):
        if condition.approximate == "refuse":
            return _Outcome("inconclusive", record, f"This range is too narrow to rely on: {doubt.cause}.")
        reason = f"The card accepts that this range may be too narrow: {doubt.cause}."
    if status != "inconclusive":
        return _Outcome(status, record, reason)
    if record.at.get("over") == "runs":
        return _Outcome(status, record, "The range allows for chance in training, so more runs would narrow it.")
    if record.at in (OVER_SITES, AT_A_NEW_SITE):
        return _Outcome(status, record, "The range allows for real differences between sites, and it spans the line.")
    if record.metric == PSI.key or (study.card.previous and condition.against == PREVIOUS):
        return _Outcome(status, record, "The range allows for chance in the earlier rows too, and it spans the line.")
    more = _more_rows(record, passing, study.card.intervals.level)
    return _Outcome(status, record, more_rows(record, more, would_pass=passing.room(record.value) > 0), more)


def _errors_never_vary(study: Study[Any, Any], rows: Rows) -> bool:
    sizes = study.model.errors(rows)[-1]
    return rows.effective_n >= STEADY_ROWS and bool(np.allclose(sizes, sizes[0], rtol=1e-9, atol=0))


def _more_rows(record: Measured, passing: Range, level: float) -> int | None:
    assert record.value is not None
    nearest = min(passing[:2], key=lambda end: abs(end - (record.value or 0)))
    interval = Interval(record.low or 0, record.high or 0, None).shifted(-nearest)
    needed = rows_to_settle(record.value - nearest, interval, record.n, level)
    return None if needed is None else round_up(needed - record.n)
