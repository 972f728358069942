"""Findings about single labels."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Finding, Results, cite
from evalsheet.tasks.multilabel.card import MultilabelCard
from evalsheet.tasks.multilabel.series import LabelBins
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import listing

MOST_NAMED = 3


def miscalibrated(results: Results[MultilabelCard]) -> Iterator[Finding]:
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
        records=cite(*errors),
        brief=f"The chances that it gives for {listing(named)} are off, so anyone who takes them at face value will be "
        "misled.",
    )


def calibration_errors(results: Results[MultilabelCard]) -> list[Estimate]:
    """Each label's, the largest first."""
    found = (results.estimate("ece", at={"class": name}) for name in results.setup.classes)
    return sorted(filter(None, found), key=lambda error: -(error.value or 0))


def miscalibrated_labels(results: Results[MultilabelCard]) -> list[Estimate]:
    """Those that are off by more than chance explains among so many labels, and by enough to matter."""

    def is_off(error: Estimate) -> bool:
        bins = LabelBins.of_label(results, str(error.at["class"]))
        return (error.value or 0) > bins.chance_among_labels and (error.low or 0) > bins.material_error

    return list(filter(is_off, calibration_errors(results)))
