"""The same HTML, set in pages."""

import io
from contextlib import redirect_stdout

from evalsheet.errors import OutputError

NO_PANGO = """Cannot write the PDF, because the Pango library is missing. Install it and run again:
  Debian, Ubuntu   sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora           sudo dnf install pango
  macOS            brew install pango
  Windows          in MSYS2: pacman -S mingw-w64-x86_64-pango"""


def render_pdf(html: str) -> bytes:
    try:
        with redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise OutputError(NO_PANGO) from None
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher

    # Only embedded data, so that no text in a card can make the PDF read a file or an address.
    fetcher = URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    return bytes(weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(font_config=FontConfiguration()))
