"""Which columns are searched. No id or free text is, and nothing that restates the outcome."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalsheet.analysis.study import Study
from evalsheet.arrays import Floats, Ints
from evalsheet.dataset.columns import MOST_LEVELS, Columns
from evalsheet.dataset.timeline import could_be_time
from evalsheet.errors import InputError, quote, suggest
from evalsheet.exploring.features import FEW_NUMBERS, Feature, of_names, of_numbers
from evalsheet.guessing import names
from evalsheet.guessing.survey import UNNAMED, Column
from evalsheet.reading.dates import look_like_dates
from evalsheet.reading.labels import as_text, is_blank, parse_labels
from evalsheet.reading.numbers import infer_decimal, parse_numbers
from evalsheet.reading.table import GLIMPSE_ROWS, Request
from evalsheet.text import fold

MOST_COLUMNS = 200
LONGEST_NAME = 60
AN_ID, TEXT, DATES = "it looks like an id", "it looks like an id or free text", "it holds dates"
TIES, NOT_NUMBERS = "it says which rows belong together", "it mixes numbers with other values that have digits"
CONSTANT = "it does not divide the rows into parts of `min_group`"
NAMED_AS_OUTCOME = "its name suggests an outcome or a model’s output"
BOOKKEEPING = "it describes the evaluation, and not the case"
TOO_MANY = f"only {MOST_COLUMNS} columns are searched"
_FIXES = {
    DATES: "Name it under `time`, or explore a column made from it, such as the weekday.",
    NOT_NUMBERS: "Write each value as a plain number, or leave it blank.",
    TIES: "Each of its values lies in one half only, so none could be confirmed. List it under `groups` instead.",
}
_ID = "id uuid guid key idx index row rowindex hash email phone ssn surname username firstname lastname fullname"
_MEASURED_INDEX = "price mass deprivation comorbidity uv"
_BOOKKEEPING = "fold kfold resample repeat seed run epoch sample try attempt filter split"
_CODE = "id code zip zipcode postcode"
_PERSON = "name patient participant person user customer client speaker student member applicant author annotator"
_RESULT = f"{names.RESIDUAL} loss correct incorrect wrong misclassified outcome completion latency"
_GRADE = f"{names.GRADE} {names.SCORE} errors wer cer hallucination hallucinated refused rank"
_BESIDE_A_GRADE = "is exact norm strict type rate value l"


class Chosen(NamedTuple):
    features: list[Feature]
    left_out: dict[str, str]
    """Columns, each with the reason."""


def read_features(study: Study[Any, Any], columns: Columns, index: Ints, fewest: int) -> Chosen:
    """For the rows at these places in the dataset. A column that the card lists, and that cannot serve, is a fault."""
    card, rows, chosen = study.card, study.dataset.order[index], Chosen([], {})
    ties = {*card.id_columns, *(each.record.column for each in study.rows.dependence)}
    grouped = {part.column for grouping in card.groupings for part in grouping}
    for name in _others(columns) if card.explores_all else _listed(columns):
        values = columns.table.columns[name]
        column = Column(name, values[:GLIMPSE_ROWS], np.empty(0))
        found: Feature | str | None = TIES if name in ties else None
        if card.explores_all and name not in grouped:
            found = found or (TOO_MANY if len(chosen.features) == MOST_COLUMNS else _by_its_name(column))
        found = found or _read(columns, column, rows, fewest)
        if isinstance(found, Feature):
            chosen.features.append(found)
        elif card.explores_all or found == CONSTANT:
            chosen.left_out[name] = found
        else:
            fix = _FIXES.get(found, "Explore columns that many cases share, or measurements.")
            columns.problems.append(
                columns.source.problem(("explore",), f"{quote(name)} cannot be searched: {found}.", fix)
            )
    columns.raise_problems()
    return chosen


def _others(columns: Columns) -> list[str]:
    """Those that have no role, or that only make groups."""
    roles = Request({name: key for name, key in columns.card.columns().items() if key not in ("groups", "where")})
    plain = (name for name, values in columns.table.columns.items() if not pa.types.is_nested(values.type))
    return [name for name in plain if name.strip() and not roles.names(name) and not UNNAMED.fullmatch(name)]


def _listed(columns: Columns) -> list[str]:
    table = columns.table.columns
    spelt = {fold(name): name for name in table if not pa.types.is_nested(table[name].type)}
    if absent := [name for name in columns.card.explore if fold(name) not in spelt]:
        cause = "there is no column {} with one value for each case."
        raise InputError(
            *(columns.source.problem(("explore",), cause.format(quote(n)), suggest(n, table)) for n in absent)
        )
    return list(dict.fromkeys(name if name in table else spelt[fold(name)] for name in columns.card.explore))


def _by_its_name(column: Column) -> str | None:
    is_a_person = column.is_named(_PERSON) and column.is_named_only(f"{_PERSON} first last full no number")
    if is_a_person or (column.is_named(_ID) and not column.is_named(_MEASURED_INDEX)):
        return AN_ID
    if column.is_named_only(_BOOKKEEPING):
        return BOOKKEEPING
    if column.is_named(names.KNOWN_BEFORE):
        return None
    is_of_a_model = column.is_named_only(f"{names.SCORE} {names.MODEL} {names.RIVAL} new v")
    is_a_grade = column.is_named(_GRADE) and column.is_named_only(f"{_GRADE} {_BESIDE_A_GRADE}")
    is_a_result = is_a_grade or column.is_named(_RESULT) or names.is_event(column)
    if is_a_result or is_of_a_model or names.as_truth(column) > 1 or names.as_output(column) == 2:
        return NAMED_AS_OUTCOME
    return None


def _read(columns: Columns, column: Column, rows: Ints, fewest: int) -> Feature | str:
    values = columns.table.columns[column.name]
    some = as_text(values[:: 1 + len(values) // 1000][:1000])
    some = some.filter(pa.array(~is_blank(some)))
    decimal = columns.card.decimal or infer_decimal([some], columns.table.delimiter) or columns.decimal
    is_numeric = 2 * parse_numbers(some, decimal)[1].sum() <= len(some)
    glimpse = some[:GLIMPSE_ROWS].to_pylist()
    if could_be_time(column.name, glimpse) if is_numeric else look_like_dates(glimpse):
        return DATES
    if not is_numeric or column.is_named(_CODE):
        return _of_text(column.name, values.take(rows), fewest)
    numbers, unreadable = parse_numbers(values, decimal)
    # A mark such as "?" is a blank, but "90+" is not.
    if unreadable.any() and pc.any(pc.match_substring_regex(values.filter(unreadable), r"\d")).as_py():
        is_few = columns.distinct(column.name) <= 5 * FEW_NUMBERS
        return _of_text(column.name, values.take(rows), fewest) if is_few else NOT_NUMBERS
    numbers = numbers[rows]
    numbers[~(np.abs(numbers) < 1e100)] = np.nan
    ascending = np.sort(numbers)[: np.count_nonzero(~np.isnan(numbers))]
    if not len(ascending):
        return CONSTANT
    if _are_serial_numbers(ascending) and columns.card.explores_all:
        return AN_ID
    return _if_it_varies(of_numbers(column.name, numbers, ascending), fewest)


def _are_serial_numbers(ascending: Floats) -> bool:
    """Whole numbers that never repeat, and that lie close together or all have the same number of digits."""
    if (np.diff(ascending) == 0).any() or (ascending % 1).any() or ascending[0] < 0:
        return False
    return bool(np.ptp(ascending) < 20 * len(ascending) or len(f"{ascending[0]:.0f}") == len(f"{ascending[-1]:.0f}"))


def _of_text(name: str, values: pa.ChunkedArray, fewest: int) -> Feature | str:
    encoded = as_text(values).combine_chunks().dictionary_encode()
    distinct = len(encoded.dictionary)
    if distinct > MOST_LEVELS or pc.max(pc.utf8_length(encoded.dictionary)).as_py() > LONGEST_NAME:
        return TEXT
    labels = parse_labels(encoded, are_codes=True)
    filled = np.count_nonzero(labels.where([bool(each) for each in labels.names]))
    return TEXT if len(labels.names) > max(20, filled / 10) else _if_it_varies(of_names(name, labels, fewest), fewest)


def _if_it_varies(feature: Feature, fewest: int) -> Feature | str:
    return feature if len(feature.codes) - np.bincount(feature.codes).max() >= fewest else CONSTANT
