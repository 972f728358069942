"""Every metric on all the rows, beside its baseline."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.records import against_baseline, estimates
from evalsheet.analysis.study import Study
from evalsheet.results import Record, Skipped


def overall(study: Study[Any, Any]) -> Iterator[Record]:
    yield from estimates(study.scorecard)
    for metric, sample in study.scorecard.items():
        yield from against_baseline(metric, sample, study.baselines[metric])
    if not study.card.baseline.column and not study.setup["trained_baseline"]:
        reason = (
            "The card gives none. `baseline` takes a value from the training data or a column of predictions, and "
            "`split` finds the training rows."
        )
        yield Skipped(topic="A baseline from outside these rows", reason=reason)
