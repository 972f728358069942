"""What the readers of large files share: a file is cut into pieces, and pieces are gathered into batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, Protocol, TypeVar

from evalsheet.reading.read import MARKS
from evalsheet.reading.source import Source, refusing_damage, suffix_of, unpacking
from evalsheet.reading.table import Table
from evalsheet.text import read_bytes

BATCH_ROWS, BATCH_CELLS = 1_000_000, 5_000_000
PARQUET = (".parquet", ".pq")
Item = TypeVar("Item")


class Piece(NamedTuple):
    share: float
    """Of a full batch."""
    read: Callable[[], Table]
    """The work that is left to a thread."""


class Part(Protocol):
    """One file, whose columns have been chosen."""

    def head(self) -> Table:
        """Its first rows."""

    def form(self) -> str:
        """How it was read, as a report says. Asked after a pass."""

    def pieces(self, rows: int) -> Iterator[Piece]:
        """All its rows in order, and at most about this many to a piece."""


def batch_rows(columns: int) -> int:
    return min(BATCH_ROWS, max(BATCH_CELLS // columns, 1))


def gathered(items: Iterable[Item], share: Callable[[Item], float]) -> Iterator[list[Item]]:
    """A tally costs much the same however few its rows, so small pieces go together until they make half a batch."""
    batch, filled = list[Item](), 0.0
    for item in items:
        batch.append(item)
        if (filled := filled + share(item)) >= 0.5:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch


def glance(path: Path) -> Source:
    """A file's name, first bytes and format, which those bytes settle before the name does."""
    start = read_bytes(path, 8)
    suffix = next((suffix for mark, suffix in MARKS.items() if start.startswith(mark) and suffix != ".xlsx"), None)
    return Source(str(path), start, suffix or suffix_of(path.name), "", path.stat().st_size)


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes], str]]:
    """A file's contents, the file that they come out of, and their suffix."""
    source = glance(path)
    with path.open("rb") as file, refusing_damage(source, "compressed"):
        contents, suffix = unpacking(source, file)
        yield contents, file, suffix
