"""Write a report's folder. No file is ever partial, and none that someone else wrote is touched."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

from pydantic import ValidationError

from evalsheet.archive.documents import FILE_NAMES, Renderer, parse_formats, render_files
from evalsheet.archive.manifest import MANIFEST, Manifest, sha256
from evalsheet.errors import OutputError
from evalsheet.results import Results

DRAFT = ".evalsheet-draft-"
ABANDONED_AFTER_SECONDS = 3600
# People add to these, so a changed one is no longer ours to replace.
_EDITABLE = {FILE_NAMES[name] for name in ("md", "hf", "xlsx")}


def default_folder(results: Results) -> Path:
    """The fingerprint keeps a report from replacing one that was made from other inputs."""
    title = f"{results.card['name']}".lower(), (results.card["model"]["version"] or "").lower()
    parts = [re.sub(r"[^\w.]+", "-", part)[:30].strip("-.") for part in title]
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
        with _reporting(folder):
            manifest = Manifest.of(results, files)
            if folder.is_dir() or not _create(folder, files | {MANIFEST: manifest.to_json()}):
                _update(folder, files, manifest)
    paths = [folder / name for name in files]
    if failure:
        raise OutputError("\n".join([*(f"Wrote {path}" for path in paths), str(failure)]))
    return paths


def replace_file(path: Path, data: bytes) -> None:
    with _reporting(path.parent), _drafted(path.parent, {path.name: data}) as draft:
        (draft / path.name).replace(path)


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
    """The manifest goes last, so that it exposes a run that stopped half way."""
    found = {name: sha256((folder / name).read_bytes()) for name in files if os.path.lexists(folder / name)}
    # A run that is under way, or was killed, has listed its files only in its draft. Drafts move, so are read first.
    drafts = [known for path in sorted(folder.glob(f"{DRAFT}*/{MANIFEST}")) if (known := _read(path))]
    earlier = _read(folder / MANIFEST)
    listed = {pair for known in (*drafts, *filter(None, [earlier])) for pair in (known.files | known.left_over).items()}
    ours = {name for name, digest in found.items() if (name, digest) in listed or digest == manifest.files[name]}
    ours |= {name for name, _ in listed} - _EDITABLE
    if foreign := [
        *(name for name in found if name not in ours),
        *[MANIFEST] * (not earlier and os.path.lexists(folder / MANIFEST)),
    ]:
        cause = f"{folder / foreign[0]} was not written by evalsheet, or has been edited since, so nothing was written."
        raise OutputError(f"{cause} Move it, or choose another folder with --out.")
    if earlier:
        manifest = manifest.after(earlier)
        present = {
            field: {n: h for n, h in getattr(manifest, field).items() if n in files or (folder / n).exists()}
            for field in ("files", "left_over")
        }
        manifest = manifest.model_copy(update=present)
    with _drafted(folder, files | {MANIFEST: manifest.to_json()}) as draft:
        for name in (*files, MANIFEST):
            (draft / name).replace(folder / name)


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
        raise OutputError(f"Cannot write to {folder}: {error.strerror}. Make room, or choose another folder.") from None
