"""The impact ratio of each group, against four fifths."""

from collections.abc import Iterator

from evalsheet.report.blocks import Cell, Section, Table, Text, lead
from evalsheet.report.cells import Head, table_of
from evalsheet.report.groups import MOST_GROUPINGS, MOST_GROUPS
from evalsheet.report.sections.comparison import MOST_IN_DETAIL
from evalsheet.results import Estimate, Results
from evalsheet.tasks.binary.card import BinaryCard
from evalsheet.tasks.binary.impact import FOUR_FIFTHS, IMPACT, ONLY_A_SCREEN, adversely_affected, favourable_rates
from evalsheet.wording.phrases import (
    capital,
    columns_phrase,
    group_name,
    group_phrase,
    in_words,
    quantity,
    threshold_phrase,
)
from evalsheet.wording.ratios import Against, by_reference


def impact(results: Results[BinaryCard]) -> Section | None:
    if not (comparisons := by_reference(results, IMPACT)):
        return None
    under = [ratio for _, ratio in adversely_affected(results)]
    ratios = [ratio for each in comparisons for ratio in each.ratios]
    how_to_read = (
        f"The favourable decision is to be {results.settings.favourable}, {threshold_phrase(results)}. A group’s "
        "impact ratio is how often it gets that, divided by how often the reference group does. "
        f"{ONLY_A_SCREEN} It takes no account of why the rates differ, and a ratio above it does not show that a "
        "model is fair."
    )
    tables = [_table(results, each, under) for each in comparisons[:MOST_GROUPINGS]]
    return Section("impact", "Impact ratio", [lead(*_conclusion(results, ratios, under)), Text(how_to_read), *tables])


def _conclusion(results: Results[BinaryCard], ratios: list[Estimate], under: list[Estimate]) -> Iterator[str]:
    if "model" in results.setup.inverted:
        yield "The ratios are not judged, because the score points the wrong way."
        return
    if under:
        lowest = min(under, key=lambda ratio: ratio.value or 0)
        yield (
            f"The impact ratio is clearly under four fifths for {in_words(len(under))} of {in_words(len(ratios))}"
            f" {'groups' if len(ratios) > 1 else 'group'}. It is lowest for {group_phrase(lowest.slice)}, at "
            f"{quantity(results, lowest)}."
        )
        theirs = (results.estimate(lowest.metric, model=name, slice=lowest.slice) for name in results.setup.rivals)
        if better := next((each for each in theirs if each and (each.low or 0) >= FOUR_FIFTHS), None):
            yield f"Under “{better.model}”, that group’s is {quantity(results, better)}."
    if unsure := sum(_standing(ratio, under) == "Cannot tell" for ratio in ratios):
        opening = "" if under else "No impact ratio is clearly under four fifths. "
        among = "more" if under else f"of {in_words(len(ratios))}"
        yield f"{opening}For {in_words(unsure)} {among}, the rows cannot tell."
    elif not under:
        yield "Every group’s impact ratio is clearly above four fifths."
    if ahead := next((ratio for ratio in ratios if (ratio.low or 0) > 1 / FOUR_FIFTHS), None):
        yield f"The reference group is itself under four fifths of {group_phrase(ahead.slice)}."


def _standing(ratio: Estimate, under: list[Estimate]) -> str:
    if ratio in under:
        return "Under"
    return "Above" if (ratio.low or 0) >= FOUR_FIFTHS else "Cannot tell"


def _table(results: Results[BinaryCard], against: Against, under: list[Estimate]) -> Table:
    reference, ratios = against
    lowest = sorted(ratios, key=lambda ratio: (ratio not in under, ratio.high or float("inf")))[:MOST_GROUPS]
    rivals = [name for name in results.setup.rivals if results.estimate(IMPACT, model=name, slice=ratios[0].slice)][
        :MOST_IN_DETAIL
    ]
    (base,) = favourable_rates(results, reference)
    rows: list[list[str | Cell | Estimate | None]] = [
        [Cell(group_name(reference), tag="reference"), f"{base.n:,}", base, "1", "", *("1" for _ in rivals)]
    ]
    for ratio in (ratio for ratio in ratios if ratio in lowest):
        standing = Cell(_standing(ratio, under), style="word strong" if ratio in under else "word")
        theirs = [results.estimate(ratio.metric, model=name, slice=ratio.slice) for name in rivals]
        rate = favourable_rates(results, ratio.slice)
        rows.append([group_name(ratio.slice), f"{ratio.n:,}", *rate, ratio, standing, *theirs])
    head: Head = ["Group", "Rows", capital(results.settings.favourable or ""), results.measures[IMPACT].label]
    head += [Cell("Four fifths", style="word"), *(Cell(name, "impact ratio") for name in rivals)]
    notes = ["“Under” allows for the number of groups, so it can ask for more than the interval shows."]
    if left_out := len(ratios) - len(lowest):
        notes.append(f"These are the lowest. Another {left_out:,} are in results.json.")
    return table_of(results, f"Impact ratio, by {columns_phrase(reference)}", head, rows, *notes)
