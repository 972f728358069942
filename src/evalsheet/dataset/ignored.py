"""Truths that stand for "not labelled", such as -100."""

import re
from collections.abc import Iterable

import numpy as np

from evalsheet.arrays import Bools
from evalsheet.card.classes import MOST_CLASSES
from evalsheet.dataset.columns import Columns
from evalsheet.errors import quote
from evalsheet.reading.labels import spell

IGNORE_FIX = "If it marks a case that has no truth, name it under `ignore`."
_PYTORCH_MARK, _BYTE_MARK = -100, 255


def is_ignored(label: str, ignore: list[str]) -> bool:
    return spell(label).casefold() in [spell(value).casefold() for value in ignore]


def ignore_truths(columns: Columns, name: str, ignore: list[str]) -> None:
    """Leave out the rows whose truth is one of these values. This comes before any other column is read."""
    if ignore:
        encoded = columns.encoded(name, "A column of truths holds the names of classes.", MOST_CLASSES)
        marks = np.array([is_ignored(label, ignore) for label in encoded.dictionary.to_pylist()])
        ignore_rows(columns, marks[np.asarray(encoded.indices)], ignore)


def ignore_rows(columns: Columns, rows: Bools, ignore: list[str]) -> None:
    columns.ignored |= rows
    columns.dropped |= rows
    if rows.any():
        values = " or ".join(f"“{value}”" for value in ignore)
        columns.notes.append(
            f"Rows whose truth is {values} are ignored: {columns.count(rows):,} of {columns.count(rows | True):,}."
        )


def likely_mark(truths: Iterable[str], predicted: Iterable[str]) -> str | None:
    """A true label that looks like a mark for "not labelled": a number apart from the rest, and never predicted."""
    labels = {spell(label) for label in truths}
    numbers = sorted(int(label) for label in labels if re.fullmatch(r"0|-?[1-9]\d{0,8}", label))
    if _PYTORCH_MARK in numbers and min(set(numbers) - {_PYTORCH_MARK}, default=0) >= -1:
        return str(_PYTORCH_MARK)
    negative = [number for number in numbers if number < 0]
    # -1, 0 and 1 are a scale.
    apart = negative if len(negative) == 1 and numbers[-1] != -numbers[0] else []
    if len(numbers) > 2 and numbers[-1] == _BYTE_MARK and numbers[-2] < 200:
        apart.append(_BYTE_MARK)
    said = {spell(label) for label in predicted}
    return next((str(number) for number in apart if str(number) not in said), None)


def looks_like_a_mark(mark: str) -> tuple[str, str]:
    """A cause and a fix."""
    return f"{quote(mark)} looks like a mark for a case that has no truth.", f"To leave it out, add `ignore: {mark}`."
