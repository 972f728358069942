"""The records that a gate is judged on: those in the results, or else ones measured for it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evalsheet.analysis.dependence import rows_with_ties
from evalsheet.analysis.records import difference, estimate
from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.errors import quote, quote_all, suggest
from evalsheet.results import POOL, Measured, Results, Setting, Slice
from evalsheet.samples.rows import Rows
from evalsheet.wording.rivals import basis


class UnusableGateError(Exception):
    """With a cause and a fix."""


class Evidence(NamedTuple):
    records: list[Measured]
    has_unseen_groups: bool = False


def gather(study: Study[Any, Any], results: Results, gate: Condition) -> Evidence:
    at = _setting(results, gate)
    if gate.against and gate.against != "baseline" and gate.against not in results.setup.rivals:
        raise UnusableGateError(
            f"there is no model {quote(gate.against)}.", suggest(gate.against, ["baseline", *results.setup.rivals])
        )
    if not gate.in_each:
        if gate.against in results.setup.rivals and not at:
            at = basis(results, gate.metric, gate.against)
        return Evidence([_recorded(results, gate, {}, at) or _refuse(gate, "")])
    records = [
        _recorded(results, gate, slice, at)
        or (rows and not at and _measured(study, gate, slice, rows))
        or _refuse(gate, " in each group")
        for slice, rows in _slices(study, results, gate.in_each)
    ]
    return Evidence(records, any(set(record.slice.values()) == {POOL} for record in records))


def _setting(results: Results, gate: Condition) -> Setting:
    """A metric that has only one setting needs no `at`."""
    own = [e for e in results.estimates if e.model == "model" and not e.slice]
    if not (settings := [e.at for e in own if e.metric == gate.metric]):
        cause = f"a gate is on {quote(gate.metric)}, which this task, card and file do not give."
        raise UnusableGateError(cause, suggest(gate.metric, {estimate.metric: 0 for estimate in own}))
    if gate.setting == {"threshold": results.setup.threshold} and {} in settings and not results.card.get("prediction"):
        return {}
    if gate.setting in settings or (not gate.setting and len(settings) == 1):
        return gate.setting if gate.setting in settings else settings[0]
    options = quote_all((", ".join(f"{key}: {value}" for key, value in at.items()) for at in settings if at), 8)
    fix = f"Choose one with `at`, from {options}." if options else "Remove `at`."
    raise UnusableGateError(
        f"{gate.metric} is {'not given at that setting' if gate.setting else 'given at several settings'}.", fix
    )


def _recorded(results: Results, gate: Condition, slice: Slice, at: Setting) -> Measured | None:
    if gate.against:
        return results.difference(gate.metric, against=gate.against, slice=slice, at=at)
    return results.estimate(gate.metric, slice=slice, at=at)


def _slices(study: Study[Any, Any], results: Results, columns: list[str]) -> Iterator[tuple[Slice, Rows | None]]:
    card, dataset = study.card, study.dataset
    if card.shift and columns == [card.shift.column]:
        return (
            ({columns[0]: each.name}, rows_with_ties(card, dataset, study.model, each.index)) for each in dataset.sets
        )
    tests = [slice for slices in results.slicings.values() for slice in slices if set(slice) == set(columns)]
    groups = next((groups for names, groups in dataset.groupings.items() if set(names) == set(columns)), None)
    if groups:
        return ((group.slice, study.rows.other(group.index)) for group in groups)
    if not tests:
        raise UnusableGateError(f"there are no slices by {quote_all(columns)} together.", "Use a gate for each column.")
    return ((slice, None) for slice in tests)


def _measured(study: Study[Any, Any], gate: Condition, slice: Slice, rows: Rows) -> Measured | None:
    scorecard = study.model.on(rows)
    if all(metric.key != gate.metric for metric in scorecard):
        scorecard = scorecard | study.diagnostics(scorecard)
    if not (metric := next((metric for metric in scorecard if metric.key == gate.metric), None)):
        return None
    if not gate.against:
        return estimate(metric, scorecard[metric], slice=slice)
    if gate.against == "baseline":
        other = baseline.sample if (baseline := study.baselines_for(scorecard).get(metric)) else None
    else:
        other = study.rivals_on(rows)[gate.against].get(metric)
    return difference(metric, scorecard[metric], other, gate.against, slice=slice) if other else None


def _refuse(gate: Condition, where: str) -> Measured:
    compared = f" against {quote(gate.against)}" if gate.against else ""
    raise UnusableGateError(
        f"{gate.metric} is not given{compared}{where}.",
        "Remove `at`." if gate.setting else "Choose another metric, or give it a bound.",
    )
