"""Findings about behavioural tests."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.results.citations import cite
from evalsheet.tasks.behaviour.series import SuiteFacts, View
from evalsheet.tasks.behaviour.summary import capability_and_test, failure_rates, is_failing
from evalsheet.wording.names import named
from evalsheet.wording.phrases import quantity


def behaviour_failure(results: Results) -> Iterator[Finding]:
    """One for each capability, at its most surely failing test."""
    suite, seen = SuiteFacts.of(results), set()
    for rate in failure_rates(results, View.TESTS):
        capability, test = capability_and_test(rate)
        if is_failing(rate, suite) and capability not in seen:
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
                records=cite(rate),
                brief=f"On “{named(capability)}”, it fails {quantity(results, rate, bare=True)} of the cases in the "
                f"test “{named(test)}”.",
            )
