"""The report as one HTML file."""

from pathlib import Path

from evalsheet.cores import share
from evalsheet.report.blocks import Section, anchors_of
from evalsheet.report.figures.canvas import style_of
from evalsheet.report.figures.phones import portable
from evalsheet.report.finishing import finished
from evalsheet.report.sections.front import front_page
from evalsheet.report.templates import fill
from evalsheet.report.theme import palette
from evalsheet.results import Results
from evalsheet.tasks.outline import additions_of, outline
from evalsheet.wording.gates import STATUS_WORDS
from evalsheet.wording.names import readers_words
from evalsheet.wording.phrases import date_of, title_of


def in_full(results: Results) -> Results:
    """As if the card had asked for the full report."""
    look = results.settings.report.model_copy(update={"full": True})
    return results.model_copy(update={"settings": results.settings.model_copy(update={"report": look})})


def draw_sections(results: Results, *, keep_figures: bool = True) -> list[Section]:
    """Unless the charts must keep their matplotlib figures, both cores can draw."""
    makers = list(outline(results.settings).values())
    with style_of(results), readers_words(results.settings.names):
        if keep_figures:
            found = [make(results) for make in makers]
        else:
            found = share(lambda make: (section := make(results)) and portable(section), makers)
        return finished(results, list(filter(None, found)))


def render_html(
    results: Results,
    *,
    brief: bool = False,
    templates: Path | None = None,
    drawn: list[Section] | None = None,
    for_browser: bool = True,
) -> str:
    """The `brief` is page one alone. Give the sections if they have been `drawn` already.

    A page that is not `for_browser` leaves out what a PDF would never show.
    """
    look = results.settings.report
    colours, sections = palette(look.accent), [] if brief else drawn or draw_sections(results)
    anchors = anchors_of(sections)
    front = front_page(results, len(sections), additions_of(results.settings))
    page = {"title": title_of(results), "date": date_of(results), "front": front}
    parts = {"sections": sections, "anchors": anchors, "brief": brief, "status_words": STATUS_WORDS}
    browser = {"for_browser": for_browser, "anchors_by_section": [sorted(anchors_of([each])) for each in sections]}
    with style_of(results):
        return fill(
            "report.html.j2", templates, results=results, look=look, colours=colours, **page, **parts, **browser
        )


def render_notebook(results: Results) -> str:
    """In a frame, so that the report's styles and the notebook's leave each other alone."""
    return fill("notebook.html.j2", page=render_html(results))
