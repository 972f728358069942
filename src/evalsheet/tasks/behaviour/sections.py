"""Behavioural tests: which capabilities fail, and under which type of test."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Cell, Figure, Figures, Section, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.figures.groups import Line, dots
from evalsheet.report.sections import Sections
from evalsheet.results import POOL, Estimate, Results, Slice
from evalsheet.tasks.behaviour.summary import failure_rates, suite_conclusion
from evalsheet.wording.numbers import percent
from evalsheet.wording.phrases import group_name

MOST_ROWS = 20
MOST_TYPES = 5
MOST_RIVALS = 2
_TYPES = (
    "A minimum functionality test expects a label. An invariance test changes the input in a way that should not "
    "matter, and a directional test in a way that should move the score one way."
)


def behaviour(results: Results) -> Section | None:
    if not (suite := results.series.get("behaviour")):
        return None
    acceptable, tests = suite.facts["acceptable"], failure_rates(results, "tests")
    text = (
        f"A test is a finding when its failure rate is clearly above {percent(acceptable)}. The ranges are for more "
        "cases of these same tests."
    )
    if any(POOL in rate.slice.values() for rate in tests):
        text += (
            f" For privacy, tests of under {results.card['min_group']:,} cases are combined as {POOL}, with any "
            "others that would give them away. The card’s min_group sets that size."
        )
    blocks: list[Block] = [
        lead(suite_conclusion(results)),
        Text(f"{_TYPES * ('types' in results.slicings)} {text}".strip()),
        *_matrix(results),
    ]
    shown = tests[:MOST_ROWS]
    lines = [
        Line(list(rate.slice.values())[-1], rate.n, [rate], ["worse" if (rate.low or 0) > acceptable else ""])
        for rate in shown
    ]
    caption = (
        f"Bars are likely ranges. A cross marks a test that is clearly above the dashed line, at {percent(acceptable)}."
    )
    blocks.append(
        Figures(
            [
                Figure(
                    "Failure rate by test",
                    dots(results, lines, ["failure_rate"], [acceptable]),
                    caption,
                    suite_conclusion(results),
                    wide=True,
                )
            ]
        )
    )
    rivals = [name for name in results.setup.rivals if results.estimate("failure_rate", model=name)][:MOST_RIVALS]
    rows = (
        [
            line.name,
            Cell(next(iter(rate.slice.values())), style="word wrap"),
            f"{rate.n:,}",
            rate,
            *(results.estimate("failure_rate", model=name, slice=rate.slice) for name in rivals),
        ]
        for line, rate in zip(lines, shown, strict=True)
    )
    head: Head = ["Test", Cell("Capability", style="word"), "Cases", "Failure rate", *rivals]
    more = f"Another {len(tests) - len(shown):,} are in results.json." * (len(tests) > len(shown))
    blocks.append(table_of(results, "Each test, the most surely failing first", head, rows, more, style="inline"))
    return Section("behaviour", "Behavioural tests", blocks)


def _matrix(results: Results) -> Iterator[Block]:
    ranked, types = failure_rates(results, "capabilities"), results.slicings.get("types", [])
    shown, columns = ranked[:MOST_ROWS], [*types[:MOST_TYPES], {}]
    is_pooled = any(POOL in slice.values() for slice in results.slicings.get("cells", []))
    absent = Cell("not shown" if is_pooled else "not tested", style="absent")

    def line(name: str, capability: Slice) -> list[str | Cell | Estimate]:
        rates = (results.estimate("failure_rate", slice=capability | kind) for kind in columns)
        return [name, *(rate or absent for rate in rates)]

    rows = [*(line(group_name(rate.slice), rate.slice) for rate in shown), line("All capabilities", {})]
    left_out = len(ranked) > len(shown) or len(types) > MOST_TYPES
    head: Head = ["Capability", *(group_name(kind) if kind else "All tests" for kind in columns)]
    yield table_of(
        results,
        "Failure rate by capability" + " and type of test" * bool(types),
        head,
        rows,
        "The rest are in results.json." * left_out,
    )


SECTIONS: Sections = {"behaviour": behaviour}
