"""From the card and its columns to a study, and what is made of it."""

from evalsheet.analysis.classes import OF_ONE_CLASS
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import Study, training_rows
from evalsheet.analysis.tuning import aim_of
from evalsheet.dataset.columns import Columns
from evalsheet.metrics import classes
from evalsheet.metrics.calibration import ECE, MCE
from evalsheet.metrics.classes import (
    EXACT_MATCH,
    HAMMING_LOSS,
    MACRO_F1,
    MICRO_F1,
    MICRO_PRECISION,
    MICRO_RECALL,
    ROC_AUC,
)
from evalsheet.metrics.probabilities import BRIER
from evalsheet.results import Tuning
from evalsheet.tasks.multilabel.analyses import MultilabelStudy, each_label, label_thresholds
from evalsheet.tasks.multilabel.baselines import LabelGuesses
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.findings import miscalibrated
from evalsheet.tasks.multilabel.read import read_multilabel
from evalsheet.tasks.multilabel.summary import multilabel_summary
from evalsheet.tasks.multilabel.tuning import tune_models


def _prepare(card: MultilabelCard, columns: Columns) -> MultilabelStudy:
    dataset, models = sort_rows(columns, read_multilabel(card, columns))
    rows, tuning = scored_rows(card, dataset, models.model), None
    if target := card.threshold.target:
        models = tune_models(card, columns, models, dataset, rows)
        tuning = Tuning(metric=aim_of(target).key, at_least=target.recall or target.precision, on="validation")
    scorecard, training = models.model.on(rows), training_rows(dataset, rows)
    default_threshold = MICRO_F1 in scorecard and not card.prediction and not card.threshold.is_chosen
    by_ranking = default_threshold or MICRO_F1 not in scorecard
    headline = choose_headline(columns, scorecard, ROC_AUC if by_ranking else MICRO_F1)
    key_metrics = [classes.AVERAGE_PRECISION] if by_ranking else [MICRO_RECALL, MICRO_PRECISION, EXACT_MATCH, MACRO_F1]
    group_metrics = [] if by_ranking else [MICRO_RECALL, HAMMING_LOSS]
    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        LabelGuesses(models.model, training or rows).baselines,
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *key_metrics)[:4],
        group_metrics=supported(scorecard, headline, *group_metrics),
        setup={
            "cases": card.unit or "cases",
            "classes": models.model.names,
            "default_threshold": default_threshold,
            "logit_threshold": card.score_type == "logit",
            "tuning": tuning,
            "trained_baseline": bool(training),
        },
    )


EVALUATION = Evaluation(
    metrics=(*classes.OF_LABELS, *OF_ONE_CLASS, BRIER, ECE, MCE),
    prepare=_prepare,
    analyses=(each_label, label_thresholds),
    findings=(miscalibrated,),
    summarise=multilabel_summary,
)
