"""Columns that say which rows belong together: ids and clusters. Their values are never shown."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Ints
from evalsheet.reading.labels import as_text
from evalsheet.reading.numbers import BLANKS

NONE = -1


def read_keys(*columns: pa.ChunkedArray, any_case: bool = False, blanks: tuple[str, ...] = BLANKS) -> list[Ints]:
    """One code for each value across all the columns, with NONE for a blank. `7.0` is `7`, and a midnight its date."""
    text = pa.chunked_array([chunk for values in columns for chunk in as_text(values).chunks], pa.string())
    encoded = normal_keys(text, any_case=any_case).combine_chunks().dictionary_encode()
    names = encoded.dictionary
    # Where values repeat, codes decide which rows are left out together, so they must not follow the file's order.
    codes = np.asarray(pc.rank(names)).astype(np.int64) - 1 if len(names) < len(text) else np.arange(len(names))
    codes[np.asarray(pc.is_in(pc.utf8_lower(names), pa.array(blanks, pa.string())))] = NONE
    return np.split(codes[np.asarray(encoded.indices)], np.cumsum([len(values) for values in columns])[:-1])


def normal_keys(values: pa.ChunkedArray, *, any_case: bool) -> pa.ChunkedArray:
    """As text, with the spellings of one key made alike."""
    text = pc.utf8_trim_whitespace(pc.ascii_rtrim(as_text(values), "\0"))  # Exports of a fixed width pad with NUL.
    if any(pc.any(pc.ends_with(text, ending)).as_py() for ending in (".0", ":00", ".000", ".000000", ".000000000")):
        text = pc.replace_substring_regex(text, r"^(-?\d+)\.0$|(\d)[ T]00:00:00(?:\.0+)?$|(:\d\d)\.0+$", r"\1\2\3")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFD")
    return pc.utf8_lower(text) if any_case else text


def combine(*keys: Ints) -> Ints:
    """One code for each combination that occurs."""
    combined = keys[0]
    for codes in keys[1:]:
        combined = np.unique(combined * (int(codes.max()) + 2) + codes + 1, return_inverse=True)[1]
    return combined


def set_apart(codes: Ints) -> Ints:
    """Give each blank a code of its own."""
    blank = codes == NONE
    return np.where(blank, codes.max() + blank.cumsum(), codes)


def occurrence(codes: Ints) -> Ints:
    """How many earlier rows have each row's code."""
    return pd.Series(codes).groupby(codes, sort=False).cumcount().to_numpy(copy=True)


def repeats(codes: Ints) -> bool:
    return bool(np.bincount(codes[codes != NONE]).max(initial=0) > 1)


def repeated(codes: Ints) -> Bools:
    """The rows whose code is on an earlier row too."""
    return np.asarray(pd.Index(codes).duplicated() & (codes != NONE))
