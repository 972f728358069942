"""Write a report's folder. No file is ever partial, no report is lost, and none is left looking current."""

import errno
import logging
import os
import re
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from evalsheet.documents.formats import FILE_NAMES, Renderer, files_in, is_common_name, parse_formats, render_files
from evalsheet.documents.manifest import MANIFEST, Manifest, sha256
from evalsheet.errors import OutputError
from evalsheet.results import Results

DRAFT, SUPERSEDED = ".evalsheet-draft-", "superseded"
ABANDONED_AFTER_SECONDS = 3600
# People add to these, so a changed one is no longer ours to replace.
_EDITABLE = {FILE_NAMES[name] for name in ("md", "hf", "xlsx", "docx")}
_WRITING = threading.Lock()
_log = logging.getLogger(__name__)


class _Contents(NamedTuple):
    """What a folder holds before a run writes to it."""

    manifest: Manifest | None
    replaced: dict[str, bytes]
    """Files of this same report, which the run writes again."""
    outdated: list[str]
    """Files of another report, or ours with changes that writing again would lose."""


def default_folder(results: Results) -> Path:
    """The fingerprint keeps a report from replacing one that was made from other inputs."""
    title = results.settings.name.lower(), (results.settings.model.version or "").lower()
    # Outside UTF-8, a locale has letters that no file can be named with.
    encoding = sys.getfilesystemencoding()
    spellable = [part.encode(encoding, "ignore").decode(encoding) for part in title]
    parts = [re.sub(r"[^\w.]+", "-", part)[:30].strip("-.") for part in spellable]
    return Path("reports", "-".join(filter(None, [*parts, results.provenance.fingerprint])))


def write_folder(
    results: Results,
    folder: str | PathLike[str] | None,
    formats: Iterable[str] | str,
    templates: Path | None = None,
    render: Renderer = render_files,
) -> list[Path]:
    folder = default_folder(results) if folder is None else Path(folder)
    files, failure = render(results, parse_formats(formats), templates)
    if files:
        with _WRITING, _reporting(folder):
            manifest = Manifest.of(results, files)
            if folder.is_dir() or not _create(folder, files | {MANIFEST: manifest.to_json()}):
                _update(folder, files, manifest)
    paths = [folder / name for name in files]
    if failure:
        raise OutputError("\n".join([*(f"Wrote {path}" for path in paths), str(failure)]))
    return paths


def replace_files(folder: Path, files: dict[str, bytes]) -> None:
    """In this order, once all are on the disk."""
    with _reporting(folder), _drafted(folder, files) as draft:
        for name in files:
            (draft / name).replace(folder / name)


