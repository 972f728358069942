"""The section on a suite's benchmarks, and what a suite adds to the shared ones."""

from collections.abc import Iterator

from evalsheet.report.blocks import Block, Figure, Figures, Section, Text, lead
from evalsheet.report.figures.canvas import finish, to_svg
from evalsheet.report.sections.additions import Additions
from evalsheet.results import Results
from evalsheet.tasks.scores.card import ScoresCard
from evalsheet.tasks.scores.suite.charts import gaps_chart, scores_chart
from evalsheet.tasks.scores.suite.lines import (
    SCORE,
    Line,
    averaged_in,
    hardest_rivals,
    is_suite,
    lines_of,
    most_telling,
)
from evalsheet.tasks.scores.suite.tables import front_tables, gaps_table, scoring_table
from evalsheet.tasks.scores.suite.words import left_out_of_overall, tally_against
from evalsheet.wording.phrases import in_words, label_with_unit, quantity

MOST_DRAWN = 20
MOST_OTHER_MEASURES = 4


def benchmarks(results: Results[ScoresCard]) -> Section | None:
    if not is_suite(results):
        return None
    lines = lines_of(results)
    rivals, alike = hardest_rivals(results, lines), _on_one_scale(results, lines)
    tallies, spread = [tally_against(lines, rival) for rival in rivals], _spread(alike)
    blocks: list[Block] = [lead(*(tallies or [spread])), Text(" ".join(_how_averaged(results)))]
    drawn = most_telling(alike, MOST_DRAWN)
    which = "" if len(drawn) == len(lines) else f" It shows {len(drawn)} of the {len(lines)} benchmarks."
    if len(drawn) > 1:
        caption = f"Bars are the model’s likely ranges. A harder benchmark is lower for every model.{which}"
        svg = finish(scores_chart(drawn, rivals))
        blocks.append(Figures([Figure("Each model’s score on each benchmark", svg, caption, spread, wide=True)]))
    blocks.append(scoring_table(results, lines))
    if rivals and len(drawn) > 1:
        caption = (
            "The model minus each rival, on the same items. A dot marks a clear gain, a cross a clear loss, and a "
            f"square neither. Bars are likely ranges, each taken alone.{which}"
        )
        svg = to_svg(gaps_chart(drawn, rivals)[0].figure)
        blocks.append(Figures([Figure("Gains and losses", svg, caption, " ".join(tallies), wide=True)]))
    if rivals:
        blocks.append(gaps_table(results, lines, "The model against each rival, by benchmark"))
    for key in [key for key in results.measures if key != SCORE][:MOST_OTHER_MEASURES]:
        if others := lines_of(results, key):
            name = "With several tries" if key == "pass_at_k" else label_with_unit(results, results.measures[key])
            blocks.append(gaps_table(results, others, f"{name}, by benchmark"))
    return Section("benchmarks", "Benchmark by benchmark", blocks)


def _on_one_scale(results: Results[ScoresCard], lines: list[Line]) -> list[Line]:
    """Those that one axis can hold."""
    names = {each.name for each in averaged_in(results)}
    averaged = [line for line in lines if line.name in names]
    return averaged if averaged and not averaged[0].is_share else [line for line in lines if line.is_share]


def _spread(lines: list[Line]) -> str:
    if len(lines) < 2:
        return "Each benchmark is on a scale of its own."
    ends = (pick(lines, key=lambda line: line.score.value or 0) for pick in (min, max))
    low, high = (f"{quantity(line.results, line.score, bare=True)} on “{line.name}”" for line in ends)
    return f"The model’s scores run from {low} to {high}."


def _how_averaged(results: Results[ScoresCard]) -> Iterator[str]:
    if sizes := {each.name: each.items for each in averaged_in(results)}:
        overall, rows = results.estimate(SCORE), results.setup.n
        part = f", and rests on {overall.n:,} of the {rows:,} rows" if overall and overall.n < rows else ""
        yield f"The overall score is the plain mean of {in_words(len(sizes))} benchmarks’ scores{part}."
        yield from left_out_of_overall(results)
        smallest, largest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
        if (times := sizes[largest] / sizes[smallest]) >= 10:
            yield f"One item of “{smallest}” moves it as much as about {times:,.0f} items of “{largest}” do."
    else:
        yield "There is no overall score, as too few of the benchmarks share a scale and direction."
    if not all(line.is_share for line in lines_of(results)):
        yield "Giving a benchmark “out_of” in the card turns its score into a percentage."


def _methods(results: Results[ScoresCard]) -> Iterator[tuple[str, str]]:
    if is_suite(results):
        text = (
            "Each benchmark is scored alone, and has the same weight in the overall score. The benchmarks are taken "
            "as given, so its interval covers chance in their items, and not in the choice of benchmarks."
        )
        if results.setup.rivals:
            text += " On each measure, Holm’s correction covers every benchmark and rival together."
        yield "Benchmarks", text


def _group_notes(results: Results[ScoresCard]) -> Iterator[str]:
    if is_suite(results):
        yield (
            "A group’s score is the mean over the benchmarks that it has items in, and it is set against the other "
            "items of those same benchmarks. So a group in a harder benchmark is not taken to be served worse, and "
            "one that has a benchmark to itself has no gap."
        )


ADDITIONS = Additions(methods=_methods, group_notes=_group_notes, front_tables=front_tables)
