"""What a flag is worth where positives are more or less common than in these rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import expit, logit

from evalsheet.analysis.records import against_baseline, estimate
from evalsheet.estimators.estimator import Derived
from evalsheet.metrics.decisions import BALANCED_ACCURACY, BASE_RATE, FLAG_RATE, NPV, PRECISION, Confusion
from evalsheet.results import Record, Skipped
from evalsheet.tasks.binary.series import PrevalenceCurve
from evalsheet.tasks.binary.study import BinaryStudy

TOPIC = "Precision at other base rates"


def prevalence(study: BinaryStudy) -> Iterator[Record]:
    rates = sorted(set(study.card.prevalence))
    if not rates:
        yield Skipped(topic=TOPIC, reason="The card lists none under `prevalence`.")
        return
    if not study.model.decides:
        yield Skipped(topic=TOPIC, reason="It needs an operating `threshold`.")
        return
    estimator = study.scorecard[PRECISION]
    if np.isnan(estimator.value(BALANCED_ACCURACY)):
        for rate in rates:
            unknown = estimate(BALANCED_ACCURACY, estimator, at={"prevalence": rate})
            yield unknown.model_copy(update={"metric": PRECISION.key})
        yield Skipped(topic=TOPIC, reason="It needs both outcomes, and only one occurs in these rows.")
        return

    for rate in rates:
        shift, at = partial(Confusion.at_prevalence, prevalence=rate), {"prevalence": rate}
        shifted = Derived(estimator, shift)
        for metric in (PRECISION, NPV, FLAG_RATE):
            baseline = study.baselines[metric]
            yield estimate(metric, shifted, at=at)
            yield from against_baseline(
                metric, shifted, baseline._replace(estimator=Derived(baseline.estimator, shift)), at=at
            )

    known = logit([*rates, estimator.value(BASE_RATE)])
    grid = expit(np.linspace(known.min() - 1, min(known.max() + 1, 20), 40))
    curve = [
        estimate(PRECISION, Derived(estimator, partial(Confusion.at_prevalence, prevalence=rate))) for rate in grid
    ]
    precision, low, high = np.array([(point.value, point.low, point.high) for point in curve], float).T
    yield PrevalenceCurve(prevalence=grid, precision=precision, low=low, high=high).stored()
