"""The report as a Word document: the same blocks, as real headings, tables and captions."""

import io
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import singledispatchmethod

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt, RGBColor
from docx.table import _Cell as WordCell

from evalsheet.documents.figures import as_png
from evalsheet.documents.word_parts import add_markdown, bookmark, element, field, link, rule_rows, saved
from evalsheet.report.blocks import (
    Block,
    Callout,
    Cell,
    Facts,
    Figures,
    Heading,
    Row,
    Scoreboard,
    Section,
    Table,
    Text,
    anchors_of,
)
from evalsheet.report.sections.front import front_page
from evalsheet.report.theme import INK, MARGINS, MUTED, PAPER, POINTS, RULE, WASH, palette
from evalsheet.results import Breakdown, Results
from evalsheet.tasks.outline import additions_of
from evalsheet.wording.direction import in_reading_order
from evalsheet.wording.gates import status_word
from evalsheet.wording.phrases import date_of, title_of
from evalsheet.wording.status import headline
from evalsheet.wording.summary import HOW_OFTEN, small_print

FONT = "Calibri"
LARGER = 1.15
"""Calibri is a smaller face than the report's own."""


def render_word(results: Results, sections: list[Section]) -> bytes:
    word = _Word(results, anchors_of(sections))
    for block in _page_one(results, sections):
        word.add(block)
    word.document.add_heading("Contents").paragraph_format.page_break_before = True
    for number, section in enumerate(sections, 1):
        link(word.document.add_paragraph(style="Cell"), f"{number}  {section.title}", section.id)
    for number, section in enumerate(sections, 1):
        word.add_heading(f"{number}  {section.title}", section.id, 1)
        for block in section.blocks:
            word.add(block)
    for text in word.document.element.xpath("//w:t"):
        text.text = in_reading_order(text.text or "")
    return saved(word.document, datetime.fromisoformat(results.provenance.created))


def _page_one(results: Results, sections: list[Section]) -> Iterator[Block]:
    front = front_page(results, len(sections), additions_of(results.settings))
    summary, status = front.summary, headline(front.summary)
    yield Text(front.purpose)
    yield Heading(status.upper() if front.weight == "grave" else status)
    yield from (Text(summary.reason, "lead"), Text(summary.release), Heading(HOW_OFTEN))
    yield from filter(None, [Text(summary.opening, "lead"), Text(summary.detail), summary.breakdown])
    for answer in front.answers:
        yield Heading(answer.question)
        yield from (replace(each, link=each.link_in(sections)) for point in answer.passages for each in point)
        if more := answer.count - len(answer.points):
            yield Text(f"And {more:,} more, under Findings.")
    if results.gates:
        rows = [[Cell(g.title), Cell(status_word(g)), Cell(g.observed, g.reason)] for g in results.gates]
        yield Table("", [Cell("Release check"), Cell("Status"), Cell("Result")], [*map(Row, rows)])
    yield from filter(None, [front.evidence, Facts([*small_print(results).items()], "terms")])
    yield Text(front.first_worded and f"As first worded: {front.first_worded}", "notes")
    signed = [[each.name, each.role or "", each.date or "", ""] for each in results.settings.approvals] or [[""] * 4]
    head = [Cell("Signed off by"), Cell("Role"), Cell("Date"), Cell("Signature")]
    yield Table("", head, [Row([*map(Cell, cells)]) for cells in signed])


