"""What a suite of behavioural tests found, in plain words."""

from evalsheet.results import Estimate, Results, Summary
from evalsheet.wording.breakdown import Style, out_of_every
from evalsheet.wording.numbers import count
from evalsheet.wording.phrases import group_name, likely, quantity
from evalsheet.wording.summary import summarise


def behaviour_summary(results: Results) -> Summary:
    rate, facts = results.value("failure_rate") or 0, results.series["behaviour"].facts
    parts: dict[str, tuple[float, Style]] = {"pass": (1 - rate, "good"), "fail": (rate, "bad")}
    detail = (
        f"They make up {count(facts['tests'], 'test')} of {facts['capabilities']:,.0f} "
        f"capabilit{'ies' if facts['capabilities'] > 1 else 'y'}."
    )
    caveat = "The tests probe chosen weak points, so their failure rate is not the rate of mistakes in use."
    return summarise(results, suite_conclusion(results), detail, out_of_every(results.setup.cases, parts), caveat)


def failure_rates(results: Results, view: str) -> list[Estimate]:
    """The most surely failing first."""
    found = (results.estimate("failure_rate", slice=slice) for slice in results.slicings.get(view, []))
    return sorted(filter(None, found), key=lambda estimate: (-(estimate.low or 0), -(estimate.value or 0)))


def suite_conclusion(results: Results) -> str:
    overall, ranked = results.estimate("failure_rate"), failure_rates(results, "capabilities")
    assert overall
    sentence = f"The model fails {quantity(results, overall, bare=True)} of the test cases{likely(results, overall)}."
    if len(ranked) > 1 and (ranked[0].value or 0) > max(other.value or 0 for other in ranked[1:]):
        sentence += (
            f" It is weakest on “{group_name(ranked[0].slice)}”, where it fails "
            f"{quantity(results, ranked[0], bare=True)}."
        )
    if results.series["behaviour"].facts.get("constant"):
        sentence += " Its output is the same on every case, which passes any test of invariance or direction."
    return sentence
