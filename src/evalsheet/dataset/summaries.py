"""Rows that sum up the others, such as a total or a mean, told from cases by their values."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from math import isnan, sqrt

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Floats
from evalsheet.dataset.columns import LARGEST_NUMBER, Columns
from evalsheet.errors import InputError, Problem
from evalsheet.reading.numbers import infer_decimal, parse_numbers
from evalsheet.reading.table import Request, Table

MOST_COLUMNS, MOST_SUMMARIES, TAIL, LONGEST_RUN = 6, 8, 1000, 100_000
BY_CHANCE, BY_CHANCE_IF_LABELLED = 1e-5, 0.05
Statistics = Callable[[Floats], list[float]]
_LABEL = re.compile(r"(?i)total|\b(sum|mean|average|avg|overall|all|std|sd|median|summe|gesamt)\b|合計|合计|总计|平均")


def refuse_summary_rows(columns: Columns) -> None:
    table, card, unit = columns.table, columns.card, columns.card.panel_column
    # In panel data, one unit may well be the sum of the others on its day.
    if len(table) < 3 or not card.may_hold_totals or (unit and columns.distinct(unit) == len(table)):
        return
    task = Request({name: key for name, key in card.task_columns().items() if name})
    names = [name for name, each in table.columns.items() if task.names(name) and not pa.types.is_nested(each.type)]
    tails = {name: table.columns[name][-TAIL:] for name in names[-MOST_COLUMNS:]}
    decimal = card.decimal or infer_decimal(tails.values(), table.delimiter) or "point"
    numbers = []
    for name, tail in reversed(tails.items()):
        values, is_word = parse_numbers(tail, decimal)
        whole = columns.parsed(name, decimal)[0] if is_word.mean() < 0.5 else values
        whole = np.where(np.abs(whole) <= LARGEST_NUMBER, whole, np.nan)
        numbers.append(np.pad(whole, (len(table) - len(whole), 0), constant_values=np.nan))
    if numbers and (rows := sorted(set(_summaries(numbers, _labelled(table), is_panel=bool(unit))))):
        cause = "this row sums up other rows, as a total or a mean does."
        fix = "Remove it, and any other rows of totals or statistics. If it is a real case, move it among the others."
        raise InputError(*(Problem(f"{table.name}, {table.locate(row)}", cause, fix) for row in rows))


def _labelled(table: Table) -> Bools:
    """The last rows whose caption is a word for a total or, in any language, lacks the digits that the others have."""
    labelled = np.zeros(len(table), bool)
    if table.captions:
        captions = [str(caption or "") for caption in table.captions[-TAIL:].to_pylist()]
        is_word = np.array([not re.search(r"\d", caption) for caption in captions])
        labelled[-TAIL:] = (is_word & (is_word.mean() < 0.3)) | [bool(_LABEL.search(each)) for each in captions]
    return labelled


def _summaries(numbers: list[Floats], labelled: Bools, is_panel: bool) -> Iterator[int]:
    """Where they stand: in a block at the end, at the top, as the largest row, or each under its own run of rows."""
    n, largest = len(labelled), int(np.argmax(np.fmax(np.abs(numbers[0]), 0)))
    starts = range(max(n - MOST_SUMMARIES, (n + 1) // 2), n)
    places: list[tuple[range, Bools | slice]] = [(range(start, n), slice(start)) for start in starts]
    places += [(range(1), slice(1, n)), (range(largest, largest + 1), np.arange(n) != largest)]
    if not is_panel and labelled[-1] and labelled[:-1].any():
        places.append((range(n - 1, n), slice(np.flatnonzero(labelled)[-2] + 1, n - 1)))
    # A real row of totals may mix sums and means, but never either with a standard deviation.
    for (rows, others), statistics in product(places, (_sum_and_mean, _standard_deviations)):
        yield from _matching(numbers, rows, others, labelled, statistics)
    if not is_panel and _is_subtotal(numbers, largest):
        yield largest


def _is_subtotal(numbers: list[Floats], row: int) -> bool:
    """Whether each number is the sum of five or more above it. One number, or small whole ones, can be so by chance."""
    totals = np.array([values[row] for values in numbers])
    above = np.nan_to_num([values[:row][::-1][:LONGEST_RUN] for values in numbers])
    is_sum = np.isclose(above.cumsum(1), totals[:, None], 1e-6, 0) & ((above != 0).cumsum(1) >= 5)
    return len(set(totals)) > 1 and bool(is_sum.all(0).any() and ((totals % 1).any() or np.abs(totals).min() > 100))


def _sum_and_mean(values: Floats) -> list[float]:
    return [total := values.sum(), total / len(values)]


def _standard_deviations(values: Floats) -> list[float]:
    # Quicker than `std`, which is kept for the rare value that is near, since a large offset would spoil this.
    n = len(values)
    spread = sqrt(max(np.einsum("i,i", values, values) / n - values.mean() ** 2, 0))
    return [spread, spread * sqrt(n / (n - 1))]


def _matching(
    numbers: list[Floats], rows: range, others: Bools | slice, labelled: Bools, statistics: Statistics
) -> list[int]:
    """The rows in which every number is a statistic of the others, by more than chance would explain."""
    chances: dict[int, dict[float, float]] = {row: {} for row in rows}
    for values in numbers:
        if rows_left := [row for row in chances if not isnan(values[row])]:
            found = _chances(values[rows_left], values[others], labelled[rows_left] & labelled[rows[0]], statistics)
            for row, chance in zip(rows_left, found, strict=True):
                if chance is None:
                    del chances[row]
                else:  # A truth and a prediction that are equal are one piece of evidence.
                    chances[row][values[row]] = chance
    limits = {row: BY_CHANCE_IF_LABELLED if labelled[row] and labelled[rows[0]] else BY_CHANCE for row in chances}
    return [row for row, limit in limits.items() if np.prod([*chances[row].values()]) < limit]


def _chances(values: Floats, others: Floats, labelled: Bools, statistics: Statistics) -> Iterator[float | None]:
    """How likely a real case is to lie as near to a statistic as each value does. None if it is near to none."""
    others = others[~np.isnan(others)] if isnan(others.sum()) else others
    if (n := len(others)) < 2:  # A number in a column of names.
        yield from (0.01 if is_labelled else None for is_labelled in labelled)
        return
    usual, their_step = statistics(others), min(map(_step, others[:20]))
    rarer = [n, others.min(), others.max(), np.median(others)] if labelled.any() else []
    for value, is_labelled in zip(values, labelled, strict=True):
        # The others may have been rounded after the statistic was taken.
        slack = _step(value) * 0.501 + min(their_step * sqrt(n), 1e-3 * abs(value)) + 1e-6 * abs(value)
        gap = min(abs(value - statistic) for statistic in (usual + rarer if is_labelled else usual))
        if gap > slack or (n < 5 and not is_labelled):
            yield None
        elif len(values) == 1 and abs(value - others.sum()) <= slack and _share_a_sign(others):
            yield 0
        else:
            width = max(2 * gap, min(_step(value), their_step))
            chance = max(width / (2.5 * others.std() + abs(value - others.mean()) + width), np.mean(others == value))
            yield chance / 1000 if value % 1 and not (others % 1).any() else chance


def _share_a_sign(others: Floats) -> bool:
    """The sum of five such numbers lies beyond them all."""
    return bool(np.count_nonzero(others) >= 5 and (others.min() >= 0 or others.max() <= 0))


def _step(value: float) -> float:
    """The unit of its last decimal."""
    return 10.0 ** -len(np.format_float_positional(value).partition(".")[2])
