"""From batches to columns that any task can check and prepare, as it does those of a whole table."""

import ctypes
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from evalsheet.analysis.evaluation import Evaluation
from evalsheet.analysis.order_statistics import score_deciles
from evalsheet.analysis.study import Study
from evalsheet.arrays import Bools, Floats, Ints
from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.items import Items, identify, may_name_models
from evalsheet.dataset.merged import Merging, Reduction
from evalsheet.dataset.opening import assign_roles, selected, where_note
from evalsheet.dataset.undeclared import could_be_split
from evalsheet.errors import InputError
from evalsheet.reading.table import Request, Table
from evalsheet.results.stability import ScoreBands
from evalsheet.streaming.axes import UNREADABLE, decoded
from evalsheet.streaming.batches import Batches, Changed, Unread
from evalsheet.streaming.cells import Counting, Tally
from evalsheet.streaming.keys import obstacle
from evalsheet.streaming.layout import lay_out
from evalsheet.streaming.merging import MergedTable, merge
from evalsheet.streaming.refining import CutSlice, refine
from evalsheet.streaming.survey import Survey
from evalsheet.streaming.unassessed import with_leaks_unchecked
from evalsheet.wording.phrases import listing


def prepare_batches(
    batches: Batches, card: Card, source: CardSource, evaluation: Evaluation, bands: ScoreBands | None
) -> tuple[Study[Any, Any], Columns]:
    """`bands` are an earlier report's, in which the model's scores are to be counted."""
    if problem := obstacle(card, source, evaluation):
        raise InputError(problem)
    assert evaluation.merging
    merging = _with_bands(evaluation.merging(card), bands)
    request = Request(card.columns(), partial(_could_mislead, card), card.sheet, card.encoding)
    if reduction := merging.reduction:
        card, batches = reduction.card, Changed(batches, partial(_reduced, reduction, source))
    found = batches.run(Survey(card, source, merging), request)
    if len(found.decimals) > 1:
        # A batch with no decimals shows no mark, and a file has only one.
        found = batches.run(Survey(card.model_copy(update={"decimal": "comma"}), source, merging), request)
    counting = lay_out(card, source, merging, found, *found.decimals)
    tally, whole = batches.run(counting, request), batches.describe()
    slices = _slices(evaluation, merging, _as_columns(counting, tally, whole, batches, request))
    counting, tally = refine(counting, tally, slices, partial(batches.run, request=request))
    _trim_the_heap()
    columns = _as_columns(counting, tally, whole, batches, request)
    return with_leaks_unchecked(evaluation.prepare(columns.card, columns)), columns


