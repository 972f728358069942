"""A Dask DataFrame, tallied by `map_partitions` on whichever scheduler is in use."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from evalsheet.reading.table import GLIMPSE_ROWS
from evalsheet.streaming.batches import Tally
from evalsheet.streaming.frames import NOTHING, Frame, Sum, Work
from evalsheet.streaming.pieces import batch_rows

_OBJECTS = ("answer", object)


class Engine(Frame):
    name = "the Dask DataFrame"

    def on_first_rows(self, ask: Callable[[pd.DataFrame], Any]) -> Any:
        def answer(rows: pd.DataFrame) -> "pd.Series[Any]":
            return _holding(ask(rows.iloc[:GLIMPSE_ROWS]) if len(rows) else None)

        # The first partition nearly always has rows. After a filter, any of them may be the first that does.
        for some in (self.frame.partitions[0], self.frame):
            if answers := [each for each in some.map_partitions(answer, meta=_OBJECTS).compute() if each is not None]:
                return answers[0]
        return None

    def add_up(self, work: Work[Tally], columns: list[Any]) -> Sum[Tally]:
        def tally(rows: pd.DataFrame, partition_info: dict[str, Any]) -> "pd.Series[Any]":
            total, number, size = NOTHING, partition_info["number"], batch_rows(max(len(columns), 1))
            for start in range(0, len(rows), size):
                some = work.on(rows.iloc[start : start + size], number, partial(_place, number, start))
                if (total := work.add(total, some)).fault:
                    break
            return _holding(total)

        sums = self.frame[list(dict.fromkeys(columns))].map_partitions(tally, meta=_OBJECTS)
        total: Sum[Tally] = sums.to_bag().fold(work.add, split_every=4).compute(**_scheduler(self.frame))
        return total

    def count(self) -> int:
        return len(self.frame)

    def collect(self) -> Any:
        return self.frame.compute()


def _scheduler(frame: Any) -> dict[str, Any]:
    """Left to itself, a bag would start processes where a DataFrame uses threads."""
    from dask.base import get_scheduler

    return {"scheduler": get_scheduler(collections=[frame])}


def _place(partition: int, start: int, row: int) -> str:
    return f"row {start + row + 1} of partitions[{partition}]"


def _holding(value: object) -> "pd.Series[Any]":
    return pd.Series([value], dtype=object, name=_OBJECTS[0])
