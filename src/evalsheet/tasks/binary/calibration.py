"""The reliability diagram, and the measures that say how the probabilities are off."""

from collections.abc import Iterator

from evalsheet.analysis.calibration import diagnostics, diagram
from evalsheet.analysis.records import estimates
from evalsheet.analysis.sweep import ranked
from evalsheet.estimators.reliability import Reliability
from evalsheet.metrics.calibration import ECE
from evalsheet.results import Record, Skipped
from evalsheet.tasks.binary.study import BinaryStudy
from evalsheet.tasks.binary.thresholds import plan


def calibration(study: BinaryStudy) -> Iterator[Record]:
    if not (scores := ranked(study.scorecard)):
        return
    if not isinstance(estimator := study.scorecard.get(ECE), Reliability):
        yield Skipped(topic="Calibration and the decision curve", reason="Ranking scores are not probabilities.")
        return
    yield diagram(study.model, scores, estimator, plan(study).cuts)
    yield from estimates(diagnostics(study.model, study.scorecard))
    for name, scorecard in study.rivals.items():
        if ECE in scorecard:
            yield from estimates(diagnostics(study.models.rivals[name], scorecard), model=name)
