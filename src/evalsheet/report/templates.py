"""The templates, any of which a folder of the user's may replace, and the filters that they share."""

import re
import traceback
from base64 import b64encode
from functools import cache
from itertools import count
from pathlib import Path
from unicodedata import bidirectional
from urllib.parse import quote

from jinja2 import BaseLoader, ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from evalsheet.errors import InputError, Problem, suggest
from evalsheet.report import theme
from evalsheet.report.figures.canvas import Drawing
from evalsheet.report.figures.lettering import with_text
from evalsheet.report.figures.phones import for_phone
from evalsheet.report.reflow import is_folded, is_stacked
from evalsheet.wording.direction import in_reading_order
from evalsheet.wording.markup import LINK_SCHEMES

_UNBROKEN = r"[\d.,]+–[\d.,]+|[−+][$£€¥][\d.,]+"
_OWN = FileSystemLoader(theme.TEMPLATES)
MARKDOWN = MarkdownIt("js-default").disable("image")
MARKDOWN.validateLink = lambda url: url.lower().startswith(LINK_SCHEMES)  # type: ignore[method-assign]


def fill(template: str, overrides: Path | None = None, **values: object) -> str:
    values |= {"figure_numbers": count(1), "table_numbers": count(1)}
    if overrides is None:
        return _environment(_OWN).get_template(template).render(values)
    loader = ChoiceLoader([_checked(overrides), _OWN, PrefixLoader({"default": _OWN})])
    try:
        return _environment(_OWN).overlay(loader=loader).get_template(template).render(values)
    except Exception as error:  # A template is code, and can fail in any way.
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{at.filename}, line {at.lineno}" for at in frames if Path(at.filename).is_relative_to(overrides)]
        fix = "Mend the template, which must be UTF-8, or remove it to use the report's own."
        raise InputError(Problem((places or [str(overrides)])[-1], f"{str(error).rstrip('.')}.", fix)) from error


def compile_templates() -> None:
    for name in filter(_is_template, _OWN.list_templates()):
        _environment(_OWN).get_template(name)


def _checked(folder: Path) -> BaseLoader:
    """A misspelt name would replace nothing, and nobody would be told. A leading underscore marks a partial."""
    loader, known = (
        FileSystemLoader(folder, encoding="utf-8-sig"),
        [n for n in _OWN.list_templates() if _is_template(n)],
    )
    if not (names := [name for name in loader.list_templates() if _is_template(name)]):
        raise InputError(Problem(str(folder), "there is no template in this folder.", "Start with a file extra.css."))
    if unknown := [name for name in names if name not in known]:
        cause = "the report has no template of this name."
        raise InputError(*(Problem(str(folder / name), cause, suggest(name, known)) for name in unknown))
    return loader


def _is_template(name: str) -> bool:
    return name.endswith((".j2", ".css", ".html")) and not any(part[0] in "._" for part in name.split("/"))


@cache
def _environment(loader: BaseLoader) -> Environment:
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: in_reading_order(value) if type(value) is str else value,
    )
    fonts = {weight: b64encode(path.read_bytes()).decode() for weight, path in theme.FONT_FILES.items()}
    environment.globals.update(theme=theme, size=theme.REM, fonts=fonts)
    environment.tests["two_way"] = lambda text: any(bidirectional(letter) in ("R", "AL", "AN") for letter in text)
    environment.filters.update(
        markdown=_markdown, unbroken=_unbroken, svg_address=_svg_address, kind=lambda b: type(b).__name__.lower()
    )
    environment.tests.update(
        stacked=is_stacked,
        folded=is_folded,
        unbreakable=lambda text: bool(re.search(r"\S{20}", text)),
        wordless=lambda text: not re.search(r"[^\W\d]{3}", text),
        range=lambda text: bool(re.fullmatch(r"[\d.,]+–[\d.,]+\S{0,2}", text)),
    )
    environment.filters.update(for_phone=_for_phone, with_text=with_text, css_string=_css_string)
    return environment


def _for_phone(drawing: Drawing, number: int) -> Markup:
    """The charts of one page share its ids, so each is given its own."""
    own_ids = (
        re.sub(r'( id="|href="#|url\(#)(?=[^<>]*>)', rf"\g<1>f{number}-{at}", svg)
        for at, svg in enumerate(for_phone(drawing))
    )
    return Markup("".join(own_ids))


def _css_string(text: str) -> Markup:
    """Quoted, with nothing left in it that could end the string or the style sheet."""
    return Markup('"' + re.sub(r"[^\w .,]", lambda sign: f"\\{ord(sign[0]):06x} ", in_reading_order(text)) + '"')


def _markdown(text: str) -> Markup:
    tokens = MARKDOWN.parse(text)
    for token in tokens:
        # The card's headings stay out of the report's own outline.
        if token.type.startswith("heading"):
            token.tag, token.attrs = "p", {"class": "subhead"} if token.nesting > 0 else {}
    return Markup(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def _unbroken(text: str) -> Markup:
    """Keep a range such as 71–79%, or an amount such as −£40, on one line."""
    marked = re.sub(_UNBROKEN, r'<span class="range">\g<0></span>', str(escape(in_reading_order(text))))
    # WeasyPrint breaks a full line in the wrong place if its text ends in a space, so the space has a box of its own.
    return Markup(marked.replace(" <span", "<span> </span><span"))


def _svg_address(svg: str) -> Markup:
    """Percent-encoded, which is a quarter smaller than base64. No quote or ampersand survives it."""
    for mark in "%#<>&":
        svg = svg.replace(mark, quote(mark))
    return Markup("data:image/svg+xml," + svg.replace('"', "'"))
