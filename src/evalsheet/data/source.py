"""A file's bytes, unpacked within limits, and their hash."""

import gzip
import hashlib
import io
import zlib
from pathlib import Path
from typing import NamedTuple

from evalsheet.errors import InputError, Problem
from evalsheet.text import read_bytes

FREELY_UNPACKED, MOST_EXPANSION = 250_000_000, 100
_PIECE = 2**24


class Source(NamedTuple):
    name: str
    data: bytes
    sha256: str
    """Of the file as it lies on the disk."""
    is_gzipped: bool


def open_source(path: Path) -> Source:
    data = read_bytes(path)
    is_gzipped = data.startswith(b"\x1f\x8b")
    unpacked = _gunzip(data, str(path)) if is_gzipped else data
    return Source(str(path), unpacked, hashlib.sha256(data).hexdigest(), is_gzipped)


def limit_expansion(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(FREELY_UNPACKED, MOST_EXPANSION * packed):
        cause = (
            f"it unpacks to over {FREELY_UNPACKED // 10**6} MB and over {MOST_EXPANSION} times its size, which is "
            "the limit."
        )
        raise InputError(Problem(name, cause, "If it really holds so much, save it as plain CSV."))


def _gunzip(data: bytes, name: str) -> bytes:
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            while unpacked.write(file.read(_PIECE)):
                limit_expansion(name, unpacked.tell(), packed.tell())
    except (OSError, EOFError, zlib.error):
        raise InputError(Problem(name, "this gzip file is cut short or damaged.", "Copy or pack it again.")) from None
    return unpacked.getvalue()