def _create(folder: Path, files: dict[str, bytes]) -> bool:
    """A new folder appears whole. False if another run made it first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _drafted(folder.parent, files) as draft:
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
            return False
    return True


def _update(folder: Path, files: dict[str, bytes], manifest: Manifest) -> None:
    """All or nothing. The manifest goes last, so that it exposes a run that was killed half way."""
    earlier, replaced, outdated = _survey(folder, files, manifest)
    is_same_report = earlier is not None and earlier.fingerprint == manifest.fingerprint
    if earlier and is_same_report and earlier.signed:
        raise OutputError(
            f"{folder} holds this report, signed, so nothing was written. Choose another folder with --out."
        )
    if earlier and is_same_report:
        staying = {n: digest for n, digest in earlier.files.items() if n not in outdated and (folder / n).exists()}
        manifest = manifest.model_copy(update={"files": dict(sorted((staying | manifest.files).items()))})
    with (
        _drafted(folder, files | {MANIFEST: manifest.to_json()}) as draft,
        _drafted(folder, replaced) as backup,
        ExitStack() as undo,
    ):
        if outdated:
            aside = _set_aside(folder, outdated, None if is_same_report else earlier, undo)
        for name in (*files, MANIFEST):
            (draft / name).replace(_with_its_folder(folder / name, undo))
            if name in replaced:
                undo.callback((backup / name).replace, folder / name)
            else:
                undo.callback((folder / name).unlink)
        undo.pop_all()
    if outdated:
        _log.warning(f"{folder} held an earlier {', '.join(outdated)}, which you will now find in {aside}.")


def _survey(folder: Path, files: dict[str, bytes], manifest: Manifest) -> _Contents:
    """Sort out the documents that the folder holds, and refuse any that is someone else's and in the way."""
    found = {name: (folder / name).read_bytes() for name in files_in(folder)}
    # A run that is under way, or was killed, has listed its files only in its draft. Drafts move, so are read first.
    known = [drafted for path in sorted(folder.glob(f"{DRAFT}*/{MANIFEST}")) if (drafted := _read(path))]
    if earlier := _read(folder / MANIFEST):
        known.append(earlier)
    elif os.path.lexists(folder / MANIFEST):
        raise _not_ours(folder / MANIFEST)
    if taken := [name for name in files if name not in found and os.path.lexists(folder / name)]:
        raise _not_ours(folder / taken[0])

    written = {pair for each in known for pair in (each.files | each.left_over).items()}
    current = {pair for each in known if each.fingerprint == manifest.fingerprint for pair in each.files.items()}
    replaced, outdated = {}, []
    for name, data in found.items():
        pair, is_listed = (name, sha256(data)), name in dict(written)
        if name in files:
            if pair in current or (not is_listed and data == files[name]):
                replaced[name] = data
            elif pair in written or (is_listed and name not in _EDITABLE):
                outdated.append(name)
            else:
                raise _not_ours(folder / name)
        elif not is_listed and not is_common_name(name):
            raise _not_ours(folder / name)
        elif is_listed and not (earlier and earlier.fingerprint == manifest.fingerprint and name in earlier.files):
            outdated.append(name)
    return _Contents(earlier, replaced, outdated)


def _not_ours(path: Path) -> OutputError:
    cause = f"{path} was not written by evalsheet, or has been edited since, so nothing was written."
    return OutputError(f"{cause} Move it, or choose another folder with --out.")


def _set_aside(folder: Path, names: list[str], manifest: Manifest | None, undo: ExitStack) -> Path:
    """Move files to the next numbered folder. With their manifest, they are a report that `verify` accepts."""
    shelf = folder / SUPERSEDED
    shelf.mkdir(exist_ok=True)
    undo.callback(_remove_if_empty, shelf)
    last = max((int(path.name) for path in shelf.iterdir() if path.name.isdecimal()), default=0)
    for number in count(last + 1):
        with suppress(FileExistsError):
            (aside := shelf / str(number)).mkdir()
            break
    undo.callback(_remove_if_empty, aside)
    if manifest:
        replace_files(aside, {MANIFEST: (folder / MANIFEST).read_bytes()})
        undo.callback((aside / MANIFEST).unlink)
    for name in names:
        # Another process may have just moved it.
        with suppress(FileNotFoundError):
            (folder / name).rename(_with_its_folder(aside / name, undo))
            undo.callback((aside / name).rename, folder / name)
    return aside


def _with_its_folder(path: Path, undo: ExitStack) -> Path:
    if not path.parent.exists():
        path.parent.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, path.parent)
    return path


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _read(path: Path) -> Manifest | None:
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None


@contextmanager
def _drafted(beside: Path, files: dict[str, bytes]) -> Iterator[Path]:
    """A hidden folder in which every file is whole and on the disk."""
    draft = beside / f"{DRAFT}{secrets.token_hex(6)}"
    draft.mkdir()
    try:
        for name, data in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            with (draft / name).open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for other in beside.glob(f"{DRAFT}*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                shutil.rmtree(other)


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(_why_unwritable(folder, error)) from None


def _why_unwritable(folder: Path, error: OSError) -> str:
    paths = [Path(path) for path in (error.filename, error.filename2) if path]
    # Windows will not move or replace a file that a viewer has open.
    held = [path for path in paths if path.parent == folder and os.path.lexists(path)]
    if held and isinstance(error, PermissionError):
        fix = "Close it if it is open in another program, or choose another folder."
        return f"Cannot replace {held[0]}, so nothing was written: {error.strerror}. {fix}"
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    fix = "Make room, or choose another folder." if is_full else "Choose another folder."
    return f"Cannot write to {folder}: {error.strerror}. {fix}"
