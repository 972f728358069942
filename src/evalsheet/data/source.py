"""A file's bytes, unpacked within limits, and their hash."""

import bz2
import gzip
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import pyarrow as pa

from evalsheet.errors import InputError, Problem, quote_all
from evalsheet.text import read_bytes

FREELY_UNPACKED, MOST_EXPANSION = 250_000_000, 100
ZIP_MARK = b"PK\x03\x04"
DAMAGED_PACKING = (BadZipFile, EOFError, OSError, RuntimeError, UnicodeError, lzma.LZMAError, zlib.error)
_PACKINGS: dict[bytes, tuple[str, Callable[[io.BytesIO], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    b"\x28\xb5\x2f\xfd": ("zstd", lambda file: pa.CompressedInputStream(file, "zstd")),
    b"BZh9": ("bzip2", bz2.open),
    b"\xfd7zXZ": ("xz", lzma.open),
}


class Source(NamedTuple):
    name: str
    data: bytes
    suffix: str
    sha256: str
    """Of the file as it lies on the disk."""
    packing: str | None = None


def suffix_of(name: str) -> str:
    path = PurePath(name.lower())
    return suffix_of(path.stem) if path.suffix in (".gz", ".zst", ".zstd", ".bz2", ".xz", ".zip") else path.suffix


def open_source(path: Path) -> Source:
    data = read_bytes(path)
    source = Source(str(path), data, suffix_of(path.name), hashlib.sha256(data).hexdigest())
    try:
        for mark, (packing, opener) in _PACKINGS.items():
            if data.startswith(mark):
                return source._replace(data=_unpack(opener(io.BytesIO(data)), source), packing=packing)
        return _unzip(source) if data.startswith(ZIP_MARK) and path.suffix.lower() not in (".xlsx", ".ods") else source
    except DAMAGED_PACKING:
        cause = "this packed file is cut short or damaged, or has a password."
        raise InputError(Problem(source.name, cause, "Copy or pack it again.")) from None


def _unzip(source: Source) -> Source:
    archive = ZipFile(io.BytesIO(source.data))
    if "[Content_Types].xml" in archive.namelist():  # A workbook is a zip file too.
        return source
    names = [name for name in archive.namelist() if not name.endswith("/") and PurePath(name).name[0] not in "._"]
    if len(names) != 1:
        cause = f"this zip file holds {quote_all(names) or 'nothing'}, and not one table."
        raise InputError(Problem(source.name, cause, "Unpack it, and name the file or the folder to read."))
    return source._replace(data=_unpack(archive.open(names[0]), source), suffix=suffix_of(names[0]), packing="zip")


def _unpack(file: Any, source: Source) -> bytes:
    unpacked = io.BytesIO()
    while unpacked.write(file.read(2**24)):
        limit_expansion(source, unpacked.tell())
    return unpacked.getvalue()


def limit_expansion(source: Source, unpacked: int) -> None:
    if unpacked > max(FREELY_UNPACKED, MOST_EXPANSION * len(source.data)):
        cause = f"it unpacks to over {FREELY_UNPACKED // 10**6} MB and over {MOST_EXPANSION} times its size, the limit."
        raise InputError(Problem(source.name, cause, "If it really holds so much, save it as plain CSV."))


def arrow_copy(data: bytes) -> pa.Buffer:
    """An Arrow thread that lets go of Python's own memory while Python exits aborts the process."""
    return pa.scalar(data, pa.large_binary()).as_buffer()
