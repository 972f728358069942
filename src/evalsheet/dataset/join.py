"""A rival's predictions, from a column beside the model's or from another file joined on id."""

from collections.abc import Callable
from functools import partial

import numpy as np

from evalsheet.arrays import Bools, Ints
from evalsheet.card.fields import as_list
from evalsheet.card.schema import Card
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.harness import document_columns, refuse_mixed_filters
from evalsheet.dataset.items import Items, identify, read_ids, tells_items_apart
from evalsheet.dataset.opening import open_other
from evalsheet.dataset.timeline import times_in
from evalsheet.errors import InputError, Problem, quote, quote_all
from evalsheet.reading.keys import NONE, combine, occurrence, read_keys, repeated
from evalsheet.reading.labels import is_blank
from evalsheet.reading.table import Table
from evalsheet.wording.numbers import count

_SAME_QUESTIONS = "Run both models on the same tasks, and the same version and split of each."


def find_rival(columns: Columns, name: str, check: Callable[[Table, str, Items], object] | None = None) -> Columns:
    """Columns that hold the rival row for row with the model.

    `check` may refuse a rival's own file before the join. It is given the table, its id column and its items.
    """
    card, rival = columns.card, columns.card.compare[name]
    if not rival.file or not card.id:
        return columns
    their_id, part = as_list(rival.id or card.id), card.split.column if card.split else None
    wanted = dict.fromkeys([*card.rival_columns(rival), *rival.measures.values()], "compare")
    wanted |= dict.fromkeys(their_id, "id")
    shared = (card.truth_column, part, *_placing(card), *columns.items.restart_in, *columns.items.prompts)
    shared = (*shared, *card.measure_columns.values())
    table = columns.systems.get(name) or open_other(
        columns, _role(name), rival, wanted, shared, partial(tells_items_apart, card)
    )
    refuse_mixed_filters(table, card)
    items = identify(table, card, their_id)
    if check:
        check(table, their_id[-1], items)
    match = _match(columns, table, card.id_columns, their_id, items.restart_in)
    other = columns.rival_files[name] = columns.beside(table.take(match), wanted)
    _require_same_questions(columns, other, match != NONE)
    if part and part in table.columns:
        ours, theirs = read_keys(columns.table.columns[part], other.table.columns[part], any_case=True)
        fix = "Compare models that were given the same split. If they were, name the parts alike in both files."
        cause = "this row is {} here, but a test row in the predictions"
        other.reject(part, columns.scored & (match != NONE) & (ours != theirs), cause, fix)
    return other


def matched_on_id_alone(columns: Columns) -> list[str]:
    """The rivals whose files had nothing to confirm that an id names the same case there."""
    in_files = (name for name in columns.rival_files if name not in columns.systems)
    return [name for name in in_files if columns.rival_files[name].table.name not in columns.confirmed]


def _role(name: str) -> str:
    return f"rival {name}"


def _require_same_questions(columns: Columns, other: Columns, is_matched: Bools) -> None:
    names = document_columns(columns.table) or document_columns(other.table)
    for name in (name for name in names if name in columns.table.columns and name in other.table.columns):
        ours, theirs = read_keys(columns.table.columns[name], other.table.columns[name])
        compared = columns.scored & is_matched & (ours != NONE) & (theirs != NONE)
        cause = "this is not the question that the predictions have under the same id"
        other.reject(name, compared & (ours != theirs), cause, _SAME_QUESTIONS)
        # A field such as `doc.subject` can show that two questions differ, but only the hash that they do not.
        if name == "doc_hash" and (compared == (columns.scored & is_matched)).all():
            columns.confirmed.add(other.table.name)


def _placing(card: Card) -> list[str]:
    """The columns that can tell apart the rows of one id."""
    return [column for key in card.placing_keys for column, named in card.columns().items() if named == key]


