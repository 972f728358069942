"""The readers' own words for columns and values, from the card's `names`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from evalsheet.text import fold

_NAMES: ContextVar[Mapping[str, str]] = ContextVar("names")


@contextmanager
def readers_words(names: Mapping[str, str]) -> Iterator[None]:
    """Within this, sentences, tables and charts use these names. Records keep the file's own."""
    token = _NAMES.set({"=".join(map(fold, key.split("=", 1))): name for key, name in names.items()})
    try:
        yield
    finally:
        _NAMES.reset(token)


def named(text: str, column: str = "") -> str:
    """A column or a value. A name for `column=value` comes before one for that value in any column."""
    return name_of_group(column, text) or _NAMES.get({}).get(fold(text), text)


def as_words(column: str) -> str:
    """For page one, where a column that was given no name at least loses its underscores."""
    return name if (name := named(column)) != column else re.sub("[_.]", " ", column)


def name_of_group(column: str, value: str) -> str:
    """What `column=value` is called, which needs no mention of the column. Empty if it has no name."""
    return _NAMES.get({}).get(f"{fold(column)}={fold(value)}", "")
