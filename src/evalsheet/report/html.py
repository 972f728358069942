"""The report as one HTML file."""

import re
from base64 import b64encode
from functools import cache
from itertools import count
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from evalsheet.report import theme
from evalsheet.report.figures.canvas import house_style
from evalsheet.report.fonts import fonts_of
from evalsheet.report.sections import SECTIONS
from evalsheet.report.sections.front import front_page
from evalsheet.results import Results
from evalsheet.wording.markup import LINK_SCHEMES
from evalsheet.wording.phrases import date_of, title_of

_MARKDOWN = MarkdownIt("js-default").disable("image")
_MARKDOWN.validateLink = lambda url: url.lower().startswith(LINK_SCHEMES)  # type: ignore[method-assign]


def render_html(results: Results, *, brief: bool = False) -> str:
    """The `brief` is page one alone."""
    with house_style(fonts_of(results)):
        sections = [] if brief else [section for build in SECTIONS if (section := build(results))]
    page = {"title": title_of(results), "date": date_of(results), "front": front_page(results), "sections": sections}
    return fill("report.html.j2", results=results, **page)


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(figure_numbers=count(1), table_numbers=count(1), **values)


def render_notebook(results: Results) -> str:
    """In a frame, so that the report's styles and the notebook's leave each other alone."""
    return fill("notebook.html.j2", page=render_html(results))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(theme.TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    fonts = {weight: b64encode(path.read_bytes()).decode() for weight, path in theme.FONT_FILES.items()}
    environment.globals.update(theme=theme, fonts=fonts)
    environment.filters.update(
        markdown=_markdown, unbroken=_unbroken, svg_address=_svg_address, kind=lambda b: type(b).__name__.lower()
    )
    return environment


def _markdown(text: str) -> Markup:
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        # The card's headings stay out of the report's own outline.
        if token.type.startswith("heading"):
            token.tag, token.attrs = "p", {"class": "subhead"} if token.nesting > 0 else {}
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _unbroken(text: str) -> Markup:
    """Keep a range such as 71–79% on one line."""
    return Markup(re.sub(r"[\d.,]+–[\d.,]+", r'<span class="range">\g<0></span>', str(escape(text))))


def _svg_address(svg: str) -> Markup:
    """Percent-encoded, which is a quarter smaller than base64. No quote or ampersand survives it."""
    return Markup("data:image/svg+xml," + quote(svg.replace('"', "'"), safe=" '=:/;,()-."))
