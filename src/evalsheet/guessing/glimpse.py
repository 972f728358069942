"""The start of a file, by which `init` knows one that has no header."""

from pathlib import Path

import pyarrow as pa

GLIMPSE_BYTES = 16_384


def first_lines(data: bytes) -> list[str]:
    """Well enough to tell a layout. A line that may have been cut is left out."""
    start = data[:GLIMPSE_BYTES]
    lines = start.decode("utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace").splitlines()
    return lines[:-1] if len(start) == GLIMPSE_BYTES and len(lines) > 1 else lines


def glimpse(path: Path) -> list[str]:
    """Nothing for what cannot be read, which the reader then explains."""
    try:
        with pa.input_stream(path) as stream:
            return first_lines(stream.read(GLIMPSE_BYTES))
    except (OSError, UnicodeError, pa.ArrowException):
        return []
