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
    if not study.card.baseline.column and study.card.baseline.value is None:
        reason = "The card gives none. `baseline` takes a value from the training data, or a column of predictions."
        yield Skipped(topic="A baseline from outside these rows", reason=reason)


def protocol(study: Study[Any, Any]) -> Iterator[Record]:
    """What no file of predictions can show, so that its absence is never taken for a pass."""
    yield Skipped(
        topic="Whether these rows were kept out of training and tuning",
        reason="The predictions cannot show it. If they were not, the results are too good by an unknown amount.",
    )
    yield Skipped(
        topic="Whether the rows are independent",
        reason="The intervals assume so. Rows that share a person, a site or a period would need wider ones.",
    )
    yield Skipped(
        topic="Other data, and other training runs",
        reason="The intervals cover chance in which rows were scored, and not a change in the world or in the model.",
    )
