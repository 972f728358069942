"""A suite of behavioural tests."""

from evalsheet.analysis.behaviour import BehaviourStudy, failures
from evalsheet.analysis.checklist import measured_elsewhere
from evalsheet.analysis.study import Study
from evalsheet.card.behaviour import BehaviourCard
from evalsheet.data.columns import Columns
from evalsheet.metrics.generative import FAILURE_RATE
from evalsheet.models.model import Baseline, Baselines, fixed_baselines
from evalsheet.models.tested import read_tested
from evalsheet.samples.sample import Scorecard
from evalsheet.tasks.task import Task, choose_headline, scored_rows, sort_rows
from evalsheet.wording.behaviour import behaviour_summary
from evalsheet.wording.numbers import percent


def _prepare(card: BehaviourCard, columns: Columns) -> BehaviourStudy:
    dataset, models = sort_rows(columns, read_tested(card, columns))
    rows = scored_rows(card, dataset, models.model)
    scorecard, rate = models.model.on(rows), card.baseline.value
    headline = choose_headline(columns, scorecard, FAILURE_RATE)
    constant = models.model.with_commonest_label(rows)
    is_judged_here = not (
        card.baseline.column or any(o.passed for o in (card, *map(card.outputs, card.compare.values())))
    )

    def baselines(scorecard: Scorecard) -> Baselines:
        if rate is not None:
            return fixed_baselines(scorecard, f"a failure rate of {percent(rate, 4)}", {FAILURE_RATE: rate})
        if not constant:
            return {}
        sample = constant.on(scorecard[FAILURE_RATE].rows)[FAILURE_RATE]
        return {FAILURE_RATE: Baseline("giving the commonest label wherever a case expects one", sample)}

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
        checks=()
        if is_judged_here
        else (measured_elsewhere(card, "The verdicts were", "one rule judged every model"),),
    )


BEHAVIOUR = Task(metrics=(FAILURE_RATE,), prepare=_prepare, analyses=(failures,), summarise=behaviour_summary)
