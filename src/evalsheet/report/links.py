"""Where each "Evidence" link leads: to the row that shows the figures which a finding or a gate rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from evalsheet.card.gates import BENCHMARK
from evalsheet.report.blocks import Block, Callout, Cell, Heading, Row, Section, Table, Text, anchors_of, place_of
from evalsheet.report.cells import RecordCell, measure_cell, plain_measure_cell
from evalsheet.report.groups import MOST_FINDINGS
from evalsheet.results import Contrast, Difference, Estimate, Finding, Gap, Gate, Measured, Results
from evalsheet.results.base import Record
from evalsheet.results.citations import evidence_for
from evalsheet.wording.harms import side_by_side
from evalsheet.wording.phrases import for_whom, plain, quantity
from evalsheet.wording.summary import page_one
from evalsheet.wording.today import compared_on

COMPARISON = "comparison"
"""The claim that page one makes against other models."""
MOST_CLAIMS = 3 * MOST_FINDINGS
"""Of findings. Page one may tell of some that are not among those printed in full."""
_SLICE = {"slice", "slice_kind"}


class _Claim(NamedTuple):
    name: str
    records: list[Record]
    """What it rests on, the chief one first."""
    home: str = ""
    """An anchor in the section that is about it."""
    named: Sequence[str] = ()
    """The metrics that it gives in everyday words."""


class _Place(NamedTuple):
    section: int
    block: int
    row: int = 0

    @property
    def id(self) -> str:
        return "evidence-" + "-".join(map(str, self))


def claim_of(results: Results, subject: Finding | Gate) -> str:
    if isinstance(subject, Gate):
        return f"gate-{results.gates.index(subject) + 1}"
    return f"finding-{results.findings.index(subject) + 1}"


def linked(results: Results, sections: list[Section]) -> list[Section]:
    """With an anchor wherever a claim's figures are shown, and every link leading to its own."""
    sections = [replace(section, blocks=list(section.blocks), places={}) for section in sections]
    every = list(range(len(sections)))
    for claim in _claims(results):
        homes = [at for at, section in enumerate(sections) if claim.home in anchors_of([section])]
        found = (find(results, sections, among, claim) for among in (homes, every) for find in (_in_a_table, _in_text))
        if place := next(filter(None, found), None):
            section = sections[place.section]
            section.blocks[place.block], section.places[claim.name] = _marked(results, section, place, claim)
    return [replace(section, blocks=[_led(block, sections) for block in section.blocks]) for section in sections]


def _claims(results: Results) -> Iterator[_Claim]:
    for finding in results.findings[:MOST_CLAIMS]:
        records = evidence_for(results, finding)
        named = [key for key in _metrics(records) if plain(results, key) in f"{finding.message} {finding.brief}"]
        yield _Claim(claim_of(results, finding), records, finding.evidence, named)
    for point in page_one(results).comparison[:1]:
        records = [*compared_on(results)]
        records += [side for each in records for side in _sides(results, each)]
        yield _Claim(COMPARISON, records if point.evidence else [], point.evidence, _metrics(records))
    for gate in results.gates:
        yield _Claim(claim_of(results, gate), _judged(results, gate))


def _metrics(records: list[Record]) -> list[str]:
    return [each.metric for each in records if isinstance(each, Measured)]


def _judged(results: Results, gate: Gate) -> list[Record]:
    """The records whose figure a gate may have copied. It cuts a range off at the ends of the measure's scale."""
    alike = [
        each
        for each in (*results.estimates, *results.differences)
        if (each.value, each.metric, each.slice, each.model) == (gate.value, gate.metric, gate.slice, "model")
    ]
    return [each for each in alike if gate.low == each.low or gate.high == each.high]


def _sides(results: Results, record: Record) -> list[Estimate]:
    """The two figures that it compares, if it compares any."""
    if not isinstance(record, Difference | Contrast | Gap):
        return []
    find = partial(results.estimate, record.metric, slice=record.slice, at=record.at)
    if isinstance(record, Gap):
        theirs: Estimate | None = record.rest
    else:
        theirs = find(model=record.against) if isinstance(record, Difference) else find(slice=record.reference)
    return [ours, theirs] if (ours := find()) and theirs else []


def _line_of(results: Results, table: Table, record: Record) -> int | None:
    """A table with a column for the other model shows a difference in the row that has this model's side of it."""
    forms = [record]
    if isinstance(record, Difference) and any(cell.text == record.against for cell in table.head):
        forms += _sides(results, record)[:1]
    return next((line for line, row in enumerate(table.rows) if any(_shows(row, each) for each in forms)), None)


