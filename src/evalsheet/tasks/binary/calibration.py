"""The reliability diagram, and the measures that say how the probabilities are off."""

from collections.abc import Iterator

from evalsheet.analysis.calibration import diagram
from evalsheet.analysis.records import estimates
from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.events import ExpectedEvents
from evalsheet.estimators.fits import BrierParts, FittedLine
from evalsheet.estimators.reliability import Reliability
from evalsheet.metrics.calibration import (
    ECE,
    INTERCEPT,
    MCE,
    OBSERVED_EXPECTED,
    RELIABILITY,
    RESOLUTION,
    SLOPE,
    UNCERTAINTY,
)
from evalsheet.metrics.decisions import BASE_RATE
from evalsheet.predictions.two_class import TwoClassPredictions
from evalsheet.results import Record, Skipped
from evalsheet.tasks.binary.study import BinaryStudy


def calibration(study: BinaryStudy) -> Iterator[Record]:
    if not (scores := ranked(study.scorecard)):
        return
    if not isinstance(estimator := study.scorecard.get(ECE), Reliability):
        yield Skipped(topic="Calibration and the decision curve", reason="Ranking scores are not probabilities.")
        return
    yield diagram(study.model, scores, estimator, study.plan.cuts).stored()
    yield from estimates(_diagnostics(study.model, study.scorecard))
    for name, scorecard in study.rivals.items():
        if ECE in scorecard:
            yield from estimates(_diagnostics(study.models.rivals[name], scorecard), model=name)


def _diagnostics(model: TwoClassPredictions, scorecard: Scorecard) -> Scorecard:
    """The calibration slope and intercept (Cox, 1958) and the parts of the Brier score.

    These take a fit each, so they are given for all the rows and not for every slice.
    """
    scores = ranked(scorecard)
    assert scores
    log_odds, parts = model.to_log_odds(scores.scores), BrierParts(scores, model.to_probability, scorecard[BASE_RATE])
    return {
        MCE: scorecard[ECE],
        OBSERVED_EXPECTED: ExpectedEvents(scores, model.to_probability(scores.scores)),
        SLOPE: FittedLine(scores, log_odds, intercept=True, slope=True),
        INTERCEPT: FittedLine(scores, log_odds, intercept=True, slope=False),
        **dict.fromkeys((RELIABILITY, RESOLUTION, UNCERTAINTY), parts),
    }
