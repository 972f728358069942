"""Which rows are of one series, when its name is spelt in several ways."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.dataset.columns import Columns
from evalsheet.reading.keys import NONE, combine, read_keys
from evalsheet.reading.labels import as_text, spell
from evalsheet.tasks.forecast.card import ForecastCard
from evalsheet.text import SLIGHT_DIFFERENCES


def series_codes(card: ForecastCard, columns: Columns, truth: Floats, names: list[pa.ChunkedArray]) -> list[Ints]:
    """The codes in each column of `names`, of which the first is that of the predictions.

    North, NORTH and North. are one series, unless the rows show them to be several.
    """
    alike = read_keys(*map(_plain, names), any_case=True, blanks=("",))
    if columns.distinct(card.series or "") <= np.count_nonzero(np.bincount(alike[0] + 1)):
        return alike
    as_spelt = read_keys(*names, blanks=("",))
    is_several = _shown_to_differ(card, columns, truth, alike[0], as_spelt[0])
    if (_varies_within(alike[0] + 1, as_spelt[0]) & ~np.isin(alike[0], alike[0][is_several])).any():
        columns.notes.append(f"In “{card.series}”, names that differ only by {SLIGHT_DIFFERENCES} were merged.")
    if not is_several.any():
        return alike
    all_alike, all_spelt = np.concatenate(alike), np.concatenate(as_spelt)
    codes = combine(all_alike + 1, np.where(np.isin(all_alike, alike[0][is_several]), all_spelt, NONE))
    return np.split(np.where(all_alike == NONE, NONE, codes), np.cumsum([len(each) for each in names])[:-1])


def commonest_spelling(names: pa.ChunkedArray) -> str:
    """Of two as common, the first in the alphabet, so that the order of the rows cannot matter."""
    counted = pc.value_counts(as_text(names)).to_pylist()
    return spell(min(counted, key=lambda each: (-each["counts"], each["values"]))["values"])


def _plain(names: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without full-width letters, invisible marks, doubled spaces, or a full stop that ends a longer name."""
    encoded = as_text(names).combine_chunks().dictionary_encode()
    text = pc.utf8_normalize(encoded.dictionary, "NFKD")
    for pattern, replacement in ((r"[\x00\p{Cf}]", ""), (r"\s\s+|\t", " "), (r"([^.。\s])[.。\s]+$", r"\1")):
        text = pc.replace_substring_regex(text, pattern, replacement)
    return pa.chunked_array([text.take(encoded.indices)])


def _shown_to_differ(card: ForecastCard, columns: Columns, truth: Floats, alike: Ints, as_spelt: Ints) -> Bools:
    """The rows on which two spellings have different true values at one time, or each have the same forecast."""

    def codes(*names: str | None) -> list[Ints]:
        return [read_keys(columns.table.columns[name], blanks=("",))[0] for name in names if name]

    at_one_time = combine(alike + 1, *codes(card.time_column or card.horizon))
    repetition = codes(card.horizon, card.origin_column, card.run, card.fold, card.shift.column if card.shift else None)
    truths_differ = _varies_within(at_one_time, np.unique(truth, return_inverse=True)[1])
    is_forecast_twice = _varies_within(combine(at_one_time, *repetition), as_spelt)
    return np.asarray((_varies_within(at_one_time, as_spelt) & truths_differ) | is_forecast_twice)


def _varies_within(groups: Ints, values: Ints) -> Bools:
    """The rows of each group that has more than one value."""
    one_value = np.zeros(groups.max() + 1, np.int64)
    one_value[groups] = values
    return np.isin(groups, groups[values != one_value[groups]])
