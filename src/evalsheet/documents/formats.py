"""Each format's file, from the results alone."""

import logging
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from evalsheet.documents.manifest import CARD, MANIFEST, Manifest
from evalsheet.errors import InputError, OutputError, Problem, quote, suggest
from evalsheet.results import Results
from evalsheet.tasks.stored import PDF, RESULTS

if TYPE_CHECKING:
    from evalsheet.report.blocks import Section

FILE_NAMES = {
    "html": "report.html",
    "pdf": PDF,
    "json": RESULTS,
    "md": "summary.md",
    "hf": "README.md",
    "xlsx": "results.xlsx",
    "brief": "brief.pdf",
    "docx": "report.docx",
}
FIGURES = "figures"
"""The one format that is a folder, which has its name."""
EVERY_FORMAT = [*FILE_NAMES, FIGURES]
TYPESET = {"html", "pdf", "brief", "docx", FIGURES}
_log = logging.getLogger(__name__)


class Files(NamedTuple):
    by_name: dict[str, bytes]
    failure: OutputError | None
    """Why any could not be made."""


Renderer = Callable[[Results, list[str], Path | None], Files]


def parse_formats(formats: Iterable[str] | str) -> list[str]:
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    for name in names or [""]:
        if name not in EVERY_FORMAT:
            raise InputError(Problem("the formats", f"there is no format {quote(name)}.", suggest(name, EVERY_FORMAT)))
    return [name for name in EVERY_FORMAT if name in names]


def formats_of(names: Collection[str]) -> list[str]:
    """Those that give these files."""
    tops = {name.partition("/")[0] for name in names}
    return [name for name in EVERY_FORMAT if FILE_NAMES.get(name, name) in tops]


def files_in(folder: Path) -> list[str]:
    """Those that have a name that a report's file could have."""
    figures = (f"{FIGURES}/{path.name}" for path in sorted(folder.glob(f"{FIGURES}/*")))
    return [name for name in (*FILE_NAMES.values(), *figures) if (folder / name).is_file()]


def is_common_name(name: str) -> bool:
    """A file of such a name that no manifest lists is simply someone else's."""
    return name in (FILE_NAMES["hf"], FILE_NAMES["md"]) or name.startswith(f"{FIGURES}/")


def attachments(results: Results) -> dict[str, bytes]:
    """What makes the PDF the whole record."""
    from evalsheet.documents.yaml import render_card

    files = {FILE_NAMES["json"]: results.to_json(), CARD: render_card(results).encode()}
    return files | {MANIFEST: Manifest.of(results, files).to_json()}


def render_files(results: Results, formats: list[str], templates: Path | None = None) -> Files:
    """Each format imports only what it needs."""

    @cache
    def sections() -> "list[Section]":
        from evalsheet.documents.html import draw_sections

        return draw_sections(results, keep_figures=bool({"docx", FIGURES} & set(formats)))

    @cache
    def html(*, brief: bool, for_browser: bool = False) -> str:
        from evalsheet.documents.html import render_html

        drawn = None if brief else sections()
        return render_html(results, brief=brief, templates=templates, drawn=drawn, for_browser=for_browser)

    def render(name: str) -> bytes | str:
        if name in ("json", "html"):
            return results.to_json() if name == "json" else html(brief=False, for_browser=True)
        from evalsheet.documents import hub, markdown, workbook
        from evalsheet.report.pdf import render_pdf

        if name in ("pdf", "brief"):
            from evalsheet.report.fonts import fonts_of

            page, is_brief = fonts_of(results).drawable(html(brief=name == "brief")), name == "brief"
            return render_pdf(page, results.provenance, None if is_brief else attachments(results), one_page=is_brief)
        if name == "docx":
            from evalsheet.documents.word import render_word

            return render_word(results, sections())
        if name == "xlsx":
            return workbook.render_workbook(results)
        return markdown.render_markdown(results) if name == "md" else hub.render_hub_card(results)

    files, failure = dict[str, bytes](), None
    for name in formats:
        _log.info("Making %s", FILE_NAMES.get(name, name))
        if name == FIGURES:
            from evalsheet.documents.figures import figure_files

            files |= {f"{FIGURES}/{file}": data for file, data in figure_files(results, sections()).items()}
            continue
        try:
            content = render(name)
            files[FILE_NAMES[name]] = content.encode() if isinstance(content, str) else content
        except OutputError as error:
            failure = error
    if TYPESET & set(formats):
        from evalsheet.report.fonts import fonts_of, report_missing

        report_missing(fonts_of(results))
    return Files(files, failure)
