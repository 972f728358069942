"""The evidence for a gate on a ratio: every group but the reference, in each test set that the gate covers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from evalsheet.analysis.gate_evidence import Evidence, Exhibit, UnusableGateError, as_evidence, covered_sets
from evalsheet.analysis.questions import Question, averaged
from evalsheet.analysis.ratios import measure_ratio, reference_among
from evalsheet.analysis.study import Study
from evalsheet.card.gates import Gate as Condition
from evalsheet.dataset.groups import Group
from evalsheet.dataset.merged import count_rows
from evalsheet.estimators.rows import Rows
from evalsheet.metrics.metric import Metric
from evalsheet.results import Measured, Results
from evalsheet.wording.ratios import by_reference


def on_a_ratio(study: Study[Any, Any], results: Results, gate: Condition, ratio: Metric[Any]) -> Evidence:
    """Without `in_each`, it covers every grouping that has a reference."""
    if gate.against or gate.setting:
        fix = f"Give it bounds alone, as in `{ratio.key} >= 0.8`."
        raise UnusableGateError(f"{ratio.key} sets groups against their reference, as the model is used.", fix)
    known = [tuple(reference) for reference, _ in by_reference(results, ratio.key)]
    if not (covered := [columns for columns in known if not gate.in_each or set(columns) == set(gate.in_each)]):
        cause = f"{ratio.key} needs a reference group and another beside it, in the columns that the gate covers."
        raise UnusableGateError(cause, "Name it under `groups`, as in {column: sex, reference: male}.")
    sets, exhibits = list(covered_sets(study, gate.rows)), []
    for (set_slice, rows, groupings), columns in product(sets, covered):
        reference = reference_among(study.card, groupings[columns])
        for group in (group for group in groupings[columns] if group is not reference):
            record = _between(study, rows, ratio, group, reference)
            if reference and gate.rows != "reference":
                pairs = _in_each_run(study, group, reference)
                record = averaged(study, record, (_between(study, rows, ratio, *pair) for pair in pairs))
            located = record.model_copy(update={"slice": set_slice | group.slice})
            exhibits.append(Exhibit(located, rows.other(group.index)))
    return as_evidence(study, results, gate.rows, exhibits, [rows for _, rows, _ in sets])


def _between(study: Study[Any, Any], rows: Rows, ratio: Metric[Any], group: Group, reference: Group | None) -> Measured:
    if not (reference and len(reference.index) and len(group.index)):
        return Question(ratio.key, None, {}).unanswered(count_rows(study.dataset.merged, group.index))
    ours, theirs = (study.scorecard_on(rows.other(each.index)) for each in (group, reference))
    return measure_ratio(ratio, study.ratios[ratio], ours, theirs)


def _in_each_run(study: Study[Any, Any], *groups: Group) -> Iterator[list[Group]]:
    if runs := study.dataset.runs:
        for run in np.unique(runs.codes[np.concatenate([group.index for group in groups])]):
            yield [replace(group, index=group.index[runs.codes[group.index] == run]) for group in groups]
