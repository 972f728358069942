"""What Dask and Spark share: the work that a worker does on a partition, and what the driver makes of the sum."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic

import pandas as pd

from evalsheet.errors import InputError, Problem
from evalsheet.reading.read import settled
from evalsheet.reading.table import Request
from evalsheet.reading.typed import from_frame
from evalsheet.streaming.batches import Batches, Job, Tally, Unread
from evalsheet.streaming.checksum import Checksum
from evalsheet.text import fold


@dataclass(frozen=True)
class Sum(Generic[Tally]):
    """Of some partitions. A fault is returned, since an engine would try again and then bury it in a traceback."""

    checksum: Checksum
    names: tuple[str, ...] = ()
    tally: Tally | None = None
    fault: tuple[int, tuple[Problem, ...]] | None = None
    """The number of the first partition with one, and its problems."""


NOTHING = Sum[Any](Checksum())


@dataclass(frozen=True)
class Work(Generic[Tally]):
    """All that is sent to the workers. It changes nothing, so a partition that is tried twice is still added once."""

    job: Job[Tally]
    request: Request
    name: str

    def on(self, rows: pd.DataFrame, partition: int, locate: Callable[[int], str]) -> Sum[Tally]:
        try:
            batch = settled(replace(from_frame(rows, self.name, self.request), locate=locate), self.request)
            named = {name: values for name, values in batch.columns.items() if self.request.names(name)}
            return Sum(Checksum.of(named, len(batch)), tuple(named), self.job.tally(batch))
        except InputError as error:
            return Sum(Checksum(), fault=(partition, error.problems))

    def add(self, first: Sum[Tally], second: Sum[Tally]) -> Sum[Tally]:
        if faults := [each.fault for each in (first, second) if each.fault]:
            return Sum(Checksum(), fault=min(faults, key=lambda fault: fault[0]))
        if not (first.checksum.rows and second.checksum.rows):
            return first if first.checksum.rows else second
        try:
            if first.names != second.names:
                cause = "its lists of scores differ in length from one partition to another."
                raise InputError(Problem(self.name, cause, "Give a score for every class."))
            tally = self.job.add(first.tally, second.tally)  # type: ignore[arg-type]
        except InputError as error:
            return Sum(Checksum(), fault=(0, error.problems))
        return Sum(first.checksum + second.checksum, first.names, tally)


class Frame(Batches):
    """A DataFrame whose rows are with an engine's workers."""

    name: str

    def __init__(self, frame: Any) -> None:
        self.frame, self.columns = frame, list(frame.columns)
        self.request: Request | None = None
        self.first: Sum[Any] | None = None

    @abstractmethod
    def on_first_rows(self, ask: Callable[[pd.DataFrame], Any]) -> Any:
        """What a worker answers about the first rows, or None if there are no rows."""

    @abstractmethod
    def add_up(self, work: Work[Tally], columns: list[Any]) -> Sum[Tally]: ...

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def collect(self) -> Any:
        """All the rows, as a table in the driver's memory."""

    def run(self, job: Job[Tally], request: Request) -> Tally:
        if request != self.request:
            self.request, self.chosen, self.first = request, self._choose(request), None
        chosen = self.chosen
        work = Work(job, Request(request.wanted, lambda name, _: fold(name) in chosen), self.name)
        total = self.add_up(work, [column for column in self.columns if fold(str(column)) in chosen])
        if total.fault:
            raise InputError(*total.fault[1])
        self.first = self.first or replace(total, tally=None)
        if total.checksum != self.first.checksum:
            cause = "it gave other rows when it was read again, as a random sample or a changing table does."
            raise InputError(Problem(self.name, cause, "Write it to Parquet, and evaluate that."))
        return total.tally  # type: ignore[return-value]

    def describe(self) -> Unread:
        assert self.first
        checksum, form = self.first.checksum, "a table, whose hash covers the columns used, with the rows in any order"
        return Unread(self.name, {}, form, sha256=checksum.sha256(list(self.first.names)), rows=checksum.rows)

    def _choose(self, request: Request) -> set[str]:
        name = self.name

        def choose(top: pd.DataFrame) -> set[str] | InputError:
            try:
                return set(map(fold, from_frame(top, name, request).columns))
            except InputError as error:
                return error

        chosen: set[str] | InputError | None = self.on_first_rows(choose)
        if isinstance(chosen, InputError):
            raise chosen
        if chosen is None:
            raise InputError(Problem(name, "there is a header but no rows.", "Add one row for each prediction."))
        return chosen
