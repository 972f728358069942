"""The choices in force, as results.json records them."""

from typing import Any

from evalsheet.analysis.study import Study
from evalsheet.results import Setup


def describe_setup(study: Study[Any, Any], notes: list[str]) -> Setup:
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
        parts={role: len(part.index) for role, part in parts.items() if part},
        rivals={name: study.judges(name)[0].key for name in study.rivals},
        shifted=sum(len(each.index) for each in study.dataset.sets[1:]) + study.dataset.withheld,
        inverted=study.inverted,
        notes=notes,
        **study.setup,
    )
