"""From the card and its sentences to a study, and what is made of it."""

from evalsheet.analysis.checklist import SAME_ROWS
from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.preparation import choose_headline, scored_rows, sort_rows, supported
from evalsheet.analysis.study import Study
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.units import Gathered
from evalsheet.estimators.estimator import Scorecard
from evalsheet.predictions.protocol import Baseline, Baselines, fixed_baselines
from evalsheet.tasks.spans.analyses import SpansStudy, each_type, outcomes
from evalsheet.tasks.spans.card import SpansCard
from evalsheet.tasks.spans.findings import unmatched_types, worse_on_a_type
from evalsheet.tasks.spans.metrics import MICRO_F1, MICRO_PRECISION, MICRO_RECALL, OF_ONE_TYPE, OVERALL
from evalsheet.tasks.spans.read import open_sentences
from evalsheet.tasks.spans.summary import spans_summary
from evalsheet.wording.numbers import setting

_MATCHED = "Each sentence has as many tokens for every model, and the same true tags wherever those are given."
_POOLED = MICRO_F1, MICRO_RECALL, MICRO_PRECISION


def _prepare(card: SpansCard, columns: Columns) -> SpansStudy:
    assert isinstance(columns, Gathered)
    dataset, models = sort_rows(columns, columns.found)
    rows = scored_rows(card, dataset, models.model)
    scorecard = models.model.on(rows)
    headline = choose_headline(columns, scorecard, MICRO_F1)

    def baselines(scorecard: Scorecard) -> Baselines:
        """Marking nothing scores 0, which any guess would beat."""
        at_random = models.model.by_chance(scorecard[MICRO_F1].rows)
        found = {metric: Baseline("putting its marks at random places", at_random) for metric in _POOLED}
        if (value := card.baseline.value) is not None:
            found |= fixed_baselines(scorecard, f"the card’s baseline of {setting(value)}", {headline: value})
        return found

    return Study(
        card,
        dataset,
        rows,
        models,
        scorecard,
        baselines,
        headline,
        judged_on=[headline],
        key_metrics=supported(scorecard, headline, *_POOLED),
        group_metrics=supported(scorecard, headline, *_POOLED),
        checks=(SAME_ROWS(status="checked", holds=True, detail=_MATCHED),) if columns.rival_files else (),
        setup={
            "cases": card.unit or "sentences",
            "classes": models.model.types,
            "trained_baseline": card.baseline.value is not None,
        },
    )


EVALUATION = Evaluation(
    metrics=(*OVERALL, *OF_ONE_TYPE),
    open=open_sentences,
    prepare=_prepare,
    analyses=(each_type, outcomes),
    findings=(unmatched_types, worse_on_a_type),
    summarise=spans_summary,
)
