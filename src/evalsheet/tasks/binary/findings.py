"""Findings about the base rate."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results
from evalsheet.wording.numbers import percent

RARE = 0.05


def rare_positives(results: Results) -> Iterator[Finding]:
    base_rate = results.value("base_rate")
    if base_rate and base_rate < RARE:
        yield Finding(
            code="rare_positives",
            severity="note",
            message=f"Only {percent(base_rate)} of {results.setup.cases} are positive, so never flagging anything "
            f"would be right {percent(1 - base_rate, 3)} of the time.",
            advice="Judge the model by precision and recall. Accuracy and ROC AUC flatter it here.",
            evidence="measures",
        )
