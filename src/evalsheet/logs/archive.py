"""Inspect's .eval file, which is a zip of JSON files."""

import io
import json
import struct
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import pyarrow as pa

from evalsheet.errors import InputError, Problem
from evalsheet.reading.source import FREELY_UNPACKED, MOST_EXPANSION

ZSTANDARD = 93
"""The method that newer versions write, and that `zipfile` cannot read before Python 3.14."""
_LOCAL_HEADER = struct.Struct("<26xHH")


def read_member(archive: ZipFile, name: str) -> Any:
    member, path = archive.getinfo(name), Path(str(archive.filename))
    if member.file_size > max(FREELY_UNPACKED, MOST_EXPANSION * path.stat().st_size):
        cause = f"a part unpacks to over {FREELY_UNPACKED // 10**6} MB and {MOST_EXPANSION} times its size, the limit."
        raise InputError(Problem(str(path), cause, "If it really holds so much, use `inspect log convert --to json`."))
    try:
        return json.loads(_from_zstandard(path, member) if member.compress_type == ZSTANDARD else archive.read(member))
    except (RuntimeError, EOFError, struct.error):
        raise BadZipFile from None


def _from_zstandard(path: Path, member: ZipInfo) -> bytes:
    with path.open("rb") as file:
        file.seek(member.header_offset)
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        packed = file.read(member.compress_size)
    data: bytes = pa.CompressedInputStream(pa.BufferReader(packed), "zstd").read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise BadZipFile
    return data
