"""How well a language model predicts text."""

from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.documents import LanguageStudy, documents
from evalsheet.analysis.items import what_benchmarks_leave_out
from evalsheet.analysis.study import Study
from evalsheet.card.generative import PerplexityCard
from evalsheet.data.columns import Columns
from evalsheet.metrics.generative import BITS_PER_BYTE, PERPLEXITY
from evalsheet.models.language import blind_guess, read_language_models
from evalsheet.tasks.task import Task, choose_headline, scored_rows, sort_rows, supported
from evalsheet.wording.generative import perplexity_summary


def _prepare(card: PerplexityCard, columns: Columns) -> LanguageStudy:
    dataset, models = sort_rows(columns, read_language_models(card, columns))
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


LANGUAGE = Task(
    metrics=(PERPLEXITY, BITS_PER_BYTE),
    prepare=_prepare,
    analyses=(documents, what_benchmarks_leave_out),
    summarise=perplexity_summary,
)
