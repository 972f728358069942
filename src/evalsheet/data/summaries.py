"""Rows that sum up the others, such as a total or a mean, told from cases by their values."""

import re
from collections.abc import Iterator
from math import isnan, sqrt

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Floats
from evalsheet.data.columns import LARGEST_NUMBER, Columns
from evalsheet.data.numbers import infer_decimal, parse_numbers
from evalsheet.data.table import Request, Table
from evalsheet.errors import InputError, Problem

MOST_COLUMNS, MOST_SUMMARIES, TAIL, LONGEST_RUN = 6, 8, 1000, 100_000
BY_CHANCE, BY_CHANCE_IF_LABELLED = 1e-5, 0.05
_LABEL = re.compile(r"(?i)total|\b(sum|mean|average|avg|overall|all|std|sd|median|summe|gesamt)\b|合計|合计|总计|平均")


def refuse_summary_rows(columns: Columns) -> None:
    table, card, series = columns.table, columns.card, getattr(columns.card, "series", None)
    # One series of a forecast may well be the sum of the others on its day.
    if len(table) < 3 or (series and columns.distinct(series) == len(table)):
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
    if numbers and (rows := sorted(set(_summaries(numbers, _labelled(table), bool(series))))):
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


def _summaries(numbers: list[Floats], labelled: Bools, has_series: bool) -> Iterator[int]:
    """Where they stand: in a block at the end, at the top, as the largest row, or each under its own run of rows."""
    last, largest = len(labelled) - 1, int(np.argmax(np.fmax(np.abs(numbers[0]), 0)))
    for start in range(last, max(last - MOST_SUMMARIES, last // 2), -1):
        yield from _matching(numbers, range(start, last + 1), slice(start), labelled)
    for row in {0, largest}:
        yield from _matching(
            numbers, range(row, row + 1), np.arange(last + 1) != row if row else slice(1, None), labelled
        )
    if not has_series:
        if labelled[last] and labelled[:last].any():
            yield from _matching(
                numbers, range(last, last + 1), slice(np.flatnonzero(labelled)[-2] + 1, last), labelled
            )
        totals = np.array([values[largest] for values in numbers])
        # Small whole numbers can sum to another by chance.
        if len(set(totals)) > 1 and totals.all() and ((totals % 1).any() or np.abs(totals).min() > 100):
            runs = np.nancumsum([values[:largest][::-1][:LONGEST_RUN] for values in numbers], axis=1)[:, 4:]
            if np.isclose(runs, totals[:, None], 1e-6, 0).all(0).any():
                yield largest


def _matching(numbers: list[Floats], rows: range, others: Bools | slice, labelled: Bools) -> list[int]:
    """The rows in which every number is a statistic of the others, by more than chance would explain."""
    chances: dict[int, dict[float, float]] = {row: {} for row in rows}
    for values in numbers:
        if rows_left := [row for row in chances if not isnan(values[row])]:
            found = _chances(values[rows_left], values[others], labelled[rows_left] & labelled[rows[0]])
            for row, chance in zip(rows_left, found, strict=True):
                if chance is None:
                    del chances[row]
                else:  # A truth and a prediction that are equal are one piece of evidence.
                    chances[row][values[row]] = chance
    limits = {row: BY_CHANCE_IF_LABELLED if labelled[row] and labelled[rows[0]] else BY_CHANCE for row in chances}
    return [row for row, limit in limits.items() if np.prod([*chances[row].values()]) < limit]


def _chances(values: Floats, others: Floats, labelled: Bools) -> Iterator[float | None]:
    """How likely a real case is to lie as near to a statistic as each value does. None if it is near to none."""
    others = others[~np.isnan(others)] if isnan(others.sum()) else others
    if (n := len(others)) < 2:  # A number in a column of names.
        yield from (0.01 if is_labelled else None for is_labelled in labelled)
        return
    total, their_step = others.sum(), min(map(_step, others[:20]))
    spread = sqrt(max(np.einsum("i,i", others, others) / n - (total / n) ** 2, 0))
    usual = [total, total / n, spread, spread * sqrt(n / (n - 1))]
    rarer = [n, others.min(), others.max(), np.median(others)] if labelled.any() else []
    for value, is_labelled in zip(values, labelled, strict=True):
        # The others may have been rounded after the statistic was taken.
        slack = _step(value) * 0.501 + min(their_step * sqrt(n), 1e-3 * abs(value)) + 1e-6 * abs(value)
        gap = min(abs(value - statistic) for statistic in (usual + rarer if is_labelled else usual))
        if gap > slack or (n < 5 and not is_labelled):
            yield None
        elif (
            len(values) == 1
            and abs(value - total) <= slack
            and (others * value > 0).sum() == np.count_nonzero(others) > 4
        ):
            yield 0
        else:
            width = max(2 * gap, min(_step(value), their_step))
            chance = max(width / (2.5 * spread + abs(value - total / n) + width), np.mean(others == value))
            yield chance / 1000 if value % 1 and not (others % 1).any() else chance


def _step(value: float) -> float:
    """The unit of its last decimal."""
    return 10.0 ** -len(np.format_float_positional(value).partition(".")[2])
