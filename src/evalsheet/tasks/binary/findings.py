"""Findings about the base rate."""

from collections.abc import Iterator

from evalsheet.results import Finding, Results, cite
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.wording.harms import positive_cases
from evalsheet.wording.numbers import percent

RARE = 0.05


def has_rare_positives(results: Results[BinaryCard]) -> bool:
    return 0 < (results.value("base_rate") or 0) < RARE


def rare_positives(results: Results[BinaryCard]) -> Iterator[Finding]:
    if has_rare_positives(results):
        base_rate = results.value("base_rate") or 0
        yield Finding(
            code="rare_positives",
            severity="note",
            message=f"Only {percent(base_rate)} of {results.setup.cases} are positive, so never flagging anything "
            f"would be right {percent(1 - base_rate, 3)} of the time.",
            advice="Judge the model by precision and recall. Accuracy and ROC AUC flatter it here.",
            evidence="measures",
            records=cite(results.estimate("base_rate")),
            brief=f"Only {percent(base_rate)} of {results.setup.cases} are {positive_cases(results)}, so being wrong "
            "seldom is easy. Judge it by how many of those it catches.",
        )