class _Word:
    def __init__(self, results: Results, anchors: set[str]) -> None:
        self.results, self.anchors, self.counts = results, anchors, Counter[str]()
        self.document = docx.Document()
        self._set_styles()
        self._set_page()
        about, owner = self.document.core_properties, results.settings.model.owner or ""
        about.title, about.author, about.comments, about.last_modified_by = title_of(results)[:255], owner[:255], "", ""
        about.created = about.modified = datetime.fromisoformat(results.provenance.created)
        # Word shows no SVG that python-docx can add.
        if results.logo and results.logo.startswith("data:image/png"):
            self.document.add_picture(io.BytesIO(b64decode(results.logo.partition(",")[2])), height=Pt(30))
        self.document.add_paragraph(" · ".join(filter(None, ["Evaluation report", date_of(results), owner])), "Note")
        self.document.add_paragraph(title_of(results), "Title")

    def add_heading(self, text: str, anchor: str, level: int) -> None:
        heading = self.document.add_heading(text, level)
        if anchor:
            bookmark(heading, anchor, self._next("bookmark"))

    @singledispatchmethod
    def add(self, block: Block) -> None:
        raise NotImplementedError(block)

    @add.register
    def _text(self, block: Text) -> None:
        if block.text:
            self.document.add_paragraph(block.text, {"lead": "Lead", "notes": "Note"}.get(block.style))

    @add.register
    def _heading(self, block: Heading) -> None:
        self.add_heading(block.text, block.id, 2)

    @add.register
    def _facts(self, block: Facts) -> None:
        for term, text in block.items:
            paragraph = self.document.add_paragraph()
            paragraph.add_run(f"{term}. ").bold = True
            if block.style == "prose":
                paragraph.paragraph_format.keep_with_next = True
                add_markdown(self.document, text)
            else:
                paragraph.add_run(text.replace("`", "") if block.style == "keys" else text)

    @add.register
    def _callout(self, block: Callout) -> None:
        paragraph = self.document.add_paragraph()
        paragraph.add_run(block.label and f"{block.label}. ").bold = True
        paragraph.add_run(f"{block.text} What to do: {block.advice} " if block.advice else f"{block.text} ")
        if block.link in self.anchors:
            link(paragraph, "Evidence", block.link)

    @add.register
    def _breakdown(self, block: Breakdown) -> None:
        parts = "; ".join(f"{part.number} {part.label}" for part in block.parts)
        self.add(Facts([(block.title, f"{parts}. {block.note}")], "terms"))

    @add.register
    def _scoreboard(self, block: Scoreboard) -> None:
        rows = [
            Row([Cell(g.name, f"{g.detail} {g.rule}"), Cell("\n".join(dot.text for dot in g.dots))])
            for g in block.gauges
        ]
        self.add(Table("", [Cell(block.title), Cell("Figures")], rows))

    @add.register
    def _figures(self, block: Figures) -> None:
        for figure in block.items:
            self._add_caption("Figure", figure.title)
            picture = self.document.add_picture(io.BytesIO(as_png(self.results, figure, 200)))
            picture._inline.docPr.set("descr", figure.alt)
            self.document.paragraphs[-1].paragraph_format.keep_with_next = True
            self.document.add_paragraph(figure.caption, "Note")

    @add.register
    def _table(self, block: Table) -> None:
        if block.title:
            self._add_caption("Table", block.title)
        table = self.document.add_table(0, len(block.head))
        rule_rows(table, RULE)
        full = [row.cells for row in block.rows if len(row.cells) == len(block.head)]
        columns = list(zip(block.head, *full, strict=True))
        # Figures must not wrap, and prose may.
        needs = [max(_letters(head, 12), *(_letters(cell, 40) for cell in cells), 6) + 3 for head, *cells in columns]
        for column, need in zip(table.columns, needs, strict=True):
            column.width = Pt(self._width * need / sum(needs))
        of_figures = [place > 0 and any(map(_is_figure, cells)) for place, (_, *cells) in enumerate(columns)]
        for row in (Row(block.head, "head"), *block.rows):
            added = table.add_row()
            added._tr.get_or_add_trPr().append(element("tblHeader" if row.style == "head" else "cantSplit"))
            cells = added.cells
            if row.id:
                bookmark(cells[0].paragraphs[0], row.id, self._next("bookmark"))
            if len(row.cells) == 1:
                cells[0].merge(cells[-1])
            for cell, content, is_figure in zip(cells, row.cells, of_figures, strict=False):
                _fill(cell, content, row.style, is_figure=is_figure)
        self.document.add_paragraph(" ".join(block.notes), "Note")

    def _add_caption(self, kind: str, title: str) -> None:
        caption = self.document.add_paragraph(f"{kind} ", "Caption")
        field(caption, f"SEQ {kind}", self._next(kind))
        caption.add_run(f"  {title}")

    def _next(self, kind: str) -> int:
        self.counts[kind] += 1
        return self.counts[kind]

    def _set_styles(self) -> None:
        styles, accent = self.document.styles, palette(self.results.settings.report.accent).accent
        for name in ("Lead", "Note", "Cell"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        for name, step, colour, before, after in (
            ("Normal", "body", INK, 0, 5),
            ("Lead", "lead", INK, 0, 6),
            ("Note", "small", MUTED, 3, 8),
            ("Cell", "table", INK, 1, 1),
            ("Caption", "body", INK, 8, 3),
            ("Title", "title", INK, 0, 8),
            ("Heading 1", "heading", accent, 16, 4),
            ("Heading 2", "lead", accent, 10, 3),
        ):
            font, spacing = styles[name].font, styles[name].paragraph_format
            font.name, font.size = FONT, Pt(round(2 * LARGER * POINTS[step]) / 2)
            font.color.rgb = RGBColor.from_string(colour[1:].upper())
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
        styles["Caption"].paragraph_format.keep_with_next = True

    def _set_page(self) -> None:
        page, look = self.document.sections[0], self.results.settings.report
        page.page_width, page.page_height = map(Pt, PAPER[look.paper])
        page.left_margin = page.right_margin = Pt(MARGINS["side"])
        page.top_margin, page.bottom_margin = Pt(MARGINS["top"]), Pt(MARGINS["bottom"])
        self._width = PAPER[look.paper][0] - 2 * MARGINS["side"]
        origin = date_of(self.results), f"Fingerprint {self.results.provenance.fingerprint}", "Page "
        header, footer = page.header.paragraphs[0], page.footer.paragraphs[0]
        header.style = footer.style = self.document.styles["Note"]
        header.add_run(look.marking or "").bold = True
        footer.add_run(" · ".join(filter(None, [look.footer, *origin])))
        field(footer, "PAGE", 1)


def _letters(cell: Cell, most: int) -> int:
    return min(most, max(len(cell.text), len(cell.detail)))


def _is_figure(cell: Cell) -> bool:
    return any(map(str.isdigit, cell.text[:2])) and len(cell.text) < 20


def _fill(cell: WordCell, content: Cell, row_style: str, *, is_figure: bool) -> None:
    paragraph = cell.paragraphs[0]
    paragraph._p.style = "Cell"
    paragraph.add_run(" ".join(filter(None, [content.text, content.tag]))).bold = (
        row_style in ("head", "family") or None
    )
    if content.link:
        paragraph.add_run(" ")
        link(paragraph, "Evidence", content.link)
    if content.detail:
        paragraph.add_run(f"\n{content.detail}").font.color.rgb = RGBColor.from_string(MUTED[1:].upper())
    if is_figure:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    if row_style in ("head", "family"):
        paragraph.paragraph_format.keep_with_next = True
    if row_style in ("head", "marked"):
        cell._tc.get_or_add_tcPr().append(element("shd", val="clear", fill=WASH[1:]))
