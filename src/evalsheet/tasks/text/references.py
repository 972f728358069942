"""Each row's references: from one column, from several, or from a column of lists."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.card.fields import Pattern
from evalsheet.dataset.columns import Columns
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.cells import cell_text
from evalsheet.reading.labels import as_text
from evalsheet.tasks.text.card import TextCard

MOST_LETTERS = 200_000
"""About four hours of speech. The time that it takes to align two texts grows with the square of their length."""
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_LIST = re.compile(rf"\s*\[\s*(?:(?:{_QUOTED})[,\s]*)*\]\s*")


def texts_in(columns: Columns, name: str) -> list[str]:
    """As they were written: "None" and "NA" are words, and 007 is not 7."""
    texts = as_text(columns.table.columns[name])
    cause = f"this text is over the limit of {MOST_LETTERS:,} characters"
    columns.reject(name, np.asarray(pc.utf8_length(texts)) > MOST_LETTERS, cause, "Cut it into several rows.")
    return list(texts.to_pylist())


def read_references(card: TextCard, columns: Columns) -> list[tuple[str, ...]]:
    """A blank among several is no reference. A row that has none has the empty one."""
    by_column: dict[str, list[list[str]]] = {}
    for asked in card.reference_columns:
        if isinstance(asked, Pattern) and asked.list_column in columns.table.columns:
            by_column[str(asked.list_column)] = _lists_in(columns, str(asked.list_column))
        else:
            for name in columns.by_class({"*": asked}).values() if isinstance(asked, Pattern) else [asked]:
                by_column[name] = [[text] for text in _single_texts(card, columns, name)]
    rows = zip(*by_column.values(), strict=True)
    references = [tuple(text for cell in row for text in cell if text.strip()) or ("",) for row in rows]
    is_blank = np.array([row == ("",) for row in references])
    if not card.empty_references:
        faults = len(columns.problems)
        columns.require(next(iter(by_column)), is_blank)
        hint = " If the right output there is nothing, add `empty_references: true`."
        columns.problems[faults:] = [each._replace(fix=each.fix + hint) for each in columns.problems[faults:]]
    return references


def _single_texts(card: TextCard, columns: Columns, name: str) -> list[str]:
    texts = texts_in(columns, name)
    if _are_lists(texts) and not _are_lists(as_text(columns.table.columns[card.prediction][:100]).to_pylist()):
        fix = f"Write `truth: {name}.*` to take each item as a reference."
        raise InputError(Problem(f"{columns.table.name}, column {quote(name)}", "it holds lists of references.", fix))
    return texts


def _are_lists(texts: list[str]) -> bool:
    return bool(np.mean([_LIST.fullmatch(text) is not None for text in texts[:100]]) > 0.5)


def _lists_in(columns: Columns, name: str) -> list[list[str]]:
    values = columns.table.columns[name]
    if pa.types.is_struct(values.type):
        cause, fix = "it holds mappings.", "Save each row's references as a list of texts."
        raise InputError(Problem(f"{columns.table.name}, column {quote(name)}", cause, fix))
    cells = values.to_pylist() if pa.types.is_nested(values.type) else map(_items, texts_in(columns, name))
    lists = [cell or [] for cell in cells]
    is_odd = np.array([any(isinstance(item, list | dict) for item in cell) for cell in lists])
    columns.reject(name, is_odd, "this list holds lists or mappings", "Save each row's references as a list of texts.")
    return [[item if isinstance(item, str) else cell_text(item) for item in cell] for cell in lists]


def _items(cell: str) -> list[Any]:
    """As JSON, Python or NumPy writes a list. Any other text is one reference."""
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(cell), list):
            return items
    with suppress(SyntaxError, ValueError):
        if _LIST.fullmatch(cell):
            return [ast.literal_eval(item) for item in re.findall(_QUOTED, cell)]
    return [cell]
