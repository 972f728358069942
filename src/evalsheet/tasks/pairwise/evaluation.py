"""From the card and its columns to a study, and what is made of it."""

from functools import partial

from evalsheet.analysis.benchmarks import what_benchmarks_leave_out
from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import Doubt, Study
from evalsheet.card.gates import Gate
from evalsheet.dataset.columns import Columns
from evalsheet.tasks.pairwise.analyses import (
    PairwiseStudy,
    checks_not_made,
    length_apart_from_position,
    order_check,
    verdicts,
    wins_by_length,
)
from evalsheet.tasks.pairwise.baselines import pairwise_baselines
from evalsheet.tasks.pairwise.card import PairwiseCard
from evalsheet.tasks.pairwise.findings import length_bias, position_bias
from evalsheet.tasks.pairwise.logs import open_pairs
from evalsheet.tasks.pairwise.metrics import (
    CONSISTENCY,
    HUMAN_AGREEMENT,
    LENGTH_ADJUSTED,
    OF_PAIRS,
    SWAYED_BY_ORDER,
    WIN_RATE,
)
from evalsheet.tasks.pairwise.read import read_pairwise
from evalsheet.tasks.pairwise.summary import pairwise_summary


def _prepare(card: PairwiseCard, columns: Columns) -> PairwiseStudy:
    dataset, models = sort_rows(columns, read_pairwise(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, WIN_RATE)
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        pairwise_baselines(models.model, rows, card.baseline.value),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, WIN_RATE, LENGTH_ADJUSTED, CONSISTENCY, HUMAN_AGREEMENT)[:4],
        group_metrics=supported(scorecard, headline, WIN_RATE, HUMAN_AGREEMENT),
        setup={"cases": card.unit or "pairs of answers", "trained_baseline": True},
        checks=(measured_elsewhere(card, "The verdicts were", "every model had the same judge, opponent and order"),),
        doubt=partial(_doubt_about_order, card),
    )


def _doubt_about_order(card: PairwiseCard, gate: Gate) -> Doubt | None:
    """A lean to one position cancels only against another model that had the same position."""
    is_swayed = any(metric.key == gate.metric for metric in SWAYED_BY_ORDER)
    is_paired = gate.against in card.compare or bool(gate.against and card.baseline.column)
    if card.one_order and is_swayed and not is_paired:
        return Doubt("the judge saw the answers in one order only, and may favour that position", cuts_both_ways=True)
    return None


EVALUATION = Evaluation(
    metrics=OF_PAIRS,
    open=open_pairs,
    prepare=_prepare,
    analyses=(
        verdicts,
        checks_not_made,
        order_check,
        wins_by_length,
        length_apart_from_position,
        what_benchmarks_leave_out,
    ),
    findings=(position_bias, length_bias),
    summarise=pairwise_summary,
)
