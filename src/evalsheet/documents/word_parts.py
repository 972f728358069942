"""What a Word file needs that python-docx has no call for: links, fields, repeated heads and a fixed date."""

import io
from datetime import datetime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.table import Table
from docx.text.paragraph import Paragraph
from markdown_it.token import Token

from evalsheet.report.templates import MARKDOWN


def element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def bookmark(paragraph: Paragraph, anchor: str, number: int) -> None:
    paragraph._p.append(element("bookmarkStart", id=str(number), name=_bookmark_name(anchor)))
    paragraph._p.append(element("bookmarkEnd", id=str(number)))


def link(paragraph: Paragraph, text: str, anchor: str) -> None:
    (run := paragraph.add_run(text)).underline = True
    paragraph._p.append(wrapper := element("hyperlink", anchor=_bookmark_name(anchor)))
    wrapper.append(run._r)


def field(paragraph: Paragraph, instruction: str, shown: object) -> None:
    """Word keeps it up to date, as it does a page's or a table's number."""
    run = paragraph.add_run(str(shown))
    paragraph._p.append(wrapper := element("fldSimple", instr=instruction))
    wrapper.append(run._r)


def rule_rows(table: Table, colour: str) -> None:
    borders = element("tblBorders")
    borders.extend(element(side, val="single", sz="4", color=colour[1:]) for side in ("top", "bottom", "insideH"))
    table._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")


def add_markdown(document: Document, text: str) -> None:
    """Paragraphs, lists and emphasis. A link's address follows its words, and a table's row is a line."""
    styles: list[str] = []
    row: Paragraph | None = None
    tokens = MARKDOWN.parse(text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("bullet_list_open", "ordered_list_open"):
            styles.append("List Bullet" if token.tag == "ul" else "List Number")
        elif token.type in ("bullet_list_close", "ordered_list_close"):
            styles.pop()
        elif token.tag == "tr":
            row = document.add_paragraph() if token.nesting > 0 else None
        elif token.type in ("fence", "code_block"):
            document.add_paragraph(token.content.rstrip(), "macro")
        elif token.type == "inline":
            paragraph = row or document.add_paragraph(style=styles[-1] if styles else None)
            paragraph.add_run("\t" if paragraph.text else "")
            _add_inline(paragraph, token.children or [], is_heading=bool(before and before.type == "heading_open"))


def _add_inline(paragraph: Paragraph, tokens: list[Token], *, is_heading: bool) -> None:
    depth, address = {"strong": int(is_heading), "em": 0}, ""
    for token in tokens:
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close":
            paragraph.add_run("" if paragraph.text.endswith(address) else f" ({address})")
        else:
            run = paragraph.add_run({"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content))
            run.bold, run.italic = bool(depth["strong"]) or None, bool(depth["em"]) or None


def saved(document: Document, created: datetime) -> bytes:
    """With the report's own date on every part, so that the same results give the same bytes."""
    draft, final = io.BytesIO(), io.BytesIO()
    document.save(draft)
    with ZipFile(draft) as parts, ZipFile(final, "w") as archive:
        for name in parts.namelist():
            archive.writestr(ZipInfo(name, (max(created.year, 1980), 1, 1, 0, 0, 0)), parts.read(name), ZIP_DEFLATED)
    return final.getvalue()


def _bookmark_name(anchor: str) -> str:
    """Word allows 40 letters, digits and underscores."""
    return "".join(letter if letter.isalnum() else "_" for letter in anchor)[:40]
