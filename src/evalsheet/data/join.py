"""A rival's predictions, from a column beside the model's or from another file joined on id."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from evalsheet.arrays import Bools, Ints
from evalsheet.card.protocol import Rival
from evalsheet.data.columns import Columns
from evalsheet.data.keys import NONE, combine, read_keys
from evalsheet.data.read import read_table
from evalsheet.data.table import Table
from evalsheet.errors import InputError, Problem, quote
from evalsheet.text import fold
from evalsheet.wording.numbers import count


def find_rival(columns: Columns, name: str, rival: Rival, like_the_models: str) -> tuple[Columns, str]:
    """Columns that hold the rival row for row with the model, and its column among them."""
    card, column = columns.card, rival.column or like_the_models
    if not rival.file or not card.id:
        return columns, column
    their_id = rival.id or card.id
    shared = {fold(key): key for key in (card.truth, card.run, card.fold, card.time_column) if key}
    wanted = {their_id: "id", column: "compare"}
    table = read_table(columns.source.folder / rival.file, wanted, lambda header, _: fold(header) in shared)
    extras = {shared[fold(key)]: values for key, values in table.columns.items() if key not in wanted}
    table = replace(table, columns={key: table.columns[key] for key in wanted} | extras)
    columns.rival_tables[name] = table

    match = _match(columns, table, card.id, their_id)
    taken = {key: values.take(pa.array(match, mask=match == NONE)) for key, values in table.columns.items()}
    lines = np.asarray(range(1, len(table) + 1) if table.lines is None else table.lines)[match].tolist()
    word = "row" if table.lines is None else "line"
    return columns.beside(replace(table, columns=taken, lines=lines, line_word=word), wanted), column


def _match(columns: Columns, table: Table, our_id: str, their_id: str) -> Ints:
    """For each row of the predictions, its row in the other table."""
    card, main = columns.card, columns.table
    ours, theirs = read_keys(main.columns[our_id], table.columns[their_id])
    no_id = ours == NONE, theirs == NONE
    repetitions = [key for key in (card.run, card.fold) if key]
    for key in (*repetitions, card.time_column):
        if key and key in table.columns and _repeated(theirs).any():
            both = np.concatenate(read_keys(main.columns[key], table.columns[key], any_case=True))
            ours, theirs = np.split(combine(np.concatenate([ours, theirs]), both), [len(ours)])
    # One prediction of the rival may serve each of the model's runs.
    in_a_run = combine(ours, *(read_keys(main.columns[key], any_case=True)[0] for key in repetitions))
    row_of = np.full(max(ours.max(), theirs.max()) + 2, NONE)
    row_of[theirs] = np.arange(len(theirs))
    match = np.where(no_id[0], NONE, row_of[ours])

    one_each = "A join needs one row for each id, or for each id in a `run`, `fold` or `time` that both files have."
    alike = "Compare the models on the same rows, and write the ids alike in both files."
    scored, main_ids, other_ids = columns.scored, (main, our_id), (table, their_id)
    faults = [
        (main_ids, scored & no_id[0], "no id", one_each),
        (other_ids, no_id[1], "no id", one_each),
        (main_ids, _repeated(np.where(scored & ~no_id[0], in_a_run, NONE)), "the id of an earlier row", one_each),
        (other_ids, _repeated(theirs) & ~no_id[1], "the id of an earlier row", one_each),
        (main_ids, scored & ~no_id[0] & (match == NONE), f"no match in {table.name}", alike),
        (other_ids, ~no_id[1] & ~np.isin(theirs, ours), f"no match in {main.name}", alike),
    ]
    if problems := [_problem(*place, faulty, lack, fix) for place, faulty, lack, fix in faults if faulty.any()]:
        raise InputError(*columns.problems, *problems)
    return match


def _repeated(codes: Ints) -> Bools:
    is_repeat = codes != NONE
    is_repeat[np.unique(codes, return_index=True)[1]] = False
    return np.asarray(is_repeat)


def _problem(table: Table, column: str, faulty: Bools, lack: str, fix: str) -> Problem:
    first, number = int(np.argmax(faulty)), int(faulty.sum())
    cause = f"{count(number, 'row')} of {len(table):,} {'has' if number == 1 else 'have'} {lack}"
    value = table.columns[column][first].as_py()
    return Problem(
        f"{table.name}, {table.locate(first)}, column {quote(column)}", f"{cause}, first {quote(value)}.", fix
    )
