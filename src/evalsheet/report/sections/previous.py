"""What has changed since the previous report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from evalsheet.card.gates import BENCHMARK
from evalsheet.report.blocks import Block, Cell, Figures, Heading, Section, Table, Text, lead
from evalsheet.report.cells import Head, measure_cell, table_of, verdict_cell
from evalsheet.report.figures.stability import band_shares
from evalsheet.report.sections.additions import Additions
from evalsheet.results import PREVIOUS, Difference, Measured, Previous, Results
from evalsheet.results.stability import BandShares
from evalsheet.wording.changes import has_slipped, main_change, since_previous, size_of_shift
from evalsheet.wording.numbers import count, measure_of
from evalsheet.wording.phrases import capital, day_of, group_phrase, in_words, listing, lower, quantity
from evalsheet.wording.rivals import figures, sides

MOST_SLICES = 12
_SIDES: Head = ["Now", "Previous", "Change", Cell("Which is", style="word")]


def previous(results: Results, additions: Additions) -> Section | None:
    if not (earlier := results.previous):
        return None
    change = main_change(results)
    conclusion, *cautions = since_previous(results)
    blocks: list[Block] = [
        lead(conclusion, figures(results, change) if change and change.value is not None else ""),
        Text(" ".join([_which(earlier), *cautions])),
        *_not_compared(results, earlier),
        *_every_measure(results, additions.subjects),
    ]
    return Section(PREVIOUS, "Since the previous report", [*blocks, *_stability(results), *_in_slices(results)])


def _which(earlier: Previous) -> str:
    period = f" ({earlier.period})" if earlier.period else ""
    return (
        f"That report, “{earlier.title}”, scored {count(earlier.n, 'row')}{period}. It was made on "
        f"{day_of(earlier.created)}, and its fingerprint is {earlier.fingerprint}. Each change’s range allows for "
        "chance in both sets of rows."
    )


def _not_compared(results: Results, earlier: Previous) -> Iterator[Text]:
    by_reason = defaultdict(list)
    for key, reason in earlier.not_compared.items():
        if results.measures[key].unit != "count":
            by_reason[reason].append(lower(results.measures[key].label))
    for reason, labels in by_reason.items():
        named = labels if len(labels) < 5 else [*labels[:3], f"{in_words(len(labels) - 3)} other measures"]
        yield Text(f"{capital(listing(named))} {'is' if len(labels) == 1 else 'are'} not compared, because {reason}.")


def _row(results: Results, name: Cell, change: Difference, subject: str | None = None) -> list[Cell | Measured]:
    """The `subject` is what the measure is of, if not the model."""
    verdict = verdict_cell(change)
    if subject and change.verdict:
        verdict = Cell(f"{subject}: {lower(verdict.text)}", style=verdict.style)
    if change.explained_by:
        verdict = Cell(verdict.text, f"by {change.explained_by}", "word")
    return [name, *sides(results, change), change, verdict]


def _every_measure(results: Results, subjects: Mapping[str, str]) -> Iterator[Table]:
    changes = [change for key in results.measures if (change := results.difference(key, against=PREVIOUS))]
    rows = (_row(results, measure_cell(results, each.metric), each, subjects.get(each.metric)) for each in changes)
    notes = ["A change is now minus before. The intervals are not adjusted for the number of measures."]
    if any(change.explained_by for change in changes):
        notes.append("One that is marked “by base rate” goes once today’s rows are weighted to the earlier base rate.")
    if changes:
        yield table_of(results, "Every measure, now and before", ["Measure", *_SIDES], rows, *notes, style="inline")


def _stability(results: Results) -> Iterator[Block]:
    psi, shares = results.estimate("psi"), BandShares.find(results, PREVIOUS)
    if psi and shares and psi.value is not None:
        yield Heading("Have the scores moved?")
        yield Text(
            f"The size of the move is {size_of_shift(psi)}: over {in_words(len(shares.before))} bands, the population "
            f"stability index is {quantity(results, psi)}. By custom, under 0.1 is small and over 0.25 is large."
        )
        yield Figures([band_shares(results, shares, psi, "Previous", "Now")])


def _in_slices(results: Results) -> Iterator[Block]:
    tested = [each for each in results.differences if each.against == PREVIOUS and each.slice and not each.at]
    if not tested:
        return
    falls = sum(map(has_slipped, tested))
    is_a_suite = all(each.slice_kind == BENCHMARK for each in tested)
    kind, kinds = ("benchmark", "benchmarks") if is_a_suite else ("group", "groups and test sets")
    yield Heading(f"In each {kind}")
    yield Text(
        f"Of {count(len(tested), 'comparison')} within {kinds}, {in_words(falls) if falls else 'none'} "
        f"{'show' if falls > 1 else 'shows'} a fall that holds up after allowing for their number."
    )
    main = change.metric if (change := main_change(results)) else results.task_headline
    listed = [each for each in tested if has_slipped(each) or each.metric == main]
    shown = sorted(listed, key=lambda each: (not has_slipped(each), -each.n))[:MOST_SLICES]
    rows = (
        _row(results, Cell(group_phrase(each.slice), measure_of(results, each).label), each)
        for each in sorted(shown, key=listed.index)
    )
    more = f"Another {len(tested) - len(shown):,} are in results.json." if len(tested) > len(shown) else ""
    if shown:
        head: Head = [kind.capitalize(), *_SIDES]
        yield table_of(results, f"Each {kind}, now and before", head, rows, more, style="inline")
