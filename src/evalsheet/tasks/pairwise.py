"""A judge's verdicts between the model's answers and another side's."""

from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.items import what_benchmarks_leave_out
from evalsheet.analysis.judge import JudgedStudy, length_apart_from_position, order_check, verdicts, wins_by_length
from evalsheet.analysis.study import Study
from evalsheet.card.generative import PairwiseCard
from evalsheet.data.columns import Columns
from evalsheet.metrics.generative import CONSISTENCY, HUMAN_AGREEMENT, LENGTH_ADJUSTED, OF_PAIRS, WIN_RATE
from evalsheet.models.judged import judge_baselines, read_judged
from evalsheet.tasks.task import Task, choose_headline, scored_rows, sort_rows, supported
from evalsheet.wording.generative import pairwise_summary


def _prepare(card: PairwiseCard, columns: Columns) -> JudgedStudy:
    dataset, models = sort_rows(columns, read_judged(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, WIN_RATE)
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        judge_baselines(models.model, rows, card.baseline.value),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, WIN_RATE, LENGTH_ADJUSTED, CONSISTENCY, HUMAN_AGREEMENT)[:4],
        group_metrics=supported(scorecard, headline, WIN_RATE, HUMAN_AGREEMENT),
        setup={"cases": card.unit or "pairs of answers", "trained_baseline": True},
        checks=(measured_elsewhere(card, "The verdicts were", "every model had the same judge, opponent and order"),),
    )


PAIRWISE = Task(
    metrics=OF_PAIRS,
    prepare=_prepare,
    analyses=(verdicts, order_check, wins_by_length, length_apart_from_position, what_benchmarks_leave_out),
    summarise=pairwise_summary,
)
