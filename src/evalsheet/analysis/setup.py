"""The choices in force, as results.json records them."""

from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.dataset.merged import count_rows
from evalsheet.results import Setup
from evalsheet.wording.markup import keys_in_quotes


def describe_setup(study: Study[Any, Any], notes: list[str]) -> Setup:
    dataset = study.dataset
    parts = {"training": study.dataset.training, "validation": study.dataset.validation}
    named: dict[str, list[str]] = {}
    for column, key in study.card.task_columns().items():
        if column:
            named.setdefault(key, []).append(column)
    return Setup(
        n=study.rows.n,
        dropped=study.dataset.dropped,
        ignored=study.dataset.ignored,
        effective_n=study.rows.effective_n if study.rows.weighted else None,
        columns={key: names[0] if len(names) == 1 else f"{names[0]} … {names[-1]}" for key, names in named.items()},
        metrics=[metric.key for metric in study.scorecard],
        headline=study.headline.key,
        judged_on=[metric.key for metric in study.judged_on],
        key_metrics=[metric.key for metric in study.key_metrics],
        group_metrics=[metric.key for metric in study.group_metrics],
        dependence=[dependence.record for dependence in study.rows.dependence],
        parts={role: count_rows(dataset.merged, part.index) for role, part in parts.items() if part},
        rivals={name: study.judges(name)[0].key for name in study.rivals},
        shifted=sum(count_rows(dataset.merged, each.index) for each in dataset.sets[1:]) + dataset.withheld,
        subject=dataset.sets[0].name if dataset.sets and dataset.sets[0] is not dataset.reference else None,
        reference_was_learned=dataset.reference_was_learned,
        last_date=_last_date(study),
        inverted=study.inverted,
        streamed=bool(dataset.merged),
        notes=[keys_in_quotes(note) for note in notes],
        **study.setup,
    )


def _last_date(study: Study[Any, Any]) -> str | None:
    """From the card's `time`, or else from the only column that could be it."""
    timelines = [timeline for timeline in study.dataset.timelines if timeline.is_date]
    if len(timelines) != 1 or not np.isfinite(days := study.rows.of(timelines[0].local)).any():
        return None
    return str(np.datetime64(int(np.nanmax(days) // 1), "D"))
