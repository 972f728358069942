"""A CoNLL file as conlleval takes it: a token to a line, ending in its true and predicted tags."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.dataset.tags import TAG
from evalsheet.dataset.units import read_headerless
from evalsheet.errors import InputError, Problem
from evalsheet.reading.read import PredictionsSource
from evalsheet.reading.source import open_source
from evalsheet.reading.table import Request, Table
from evalsheet.text import decode
from evalsheet.wording.numbers import count

TRUTH, PREDICTION, STARTS_SENTENCE, STARTS_DOCUMENT = "truth", "prediction", "starts sentence", "starts document"
NO_TOKEN = r"^(-DOCSTART-|-X-)(\s|$)|^$"
COMMENT = r"^#\s*[\w.]+( id)?\s*=\s|^#\s*new(doc|par)\b"
_AS_A_TABLE = "If it is a table with a header, name its columns under `sentence`, `truth` and `prediction`."


def read_conll(predictions: PredictionsSource, encoding: str | None) -> Table:
    return read_headerless(predictions, encoding, _read_file, _AS_A_TABLE)


def _read_file(path: Path, request: Request) -> Table:
    source = open_source(path)
    text, encoding = decode(source.data, source.name, request.encoding)
    lines = pc.ascii_trim_whitespace(pc.split_pattern(pa.scalar(text, pa.large_string()), "\n").values)
    is_break, is_comment = (np.asarray(pc.match_substring_regex(lines, each)) for each in (NO_TOKEN, COMMENT))
    if not len(kept := np.flatnonzero(~is_break & ~is_comment)):
        raise InputError(Problem(source.name, "the file is empty.", "Save a line for each token."))
    fields = pc.ascii_split_whitespace(lines.take(kept))
    sizes, first = np.asarray(pc.list_value_length(fields)), fields[0].as_py()
    if len(first) < 2 or not all(TAG.fullmatch(field) or field.lstrip("-").isdigit() for field in first[-2:]):
        cause = "this line does not end in a true and a predicted tag, as those of a CoNLL file must."
        fix = f"Write `token B-PER B-PER` on each line. {_AS_A_TABLE}"
        raise InputError(Problem(f"{source.name}, line {kept[0] + 1}", cause, fix))
    # On a line that lacks its prediction, another field would pass for the truth. A longer one has a spaced token.
    if len(short := np.flatnonzero(sizes < max(usual := np.bincount(sizes).argmax(), 2))):
        cause = f"this line has {count(sizes[short[0]], 'field')}, and most have {usual}."
        raise InputError(
            Problem(f"{source.name}, line {kept[short[0]] + 1}", cause, "Give every token all its fields.")
        )
    ends, documents = sizes.cumsum(), np.asarray(pc.starts_with(lines, "-DOCSTART-")).cumsum()
    columns = {
        TRUTH: fields.values.take(ends - 2).cast(pa.string()),
        PREDICTION: fields.values.take(ends - 1).cast(pa.string()),
        STARTS_SENTENCE: np.diff(is_break.cumsum()[kept], prepend=-1) > 0,
        STARTS_DOCUMENT: np.diff(documents[kept], prepend=0) > 0,
    }
    chunked = {name: pa.chunked_array([values]) for name, values in columns.items()}
    return Table(
        source.name, chunked, f"CoNLL in {encoding}", lambda row: f"line {kept[row] + 1}", sha256=source.sha256
    )
