"""From the card and its columns to a study, and what is made of it."""

from functools import partial
from typing import Any

from evalsheet.analysis.classes import OF_ONE_CLASS, each_class
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import training_rows
from evalsheet.arrays import Floats
from evalsheet.dataset.columns import Columns
from evalsheet.metrics import classes
from evalsheet.metrics.calibration import MCE, TEMPERATURE
from evalsheet.metrics.classes import ACCURACY, BALANCED_ACCURACY, MACRO_F1, MCC, ROC_AUC
from evalsheet.metrics.metric import Metric
from evalsheet.tasks.multiclass import ordered
from evalsheet.tasks.multiclass.analyses import confusions, top_k
from evalsheet.tasks.multiclass.baselines import class_baselines
from evalsheet.tasks.multiclass.card import MulticlassCard
from evalsheet.tasks.multiclass.confidence import confidence, temperature_scaling
from evalsheet.tasks.multiclass.merging import cuts, merging
from evalsheet.tasks.multiclass.read import read_multiclass
from evalsheet.tasks.multiclass.study import MulticlassStudy
from evalsheet.tasks.multiclass.summary import multiclass_summary


def _prepare(card: MulticlassCard, columns: Columns) -> MulticlassStudy:
    models = read_multiclass(card, columns)
    # By confidence first, so that the order of the classes' columns does not decide the order of the rows.
    dataset, models = sort_rows(columns, models, models.model.confidence)
    model, rows = models.model, scored_rows(card, dataset, models.model)
    scorecard, training = model.on(rows), training_rows(dataset, rows)
    usual = _usual_headline(card, model.shares(rows))
    headline, top = choose_headline(columns, scorecard, usual), model.top_k[1] if model.top_k else MCC
    of_the_order = ordered.QUADRATIC_KAPPA, ordered.RANKED_PROBABILITY_SCORE
    return MulticlassStudy(
        card,
        dataset,
        rows,
        models,
        scorecard,
        partial(class_baselines, model, model.shares(training or rows), "the training" if training else "these rows’"),
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *of_the_order, ACCURACY, BALANCED_ACCURACY, MACRO_F1, top, MCC)[:4],
        group_metrics=supported(scorecard, headline, usual),
        setup={"cases": card.unit or "cases", "classes": model.names, "trained_baseline": bool(training)},
    )


def _usual_headline(card: MulticlassCard, shares: Floats) -> Metric[Any]:
    """Where one class dominates, always choosing it is more accurate than many a useful model."""
    if card.ordered:
        return ordered.QUADRATIC_KAPPA
    if shares.max() <= max(0.5, 2 * shares[shares > 0].min()):
        return ACCURACY
    # Even the true probabilities may always put that class first, so scores alone are judged by their ranking.
    return BALANCED_ACCURACY if card.prediction or card.baseline.column else ROC_AUC


EVALUATION = Evaluation(
    metrics=(*ordered.METRICS, *classes.OF_CLASSES, MCE, TEMPERATURE, classes.ANSWERED, *OF_ONE_CLASS),
    prepare=_prepare,
    analyses=(each_class, confusions, top_k, confidence, temperature_scaling),
    summarise=multiclass_summary,
    merging=merging,
    cuts=cuts,
)
