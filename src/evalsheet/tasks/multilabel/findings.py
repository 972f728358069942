"""Findings about single labels of a multilabel model."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.tasks.multilabel.summary import miscalibrated_labels
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import listing

MOST_NAMED = 3


def miscalibrated(results: Results) -> Iterator[Finding]:
    if not (errors := miscalibrated_labels(results)):
        return
    named = [f"“{error.at['class']}”" for error in errors[:MOST_NAMED]]
    if len(errors) > MOST_NAMED:
        named.append(f"{len(errors) - MOST_NAMED:,} more")
    yield Finding(
        code="miscalibrated",
        severity="warning",
        message=f"The probabilities for {listing(named)} cannot be taken at face value. For {named[0]} they are off by "
        f"{percent(errors[0].value or 0).removesuffix('%')} percentage points on average, which is more than chance "
        "explains.",
        advice="Recalibrate each such label before anyone reads its scores as chances.",
        evidence="calibration",
    )
