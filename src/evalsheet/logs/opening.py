"""From logs to the columns that a task reads, under a card that the logs have completed."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.hashes import sha256_of
from evalsheet.dataset.opening import assign_roles, open_predictions, select_rows, selected
from evalsheet.errors import InputError, Problem, quote, suggest
from evalsheet.logs.checks import log_notes, log_records
from evalsheet.logs.choosing import Chosen, Graded, Wishes, choose
from evalsheet.logs.finding import FindRuns, Logs
from evalsheet.logs.matching import read_rival, side_by_side
from evalsheet.logs.models import Model, find_models
from evalsheet.logs.runs import BENCHMARK, CLUSTER, FILTER, ITEM, LOG, MODEL, TASK, WEIGHT
from evalsheet.logs.tables import as_table, rival_table
from evalsheet.reading.read import PredictionsSource
from evalsheet.reading.table import Request, Table
from evalsheet.text import fold

_SETTLED = (BENCHMARK, TASK, MODEL, FILTER, LOG)
"""The keys of `where` that choose among the logs. They have been met by the time there is a table."""


@dataclass(frozen=True)
class Opened:
    model: Model
    chosen: Chosen
    table: Table
    rivals: dict[str, Model]
    rivals_graded: dict[str, list[Graded]]
    rival_tables: dict[str, Table]
    """Row for row with the model's."""


def open_logs(logs: Logs, card: Card, source: CardSource, find_runs: FindRuns, wishes: Wishes) -> Opened:
    model, rivals = find_models(logs, card, source, find_runs)
    labels = {run.label: None for each in (model, *rivals.values()) for run in each.runs}
    for label in (label for label in card.where.get(LOG, []) if label not in labels):
        raise InputError(source.problem(("where", LOG), f"there is no log {quote(label)}.", suggest(label, labels)))
    # Hashing takes a quarter as long as reading, and leaves the interpreter free.
    with ThreadPoolExecutor(1) as pool:
        sources = {each.logs.name: each.logs.paths for each in (model, *rivals.values())}
        hashing = pool.map(sha256_of, sources.values())
        chosen = choose(model.runs, wishes, logs.name)
        theirs = {}
        for name, rival in rivals.items():
            score = card.compare[name].column if name in card.compare else None
            place = f"{logs.name}, the logs of {quote(name)}" if rival.logs is logs else rival.logs.name
            theirs[name] = read_rival(rival.runs, chosen.graded, replace(wishes, labels=()), score, place)
        hashes = dict(zip(sources, hashing, strict=True))
    by_task = zip(chosen.graded, *theirs.values(), strict=True)
    paired = [side_by_side(list(models), card.missing == "drop") for models in by_task]
    table = replace(as_table(logs.name, model.name, chosen.graded, paired), sha256=hashes[logs.name])
    rival_tables = {
        name: replace(rival_table(table, paired, place), name=rival.logs.name, sha256=hashes[rival.logs.name])
        for place, (name, rival) in enumerate(rivals.items())
    }
    return Opened(model, chosen, table, rivals, theirs, rival_tables)


def open_table(predictions: PredictionsSource, card: Card, source: CardSource) -> Columns:
    """For predictions that turn out to be no logs, and so cannot do without an `id`."""
    if not card.id and (card.systems or any(rival.file for rival in card.compare.values())):
        cause, fix = "the models' rows cannot be matched without an id.", "Add `id`, the column that names each case."
        raise InputError(source.problem(("systems" if card.systems else "compare",), cause, fix))
    return open_predictions(predictions, card, source)


def as_columns(opened: Opened, card: Card, source: CardSource, keys: dict[str, Any]) -> Columns:
    """`keys` are those of the task's own that the logs have settled."""
    card = _completed(opened, card, source, keys)
    unmet = {key: values for key, values in card.where.items() if key not in _SETTLED}
    by_label = card.model_copy(update={"systems": None, "where": unmet})
    whole = _named_columns(opened.table, card)
    rows = select_rows(whole, by_label, source)
    columns = Columns(rows.table, card, source)
    columns.inputs = rows.inputs
    names = {name: rival.name for name, rival in opened.rivals.items()}
    columns.notes = [*log_notes(opened.model.name, opened.chosen.graded, opened.rivals_graded, names), *rows.notes]
    for name, table in opened.rival_tables.items():
        rival = card.compare[name]
        wanted = dict.fromkeys([*card.rival_columns(rival), *rival.measures.values()], "compare")
        table = _with(table, Request(wanted, lambda column, _: column in whole.columns))
        columns.systems[name] = selected(table, by_label, every_value=False)
        if opened.rivals[name].logs is not opened.model.logs:
            columns.inputs[f"rival {name}"] = table
    columns.records += log_records(opened.chosen, opened.rivals_graded, set(whole.columns), card.min_group)
    assign_roles(columns)
    return columns


def _completed(opened: Opened, card: Card, source: CardSource, keys: dict[str, Any]) -> Card:
    """Given the same logs again, the completed card is completed to itself."""
    if card.id not in (None, ITEM):
        raise InputError(source.problem(("id",), "logs name their own items.", "Remove `id`."))
    if WEIGHT in opened.table.columns and card.weight not in (None, WEIGHT):
        cause = "a group's tasks are weighted already, so that each counts equally."
        raise InputError(source.problem(("weight",), cause, "Remove `weight`, or add `benchmark: task`."))
    given = card.model_dump(exclude_unset=True)
    found = {"id": ITEM} | {key: key for key in (WEIGHT, CLUSTER) if key in opened.table.columns and not given.get(key)}
    compare = given.get("compare", {})
    for name, rival in opened.rivals.items():
        compare[name] = compare.get(name, {}) | {"file": rival.logs.name, "id": None}
    for name in (name for name, rival in card.compare.items() if not rival.has_a_source and name not in opened.rivals):
        raise InputError(
            source.problem(("compare", name), f"no log is of {quote(name)}.", suggest(name, opened.rivals))
        )
    # The version follows the name in the report's title.
    if not card.model.version and fold(opened.model.name.rpartition("/")[2]) not in fold(card.name):
        given["model"] = given.get("model", {}) | {"version": opened.model.name}
    return type(card).model_validate(given | found | {"compare": compare} | keys)


def _named_columns(table: Table, card: Card) -> Table:
    try:
        return _with(table, Request(card.columns(), lambda column, _: card.explores(column)))
    except InputError as error:
        hint = " A sample's own labels are under `doc.` or `metadata.`, as in `doc.subject`."
        raise InputError(*(Problem(place, cause, fix + hint) for place, cause, fix in error.problems)) from None


def _with(table: Table, request: Request) -> Table:
    columns = list(table.columns.values())
    positions = request.choose(list(table.columns), lambda _: [], table.name)
    return replace(table, columns={name: columns[position] for name, position in positions.items()})
