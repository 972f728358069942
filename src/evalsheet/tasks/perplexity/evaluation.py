"""From the card and its columns to a study, and what is made of it."""

from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import Study
from evalsheet.dataset.columns import Columns
from evalsheet.tasks.perplexity.analyses import PerplexityStudy, documents, what_perplexity_leaves_out
from evalsheet.tasks.perplexity.baselines import blind_guess
from evalsheet.tasks.perplexity.card import PerplexityCard
from evalsheet.tasks.perplexity.metrics import METRICS, PERPLEXITY
from evalsheet.tasks.perplexity.read import read_perplexity
from evalsheet.tasks.perplexity.summary import perplexity_summary


def _prepare(card: PerplexityCard, columns: Columns) -> PerplexityStudy:
    dataset, models = sort_rows(columns, read_perplexity(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, PERPLEXITY)
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        blind_guess(models.model, scorecard, card.baseline.value),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *scorecard),
        group_metrics=supported(scorecard, headline, *scorecard),
        setup={"cases": card.unit or "documents", "trained_baseline": card.baseline.value is not None},
        checks=(measured_elsewhere(card, "The log probabilities were", "all are natural logs of the same text"),),
    )


EVALUATION = Evaluation(
    metrics=METRICS,
    prepare=_prepare,
    analyses=(documents, what_perplexity_leaves_out),
    summarise=perplexity_summary,
)
