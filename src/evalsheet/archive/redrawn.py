"""Whether a report's documents are those that its results give."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZipFile

from evalsheet.documents.formats import formats_of, render_files
from evalsheet.results import Results

_PICTURES = re.compile(rb'"data:image/[^"]*"|<svg .*?</svg>')
_ELSE = "It was edited; or it was made with other fonts, or with --templates, which `verify` then needs too."


def compare_documents(
    files: Mapping[str, bytes], stored: Results, fresh: Results, templates: Path | None
) -> tuple[list[str], list[str], list[str]]:
    """The files that were drawn again to the byte, what could not be checked, and what is wrong."""
    drawn = render_files(stored, formats_of(files), templates).by_name
    then, now = stored.provenance.versions, fresh.provenance.versions
    is_same_evalsheet = stored.provenance.upgraded_from is None and then["evalsheet"] == now["evalsheet"]
    same, unchecked, faults = [], [], []
    for name, data in files.items():
        if data == drawn.get(name):
            same.append(name)
        elif name.endswith(".pdf") and name not in drawn:
            unchecked.append(f"{name}, as no PDF can be made here")
        elif _words(name, data) != _words(name, drawn.get(name, b"")):
            if is_same_evalsheet:
                faults.append(f"{name} is not what these results give. {_ELSE}")
            else:
                unchecked.append(f"{name}, as an earlier evalsheet wrote it in its own way")
        # A PDF's bytes also rest on its signatures and on Pango, and a zip file's on the library that packed it.
        elif is_same_evalsheet and then == now and name.endswith((".html", ".svg")):
            faults.append(f"{name} has a chart that is not what these results give. {_ELSE}")
        else:
            words = ", though its words and numbers agree" if _words(name, data) else ""
            unchecked.append(f"the drawing of {name}{words}")
    return same, unchecked, faults


def _words(name: str, data: bytes) -> object:
    """What a file says, apart from how the libraries at hand drew and packed it."""
    try:
        if name.endswith(".pdf"):
            from pypdf import PdfReader

            return "".join("".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages)
        if name.endswith((".xlsx", ".docx")):
            archive = ZipFile(io.BytesIO(data))
            parts = sorted(part for part in archive.namelist() if part.endswith(".xml"))
            return [re.sub(rb"<[^>]*>", b" ", archive.read(part)).split() for part in parts]
    except Exception:  # Damage can surface as nearly any error.
        return data
    return None if name.endswith((".png", ".svg")) else _PICTURES.sub(b"", data)