def _trim_the_heap() -> None:
    """glibc would keep the hundreds of megabytes that the passes have freed. Other C libraries lack the call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _slices(evaluation: Evaluation, merging: Merging, columns: "MergedColumns") -> list[CutSlice]:
    """Only a study knows them, and where each is cut. It also finds any fault before a pass is wasted."""
    study = evaluation.prepare(columns.card, columns)
    cuts = chain(evaluation.cuts(study, merging), score_deciles(study, merging.scores))
    design = columns.whole.design[study.dataset.order]
    return [CutSlice.of(cut, design) for cut in cuts]


def _with_bands(merging: Merging, bands: ScoreBands | None) -> Merging:
    edges = {merging.scores.get("model"): bands.upper[:-1] if bands else []}
    numbers = [each._replace(edges=[*each.edges, *edges.get(each.name, [])]) for each in merging.numbers]
    return merging._replace(numbers=numbers)


def _as_columns(counting: Counting, tally: Tally, whole: Unread, batches: Batches, request: Request) -> "MergedColumns":
    card = counting.card
    table = selected(merge(whole.name, counting, tally), card, every_value=True)
    assert isinstance(table, MergedTable)
    columns = MergedColumns(replace(table, sha256=whole.sha256), counting, batches, request)
    columns.inputs["predictions"] = whole
    if card.where:
        columns.notes.append(where_note(card, int(table.merged.counts.sum()), len(whole)))
    columns.notes += _notes(table)
    _refuse_a_total(columns, table.merged.counts)
    assign_roles(columns)
    return columns


def _reduced(reduction: Reduction, source: CardSource, batch: Table) -> Table:
    return reduction.of_batch(replace(batch, columns={n: decoded(each) for n, each in batch.columns.items()}), source)


def _could_mislead(card: Card, name: str, first_values: list[str]) -> bool:
    """Whether a column that the card leaves out may show that training rows, or several models, are mixed in."""
    return could_be_split(card, first_values) or may_name_models(card, name)


def _refuse_a_total(columns: Columns, counts: Ints) -> None:
    """Among so many rows, one that holds their mean does no harm. One that holds their total dwarfs the rest."""
    for name in filter(None, columns.card.task_columns()):
        if pa.types.is_floating((cells := columns.table.columns[name]).type):
            values = np.nan_to_num(np.asarray(cells), posinf=0, neginf=0)
            is_huge = np.abs(values) > 100 * np.average(np.abs(values), weights=counts)
            is_total = is_huge & (counts == 1) & np.isclose(2 * values, values @ counts, 1e-4, 0)
            columns.reject(name, is_total, "this row sums up other rows, as a total does", "Remove it.")
            columns.raise_problems()


def _notes(table: MergedTable) -> list[str]:
    note = "The rows were too many to hold, so they were read in batches. Every one was counted."
    if merged := [f"“{name}”" for name in table.merged.within]:
        cells = max(np.count_nonzero(np.bincount(table.cells[name])) for name in table.merged.within)
        note += (
            f" Nearly equal values of {listing(merged)} were merged, into {'up to ' * (len(merged) > 1)}{cells:,} "
            "cells. Counts and means are exact, and what rests on the order of the values is very nearly so."
        )
    return [note]


class MergedColumns(Columns):
    """A fault among the merged rows is traced to a row of the file, by one more pass."""

    def __init__(self, table: MergedTable, counting: Counting, batches: Batches, request: Request) -> None:
        super().__init__(table, counting.card, counting.source)
        self.merged, self.decimal = table.merged, counting.decimal
        self.whole, self._counting, self._run = table, counting, partial(batches.run, request=request)

    @cached_property
    def items(self) -> Items:
        return identify(self.table, self.card, [])

    def settle_decimal(self, numeric: Iterable[str | None]) -> None:
        """The first pass has."""
        self._use_decimal(self.decimal)

    def numbers(self, name: str, *, required: bool = True, hint: str = "") -> Floats:
        values, is_word = self.parsed(name, self.decimal)
        if name in self._counting.axes or name == self.card.weight or name in self.card.bins:
            is_word = values == UNREADABLE
            self._parsed[name, self.decimal] = np.where(is_word, np.nan, values), is_word
        return super().numbers(name, required=required, hint=hint)

    def reject(self, name: str, faulty: Bools, cause: str, fix: str) -> None:
        faulty = faulty & ~self.ignored
        if not faulty.any():
            return
        keys = np.unique(_keys(self._counting, name, self.whole.design, self.whole.cells.get(name))[faulty])
        if (others := self.count(faulty) - 1) > 0:
            cause += f". The same goes for {others:,} more"
        try:
            self._run(_Tracing(self._counting, name, keys, cause, fix))
        except InputError as error:
            self.problems += error.problems
        else:
            super().reject(name, faulty, cause, fix)


@dataclass(frozen=True)
class _Tracing:
    """A pass that stops at the first row with one of these keys."""

    counting: Counting
    name: str
    keys: Ints
    cause: str
    fix: str

    def tally(self, batch: Table) -> None:
        counting, axis = self.counting, self.counting.axes.get(self.name)
        read = counting.read(batch)
        cells = axis.fine.of(read[self.name]) if axis else None
        faulty = np.isin(_keys(counting, self.name, counting.design(batch, read), cells), self.keys)
        written = replace(batch, columns={self.name: decoded(batch.columns[self.name])})
        columns = Columns(written, counting.card, counting.source)
        columns.reject(self.name, faulty & (faulty.cumsum() == 1), self.cause, self.fix)
        columns.raise_problems()

    def add(self, first: None, second: None) -> None:
        return None


def _keys(counting: Counting, name: str, design: Ints, cells: Ints | None) -> Ints:
    return design if cells is None else design * counting.axes[name].fine.size + cells
