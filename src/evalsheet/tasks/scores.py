"""One grade for each item, as from a benchmark or a rubric."""

from dataclasses import replace

import numpy as np

from evalsheet.analysis.items import GradedStudy, pass_at_k, score_spread, what_benchmarks_leave_out
from evalsheet.analysis.study import Study
from evalsheet.card.generative import ScoresCard
from evalsheet.data.columns import Columns
from evalsheet.errors import InputError
from evalsheet.metrics.generative import MEAN_SCORE, PASS_AT_K
from evalsheet.models.graded import Graded, read_graded
from evalsheet.models.model import Baselines, fixed_baselines
from evalsheet.samples.rows import Rows
from evalsheet.samples.sample import Scorecard
from evalsheet.tasks.task import Task, choose_headline, scored_rows, sort_rows, supported
from evalsheet.wording.generative import scores_summary

_USUAL_KS = (1, 2, 5, 10, 20, 50, 100)


def _prepare(card: ScoresCard, columns: Columns) -> GradedStudy:
    dataset, models = sort_rows(columns, read_graded(card, columns))
    rows, mean, chance = scored_rows(card, dataset, models.model), models.model.metric, card.baseline.value
    if chance is not None and models.model.is_pass_or_fail and not 0 <= chance <= 1:
        raise InputError(columns.source.problem(("baseline",), "a chance lies between 0 and 1.", "Write 25% as 0.25."))
    ks, levels = _ks(card, columns, models.model, rows), {} if chance is None else {mean: chance}
    if ks and ks[-1] > 1:
        tries = ks[-1], replace(PASS_AT_K, label=f"pass@{ks[-1]}", plain=f"Items solved within {ks[-1]} tries")
        models = models.map(lambda model: replace(model, tries=tries))
        levels |= {} if chance is None else {tries[1]: 1 - (1 - chance) ** ks[-1]}
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, mean)

    def by_chance(scorecard: Scorecard) -> Baselines:
        return fixed_baselines(scorecard, "chance", levels)

    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        by_chance,
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *scorecard),
        group_metrics=[headline],
        setup={"cases": card.unit or "items", "trained_baseline": chance is not None},
        extras={"ks": ks},
    )


def _ks(card: ScoresCard, columns: Columns, model: Graded, rows: Rows) -> list[int]:
    if card.k and not model.is_pass_or_fail:
        raise InputError(
            columns.source.problem(("k",), "pass@k needs scores of 0 or 1.", "Remove `k`, or set `values`.")
        )
    if model.items is None or not model.is_pass_or_fail or (card.better == "lower" and not card.k):
        return []
    fewest = int(np.unique(rows.of(model.items), return_counts=True)[1].min())
    return sorted(set(card.k)) or (sorted({*(k for k in _USUAL_KS if k < fewest), fewest}) if fewest > 1 else [])


SCORES = Task(
    metrics=(MEAN_SCORE, PASS_AT_K),
    prepare=_prepare,
    analyses=(score_spread, pass_at_k, what_benchmarks_leave_out),
    summarise=scores_summary,
)
