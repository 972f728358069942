"""From the card and its columns to a study, and what is made of it."""

from functools import partial
from typing import Any

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.dataset.columns import Columns
from evalsheet.estimators.estimator import Scorecard
from evalsheet.metrics.metric import Metric
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.text import analyses, findings, metrics
from evalsheet.tasks.text.analyses import TextStudy
from evalsheet.tasks.text.card import TextCard
from evalsheet.tasks.text.predictions import TextPredictions
from evalsheet.tasks.text.read import read_texts
from evalsheet.tasks.text.summary import text_summary


def _prepare(card: TextCard, columns: Columns) -> TextStudy:
    texts = read_texts(card, columns)
    dataset, models = sort_rows(columns, texts.models)
    constant = texts.constant and texts.constant.take(dataset.order)
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, models.model.usual_metric)
    second = (metrics.WER, metrics.CER, metrics.BLEU, metrics.CHRF, metrics.LENIENT_MATCH)
    is_trained = card.baseline.value is not None or bool(constant and dataset.training and dataset.training.has_truth)
    return TextStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(_baselines, card, scorecard, headline, constant),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *second),
        group_metrics=[headline],
        setup={"cases": card.cases, "trained_baseline": is_trained},
        plan=texts.plan,
        unrelated=texts.unrelated,
        signatures=texts.signatures,
    )


def _baselines(
    card: TextCard, whole: Scorecard, headline: Metric[Any], constant: TextPredictions | None, scorecard: Scorecard
) -> Baselines:
    """Any working model beats writing nothing, so that is the baseline only of one that fails to."""
    found: Baselines = {}
    rates = supported(whole, metrics.WER, metrics.CER, metrics.LENIENT_ERROR_RATE)
    if headline in rates and whole[headline].value(headline) >= 1:
        found = fixed_baselines(scorecard, "writing nothing at all", dict.fromkeys(rates, 1.0))
    if constant:
        guessed = constant.on(scorecard[headline].rows)
        for metric in supported(scorecard, metrics.EXACT_MATCH, metrics.LENIENT_MATCH):
            found[metric] = Baseline("always giving the commonest answer", guessed[metric])
    if card.baseline.value is not None:
        found |= fixed_baselines(scorecard, "the declared score", {headline: card.baseline.value})
    return found


EVALUATION = Evaluation(
    metrics=metrics.METRICS,
    prepare=_prepare,
    analyses=(
        analyses.reading,
        analyses.spread,
        analyses.by_length,
        analyses.bleu_parts,
        analyses.what_text_metrics_leave_out,
    ),
    findings=(findings.unrelated_outputs, findings.formatting, findings.empty_outputs),
    summarise=text_summary,
)
