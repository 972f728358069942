"""Adds the user's own measures to any task's study."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, quote
from evalsheet.estimators.strata import Strata
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.measures import Column, is_yes_or_no, own_metric

MOST_ON_PAGE_ONE = 4


def with_measures(study: Study[Any, Any], taken: Collection[str], source: CardSource) -> Study[Any, Any]:
    """`taken` are the keys of the task's own metrics."""
    card, measures = study.card, {}
    for name, by_model in study.dataset.measures.items():
        if name.lower() in taken:
            fix = f"Give it another name, as in `my_{name}: {{column: {card.measure_columns[name]}}}`."
            raise InputError(source.problem(("measures", name), f"this task has a metric {quote(name)} already.", fix))
        keys, filled = card.measures[name], np.concatenate([each[~np.isnan(each)] for each in by_model.values()])
        _refuse_percent_gates(study, name, filled, source)
        metric, is_flag = own_metric(name, keys, filled), is_yes_or_no(keys, filled)
        if strata := _benchmarks_with(study, by_model["model"], is_flag):
            metric = replace(metric, meaning=f"{metric.meaning} Each benchmark that has it counts the same.")
        if study.benchmarks and is_flag:
            metric = replace(metric, decimals=1)
        measures[metric] = {m: Column(each, is_flag, study.dataset.fewest, strata) for m, each in by_model.items()}
    chosen: list[Metric[Any]] = [m for m in measures if card.headline and m.key == card.headline.metric]
    on_page_one = list(dict.fromkeys([*chosen, *study.key_metrics, *measures]))
    return replace(
        study,
        measures=measures,
        scorecard=study.scorecard | {metric: columns["model"].on(study.rows) for metric, columns in measures.items()},
        headline=chosen[0] if chosen else study.headline,
        judged_on=[*study.judged_on, *chosen],
        key_metrics=on_page_one[: max(MOST_ON_PAGE_ONE, len(study.key_metrics))],
        group_metrics=[*study.group_metrics, *(metric for metric in measures if metric.better)],
    )


def _benchmarks_with(study: Study[Any, Any], values: Floats, is_flag: bool) -> Strata | None:
    """One with too few values to show stays out of the mean, which would give them away."""
    if len(study.benchmarks) < 2 or not (labels := study.dataset.benchmarks):
        return None
    rows, size = study.rows, len(labels.names)
    filled = np.bincount(rows.of(labels.codes)[~np.isnan(rows.of(values))], minlength=size)
    return Strata(labels.codes, filled >= study.dataset.fewest, np.full(size, is_flag))


def _refuse_percent_gates(study: Study[Any, Any], name: str, filled: Any, source: CardSource) -> None:
    """A gate reads 80% as 0.8, which a column of percentages would always be above."""
    for keys, gate in study.card.all_gates.items():
        if gate.metric == name and (gate.rule or "").rstrip().endswith("%") and np.abs(filled).max(initial=0) > 1:
            cause = f"a percentage is a share of 1, but {quote(name)} has values beyond 1."
            raise InputError(source.problem(keys, cause, "Write the bound as the column writes it."))
