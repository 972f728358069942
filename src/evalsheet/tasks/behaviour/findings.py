"""Findings about behavioural tests."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.tasks.behaviour.summary import failure_rates
from evalsheet.wording.phrases import quantity


def behaviour_failure(results: Results) -> Iterator[Finding]:
    """One for each capability, at its most surely failing test."""
    if not (suite := results.series.get("behaviour")):
        return
    seen = set()
    for rate in failure_rates(results, "tests"):
        names = list(rate.slice.values())
        capability, test = names[0], names[-1]
        if (rate.low or 0) > suite.facts["acceptable"] and capability not in seen:
            seen.add(capability)
            yield Finding(
                code="behaviour_failure",
                severity="warning",
                slice=rate.slice,
                message=(
                    f"On “{capability}”, the model fails {quantity(results, rate)} of the cases in the test “{test}”."
                ),
                advice="Read the failing cases. If the test is fair, add such cases to the training data.",
                evidence="behaviour",
            )
