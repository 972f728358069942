"""Digests that are equal when two evaluations scored the same rows, whatever the model."""

import hashlib
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalsheet.dataset.columns import Columns
from evalsheet.dataset.dataset import Dataset
from evalsheet.dataset.order import hash_rows
from evalsheet.reading.labels import as_text

TELLING = 128
"""With fewer rows, a search could recover each id's truth from their digest. Less variety could match by chance."""


def digest_rows(columns: Columns, dataset: Dataset, truth: NDArray[Any] | None) -> dict[str, str]:
    """`truth` is in the dataset's order, along its last axis."""
    if columns.merged:
        selection = repr((columns.card.where, columns.card.split, columns.card.shift, columns.table.sha256))
        return {"file": _digest(np.frombuffer(selection.encode(), np.uint8))}
    scored, digests = dataset.order[: dataset.scored], {}
    values = (
        np.zeros(len(scored), np.uint64) if truth is None else hash_rows(list(np.atleast_2d(truth)[:, : len(scored)]))
    )
    ordered = np.sort(values)
    if columns.card.id:
        import pandas as pd

        parts = (as_text(columns.table.columns[name]) for name in columns.card.id_columns)
        ids = pd.util.hash_array(np.asarray(pc.binary_join_element_wise(*parts, "\0").take(scored)), categorize=False)
        paired = hash_rows([values >> 11, ids >> 11]) if len(scored) >= TELLING else ids
        digests["ids"] = _digest(np.sort(paired), ordered)
    if np.count_nonzero(np.diff(ordered)) >= TELLING / 4:
        digests["truths"] = _digest(ordered)
    is_scored, by_row = np.zeros(len(columns.table), bool), np.zeros(len(columns.table), np.uint64)
    is_scored[scored], by_row[scored] = True, values
    in_file_order = by_row[is_scored]
    # Two files that are each sorted by their truth would match on the counts alone.
    if np.count_nonzero(np.diff(in_file_order)) >= np.count_nonzero(np.diff(ordered)) + TELLING / 8:
        digests["order"] = _digest(in_file_order)
    return digests | {
        "file": _digest(np.flatnonzero(is_scored), np.frombuffer(columns.table.sha256.encode(), np.uint8))
    }


def _digest(*arrays: NDArray[Any]) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]