def _shows(row: Row, wanted: Record) -> bool:
    shown = (cell.record if isinstance(cell, RecordCell) else cell.source for cell in row.cells)
    return any(_is_same(each, wanted, row.cells[0].text) for each in shown if each)


def _is_same(shown: Record, wanted: Record, row_name: str) -> bool:
    if not (isinstance(wanted, Measured) and isinstance(shown, Measured)):
        return shown == wanted
    if (shown.metric, shown.value) != (wanted.metric, wanted.value):
        return False
    # A suite's tables show each benchmark as if it were the whole report, so only the row's name tells which it is.
    if wanted.slice not in (shown.slice, {BENCHMARK: row_name}):
        return False
    return shown.model_dump(exclude=_SLICE) == wanted.model_dump(exclude=_SLICE)


def _in_a_table(results: Results, sections: list[Section], among: list[int], claim: _Claim) -> _Place | None:
    """In the first table that has the most of its figures, the row of the chief one."""
    best, most = None, 0
    for at in among:
        for position, block in enumerate(sections[at].blocks):
            lines = (_line_of(results, block, each) for each in claim.records) if isinstance(block, Table) else ()
            if len(found := [line for line in lines if line is not None]) > most:
                best, most = _Place(at, position, found[0]), len(found)
    return best


def _in_text(results: Results, sections: list[Section], among: list[int], claim: _Claim) -> _Place | None:
    """The heading of a paragraph that gives one of its figures, with the measure's name."""
    measured = (each for each in claim.records if isinstance(each, Measured) and each.value is not None)
    figures = [(results.measures[each.metric].label.casefold(), quantity(results, each)) for each in measured]

    def gives_one(text: str) -> bool:
        return any(label in text.casefold() and figure in text for label, figure in figures)

    for at in among:
        heading = None
        for position, block in enumerate(sections[at].blocks):
            if isinstance(block, Heading):
                heading = _Place(at, position)
            elif heading and isinstance(block, Text) and gives_one(block.text):
                return heading
    return None


def _marked(results: Results, section: Section, place: _Place, claim: _Claim) -> tuple[Block, str]:
    """The block with an anchor at that place, and the anchor."""
    block = section.blocks[place.block]
    if isinstance(block, Heading):
        return replace(block, id=block.id or place.id), block.id or place.id
    assert isinstance(block, Table)
    names = {measure_cell(results, key).text: plain_measure_cell(results, key) for key in claim.named}

    def named(cell: Cell) -> Cell:
        """A sentence gives a measure its everyday name, so the table must too."""
        if not (name := names.get(cell.text)):
            return cell
        return replace(cell, text=name.text, detail=", ".join(filter(None, [name.detail, cell.detail])))

    rows = [replace(row, cells=[*map(named, row.cells)]) for row in block.rows]
    rows[place.row] = replace(rows[place.row], id=rows[place.row].id or place.id)
    notes = [*block.notes, *(note for note in _turned_round(results, claim) if note not in block.notes)]
    return replace(block, head=[*map(named, block.head)], rows=rows, notes=notes), rows[place.row].id


def _turned_round(results: Results, claim: _Claim) -> Iterator[str]:
    """Page one says "wrong 14% of the time" where a table has an accuracy of 86%, so a note joins the two."""
    summary = page_one(results)
    told = " ".join(point.text for point in (*summary.comparison, *summary.served_worse)).casefold()
    for ours, theirs in filter(None, (_sides(results, each) for each in claim.records)):
        if ours.value is None or theirs.value is None:
            continue
        words, figure = side_by_side(results, ours, theirs), quantity(results, ours, bare=True)
        if words.casefold() in told and figure not in words:
            where = f" {for_whom(ours.slice)}" if ours.slice else ""
            yield f"{results.measures[ours.metric].label} of {figure}{where} means that {words}."


def _led(block: Block, sections: list[Section]) -> Block:
    """With its links leading to the places that were found."""
    if isinstance(block, Callout):
        return replace(block, link=block.link_in(sections))
    if isinstance(block, Table) and any(cell.link for row in block.rows for cell in row.cells):
        rows = ([replace(c, link=place_of(c.link, sections)) for c in row.cells] for row in block.rows)
        return replace(block, rows=[replace(row, cells=cells) for row, cells in zip(block.rows, rows, strict=True)])
    return block
