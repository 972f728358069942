"""From the card and its columns to a study, and what is made of it."""

from dataclasses import replace

import numpy as np

from evalsheet.analysis.benchmarks import what_benchmarks_leave_out
from evalsheet.analysis.checklist import OTHER_UNITS, SAME_MEASURE, measured_elsewhere
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, supported
from evalsheet.analysis.study import Study
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.merged import Merging, Number, by_model
from evalsheet.errors import InputError
from evalsheet.results import Check
from evalsheet.tasks.scores.analyses import pass_at_k, score_spread
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import read_direction
from evalsheet.tasks.scores.logs import open_scores
from evalsheet.tasks.scores.metrics import METRICS
from evalsheet.tasks.scores.predictions import ScoresPredictions
from evalsheet.tasks.scores.read import read_scores
from evalsheet.tasks.scores.study import ScoresStudy, chance_of, choose_ks, scores_study, sort_items
from evalsheet.tasks.scores.suite.analyses import by_benchmark
from evalsheet.tasks.scores.suite.findings import at_chance, losses_to_rivals
from evalsheet.tasks.scores.suite.study import suite_study
from evalsheet.tasks.scores.summary import scores_summary
from evalsheet.wording.numbers import number


def _prepare(card: ScoresCard, columns: Columns) -> ScoresStudy:
    _require_keys(card, columns.source)
    study = suite_study(card, columns) if card.benchmark else _plain_study(card, columns)
    parts = list(study.benchmarks.values()) or [study]
    if card.k and not any(part.model.is_pass_or_fail for part in parts):
        fix = "Remove `k`, or set `values`."
        raise InputError(columns.source.problem(("k",), "pass@k needs scores of 0 or 1.", fix))
    headline = choose_headline(columns, study.scorecard, study.headline)
    has_chance = any(part.card.baseline.value is not None for part in parts)
    unlike = next(filter(None, map(_unlike_grading, parts)), None)
    return replace(
        study,
        headline=headline,
        judged_on=[headline],
        key_metrics=supported(study.scorecard, headline, *study.scorecard),
        group_metrics=[headline],
        setup={"cases": card.unit or "items", "trained_baseline": has_chance, "expects_repeated_ids": True},
        checks=(unlike or measured_elsewhere(card, "The grades were", "one grader and one scale served every model"),),
        has_several_prompts=bool(columns.items.prompts),
    )


def _plain_study(card: ScoresCard, columns: Columns) -> ScoresStudy:
    direction = read_direction(card, columns)
    dataset, models = sort_items(columns, read_scores(card, columns, direction))
    rows = scored_rows(card, dataset, models.model)
    chances = chance_of(card, columns.source, ("baseline",), is_share=models.model.is_pass_or_fail)
    return scores_study(card, dataset, rows, models, direction, chances, choose_ks(card, models.model, rows, direction))


def _require_keys(card: ScoresCard, source: CardSource) -> None:
    """A log can supply these, so the card alone is not asked for them."""
    if not card.score_columns:
        raise InputError(source.problem(("score",), "the key `score` is missing or blank.", "Give `score` a value."))
    if (card.k or card.tries) and not card.id:
        cause = "pass@k needs to know which samples are of one item."
        raise InputError(source.problem(("k" if card.k else "tries",), cause, "Add `id`."))
    if card.benchmarks and not card.benchmark:
        cause = "nothing says which rows are of which benchmark."
        raise InputError(source.problem(("benchmarks",), cause, "Add `benchmark`, the column that names each row's."))


def _unlike_grading(study: Study[ScoresCard, ScoresPredictions]) -> Check | None:
    """Fractions beside percentages are the one difference in grading that the numbers give away."""
    models, rows = study.models, study.rows
    ours = np.abs(rows.of(models.model.scores)).max()
    for name, other in (models.rivals | ({"baseline": models.baseline} if models.baseline else {})).items():
        low, high = sorted([ours, np.abs(rows.of(other.scores)).max()])
        if 0 < low <= 1 and high > OTHER_UNITS:
            detail = f"Of the model and “{name}”, one never scores over 1 and the other reaches {number(high)}."
            return SAME_MEASURE(status="checked", holds=False, detail=detail)
    return None


def _merging(card: ScoresCard) -> Merging:
    scores = by_model(card, card.score)
    unfit = [key for key in ("k", "tries", "benchmark") if getattr(card, key)]
    numbers = [Number(name) for name in dict.fromkeys(scores.values())]
    return Merging(numbers, scores, None, unfit, needs_single_ids=True)


EVALUATION = Evaluation(
    metrics=METRICS,
    prepare=_prepare,
    analyses=(score_spread, pass_at_k, by_benchmark, what_benchmarks_leave_out),
    summarise=scores_summary,
    findings=(losses_to_rivals, at_chance),
    open=open_scores,
    merging=_merging,
)
