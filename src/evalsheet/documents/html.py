"""The report as one HTML file."""

from pathlib import Path

from evalsheet.report.blocks import Heading
from evalsheet.report.figures.canvas import house_style
from evalsheet.report.fonts import fonts_of
from evalsheet.report.sections.front import front_page
from evalsheet.report.templates import fill
from evalsheet.report.theme import palette
from evalsheet.results import Results
from evalsheet.tasks.outline import additions_of, outline
from evalsheet.wording.gates import STATUS_WORDS
from evalsheet.wording.phrases import date_of, title_of


def render_html(results: Results, *, brief: bool = False, templates: Path | None = None) -> str:
    """The `brief` is page one alone."""
    look = results.settings.report
    colours = palette(look.accent)
    with house_style(fonts_of(results), colours):
        sections = [] if brief else [found for make in outline(results.settings).values() if (found := make(results))]
    anchors = {section.id for section in sections}
    anchors |= {block.id for section in sections for block in section.blocks if isinstance(block, Heading)}
    front = front_page(results, len(sections), additions_of(results.settings))
    page = {"title": title_of(results), "date": date_of(results), "front": front}
    parts = {"sections": sections, "anchors": anchors, "brief": brief, "status_words": STATUS_WORDS}
    return fill("report.html.j2", templates, results=results, look=look, colours=colours, **page, **parts)


def render_notebook(results: Results) -> str:
    """In a frame, so that the report's styles and the notebook's leave each other alone."""
    return fill("notebook.html.j2", page=render_html(results))
