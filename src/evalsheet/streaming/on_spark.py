"""A Spark DataFrame, tallied by `mapInArrow`."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark import TaskContext
from pyspark.errors import AnalysisException
from pyspark.sql import functions

from evalsheet.reading.table import GLIMPSE_ROWS
from evalsheet.streaming.batches import Tally
from evalsheet.streaming.frames import NOTHING, Frame, Sum, Work
from evalsheet.streaming.pieces import batch_rows, gathered

MOST_SUMS = 8
"""That reach the driver. The workers add up the rest."""
_ANSWERS = "partition long, answer binary"
_ORIGIN = "_metadata"
"""The hidden column in which Spark says where a file's row comes from."""


class Engine(Frame):
    name = "the Spark DataFrame"

    def on_first_rows(self, ask: Callable[[pd.DataFrame], Any]) -> Any:
        def answer(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            if filled := [batch for batch in batches if len(batch)]:
                yield _packed(ask(_as_frame(filled)))

        answers = self.frame.limit(GLIMPSE_ROWS).mapInArrow(answer, _ANSWERS).collect()
        return pickle.loads(answers[0].answer) if answers else None

    def add_up(self, work: Work[Tally], columns: list[Any]) -> Sum[Tally]:
        used = [functions.col("`{}`".format(name.replace("`", "``"))) for name in columns]
        total = _add_up(work, self.frame.select(*used))
        if not total.fault:
            return total
        # A file's name in every row is costly, so it is fetched only to place a fault.
        try:
            origin = self.frame.metadataColumn(_ORIGIN)
            placed = self.frame.select(*used, origin.alias(_ORIGIN))
        except AnalysisException:  # The rows do not come straight from files.
            return total
        return _add_up(work, placed)

    def count(self) -> int:
        return int(self.frame.count())

    def collect(self) -> Any:
        return self.frame.toArrow()


def _add_up(work: Work[Tally], frame: Any) -> Sum[Tally]:
    size = batch_rows(len(frame.columns))

    def tally(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        total, start = NOTHING, 0
        for some in gathered(filter(len, batches), lambda batch: len(batch) / size):
            rows = _as_frame(some)
            origins = rows.pop(_ORIGIN) if _ORIGIN in rows else None
            if not total.fault:
                total = work.add(total, work.on(rows, _partition(), partial(_place, origins, start)))
            start += len(rows)
        yield _packed(total)

    def add(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        sums = (pickle.loads(answer.as_py()) for batch in batches for answer in batch["answer"])
        yield _packed(reduce(work.add, sums, NOTHING))

    # By key and in order, so that a task that is tried again gets the same sums, and adds them to the same last digit.
    sums = frame.mapInArrow(tally, _ANSWERS).repartition(MOST_SUMS, "partition").sortWithinPartitions("partition")
    answers = sums.mapInArrow(add, _ANSWERS).collect()
    return reduce(work.add, (pickle.loads(row.answer) for row in answers), NOTHING)


def _place(origins: "pd.Series[Any] | None", start: int, row: int) -> str:
    in_partition = f"row {start + row + 1} of partition {_partition()}"
    origin = {} if origins is None else origins.iloc[row]
    if "row_index" in origin:
        return f"row {origin['row_index'] + 1} of {origin['file_path']}"
    return f"{in_partition}, from {origin['file_path']}" if "file_path" in origin else in_partition


def _partition() -> int:
    context = TaskContext.get()
    assert context
    return int(context.partitionId())


def _as_frame(batches: Iterable[pa.RecordBatch]) -> pd.DataFrame:
    frame: pd.DataFrame = pa.Table.from_batches(batches).to_pandas(types_mapper=pd.ArrowDtype)
    return frame


def _packed(answer: object) -> pa.RecordBatch:
    return pa.record_batch({"partition": [_partition()], "answer": [pickle.dumps(answer)]})
