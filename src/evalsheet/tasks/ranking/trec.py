"""Runs and qrels with no header: TREC's lines, MS MARCO's, and the JSON that pytrec_eval and BEIR take."""

import hashlib
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from evalsheet.errors import InputError, Problem, quote
from evalsheet.reading.source import Source, for_arrow, refusing_damage
from evalsheet.reading.table import Table
from evalsheet.text import decode
from evalsheet.wording.numbers import count

QUERY, ITEM, SCORE, RANK, RELEVANCE = "query", "item", "score", "rank", "relevance"
BEIR_HEADER = ["query-id", "corpus-id", "score"]
BLOCK_BYTES = 2**23
_NUMBER = r"[-+]?[\d.,]+([eE][-+]?\d+)?"
_NESTED_JSON = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\{\s*(\}|"[^"]*"\s*:\s*-?\d)')


class Layout(NamedTuple):
    name: str
    fields: tuple[str, ...]
    value: str
    """The field that holds the number."""


RUN = Layout("a TREC run", (QUERY, "Q0", ITEM, RANK, SCORE, "name"), SCORE)
MARCO_RUN = Layout("an MS MARCO run", (QUERY, ITEM, RANK), RANK)
QRELS = Layout("TREC qrels", (QUERY, "0", ITEM, RELEVANCE), RELEVANCE)


def is_nested_json(lines: list[str]) -> bool:
    return bool(_NESTED_JSON.match("".join(lines)))


def is_beir(lines: list[str]) -> bool:
    return first_fields(lines) == BEIR_HEADER


def first_fields(lines: list[str]) -> list[str]:
    return next((fields for line in lines if (fields := line.split()) and not fields[0].startswith("#")), [])


def layout_of(lines: list[str]) -> Layout | None:
    """From a file's first lines. A header has no number where the layout has one."""
    fields = first_fields(lines)
    for layout in (RUN, QRELS, MARCO_RUN):
        if len(fields) == len(layout.fields) and re.fullmatch(_NUMBER, fields[layout.fields.index(layout.value)]):
            # Three fields could as well end in a score, and a list of ranks starts at its top.
            return layout if layout is not MARCO_RUN or fields[-1] in ("0", "1") else None
    return None


def read_lines(source: Source, layout: Layout, encoding: str | None) -> Table:
    table = read_evenly_spaced(source.name, io.BytesIO(source.data), layout) or _spaced_anyhow(source, layout, encoding)
    return replace(table, form=layout.name, sha256=source.sha256)


def read_evenly_spaced(name: str, file: IO[bytes], layout: Layout) -> Table | None:
    """Most runs have one space or one tab between fields. As CSV, their millions of lines are read much faster.

    Other threads parse each block while this one reads the next. None if any line is unusual.
    """
    digest, parsing = hashlib.sha256(), []
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        while block := file.read(BLOCK_BYTES) + file.readline():
            delimiter, other = ("\t", b" ") if b"\t" in block else (" ", b"\t")
            if other in block or not block.isascii() or (b"#" in block and b"\n#" in b"\n" + block):
                return None
            parsing.append(pool.submit(_as_csv, block, layout, delimiter))
            digest.update(block)
    blocks = [each.result() for each in parsing]
    if any(block is None for block in blocks):
        return None
    cells = pa.concat_tables(blocks)
    columns = {column: cells[column] for column in cells.column_names}
    return Table(name, columns, layout.name, lambda row: f"line {row + 1}", sha256=digest.hexdigest())


def _as_csv(block: bytes, layout: Layout, delimiter: str) -> pa.Table | None:
    types = {QUERY: pa.string(), ITEM: pa.string(), layout.value: pa.float32() if layout is RUN else pa.float64()}
    try:
        cells = arrow_csv.read_csv(
            for_arrow(block),
            arrow_csv.ReadOptions(column_names=layout.fields, use_threads=False, block_size=len(block) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter, quote_char=False, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[], check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    is_whole = all(pc.min(pc.binary_length(cells[name])).as_py() for name in (QUERY, ITEM))
    return cells if is_whole and np.isfinite(cells[layout.value]).all() else None


def _spaced_anyhow(source: Source, layout: Layout, encoding: str | None) -> Table:
    """As trec_eval reads them: blank lines and comments are passed over."""
    text = pa.scalar(decode(source.data, source.name, encoding)[0], pa.large_string())
    lines = pc.utf8_trim_whitespace(pc.split_pattern(text, "\n").values)
    kept = np.flatnonzero(pc.match_substring_regex(lines, "^[^#]"))
    fields = pc.ascii_split_whitespace(lines.take(kept))
    sizes = np.asarray(pc.list_value_length(fields))
    if len(odd := np.flatnonzero(sizes != len(layout.fields))):
        cause = f"this line has {count(sizes[odd[0]], 'field')}, and those of {layout.name} have {len(layout.fields)}."
        fix = f"Write `{' '.join(layout.fields)}` on each line, with no space inside a field."
        raise InputError(Problem(f"{source.name}, line {kept[odd[0]] + 1}", cause, fix))
    columns = {name: pc.list_element(fields, layout.fields.index(name)) for name in (QUERY, ITEM, layout.value)}
    chunked = {name: pa.chunked_array([values.cast(pa.string())]) for name, values in columns.items()}
    return Table(source.name, chunked, locate=lambda row: f"line {kept[row] + 1}")


def read_nested_json(source: Source, value: str, encoding: str | None) -> Table:
    """As in {"query": {"item": 0.7}}."""
    text = decode(source.data, source.name, encoding)[0]
    with refusing_damage(source, "JSON"):
        # As pairs, so that an item that is there twice is not lost unseen.
        lists = json.loads(text, object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str)
    for query, items in lists:
        if not isinstance(items, tuple) or not all(isinstance(number, str) for _, number in items):
            cause = f"the query {quote(query)} does not hold a number for each item."
            raise InputError(Problem(source.name, cause, 'Write each query as in "q1": {"d1": 2, "d7": 0}.'))
    lines = [(query, *pair) for query, items in lists for pair in items]
    if not lines:
        raise InputError(Problem(source.name, "no query has an item.", "Check that this is the right file."))
    cells = zip((QUERY, ITEM, value), zip(*lines, strict=True), strict=True)
    with refusing_damage(source, "JSON"):
        columns = {name: pa.chunked_array([values], pa.string()) for name, values in cells}
    return Table(source.name, columns, "JSON, by query and item", lambda row: f"entry {row + 1}", sha256=source.sha256)
