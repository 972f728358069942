"""What every kind of log comes down to: one model's run on one task, and its samples."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import isclose, isfinite
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats, Ints, ratio
from evalsheet.errors import InputError, Problem
from evalsheet.text import decode, read_bytes

ITEM, QUESTION, EPOCH, CLUSTER = "item", "question", "epoch", "cluster"
BENCHMARK, TASK, MODEL, FILTER, LOG, WEIGHT = "benchmark", "task", "model", "filter", "log", "weight"
RESERVED = (ITEM, QUESTION, EPOCH, CLUSTER, BENCHMARK, TASK, MODEL, FILTER, LOG, WEIGHT)
"""The columns that logs are given, beside their scores."""
ONLY_FILTER = "none"


class Score(NamedTuple):
    """A metric of the log's that has a number for each sample."""

    own: float | None = None
    """The log's own figure for its mean."""
    better: Literal["higher", "lower"] | None = None
    is_reported: bool = True
    """Whether the tool itself takes the mean. Only such a score is used unasked."""
    is_reduced: bool = False
    """An item's epochs were reduced to one number by something other than their mean. Each of its rows has that."""


@dataclass(frozen=True)
class Samples:
    """A row for each item and epoch."""

    columns: dict[str, NDArray[Any]]
    """The item, its question's hash and the epoch; the scores, NaN where there is none; and any labels."""
    scores: dict[str, Score]
    """In the log's order."""
    other_metrics: Sequence[str] = ()
    """Those that are no mean over items."""

    def __len__(self) -> int:
        return len(self.columns[ITEM])

    @property
    def item_count(self) -> int:
        return len(set(self.columns[ITEM]))

    def take(self, rows: Ints) -> "Samples":
        return replace(self, columns={name: values[rows] for name, values in self.columns.items()})

    def scored(self, score: str) -> "Samples":
        return self.take(np.flatnonzero(~np.isnan(self.columns[score])))

    def by_item(self) -> "Samples":
        """One row for each item, at the mean of its epochs."""
        if (self.columns[EPOCH] == 1).all():
            return self
        _, first, items = np.unique(self.columns[ITEM], return_index=True, return_inverse=True)
        columns = self.take(first).columns | {EPOCH: np.ones(len(first), np.int64)}
        for name in self.scores:
            is_given = ~np.isnan(values := self.columns[name])
            columns[name] = ratio(np.bincount(items, np.where(is_given, values, 0)), np.bincount(items, is_given))
        return replace(self, columns=columns)

    def mean(self, score: str) -> float:
        values = self.by_item().scored(score).columns[score]
        return float(values.mean()) if len(values) else np.nan


class Group(NamedTuple):
    """Tasks that the log sums up in one figure, as MMLU's subjects are."""

    name: str
    metrics: tuple[str, ...]
    weighs_tasks_equally: bool


@dataclass(frozen=True)
class Run:
    tool: str
    path: Path
    label: str
    """What tells it from other runs of the task, for a card to choose by."""
    time: str
    """Later runs sort after earlier ones."""
    model: str
    task: str
    read: Callable[[Collection[str]], dict[str, Samples]]
    """From the names of the labels that are wanted, to the samples under each filter. Empty if none has a score."""
    items: int | None = None
    """How many the whole task has."""
    epochs: int = 1
    fault: str = ""
    """What went wrong with the run, as in "was cancelled"."""
    setup: dict[str, Any] = field(default_factory=dict)
    """What must be the same for two models to be compared. Messages give only the keys, which are in plain words."""
    settings: dict[str, Any] = field(default_factory=dict)
    """The model's own, likewise. Their values may hold passwords."""
    group: Group | None = None


@contextmanager
def reading(path: Path, tool: str) -> Iterator[None]:
    """The error is not quoted, since it may hold a prompt."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError, BadZipFile, zlib.error):
        cause = f"this is not a whole log as {tool} writes one. It is cut short, damaged or edited."
        raise InputError(Problem(str(path), cause, "Copy it again, or move it out of the folder.")) from None


def starts_with(path: Path, pattern: str) -> bool:
    """From the file's first bytes alone, in UTF-8 or UTF-16."""
    head = read_bytes(path, 4096).replace(b"\0", b"").decode("ascii", "ignore")
    return bool(re.match(rf"\s*{pattern}", head, re.DOTALL))


def read_json(path: Path) -> Any:
    return json.loads(decode(read_bytes(path), str(path))[0])


def labels(values: Sequence[Any]) -> NDArray[Any]:
    return np.fromiter(values, object, len(values))


def labels_in(records: Sequence[Any], names: Collection[str], under: str) -> dict[str, NDArray[Any]]:
    """The values at those of the dotted paths that start with `under`, and that some record has."""
    found = {}
    for name in (name for name in names if name.startswith(f"{under}.")):
        values = records
        for key in name.split("."):
            values = [value.get(key) if isinstance(value, dict) else None for value in values]
        if any(value is not None for value in values):
            found[name] = labels(values)
    return found


def numbers(values: Sequence[Any]) -> Floats | None:
    """None unless each is a number, a truth value or missing."""
    return np.array(values, float) if set(map(type, values)) <= {int, float, bool, type(None)} else None


def figure(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and isfinite(value) else None


def agrees(ours: float, own: float) -> bool:
    """Some of the tools' means are taken in single precision."""
    return isclose(ours, own, rel_tol=1e-5, abs_tol=1e-6)


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