def _match(
    columns: Columns, table: Table, our_id: list[str], their_id: list[str], theirs_restart_in: tuple[str, ...]
) -> Ints:
    """For each row of the predictions, its row in the other table."""
    card, main = columns.card, columns.table
    ours, theirs = read_ids([main.columns[name] for name in our_id], [table.columns[name] for name in their_id])
    no_id = ours == NONE, theirs == NONE
    naming = list(dict.fromkeys([*columns.items.restart_in, *theirs_restart_in]))
    for key in naming:
        if lacking := next((side for side in (main, table) if key not in side.columns), None):
            cause = (
                f"there is no column {quote(key)}, but in the other file the ids start again with each of its values."
            )
            raise InputError(
                *columns.problems, Problem(lacking.name, cause, "Add it, so that the items can be matched.")
            )
        ours, theirs = _refined(ours, theirs, *read_keys(main.columns[key], table.columns[key]))
    repetitions = [key for key in (card.run, card.fold) if key]
    for key in _placing(card):
        if key in table.columns and repeated(theirs).any():
            places: list[Ints]
            if card.columns()[key] in card.time_keys:
                times = [times_in(side, key).values for side in (columns, columns.apart(table, {}))]
                places = [*np.split(np.unique(np.concatenate(times), return_inverse=True)[1], [len(ours)])]
            else:
                places = read_keys(main.columns[key], table.columns[key], any_case=True)
            ours, theirs = _refined(ours, theirs, *places)
    for key in (key for key in columns.items.prompts if key in table.columns):
        our_prompts, their_prompts = read_keys(main.columns[key], table.columns[key])
        # Another model's chat template changes every prompt's hash, and then only the order of the rows is left.
        if np.isin(our_prompts, their_prompts).all():
            ours, theirs = _refined(ours, theirs, our_prompts, their_prompts)
    # One prediction of the rival may serve each of the model's runs.
    runs = [read_keys(main.columns[key], any_case=True)[0] for key in repetitions]
    if card.possible_tries:
        # The samples of an item are left out together, so any pairing of them serves.
        ours, theirs = _refined(ours, theirs, occurrence(combine(ours, *runs)), occurrence(theirs))
    in_a_run = combine(ours, *runs)
    row_of = np.full(max(ours.max(), theirs.max()) + 2, NONE)
    row_of[theirs] = np.arange(len(theirs))
    match = np.where(no_id[0], NONE, row_of[ours])

    one_each = "A join needs one row for each id, or for each id in a run, fold, set or time that both files have."
    alike = "Compare the models on the same rows, and write the ids alike in both files."
    if naming:
        alike = f"The ids start again, so a match needs the same {quote_all(naming)} too. {_SAME_QUESTIONS}"
    scored, main_ids, other_ids = columns.scored & ~_to_be_dropped(columns), (main, our_id), (table, their_id)
    faults = [
        (main_ids, scored & no_id[0], "no id", one_each),
        (other_ids, no_id[1], "no id", one_each),
        (main_ids, repeated(np.where(scored & ~no_id[0], in_a_run, NONE)), "the id of an earlier row", one_each),
        (other_ids, repeated(theirs) & ~no_id[1], "the id of an earlier row", one_each),
        (main_ids, scored & ~no_id[0] & (match == NONE), f"no match in {table.name}", alike),
        (other_ids, ~no_id[1] & ~np.isin(theirs, ours), f"no match in {main.name}", alike),
    ]
    if problems := [_problem(*place, faulty, lack, fix) for place, faulty, lack, fix in faults if faulty.any()]:
        raise InputError(*columns.problems, *problems)
    return match


def _refined(ours: Ints, theirs: Ints, our_values: Ints, their_values: Ints) -> list[Ints]:
    """Both files' keys, now equal only where these values are too."""
    return np.split(combine(np.concatenate([ours, theirs]), np.concatenate([our_values, their_values])), [len(ours)])


def _to_be_dropped(columns: Columns) -> Bools:
    """A rival need not have the rows that are left out, or that `missing: drop` is about to leave out."""
    card, table = columns.card, columns.table
    if card.missing != "drop" or not card.blank_drops_row:
        return columns.dropped
    blanks = [is_blank(table.columns[name]) for name in card.task_columns() if name in table.columns]
    # In a suite, a row is blank in the columns of every benchmark but its own.
    return np.asarray(columns.dropped | (np.all if card.benchmark_column else np.any)(blanks, axis=0))


def _problem(table: Table, names: list[str], faulty: Bools, lack: str, fix: str) -> Problem:
    first, number = int(np.argmax(faulty)), int(faulty.sum())
    cause = f"{count(number, 'row')} of {len(table):,} {'has' if number == 1 else 'have'} {lack}"
    value = " + ".join(quote(table.columns[name][first].as_py()) for name in names)
    place = f"{table.name}, {table.locate(first)}, column {' + '.join(map(quote, names))}"
    return Problem(place, f"{cause}, first {value}.", fix)
