"""Columns of names: classes and groups."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Ints
from evalsheet.reading.numbers import BLANKS
from evalsheet.text import Likeness, tidy

YES_OR_NO = dict.fromkeys(("1", "true", "yes", "pass", "passed"), True)
YES_OR_NO |= dict.fromkeys(("0", "false", "no", "fail", "failed"), False)
YES, NO = "1", "0"
_SYNONYMS = {"true": YES, "yes": YES, "false": NO, "no": NO}
_WHOLE_FLOAT = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0{1,2}|([01])[.,]0+(?:[eE]\+?0+)?")


@dataclass(frozen=True)
class Labels:
    """One code for each row, into `names`. A blank has the name ""."""

    codes: Ints
    names: list[str]
    merged: int = 0
    """How many spellings were joined to another that is alike."""

    def take(self, order: Ints) -> "Labels":
        return Labels(self.codes[order], self.names)

    def where(self, chosen: list[bool]) -> Bools:
        """The rows whose name is chosen."""
        return np.array(chosen, bool)[self.codes]


def spell(label: str) -> str:
    """A label without the accidents of saving: `1.0` is `1`, but `01` is not."""
    label = tidy(label)
    whole = _WHOLE_FLOAT.fullmatch(label)
    return whole[1] or whole[2] if whole else label


def twin_codes(labels: list[str]) -> list[str]:
    """Those that differ from another only by trailing zeros. In one column, `250` and `250.0` may be two codes."""
    written = {tidy(label) for label in labels}
    spellings = Counter(map(spell, written))
    return sorted(label for label in written if spellings[spell(label)] > 1)


def spell_apart(labels: list[str]) -> list[str]:
    """As `spell`, but twin codes stay as they are written."""
    twins = set(twin_codes(labels))
    return [tidy(label) if tidy(label) in twins else spell(label) for label in labels]


def meaning(label: str) -> str:
    """What the spellings of one label have in common: `TRUE`, `yes` and `1.0` are all `1`."""
    key = spell(label).casefold()
    return _SYNONYMS.get(key, key)


def as_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if values.type == pa.float64():
        values = pc.if_else(pc.is_nan(values), None, values)
        # Whole numbers that were saved as floats would otherwise be written as 1e+10.
        with suppress(pa.ArrowInvalid):
            values = values.cast(pa.int64())
    return values.cast(pa.string()).fill_null("") if values.null_count else values.cast(pa.string())


def is_blank(values: pa.ChunkedArray) -> Bools:
    return np.asarray(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(as_text(values))), pa.array([*BLANKS, "nat"])))


def parse_labels(encoded: pa.DictionaryArray, alike: Likeness = str.casefold, *, are_codes: bool = False) -> Labels:
    """Join the spellings of each name under the commonest one. Names are sorted, so row order cannot matter.

    If they `are_codes`, then `250` and `250.0` are two names, unless the column is only a flag of 0 and 1.
    """
    raw_codes = np.asarray(encoded.indices)
    spellings = [spell(label) for label in encoded.dictionary.to_pylist()]
    if are_codes and not {spelling.casefold() for spelling in spellings} <= {YES, NO, *BLANKS}:
        spellings = spell_apart(encoded.dictionary.to_pylist())
    counts = np.bincount(raw_codes, minlength=len(spellings))
    chosen: dict[str, str] = {}
    for _, spelling in sorted(zip((-counts).tolist(), spellings, strict=True)):
        chosen.setdefault(alike(spelling), spelling)
    keys = sorted(chosen, key=natural_order)
    position = {key: code for code, key in enumerate(keys)}
    codes = np.array([position[alike(spelling)] for spelling in spellings], np.int32)[raw_codes]
    return Labels(codes, [chosen[key] for key in keys], len(spellings) - len(keys))


def natural_order(name: str) -> tuple[bool, str, str]:
    """Site 2 before site 10, and the blank last."""
    return not name, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
