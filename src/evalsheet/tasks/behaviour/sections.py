"""The section on behavioural tests: which capabilities fail, and under which type of test."""

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.figures.groups import Line, dots
from evalsheet.report.sections import Sections
from evalsheet.results import POOL, Estimate, Results, Slice
from evalsheet.tasks.behaviour.series import SuiteFacts, View
from evalsheet.tasks.behaviour.summary import (
    ONE_LABEL,
    about_the_baseline,
    capability_and_test,
    failure_rates,
    is_failing,
    suite_conclusion,
)
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import group_name, listing

MOST_ROWS = 20
MOST_TYPES = 5
MOST_RIVALS = 2
MOST_NAMED = 3
_TYPES = (
    "A minimum functionality test has a known right answer. An invariance test changes the input in a way that "
    "should not matter, and a directional test in a way that should move the score one way."
)


def behaviour(results: Results) -> Section:
    """The card may be of any task, since a suite can be attached to it."""
    suite, tests = SuiteFacts.of(results), failure_rates(results, View.TESTS)
    conclusion = " ".join([*suite_conclusion(results), _failing_tests(suite, tests)])
    blocks = [
        lead(conclusion),
        Text(_how_to_read(results, tests)),
        Figures([_chart_of_tests(results, suite, tests[:MOST_ROWS], conclusion)]),
        _table_of_tests(results, tests),
        *([Text(_TYPES)] if View.TYPES in results.slicings else []),
        _matrix(results),
    ]
    return Section("behaviour", "Behavioural tests", blocks)


def _failing_tests(suite: SuiteFacts, tests: list[Estimate]) -> str:
    """The overall rate hides whether the failures are spread out or lie in a few tests."""
    failing = [f"“{capability_and_test(rate)[1]}”" for rate in tests if is_failing(rate, suite)]
    clearly = f"a failure rate clearly above {percent(suite.acceptable)}"
    if not failing:
        return f"No test has {clearly}."
    names = failing if len(failing) <= MOST_NAMED else [*failing[: MOST_NAMED - 1], "others"]
    return f"{listing(names)} {'have' if failing[1:] else 'has'} {clearly}."


def _how_to_read(results: Results, tests: list[Estimate]) -> str:
    sentences = ["Each test tries one kind of input on many cases. The ranges are for more cases of these same tests."]
    if about := list(about_the_baseline(results)):
        sentences += [f"The baseline is {ONE_LABEL}.", *about]
    if any(POOL in rate.slice.values() for rate in tests):
        sentences.append(
            f"For privacy, tests of under {results.settings.min_group:,} cases are combined as {POOL}, with any "
            "others that would give them away. The card’s min_group sets that size."
        )
    return " ".join(sentences)


def _matrix(results: Results) -> Block:
    ranked, types = failure_rates(results, View.CAPABILITIES), results.slicings.get(View.TYPES, [])
    shown, columns = ranked[:MOST_ROWS], [*types[:MOST_TYPES], {}]
    is_pooled = any(POOL in slice.values() for slice in results.slicings.get(View.CELLS, []))
    absent = Cell("not shown" if is_pooled else "not tested", style="absent")

    def line(name: str, capability: Slice) -> list[str | Cell | Estimate]:
        rates = (results.estimate("failure_rate", slice=capability | kind) for kind in columns)
        return [name, *(rate or absent for rate in rates)]

    rows = [*(line(group_name(rate.slice), rate.slice) for rate in shown), line("All capabilities", {})]
    head: Head = ["Capability", *(group_name(kind) if kind else "All tests" for kind in columns)]
    title = "Failure rate by capability and type of test" if types else "Failure rate by capability"
    note = "The rest are in results.json." if len(ranked) > MOST_ROWS or len(types) > MOST_TYPES else ""
    return table_of(results, title, head, rows, note)


def _chart_of_tests(results: Results, suite: SuiteFacts, tests: list[Estimate], alt: str) -> Figure:
    lines = [
        Line(capability_and_test(rate)[1], rate.n, [rate], ["worse" if is_failing(rate, suite) else ""])
        for rate in tests
    ]
    caption = (
        "Bars are likely ranges. A cross marks a test that is clearly above the dashed line, at "
        f"{percent(suite.acceptable)}."
    )
    svg = dots(results, lines, ["failure_rate"], [suite.acceptable])
    return Figure("Failure rate by test", svg, caption, alt, wide=True)


def _table_of_tests(results: Results, tests: list[Estimate]) -> Block:
    rivals = [name for name in results.setup.rivals if results.estimate("failure_rate", model=name)][:MOST_RIVALS]

    def line(rate: Estimate) -> list[str | Cell | Estimate | None]:
        capability, test = capability_and_test(rate)
        theirs = (results.estimate("failure_rate", model=name, slice=rate.slice) for name in rivals)
        return [test, Cell(capability, style="word wrap"), f"{rate.n:,}", rate, *theirs]

    head: Head = ["Test", Cell("Capability", style="word"), "Cases", "Failure rate", *rivals]
    note = f"Another {len(tests) - MOST_ROWS:,} are in results.json." if len(tests) > MOST_ROWS else ""
    rows = map(line, tests[:MOST_ROWS])
    return table_of(results, "Each test, the most surely failing first", head, rows, note, style="inline")


SECTIONS: Sections = {"behaviour": behaviour}
