"""A study of graded items, whether they are one benchmark or a whole suite."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evalsheet.analysis.preparation import sort_rows
from evalsheet.analysis.study import Study
from evalsheet.arrays import Ints
from evalsheet.card.source import CardSource
from evalsheet.card.yaml import KeyPath
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.errors import InputError
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.rows import Rows
from evalsheet.predictions.protocol import Baselines, Models, fixed_baselines
from evalsheet.reading.keys import combine, set_apart
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.direction import Direction
from evalsheet.tasks.scores.metrics import pass_at
from evalsheet.tasks.scores.predictions import ScoresPredictions

Chances = Callable[[Rows], list[float]]
"""The chance level of each benchmark that some rows are of. Empty unless they all have one."""
_USUAL_KS = (1, 2, 5, 10, 20, 50, 100)


@dataclass(frozen=True, kw_only=True)
class ScoresStudy(Study[ScoresCard, ScoresPredictions]):
    direction: Direction
    chances: Chances
    ks: list[int]
    """The numbers of tries at which pass@k is given. Empty where it does not apply."""
    has_several_prompts: bool = False


def sort_items(columns: Columns, models: Models[ScoresPredictions]) -> tuple[Dataset, Models[ScoresPredictions]]:
    dataset, models = sort_rows(columns, models)
    if columns.card.count and dataset.ids is not None and (items := models.model.items) is not None:
        # The cases of a counted row are separate items, and not tries of one.
        cases = combine(items, set_apart(dataset.ids))
        models = models.map(lambda model: replace(model, items=cases))
    return dataset, models


def scores_study(
    card: ScoresCard,
    dataset: Dataset,
    rows: Rows,
    models: Models[ScoresPredictions],
    direction: Direction,
    chances: Chances,
    ks: list[int],
) -> ScoresStudy:
    mean, tries = models.model.metric, None
    if ks and (ks[-1] > 1 or direction.mark == "fault"):
        tries = ks[-1], replace(pass_at(ks[-1], *direction), decimals=mean.decimals)
        models = models.map(lambda model: replace(model, tries=tries))

    def by_chance(scorecard: Scorecard) -> Baselines:
        if not (levels := chances(scorecard[mean].rows)):
            return {}
        in_tries = {tries[1]: pass_by_chance(levels, tries[0])} if tries else {}
        return fixed_baselines(scorecard, "chance", {mean: sum(levels) / len(levels)} | in_tries)

    scorecard = models.model.on(rows)
    return ScoresStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        by_chance,
        mean,
        judged_on=[mean],
        key_metrics=list(scorecard),
        group_metrics=[mean],
        direction=direction,
        chances=chances,
        ks=ks,
    )


def pass_by_chance(chances: list[float], k: int) -> float:
    """The pass@k of independent guesses, each right with its benchmark's chance."""
    return sum(1 - (1 - chance) ** k for chance in chances) / len(chances)


def chance_of(card: ScoresCard, source: CardSource, keys: KeyPath, *, is_share: bool) -> Chances:
    chance = card.baseline.value
    if chance is not None and is_share and not 0 <= chance <= 1:
        raise InputError(source.problem(keys, "a chance lies between 0 and 1.", "Write 25% as 0.25."))
    return lambda _: [] if chance is None else [chance]


def choose_ks(card: ScoresCard, model: ScoresPredictions, rows: Rows, direction: Direction) -> list[int]:
    if model.items is None or not model.is_pass_or_fail or (direction.mark == "fault" and not card.k):
        return []
    if card.k:
        return sorted(set(card.k))
    fewest = int(tries_of_items(model, rows).min())
    return [*(k for k in _USUAL_KS if k < fewest), fewest] if fewest > 1 else []


def tries_of_items(model: ScoresPredictions, rows: Rows) -> Ints:
    items = rows.index if model.items is None else rows.of(model.items)
    return np.unique(items, return_counts=True)[1]
