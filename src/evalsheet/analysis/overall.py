"""Every metric on all the rows, beside its baseline."""

from collections.abc import Iterator
from typing import Any

from evalsheet.analysis.records import against_baseline, estimates
from evalsheet.analysis.study import Study
from evalsheet.results import Record, Skipped


def overall(study: Study[Any, Any]) -> Iterator[Record]:
    yield from estimates(study.scorecard)
    for metric, baseline in study.baselines.items():
        yield from against_baseline(metric, study.scorecard[metric], baseline)
    if not study.card.baseline.column and not study.setup.get("trained_baseline"):
        reason = "The card gives none. It can come from the key `baseline`, or from training rows in a `split`."
        yield Skipped(topic="A baseline from outside these rows", reason=reason)
