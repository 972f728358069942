"""A file's bytes, unpacked within limits, and their hash."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, NamedTuple
from zipfile import ZipFile

import pyarrow as pa

from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.text import read_bytes

FREELY_UNPACKED, MOST_EXPANSION = 250_000_000, 100
ZIP_MARK = b"PK\x03\x04"
_CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh9": "bz2"}


class Source(NamedTuple):
    name: str
    data: bytes
    suffix: str
    sha256: str  # Of the file as it lies on the disk, as is the size.
    size: int


def suffix_of(name: str) -> str:
    path = PurePath(name.lower())
    return suffix_of(path.stem) if path.suffix in (".gz", ".zst", ".bz2", ".zip") else path.suffix


def open_source(path: Path) -> Source:
    data = read_bytes(path)
    source = Source(str(path), data, suffix_of(path.name), hashlib.sha256(data).hexdigest(), len(data))
    with refusing_damage(source, "compressed"):
        (contents, suffix), unpacked = unpacking(source, file := io.BytesIO(data)), io.BytesIO()
        while contents is not file and unpacked.write(contents.read(2**24)):
            limit_expansion(source, unpacked.tell())
    return source if contents is file else source._replace(data=unpacked.getvalue(), suffix=suffix)


@contextmanager
def refusing_damage(source: Source, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The libraries report damage in a dozen ways.
        cause = f"this is not a whole {kind} file, as when one is cut short, damaged or locked: {quote(error)}."
        raise InputError(Problem(source.name, cause, "Save it again, with no password.")) from None


def for_arrow(data: str | bytes | memoryview) -> pa.BufferReader:
    """A copy, since an Arrow thread that lets go of Python's own memory while Python exits aborts the process."""
    return pa.BufferReader(pa.scalar(data, pa.large_binary()).as_buffer())


def unpacking(source: Source, file: IO[bytes]) -> tuple[IO[bytes], str]:
    if codec := next((codec for mark, codec in _CODECS.items() if source.data.startswith(mark)), None):
        return pa.CompressedInputStream(file, codec), source.suffix
    if not source.data.startswith(ZIP_MARK) or source.suffix in (".xlsx", ".ods"):
        return file, source.suffix
    if "[Content_Types].xml" in (archive := ZipFile(file)).namelist():  # A workbook is a zip file too.
        return file, ".xlsx"
    names = [name for name in archive.namelist() if not name.endswith("/") and PurePath(name).name[0] not in "._"]
    if len(names) != 1:
        cause = f"this zip file holds {quote_all(names) or 'nothing'}, and not one table."
        raise InputError(Problem(source.name, cause, "Unpack it, and name the file or the folder to read."))
    return archive.open(names[0]), suffix_of(names[0])


def limit_expansion(source: Source, unpacked: int) -> None:
    if unpacked > max(FREELY_UNPACKED, MOST_EXPANSION * source.size):
        cause = f"it unpacks to over {FREELY_UNPACKED // 10**6} MB and over {MOST_EXPANSION} times its size, the limit."
        raise InputError(Problem(source.name, cause, "If it really holds so much, save it as plain CSV."))
