"""The columns of the user's own measures, for the model and for each rival that has them."""

import numpy as np

from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.harness import codes_of
from evalsheet.reading.labels import YES_OR_NO, as_text, is_blank
from evalsheet.wording.numbers import count

ByModel = dict[str, Floats]
"""One measure's value in each row, with NaN where any of the models lacks it."""
_WORDS = YES_OR_NO.keys() - {"0", "1"}


def read_measures(columns: Columns) -> dict[str, ByModel]:
    named, suite = columns.card.measure_columns, columns.card.benchmark_column
    benchmarks = codes_of(columns.table, [suite] if suite and named else [])
    return {name: _read_measure(columns, name, column, benchmarks) for name, column in named.items()}


def _read_measure(columns: Columns, name: str, column: str, benchmarks: Ints) -> ByModel:
    values = {"model": _read_column(columns, column, benchmarks)}
    for rival, keys in columns.card.compare.items():
        own_file = columns.rival_files.get(rival)
        if name in keys.measures:
            values[rival] = _read_column(own_file or columns, keys.measures[name], benchmarks)
        elif own_file and column in own_file.table.columns and not is_blank(own_file.table.columns[column]).all():
            values[rival] = _read_column(own_file, column, benchmarks)
    # A comparison is fair only on the same rows.
    is_lacking = np.isnan(list(values.values())).any(0)
    if lacking := int((is_lacking & columns.scored & ~columns.dropped).sum()):
        whose = "" if len(values) == 1 else " for one model or more"
        columns.notes.append(f"The mean of “{name}” leaves out {count(lacking, 'row')} in which it is blank{whose}.")
    return {model: np.where(is_lacking, np.nan, each) for model, each in values.items()}


def _read_column(columns: Columns, name: str, benchmarks: Ints) -> Floats:
    cells = columns.table.columns[name]
    blank = is_blank(cells)
    if columns.card.missing != "drop":
        # A measure may belong to only some benchmarks of a suite.
        is_expected = np.isin(benchmarks, benchmarks[~blank]) | blank.all()
        fix = "Fill it in, or add `missing: drop` to the card to leave such rows out of this measure alone."
        columns.reject(name, blank & is_expected & columns.scored & ~columns.dropped, "the value is blank", fix)
    if any(text.strip().casefold() in _WORDS for text in as_text(cells.filter(~blank)[:50]).to_pylist()):
        return np.where(blank | columns.ignored, np.nan, columns.ignoring(blank).flags(name))
    if not columns.has_decimal:
        columns.settle_decimal([name])
    return columns.numbers(name, required=False)
