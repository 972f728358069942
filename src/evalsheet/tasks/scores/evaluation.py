"""From the card and its columns to a study, and what is made of it."""

from dataclasses import replace

import numpy as np

from evalsheet.analysis.benchmarks import what_benchmarks_leave_out
from evalsheet.analysis.checklist import OTHER_UNITS, SAME_MEASURE, measured_elsewhere
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Baselines, Models, fixed_baselines
from evalsheet.reading.keys import combine, set_apart
from evalsheet.results import Check
from evalsheet.tasks.scores.analyses import ScoresStudy, pass_at_k, pass_by_chance, score_spread
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction, read_direction
from evalsheet.tasks.scores.metrics import METRICS, pass_at
from evalsheet.tasks.scores.predictions import ScoresPredictions
from evalsheet.tasks.scores.read import read_scores
from evalsheet.tasks.scores.summary import scores_summary
from evalsheet.wording.numbers import number

_USUAL_KS = (1, 2, 5, 10, 20, 50, 100)


def _prepare(card: ScoresCard, columns: Columns) -> ScoresStudy:
    _require_keys(card, columns.source)
    direction = read_direction(card, columns)
    dataset, models = sort_rows(columns, read_scores(card, columns, direction))
    if card.count and dataset.ids is not None and (items := models.model.items) is not None:
        # The cases of a counted row are separate items, and not tries of one.
        cases = combine(items, set_apart(dataset.ids))
        models = models.map(lambda model: replace(model, items=cases))
    rows, mean, chance = scored_rows(card, dataset, models.model), models.model.metric, card.baseline.value
    if chance is not None and models.model.is_pass_or_fail and not 0 <= chance <= 1:
        raise InputError(columns.source.problem(("baseline",), "a chance lies between 0 and 1.", "Write 25% as 0.25."))
    ks = _ks(card, columns, models.model, rows, direction)
    levels = {} if chance is None else {mean: chance}
    if ks and (ks[-1] > 1 or direction.mark == "fault"):
        k, metric = ks[-1], pass_at(ks[-1], *direction)
        models = models.map(lambda model: replace(model, tries=(k, metric)))
        if chance is not None:
            levels[metric] = pass_by_chance(chance, k)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, mean)

    def by_chance(scorecard: Scorecard) -> Baselines:
        return fixed_baselines(scorecard, "chance", levels)

    return ScoresStudy(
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
        setup={"cases": card.unit or "items", "trained_baseline": chance is not None, "expects_repeated_ids": True},
        checks=(_same_grading(card, models, rows),),
        direction=direction,
        ks=ks,
        has_several_prompts=bool(columns.items.prompts),
    )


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


def _ks(card: ScoresCard, columns: Columns, model: ScoresPredictions, rows: Rows, direction: Direction) -> list[int]:
    if card.k and not model.is_pass_or_fail:
        raise InputError(
            columns.source.problem(("k",), "pass@k needs scores of 0 or 1.", "Remove `k`, or set `values`.")
        )
    if model.items is None or not model.is_pass_or_fail or (direction.mark == "fault" and not card.k):
        return []
    if card.k:
        return sorted(set(card.k))
    fewest = int(np.unique(rows.of(model.items), return_counts=True)[1].min())
    return [*(k for k in _USUAL_KS if k < fewest), fewest] if fewest > 1 else []


def _same_grading(card: ScoresCard, models: Models[ScoresPredictions], rows: Rows) -> Check:
    """Fractions beside percentages are the one difference in grading that the numbers give away."""
    ours = np.abs(rows.of(models.model.scores)).max()
    for name, other in (models.rivals | ({"baseline": models.baseline} if models.baseline else {})).items():
        low, high = sorted([ours, np.abs(rows.of(other.scores)).max()])
        if 0 < low <= 1 and high > OTHER_UNITS:
            detail = f"Of the model and “{name}”, one never scores over 1 and the other reaches {number(high)}."
            return SAME_MEASURE(status="checked", holds=False, detail=detail)
    return measured_elsewhere(card, "The grades were", "one grader and one scale served every model")


EVALUATION = Evaluation(
    metrics=METRICS,
    prepare=_prepare,
    analyses=(score_spread, pass_at_k, what_benchmarks_leave_out),
    summarise=scores_summary,
)
