"""Write a report's files, each whole or not at all."""

import os
import re
import secrets
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from evalsheet.errors import InputError, OutputError, Problem, quote, suggest
from evalsheet.results import FORMATS, Results

FILE_NAMES = {"html": "report.html", "pdf": "report.pdf", "json": "results.json"}


def parse_formats(formats: Iterable[str] | str) -> list[str]:
    names = [name.strip().lower() for name in (formats.split(",") if isinstance(formats, str) else formats)]
    for name in names or [""]:
        if name not in FORMATS:
            raise InputError(Problem("the formats", f"there is no format {quote(name)}.", suggest(name, FORMATS)))
    return names


def default_folder(results: Results) -> Path:
    """The fingerprint keeps a report from replacing one that was made from other inputs."""
    title = f"{results.card['name']}".lower(), (results.card["model"]["version"] or "").lower()
    parts = [re.sub(r"[^\w.]+", "-", part)[:30].strip("-.") for part in title]
    return Path("reports", "-".join(filter(None, [*parts, results.provenance.fingerprint])))


def write_folder(results: Results, folder: str | PathLike[str] | None, formats: Iterable[str] | str) -> list[Path]:
    wanted = parse_formats(formats)
    folder = default_folder(results) if folder is None else Path(folder)
    contents: dict[str, bytes] = {}
    no_pdf = None
    if "json" in wanted:
        contents["json"] = results.model_dump_json(indent=1).encode() + b"\n"
    if {"html", "pdf"} & set(wanted):
        from evalsheet.report.html import render_html
        from evalsheet.report.pdf import render_pdf

        html = render_html(results)
        if "html" in wanted:
            contents["html"] = html.encode()
        if "pdf" in wanted:
            try:
                contents["pdf"] = render_pdf(html)
            except OutputError as error:
                no_pdf = error

    paths = _write_whole(folder, {name: contents[key] for key, name in FILE_NAMES.items() if key in contents})
    if no_pdf:
        raise OutputError("\n".join([*(f"Wrote {path}" for path in paths), str(no_pdf)]))
    return paths


def _write_whole(folder: Path, contents: dict[str, bytes]) -> list[Path]:
    """Every file is written in full under a passing name before any takes its place."""
    drafts = {folder / name: folder / f".{name}.{secrets.token_hex(4)}.tmp" for name in contents}
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                written.append(draft)
                file.write(contents[path.name])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OutputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder with --out.") from None
    finally:
        for draft in written:
            draft.unlink(missing_ok=True)
    return list(drafts)
