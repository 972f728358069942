"""The hash that a report records for a file or for parts, found without holding any file whole."""

import hashlib
from pathlib import Path

from evalsheet.reading.parts import combined, find_parts
from evalsheet.text import read_bytes


def sha256_of(source: Path | list[Path]) -> str:
    parts = find_parts(source if isinstance(source, list) else [source])
    hashes = [sha256_of_file(path) for path in parts.values()]
    return hashes[0] if "." in parts else combined(parts, hashes)


def sha256_of_file(path: Path) -> str:
    read_bytes(path, 0)  # For its message, if the file cannot be read.
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
