"""A judge's verdicts between the model's answers and another side's."""

from functools import partial

from evalsheet.analysis.items import what_benchmarks_leave_out
from evalsheet.analysis.judge import JudgedStudy, verdicts, wins_by_length
from evalsheet.analysis.study import Study
from evalsheet.card.generative import PairwiseCard
from evalsheet.data.columns import Columns
from evalsheet.metrics.generative import CONSISTENCY, HUMAN_AGREEMENT, LENGTH_ADJUSTED, OF_PAIRS, WIN_RATE
from evalsheet.models.judged import even_baselines, read_judged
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
        partial(even_baselines, win_rate=card.baseline.value),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, WIN_RATE, LENGTH_ADJUSTED, CONSISTENCY, HUMAN_AGREEMENT)[:4],
        group_metrics=supported(scorecard, headline, WIN_RATE, HUMAN_AGREEMENT),
        setup={"cases": card.unit or "pairs of answers", "trained_baseline": True},
    )


PAIRWISE = Task(
    metrics=OF_PAIRS,
    prepare=_prepare,
    analyses=(verdicts, wins_by_length, what_benchmarks_leave_out),
    summarise=pairwise_summary,
)
