"""The evidence for a gate on what has changed: against the previous report, or on the stability of the scores."""

from typing import Any

from evalsheet.analysis.gate_doubts import FEWEST_CLUSTERS
from evalsheet.analysis.gate_evidence import Evidence, Exhibit, UnusableGateError, groups_by, setting_of
from evalsheet.analysis.shift import shifted_sets
from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.errors import quote_all
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.stability import PSI
from evalsheet.results import PREVIOUS, Measured, Results, Slice
from evalsheet.wording.changes import subject_slice
from evalsheet.wording.gates import Scope


def on_stability(study: Study[Any, Any], results: Results, gate: Condition) -> Evidence:
    """It covers the previous report, and each test set but the reference."""
    shift = study.card.shift
    by_set = bool(shift and gate.in_each == [shift.column])
    if gate.against or gate.setting or (gate.in_each and not by_set):
        cause = "psi already sets all the rows of a test set against a reference, so it takes only a bound."
        raise UnusableGateError(cause, "Write it as `psi <= 0.1`.")
    records = [each for each in results.estimates if each.metric == PSI.key and each.model == "model"]
    if by_set:
        records = [each for each in records if each.slice]
    elif gate.rows != "all":
        records = [each for each in records if each.slice in ({}, subject_slice(results))]
    if results.previous and not by_set and not results.estimate(PSI.key):
        reason = results.previous.not_compared.get(PSI.key, "one of the two reports has no record of its scores")
        raise UnusableGateError(f"psi is not given against the previous report, because {reason}.", "Remove the gate.")
    if not records:
        fix = "It needs a model with scores, and `previous` or `shift` to say what they are set against."
        raise UnusableGateError("a gate is on psi, which this card does not give for these rows.", fix)
    unseen = "Some test sets are too small to show." if study.dataset.withheld and gate.rows == "all" else ""
    scope = Scope(sum(each.n for each in records), 1, is_reference_alone=False, is_of_stability=True)
    return Evidence([Exhibit(each, None) for each in records], scope, unseen)


def against_previous(study: Study[Any, Any], results: Results, gate: Condition) -> Evidence:
    """It covers the scored rows and, unless one set is the subject, each other set against its earlier self."""
    assert results.previous
    at, shift = setting_of(results, gate), study.card.shift
    if not results.difference(gate.metric, against=PREVIOUS, at=at):
        reason = results.previous.not_compared.get(gate.metric, "it is a count, or that report does not give it")
        fix = "Choose another metric, or a threshold that both reports list, with `at`. Or give the gate a bound."
        raise UnusableGateError(f"{gate.metric} is not compared with the previous report, because {reason}.", fix)
    if gate.rows == "reference" and results.setup.subject:
        raise UnusableGateError("only the subject is compared with the previous report.", "Remove `rows`.")
    by_set = bool(shift and gate.in_each == [shift.column])
    if gate.in_each and not by_set and set(gate.in_each) not in map(set, study.dataset.groupings):
        cause = f"slices by {quote_all(gate.in_each)} are not compared with the previous report."
        raise UnusableGateError(cause, "Remove `in_each`.")
    parts = groups_by(study.rows, study.dataset.groupings, [] if by_set else gate.in_each)
    every_set = bool(results.setup.shifted) and (by_set or (gate.rows == "all" and not results.setup.subject))
    others = shifted_sets(study)[1:] if every_set and not (gate.in_each and not by_set) else []

    def exhibit(slice: Slice, rows: Rows) -> Exhibit:
        record: Measured | None = results.difference(gate.metric, against=PREVIOUS, slice=slice, at=at)
        lacking = {"value": None, "reason": "the previous report has no such group", "slice_kind": "group"}
        return Exhibit(record or Measured(metric=gate.metric, slice=slice, at=at, n=rows.n, **lacking), rows)

    unseen = ""
    if every_set and (not others or study.dataset.withheld):
        unseen = "Not every group of every test set can be compared. With `rows: reference`, the gate does without."
    elif gate.approximate == "refuse" and (results.previous.clusters or FEWEST_CLUSTERS) < FEWEST_CLUSTERS:
        unseen = "The previous report’s range is too narrow to rely on: its rows come from only a few clusters."
    exhibits = [exhibit(*part) for part in (*parts, *((each.slice, each.rows) for each in others))]
    scope = Scope(study.rows.n, 1 + len(others), bool(shift) and not others and not results.setup.subject)
    return Evidence(exhibits, scope, unseen)
