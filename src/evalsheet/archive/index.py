"""One page over an archive of reports."""

import os
from pathlib import Path

from evalsheet.archive.folder import SUPERSEDED, replace_files
from evalsheet.archive.verify import check_files
from evalsheet.documents.formats import FILE_NAMES
from evalsheet.documents.manifest import MANIFEST
from evalsheet.errors import InputError, OutputError, Problem
from evalsheet.report.index import MARK, Entry, render_index
from evalsheet.tasks.stored import PDF, RESULTS, load

INDEX = "index.html"


def write_index(archive: Path) -> Path:
    entries, unread = [], []
    for root, folders, names in os.walk(archive):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if {RESULTS, PDF} & set(names) or {FILE_NAMES["html"], MANIFEST} <= set(names):
            folder = Path(root)
            place = folder.relative_to(archive).as_posix()
            try:
                files = [name for name in FILE_NAMES.values() if name in names]
                results, faults = load(folder), check_files(folder, open_pdf=False)[1]
                is_superseded = Path(place).parent.name == SUPERSEDED
                entries.append(Entry.of(results, place, files, faults, is_superseded=is_superseded))
            except InputError as error:
                unread.append((place, error.problems[0].cause))
    if not entries:
        cause = "there is no report under it that can be read" + "".join(
            f"; in {place}, {why.rstrip('.')}" for place, why in unread[:3]
        )
        raise InputError(Problem(str(archive), f"{cause}.", "Give the folder that holds the reports' folders."))
    path = archive / INDEX
    if os.path.lexists(path) and not (path.is_file() and MARK.encode() in path.read_bytes()):
        raise OutputError(f"{path} was not written by evalsheet, so it was left alone. Move it, and run again.")
    replace_files(path.parent, {path.name: render_index(entries, unread).encode()})
    return path
