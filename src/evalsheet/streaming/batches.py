"""What an engine and the tallies ask of each other."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from evalsheet.reading.table import Request, Table

Tally = TypeVar("Tally")


class Job(Protocol[Tally]):
    """One pass over the rows. A job and its tallies can be pickled, and no call changes either."""

    def tally(self, batch: Table) -> Tally:
        """For a batch of one row or more. Raises InputError at a bad row."""

    def add(self, first: Tally, second: Tally) -> Tally:
        """In any order, and in any grouping."""


@dataclass(frozen=True)
class Unread(Table):
    """A table's name, form, hash and length, without its rows."""

    rows: int = 0

    def __len__(self) -> int:
        return self.rows


class Batches(ABC):
    """Predictions that are read a batch at a time, as often as they are asked for."""

    @abstractmethod
    def run(self, job: Job[Tally], request: Request) -> Tally:
        """The sum of the job's tallies, with every row in exactly one batch.

        Every batch has the same columns, which `request` chooses once. They may be left dictionary-encoded.
        """

    @abstractmethod
    def describe(self) -> Unread:
        """Asked only after a pass."""


@dataclass(frozen=True)
class Changed(Batches):
    """Each batch is changed where it is read, before any job sees it."""

    batches: Batches
    change: Callable[[Table], Table]

    def run(self, job: Job[Tally], request: Request) -> Tally:
        return self.batches.run(_AfterChange(job, self.change), request)

    def describe(self) -> Unread:
        return self.batches.describe()


@dataclass(frozen=True)
class _AfterChange(Generic[Tally]):
    job: Job[Tally]
    change: Callable[[Table], Table]

    def tally(self, batch: Table) -> Tally:
        return self.job.tally(self.change(batch))

    def add(self, first: Tally, second: Tally) -> Tally:
        return self.job.add(first, second)
