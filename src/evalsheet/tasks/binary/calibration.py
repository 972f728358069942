"""The reliability diagram, and the measures that say how the probabilities are off."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from evalsheet.analysis.calibration import diagram
from evalsheet.analysis.records import estimates
from evalsheet.analysis.sweep import ranked
from evalsheet.arrays import Floats
from evalsheet.estimators.estimator import Scorecard
from evalsheet.estimators.events import ExpectedEvents
from evalsheet.estimators.fits import BrierParts, FittedLine
from evalsheet.estimators.reliability import Reliability
from evalsheet.estimators.rows import Rows
from evalsheet.estimators.scores import Scores
from evalsheet.estimators.smooth import smooth_curve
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
from evalsheet.results.calibration import SmoothCurve
from evalsheet.tasks.binary.study import BinaryStudy


@dataclass(frozen=True)
class Calibrated:
    """A model's probabilities on some rows, with the fits that say how they are off."""

    model: TwoClassPredictions
    scores: Scores

    @classmethod
    def on(cls, model: TwoClassPredictions, rows: Rows) -> Self:
        assert model.scores is not None
        return cls(model, Scores(rows, model.truth, model.scores))

    @cached_property
    def events(self) -> ExpectedEvents:
        return ExpectedEvents(self.scores.rows, self.scores.truth, self.model.chances(self.scores.rows))

    @cached_property
    def scorecard(self) -> Scorecard:
        """Observed over expected, and the calibration slope and intercept (Cox, 1958)."""
        return {
            OBSERVED_EXPECTED: self.events,
            SLOPE: FittedLine(self.scores, self._log_odds, intercept=True, slope=True),
            INTERCEPT: FittedLine(self.scores, self._log_odds, intercept=True, slope=False),
        }

    def curve(self, fewest: int) -> SmoothCurve | None:
        return smooth_curve(self.scores, self._log_odds, fewest)

    @cached_property
    def _log_odds(self) -> Floats:
        return self.model.to_log_odds(self.scores.scores)


def calibration(study: BinaryStudy) -> Iterator[Record]:
    if not (scores := ranked(study.scorecard)):
        return
    if not isinstance(estimator := study.scorecard.get(ECE), Reliability):
        yield Skipped(topic="Calibration and the decision curve", reason="Ranking scores are not probabilities.")
        return
    yield diagram(study.model, scores, estimator, study.plan.cuts).stored()
    yield from _diagnostics(study, study.model, study.scorecard, "model")
    if study.model.within:
        reason = "They rest on the order of every single row, and the rows were too many to hold."
        yield Skipped(topic="The parts of the Brier score", reason=reason)
    for name, scorecard in study.rivals.items():
        if ECE in scorecard:
            yield from _diagnostics(study, study.models.rivals[name], scorecard, name)


def _diagnostics(study: BinaryStudy, model: TwoClassPredictions, scorecard: Scorecard, name: str) -> Iterator[Record]:
    """These take a fit each, so they are not on the scorecard that every slice gets."""
    scores = ranked(scorecard)
    assert scores
    own, parts = Calibrated(model, scores), BrierParts(scores, model.to_probability, scorecard[BASE_RATE])
    of_brier = {} if model.within else dict.fromkeys((RELIABILITY, RESOLUTION, UNCERTAINTY), parts)
    yield from estimates({MCE: scorecard[ECE], **own.scorecard, **of_brier}, model=name)
    if curve := own.curve(study.dataset.fewest):
        yield curve.stored(name)
