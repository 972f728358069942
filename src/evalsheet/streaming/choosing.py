"""Whether predictions are held whole or read in batches."""

import os
import sys
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.parts import find_parts
from evalsheet.reading.table import Request

if TYPE_CHECKING:
    from evalsheet.streaming.frames import Frame

MANY_ROWS = 10_000_000
SMALL_FILES = 2_000_000
"""In bytes. Within the limit on unpacking, these fit anywhere, and are not worth measuring."""
SETTING, _CHOICES = "EVALSHEET_STREAM", {"always": True, "never": False, "": None}
_ENGINES = {"dask.dataframe": "on_dask", "pyspark.sql": "on_spark"}
"""By the module that defines the engine's DataFrame, which its user has imported already."""


def whole_or_in_batches(
    predictions: Any, card: Card, source: CardSource, evaluation: Evaluation, streams: bool | None
) -> Any:
    """The predictions as they are, or as `Batches`. For files, `streams` overrides the choice."""
    for library, engine in _ENGINES.items():
        if isinstance(predictions, getattr(sys.modules.get(library), "DataFrame", ())):
            frame = import_module(f"evalsheet.streaming.{engine}").Engine(predictions)
            return _of_frame(frame, card, source, evaluation)
    listed = predictions if isinstance(predictions, list | tuple) else [predictions]
    streams = _setting() if streams is None else streams
    if streams is False or not listed or not all(isinstance(each, str | PathLike) for each in listed):
        return predictions
    paths = find_parts(sources := [Path(each) for each in listed]).values()
    # A pipe can be read only once.
    if not all(path.is_file() for path in paths):
        return predictions
    if not streams and sum(path.stat().st_size for path in paths) < SMALL_FILES:
        return predictions

    from evalsheet.streaming.keys import loses, obstacle
    from evalsheet.streaming.size import memory, size_of

    size = size_of(paths, Request(card.columns()))
    need, problem = size.need(card), obstacle(card, source, evaluation)
    if not size.streams:
        cause = "only Parquet and CSV can be read in batches, and this is too large to hold."
        problem = problem or Problem(str(sources[0]), cause, "Save it as Parquet or CSV.")
    if problem:
        _refuse_past_memory(problem, need, memory())
        return predictions
    # Speed is worth having only where it costs nothing that the card asks for.
    is_large = size.rows > MANY_ROWS or need > memory() / 2
    if loses(card, evaluation):
        is_large = need > 0.8 * memory()
    if not (streams or is_large):
        return predictions

    from evalsheet.streaming.files import Files

    return Files(sources)


def _of_frame(frame: "Frame", card: Card, source: CardSource, evaluation: Evaluation) -> Any:
    """The rows stay with the workers, unless the card cannot be evaluated without them."""
    from evalsheet.streaming.keys import obstacle
    from evalsheet.streaming.size import Size, memory

    if not (problem := obstacle(card, source, evaluation)):
        return frame
    _refuse_past_memory(problem, Size(frame.count(), len(frame.columns)).need(card), memory())
    return frame.collect()


def _refuse_past_memory(problem: Problem, need: int, memory: int) -> None:
    """The need is only an estimate, so whatever might fit is tried."""
    if need > 2 * memory:
        sizes = f"That would take about {need / 2**30:,.1f} GiB of memory, and there are {memory / 2**30:,.1f}."
        raise InputError(problem._replace(cause=f"{problem.cause} {sizes}"))


def _setting() -> bool | None:
    if (value := os.environ.get(SETTING, "").lower()) not in _CHOICES:
        raise InputError(Problem(SETTING, f"{quote(value)} is not a choice.", "Set it to always or never."))
    return _CHOICES[value]
