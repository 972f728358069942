"""What can only be settled once the sections are written: each column's decimals, the links and the glossary."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median_high

from evalsheet.report.blocks import Block, Callout, Facts, Figures, Section, Table, Text
from evalsheet.report.cells import RecordCell
from evalsheet.report.links import linked
from evalsheet.results import Results
from evalsheet.wording.numbers import decimals_in, measure_of, show

_EXTREME = re.compile(r"(0|99)\.\d*[1-9]\d*%")


def finished(results: Results, sections: list[Section]) -> list[Section]:
    blocks = (block for section in sections if section.id != "glossary" for block in section.blocks)
    text = " ".join([results.summary.model_dump_json(), *(words for block in blocks for words in _words(block))])
    unused = {each.label for each in results.measures.values() if each.label.casefold() not in text.casefold()}

    def finish(section: Section, block: Block) -> Block:
        if section.id == "glossary" and isinstance(block, Facts):
            return replace(block, items=[item for item in block.items if item[0] not in unused])
        return evened(results, block) if isinstance(block, Table) else block

    return linked(results, [replace(each, blocks=[finish(each, block) for block in each.blocks]) for each in sections])


def _words(block: Block) -> Iterator[str]:
    match block:
        case Text() | Callout():
            yield block.text
        case Facts():
            yield from (text for _, text in block.items)
        case Figures():
            yield from (f"{figure.title} {figure.caption} {figure.alt}" for figure in block.items)
        case Table():
            cells = [*block.head, *(cell for row in block.rows for cell in row.cells)]
            yield from (block.title, *block.notes, *(f"{cell.text} {cell.detail}" for cell in cells))


def evened(results: Results, table: Table) -> Table:
    """With the same decimals for each measure all the way down a column."""
    columns: dict[tuple[int, str, str], dict[int, RecordCell]] = defaultdict(dict)
    for line, row in enumerate(table.rows):
        for place, cell in enumerate(row.cells):
            if isinstance(cell, RecordCell) and decimals_in(cell.text) is not None:
                columns[place, cell.record.metric, measure_of(results, cell.record).unit][line] = cell
    rows = [replace(row, cells=list(row.cells)) for row in table.rows]
    for (place, *_), cells in columns.items():
        # Sentences quote these figures, so the rest of the column follows them.
        leading = [cell for line, cell in cells.items() if cell.is_quoted or rows[line].style == "marked"]
        extremes = _few_extremes(results, cells, leading)
        others = {line: cell for line, cell in cells.items() if line not in extremes}
        decimals = _common_decimals(results, list(others.values()), leading)
        for line, cell in cells.items():
            if line in extremes and not decimals:
                rows[line].cells[place] = replace(cell, text=extremes[line])
            # A whole number stays as it is, since it may be rounded to tens or hundreds.
            elif len(cells) > 1 and not cell.is_quoted and (decimals or decimals_in(cell.text)):
                rows[line].cells[place] = cell.rounded(results, decimals)
    return replace(table, rows=rows)


def _few_extremes(results: Results, cells: dict[int, RecordCell], leading: list[RecordCell]) -> dict[int, str]:
    """Shares next to none or all, as bounds, so that a few of them add no digit to a figure that the text quotes."""
    extremes = {
        line: "<1%" if (cell.record.value or 0) < 0.5 else ">99%"
        for line, cell in cells.items()
        if measure_of(results, cell.record).unit == "share" and _EXTREME.fullmatch(cell.text) and cell not in leading
    }
    return extremes if leading and 3 * len(extremes) <= len(cells) else {}


def _common_decimals(results: Results, cells: list[RecordCell], leading: list[RecordCell]) -> int:
    """The usual number, or as many more as it takes to blur no figure."""
    decimals = median_high(decimals_in(cell.text) or 0 for cell in leading or cells)
    while any(_is_blurred(results, cell, decimals) for cell in cells):
        decimals += 1
    return decimals


def _is_blurred(results: Results, cell: RecordCell, decimals: int) -> bool:
    """Whether it would pass for none or all, or have too few digits left to show that it has a range."""
    if (decimals_in(cell.text) or 0) <= decimals:
        return False
    shown = show(results, cell.record, decimals=decimals)
    digits = "".join(filter(str.isdigit, shown.value)).lstrip("0")
    low, _, high = shown.interval.removesuffix("%").replace(" to ", "–").partition("–")
    is_flat = bool(cell.detail) and low == high and len(digits) < 3
    return not digits or is_flat or decimals_in(shown.value) != decimals
