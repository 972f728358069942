"""From the card and its queries to a study, and what is made of it."""

from evalsheet.analysis.checklist import SAME_ROWS
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.units import Gathered
from evalsheet.tasks.ranking.analyses import RankingStudy, cutoffs, lists_and_judgments, wins_and_losses
from evalsheet.tasks.ranking.baselines import hardest_rule, ranking_baselines
from evalsheet.tasks.ranking.card import RankingCard
from evalsheet.tasks.ranking.findings import FINDINGS
from evalsheet.tasks.ranking.metrics import HIT_RATE, METRICS, NDCG, PRECISION, RECALL, metrics_at
from evalsheet.tasks.ranking.read import open_queries
from evalsheet.tasks.ranking.summary import ranking_summary

_SAME_QUERIES = "Every model is scored on every judged query, by one set of judgments."


def _prepare(card: RankingCard, columns: Columns) -> RankingStudy:
    assert isinstance(columns, Gathered)
    dataset, models = sort_rows(columns, columns.found.models)
    rows = scored_rows(card, dataset, models.model)
    scorecard, metrics = models.model.on(rows), metrics_at(card.main_k)
    headline = choose_headline(columns, scorecard, metrics[NDCG.key])
    rule, simple = hardest_rule(models.model)
    # Where there are more relevant items than places, even the best list has a low recall.
    third = PRECISION if rows.of(models.model.truth).mean() >= card.main_k else RECALL
    return RankingStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        ranking_baselines(models.model, rule, simple, headline, card.baseline.value),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, metrics[HIT_RATE.key], metrics[third.key]),
        group_metrics=[headline],
        setup={"cases": card.unit or "queries", "trained_baseline": card.baseline.value is not None},
        checks=(SAME_ROWS(status="checked", holds=True, detail=_SAME_QUERIES),),
        rule=(f"the predictions in column “{card.baseline.column}”", models.baseline)
        if models.baseline
        else (rule, simple),
        never_judged=columns.found.never_judged,
    )


EVALUATION = Evaluation(
    metrics=METRICS,
    open=open_queries,
    prepare=_prepare,
    analyses=(cutoffs, wins_and_losses, lists_and_judgments),
    findings=FINDINGS,
    summarise=ranking_summary,
)
