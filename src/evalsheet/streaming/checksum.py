"""A hash of a table's rows that is the same in any order and any partitions, as it is a sum over the rows."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from evalsheet.streaming.sketch import scramble

_EXACT = 2**53


@dataclass(frozen=True)
class Checksum:
    rows: int = 0
    sums: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, columns: Mapping[str, pa.ChunkedArray], rows: int) -> "Checksum":
        hashes = np.zeros(rows, np.uint64)
        for name in sorted(columns):
            hashes = scramble(hashes ^ _hashes(columns[name]))
        return cls(rows, (int(hashes.sum()), int(scramble(~hashes).sum())))

    def __add__(self, other: "Checksum") -> "Checksum":
        first, second = ((ours + theirs) % 2**64 for ours, theirs in zip(self.sums, other.sums, strict=True))
        return Checksum(self.rows + other.rows, (first, second))

    def sha256(self, names: list[str]) -> str:
        return hashlib.sha256(repr((sorted(names), self.rows, self.sums)).encode()).hexdigest()


def _hashes(values: pa.ChunkedArray) -> NDArray[np.uint64]:
    """Of the values and not their types, since a blank in a partition may turn its integers into floats or text."""
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        numbers = np.asarray(values.cast(pa.float64(), safe=False))
        bits = np.where(np.isnan(numbers), np.nan, numbers + 0.0).view(np.uint64)
        if pa.types.is_integer(values.type) and (is_long := np.abs(numbers) > _EXACT).any():
            bits = np.where(is_long, np.asarray(values.fill_null(0)).astype(np.uint64), bits)
        return np.asarray(pd.util.hash_array(bits))
    encoded = values.cast(pa.string()).combine_chunks().dictionary_encode()
    names = pd.util.hash_array(encoded.dictionary.to_numpy(zero_copy_only=False), categorize=False)
    blank = _hashes(pa.chunked_array([[np.nan]]))
    return np.append(names, blank).take(np.asarray(encoded.indices.fill_null(len(names))))
