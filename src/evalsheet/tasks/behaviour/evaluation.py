"""From the card and its columns to a study, and what is made of it."""

from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows
from evalsheet.analysis.study import Study
from evalsheet.dataset.columns import Columns
from evalsheet.estimators.estimator import Scorecard
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.behaviour.analyses import BehaviourStudy, failures
from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.behaviour.findings import behaviour_failure
from evalsheet.tasks.behaviour.metrics import FAILURE_RATE, METRICS
from evalsheet.tasks.behaviour.read import read_behaviour
from evalsheet.tasks.behaviour.summary import ONE_LABEL, behaviour_summary
from evalsheet.wording.numbers import percent


def _prepare(card: BehaviourCard, columns: Columns) -> BehaviourStudy:
    dataset, models = sort_rows(columns, read_behaviour(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard, rate = models.model.on(rows), card.baseline.value
    headline = choose_headline(columns, scorecard, FAILURE_RATE)
    constant = models.model.with_commonest_label(rows)
    outputs = [card, *map(card.outputs, card.compare.values())]
    has_ready_verdicts = card.baseline.column or any(each.passed for each in outputs)
    same_rule = measured_elsewhere(card, "The verdicts were", "one rule judged every model")

    def baselines(scorecard: Scorecard) -> Baselines:
        if rate is not None:
            return fixed_baselines(scorecard, f"a failure rate of {percent(rate, 4)}", {FAILURE_RATE: rate})
        if not constant:
            return {}
        estimator = constant.on(scorecard[FAILURE_RATE].rows)[FAILURE_RATE]
        return {FAILURE_RATE: Baseline(ONE_LABEL, estimator)}

    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        baselines,
        headline,
        judged_on=[headline],
        key_metrics=[headline],
        group_metrics=[headline],
        setup={"cases": card.unit or "test cases", "trained_baseline": rate is not None},
        checks=(same_rule,) if has_ready_verdicts else (),
    )


EVALUATION = Evaluation(
    metrics=METRICS,
    prepare=_prepare,
    analyses=(failures,),
    findings=(behaviour_failure,),
    summarise=behaviour_summary,
)
