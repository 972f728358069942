"""A column that holds a list of scores in each row, as one column for each place in the list."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.card.classes import MOST_CLASSES
from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.labels import is_blank
from evalsheet.reading.table import Table


def spread(table: Table, name: str) -> Table:
    """`probs` becomes `probs.0`, `probs.1` and so on or, if it holds mappings, `probs.cat` and `probs.dog`."""
    others = dict(table.columns)
    values = others.pop(name)
    if pa.types.is_struct(values.type):
        parts = {field.name: part for field, part in zip(values.type, values.flatten(), strict=True)}
    else:
        parts, table = _by_place(table, name, values), replace(table, lists=(*table.lists, f"{name}.*"))
    return replace(table, columns=others | {f"{name}.{key}": part for key, part in parts.items()})


def _by_place(table: Table, name: str, values: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    if not pa.types.is_nested(values.type):
        values = _split(values)
    lengths = np.asarray(pc.list_value_length(values).fill_null(0))
    size = int(np.argmax(np.bincount(lengths, lengths > 0)))
    odd = np.flatnonzero((lengths != size) & (lengths > 0))
    if len(odd) or not 2 <= size <= MOST_CLASSES:
        row = int(odd[0] if len(odd) else lengths.argmax())
        expected = f"the others hold {size:,}" if len(odd) else f"a list holds 2 to {MOST_CLASSES:,}"
        cause = f"this holds {lengths[row]:,} {'value' if lengths[row] == 1 else 'values'}, and {expected}."
        fix = "Give a list with a score for every class. For a column to each class, write a pattern such as prob_*."
        raise InputError(Problem(f"{table.name}, {table.locate(row)}, column {quote(name)}", cause, fix))
    flat = pc.list_flatten(values)
    with suppress(pa.ArrowInvalid):
        flat = flat.cast(pa.float64())
    flat, starts, is_empty = flat.combine_chunks(), lengths.cumsum() - size, lengths == 0
    return {str(place): pa.chunked_array([flat.take(pa.array(starts + place, mask=is_empty))]) for place in range(size)}


def _split(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """As Python, NumPy, PyTorch or a database prints a list. A comma is a separator only if nothing else is."""
    text = pc.replace_substring_regex(values.cast(pa.string()), r"(?s)^\w+\(\[(.*)\].*$", r"\1")
    text = pc.utf8_trim(pc.replace_substring_regex(text, r"np\.\w+\(([^)]*)\)", r"\1"), "[](){} \n")
    found = (each for each in (r"\s*;\s*", r"\s*,?\s+") if pc.any(pc.match_substring_regex(text, each)).as_py())
    return pc.split_pattern_regex(pc.if_else(is_blank(values), None, text), next(found, ","))
