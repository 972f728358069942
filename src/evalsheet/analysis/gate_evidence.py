"""The records that a gate is judged on: one for each test set and group that it covers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.questions import Question, answer, mean_over_runs
from evalsheet.analysis.shift import as_subset, shifted_sets
from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.dataset.dataset import Groupings
from evalsheet.dataset.merged import count_rows
from evalsheet.errors import quote, quote_all, suggest
from evalsheet.estimators.rows import Rows
from evalsheet.results import POOL, Measured, Results, Setting, Slice
from evalsheet.wording.gates import Scope
from evalsheet.wording.rivals import basis


class UnusableGateError(Exception):
    """With a cause and a fix."""


class Exhibit(NamedTuple):
    record: Measured
    rows: Rows | None
    """None for a slice that a task makes for itself, which only the results hold."""


class Evidence(NamedTuple):
    exhibits: list[Exhibit]
    scope: Scope
    unseen: str = ""
    """Which of the rows that it covers could not be judged."""


def gather(study: Study[Any, Any], results: Results, gate: Condition, evaluation: Evaluation) -> Evidence:
    question, card = _question(results, gate), study.card
    is_of_suite = all(metric.key != gate.metric for metric in (*evaluation.metrics, *study.scorecard))
    analyses = evaluation.analyses
    if is_of_suite or not _is_sliceable(study, gate.in_each):
        return _from_the_results(results, gate, question, is_of_suite=is_of_suite)

    by_set = bool(card.shift and gate.in_each == [card.shift.column])
    which = "all" if by_set else gate.rows
    sets = list(covered_sets(study, which))
    exhibits = []
    for set_slice, set_rows, groupings in sets:
        for slice, rows in groups_by(set_rows, groupings, [] if by_set else gate.in_each):
            # The reference's records do not name their set.
            known = question.recorded(results, slice if set_rows is study.rows else set_slice | slice)
            part = study if rows is study.rows else study.on(rows)
            record = known or answer(part, question, analyses)
            if not record and set_rows is study.rows:
                raise _not_given(gate)
            record = record or question.unanswered(rows.n)
            if _averages_runs(results, gate, question):
                record = mean_over_runs(part, question, record, analyses)
            exhibits.append(Exhibit(record.model_copy(update={"slice": set_slice | slice}), rows))
    return as_evidence(study, results, which, exhibits, [rows for _, rows, _ in sets])


def as_evidence(
    study: Study[Any, Any], results: Results, which: str, exhibits: list[Exhibit], sets: list[Rows]
) -> Evidence:
    """The exhibits are from these `sets`, which the gate's `rows` call `which`."""
    card, every_set, unseen = study.card, which == "all", ""
    if any(POOL in exhibit.record.slice.values() for exhibit in exhibits) or (every_set and study.dataset.withheld):
        unseen = f"Groups or sets of under {card.min_group:,} rows are not shown, so they cannot each be shown to pass."
    is_reference_alone = bool(card.shift) and not every_set and (which == "reference" or not results.setup.subject)
    scope = Scope(sum(count_rows(rows.merged, rows.index) for rows in sets), len(sets), is_reference_alone)
    return Evidence(exhibits, scope, unseen)


def _question(results: Results, gate: Condition) -> Question:
    at = setting_of(results, gate)
    if gate.against and gate.against != "baseline" and gate.against not in results.setup.rivals:
        raise UnusableGateError(
            f"there is no model {quote(gate.against)}.", suggest(gate.against, ["baseline", *results.setup.rivals])
        )
    if gate.against in results.setup.rivals and not at and not gate.in_each:
        at = basis(results, gate.metric, gate.against)
    return Question(gate.metric, gate.against, at)


