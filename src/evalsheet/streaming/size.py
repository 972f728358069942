"""How large some files are, from their first bytes, and how much memory there is to hold them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from evalsheet.card.schema import Card
from evalsheet.errors import InputError
from evalsheet.reading.read import MARKS, OTHER_FORMATS, READERS
from evalsheet.reading.source import refusing_damage
from evalsheet.reading.table import Request
from evalsheet.streaming.pieces import PARQUET, glance, unpacked
from evalsheet.streaming.threads import on_threads

BYTES_A_ROW, BYTES_A_VALUE, BYTES_FOR_TIES, COPIES_OF_A_FILE = 240, 24, 160, 2
"""What an evaluation in memory takes at its peak, on both cores, with scores that are all distinct."""
SAMPLE_BYTES = 2**22
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


class Size(NamedTuple):
    rows: int
    columns: int
    """Those that are used."""
    file_bytes: int = 0
    """Of the largest file, unpacked. They are read one at a time."""
    streams: bool = True
    """Whether the format can be read a piece at a time."""

    def need(self, card: Card) -> int:
        """The bytes of memory that it would take to hold all the rows and evaluate them."""
        ties = BYTES_FOR_TIES if card.id or card.cluster or card.time_column else 0
        return self.rows * (BYTES_A_ROW + BYTES_A_VALUE * self.columns + ties) + COPIES_OF_A_FILE * self.file_bytes


def size_of(paths: Iterable[Path], request: Request) -> Size:
    rows, columns, sizes, streams = zip(*on_threads(lambda path: _size_of_file(path, request), paths), strict=True)
    return Size(sum(rows), max(columns), max(sizes), all(streams))


def columns_used(header: Iterable[str], request: Request) -> int:
    return max(len(request.wanted), sum(map(request.names, header)))


def _size_of_file(path: Path, request: Request) -> Size:
    source = glance(path)
    if source.suffix in PARQUET and source.data.startswith(b"PAR1"):
        import pyarrow.parquet as pq

        with refusing_damage(source, "Parquet"), pq.ParquetFile(path) as file:
            return Size(file.metadata.num_rows, columns_used(file.schema_arrow.names, request), source.size)
    # The reader says what is wrong, unless this is a log, which may be a zip file of many.
    with suppress(InputError), unpacked(path) as (contents, file, suffix):
        sample = contents.read(SAMPLE_BYTES)
        scale = source.size / file.tell() if len(sample) == SAMPLE_BYTES else 1
        is_text = suffix not in {*READERS, *OTHER_FORMATS} and not sample.startswith(tuple(MARKS))
        lines = max(sample.count(b"\n"), sample.count(b"\r")) if is_text or suffix in (".jsonl", ".ndjson") else 0
        return Size(int(lines * scale), len(request.wanted), int(len(sample) * scale), is_text)
    return Size(0, 0, streams=False)


def memory() -> int:
    """All that there is, and not what is free, so that the same run on the same machine always goes the same way."""
    limits = (path.read_text().strip() for path in _CONTAINER_LIMITS if path.is_file())
    machine = int(psutil.virtual_memory().total + psutil.swap_memory().total)
    return min([machine, *(int(limit) for limit in limits if limit.isdigit())])
