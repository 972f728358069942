"""What a suite of behavioural tests found, in plain words."""

from collections.abc import Iterator

from evalsheet.results import Estimate, Results, Summary
from evalsheet.tasks.behaviour.card import BehaviourCard
from evalsheet.tasks.behaviour.series import SuiteFacts, View
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import group_name, likely, quantity
from evalsheet.wording.summary import summarise

ONE_LABEL = "always giving the same answer"
_HOW_ONE_LABEL_IS_SCORED = (
    "That rule gives the commonest right answer wherever a case has one. It could not fail the other cases, so on "
    "those it is given the model’s own results."
)
_CAVEAT = (
    "The tests probe chosen weak points, so their failure rate is not the rate of mistakes in use, which could be "
    "lower or higher."
)


def behaviour_summary(results: Results[BehaviourCard]) -> Summary:
    rate, suite = results.value("failure_rate") or 0, SuiteFacts.of(results)
    parts: dict[str, tuple[float, Style]] = {"pass": (1 - rate, "good"), "fail": (rate, "bad")}
    capabilities = "capabilities" if suite.capabilities > 1 else "capability"
    detail = f"They make up {count(suite.tests, 'test')} of {suite.capabilities:,} {capabilities}."
    opening, *then = suite_conclusion(results)
    breakdown, baseline = out_of_every(results.setup.cases, parts), results.settings.baseline
    return summarise(
        results,
        opening,
        detail,
        breakdown,
        _CAVEAT,
        then=then,
        about_baseline=about_the_baseline(results),
        rule_has_score=baseline.value is not None,
    )


def about_the_baseline(results: Results) -> Iterator[str]:
    if (baseline := results.estimate("failure_rate", model="baseline")) and baseline.rule == ONE_LABEL:
        yield _HOW_ONE_LABEL_IS_SCORED


def suite_conclusion(results: Results) -> Iterator[str]:
    overall, ranked = results.estimate("failure_rate"), failure_rates(results, View.CAPABILITIES)
    assert overall
    yield f"The model fails {quantity(results, overall, bare=True)} of the test cases{likely(results, overall)}."
    if len(ranked) > 1 and (ranked[0].value or 0) > max(other.value or 0 for other in ranked[1:]):
        weakest = ranked[0]
        yield f"It is weakest on “{group_name(weakest.slice)}”, where it fails {quantity(results, weakest, bare=True)}."
    if SuiteFacts.of(results).constant:
        yield "Its output is the same on every case, which passes any test of invariance or direction."


def failure_rates(results: Results, view: View) -> list[Estimate]:
    """The most surely failing first."""
    found = (results.estimate("failure_rate", slice=slice) for slice in results.slicings.get(view, []))
    return sorted(filter(None, found), key=lambda estimate: (-(estimate.low or 0), -(estimate.value or 0)))


def is_failing(rate: Estimate, suite: SuiteFacts) -> bool:
    return (rate.low or 0) > suite.acceptable


def capability_and_test(rate: Estimate) -> tuple[str, str]:
    """The card may name one column for both."""
    names = list(rate.slice.values())
    return names[0], names[-1]