def setting_of(results: Results, gate: Condition) -> Setting:
    """A metric that has only one setting needs no `at`."""
    own = [e for e in results.estimates if e.model == "model" and not e.slice]
    if not (settings := [e.at for e in own if e.metric == gate.metric]):
        cause = f"a gate is on {quote(gate.metric)}, which this task, card and file do not give."
        raise UnusableGateError(cause, suggest(gate.metric, {estimate.metric: 0 for estimate in own}))
    if gate.setting == {"threshold": results.setup.threshold} and {} in settings:
        return {}
    if gate.setting in settings or (not gate.setting and len(settings) == 1):
        return gate.setting if gate.setting in settings else settings[0]
    options = quote_all((", ".join(f"{key}: {value}" for key, value in at.items()) for at in settings if at), 8)
    fix = f"Choose one with `at`, from {options}." if options else "Remove `at`."
    raise UnusableGateError(
        f"{gate.metric} is {'not given at that setting' if gate.setting else 'given at several settings'}.", fix
    )


def _averages_runs(results: Results, gate: Condition, question: Question) -> bool:
    """A count is of all the runs together, and a mean over folds or runs allows for their spread already."""
    return gate.rows != "reference" and "over" not in question.at and results.measures[gate.metric].unit != "count"


def _is_sliceable(study: Study[Any, Any], columns: list[str]) -> bool:
    shift = study.card.shift
    return not columns or set(columns) in map(set, study.dataset.groupings) or bool(shift and columns == [shift.column])


def covered_sets(study: Study[Any, Any], which: str) -> Iterator[tuple[Slice, Rows, Groupings]]:
    sets, reference = study.dataset.sets, study.dataset.reference
    if which == "all" and len(sets) > 1:
        yield from ((own.slice, own.rows, each.groupings) for own, each in zip(shifted_sets(study), sets, strict=True))
    elif which == "reference" and reference and reference is not sets[0]:
        if not study.dataset.reference_is_tested:
            raise UnusableGateError("the reference has no test rows to judge.", "Write `rows: subject`, or remove it.")
        own = as_subset(study, reference)
        yield own.slice, own.rows, reference.groupings
    else:
        yield {}, study.rows, study.dataset.groupings


def groups_by(rows: Rows, groupings: Groupings, columns: list[str]) -> list[tuple[Slice, Rows]]:
    if not columns:
        return [({}, rows)]
    groups = next(groups for names, groups in groupings.items() if set(names) == set(columns))
    return [(group.slice, rows.other(group.index)) for group in groups]


def _from_the_results(results: Results, gate: Condition, question: Question, *, is_of_suite: bool) -> Evidence:
    """For an attached suite, or slices that a task makes for itself."""
    slices = [slice for slices in results.slicings.values() for slice in slices if set(slice) == set(gate.in_each)]
    if gate.in_each and not slices:
        cause = f"there are no slices by {quote_all(gate.in_each)} together."
        raise UnusableGateError(cause, "Use a gate for each column.")
    records = [question.recorded(results, slice) for slice in slices or [{}]]
    if not all(records):
        raise _not_given(gate)
    whole = results.estimate(gate.metric)
    assert whole
    is_partial = not is_of_suite and bool(results.setup.shifted or results.slicings.get("runs"))
    unseen = ""
    if is_partial and gate.rows == "all":
        unseen = "Tests are not sliced within each test set or run. With `rows: reference`, the gate does without that."
    elif any(POOL in slice.values() for slice in slices):
        unseen = "Some tests have too few cases to be shown, so they cannot each be shown to pass."
    scope = Scope(whole.n, 1, is_partial and bool(results.setup.shifted) and not results.setup.subject, is_of_suite)
    return Evidence([Exhibit(record, None) for record in records if record], scope, unseen)


def _not_given(gate: Condition) -> UnusableGateError:
    compared = f" against {quote(gate.against)}" if gate.against else ""
    return UnusableGateError(
        f"{gate.metric} is not given{compared}{' in each group' if gate.in_each else ''}.",
        "Remove `at`." if gate.setting else "Choose another metric, or give it a bound.",
    )
