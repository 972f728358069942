"""The same HTML, set in pages as tagged PDF/A-3a."""

import gc
import io
import platform
import re
import sys
import threading
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element

from evalsheet.errors import InputError, OutputError, Problem
from evalsheet.report.theme import POINTS
from evalsheet.results import Provenance

INSTALL_PANGO = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "suse": "sudo zypper install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "apk add pango harfbuzz-subset",
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in MSYS2's UCRT64 shell)",
}
# As in WeasyPrint's own troubleshooting. Homebrew on Apple Silicon installs where Python does not look.
FIND_PANGO = {
    "darwin": "export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:$DYLD_FALLBACK_LIBRARY_PATH",
    "win32": r"set WEASYPRINT_DLL_DIRECTORIES=C:\msys64\ucrt64\bin",
}
CONDA_PANGO = "conda install -c conda-forge pango glib"
SMALLEST_TYPE = 5
_ENDLESS = re.compile(r"(?<![^ \n])[^ \n]{1001,}")
_PIECE = re.compile(r".{10,20}?(?=[\w!-~])|.{20}")
"""It ends before a letter if it can, and so keeps its accents."""
# WeasyPrint is not safe in two threads at once, and nor is silencing its import.
_TYPESETTING = threading.Lock()


def render_pdf(
    html: str, origin: Provenance, attachments: Mapping[str, bytes] | None = None, *, one_page: bool = False
) -> bytes:
    with _TYPESETTING:
        fonts = import_weasyprint().text.fonts.FontConfiguration()
        # Layout makes millions of objects that last until the end, and looking for garbage among them is wasted time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return _typeset(html, origin, attachments or {}, fonts, one_page=one_page)
        finally:
            # It copies the fonts to a temporary folder, which only its finaliser removes. Garbage collection may never
            # run that, and running it twice does no harm.
            fonts.__del__()
            if was_collecting:
                gc.enable()


def _typeset(html: str, origin: Provenance, attachments: Mapping[str, bytes], fonts: Any, *, one_page: bool) -> bytes:
    weasyprint = import_weasyprint()
    # Only embedded data, so that no text in a card can make the PDF read a file or an address.
    page = weasyprint.HTML(
        string=html, url_fetcher=weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    )
    _allow_breaks(page.etree_element.find("body"))
    created = datetime.fromisoformat(origin.created)
    size = POINTS["body"]
    options = {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "pdf_identifier": origin.fingerprint.encode()}
    try:
        document = page.render(fonts, **options)
    except weasyprint.urls.FatalURLFetchingError as error:
        fix = "Embed it as a data: address. For a logo, use `report.logo` in the card."
        raise InputError(Problem("the templates", f"a report cannot load another file. {error}", fix)) from None
    while one_page and len(document.pages) > 1 and (size := size - 0.5) >= SMALLEST_TYPE:
        smaller = weasyprint.CSS(string=f"html {{ font-size: {size}pt !important }}")
        document = page.render(fonts, stylesheets=[smaller], **options)
    files = [
        weasyprint.Attachment(
            string=data, name=name, description=name, created=created, modified=created, relationship="Data"
        )
        for name, data in attachments.items()
    ]
    return bytes(document.write_pdf(attachments=files, **options))


def _allow_breaks(body: Element) -> None:
    """For each line of a word, WeasyPrint measures all the rest of it. So a very long one gets zero-width spaces."""

    def broken(word: re.Match[str]) -> str:
        return _PIECE.sub("\\g<0>\u200b", word[0])

    for element in body.iter():
        element.text, element.tail = (text and _ENDLESS.sub(broken, text) for text in (element.text, element.tail))


def import_weasyprint() -> Any:
    try:
        with redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise OutputError(
            f"Cannot write a PDF, because the Pango library was not found. {_how_to_get_pango()}"
        ) from None
    return weasyprint


def _how_to_get_pango() -> str:
    families = [sys.platform]
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        families += [release.get("ID", ""), *release.get("ID_LIKE", "").split()]
    line = next(
        (INSTALL_PANGO[family] for family in families if family in INSTALL_PANGO), "your system's pango package"
    )
    advice = ["Install it, and run again:", f"  {line}", "Or, in a conda environment:", f"  {CONDA_PANGO}"]
    if sys.platform in FIND_PANGO:
        advice += ["If it is installed already, name its folder, and run again:", f"  {FIND_PANGO[sys.platform]}"]
    return "\n".join(advice)
