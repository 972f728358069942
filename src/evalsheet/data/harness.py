"""What lm-evaluation-harness's logs say about their rows, beyond the columns that a card names."""

from evalsheet.card.schema import Card
from evalsheet.data.keys import combine, read_keys
from evalsheet.data.labels import as_text
from evalsheet.data.table import Table
from evalsheet.errors import InputError, Problem, quote, quote_all

HARNESS_COLUMNS = ("filter", "doc_id", "doc_hash")


def tells_items_apart(card: Card, column: str) -> bool:
    """Whether a column is worth reading though the card does not name it."""
    return column in HARNESS_COLUMNS


def refuse_mixed_rows(table: Table, card: Card) -> None:
    _refuse_mixed_filters(table, card)
    _refuse_mixed_items(table, card)


def _refuse_mixed_items(table: Table, card: Card) -> None:
    """The harness numbers each task's items from 0, so files that were joined together repeat their ids."""
    for name in table.columns:
        if card.id == "doc_id" and (name == "doc_hash" or name.startswith("doc.")):
            ids, values = (read_keys(table.columns[each], blanks=())[0] for each in (card.id, name))
            if combine(ids, values).max() > ids.max():
                cause = f"rows with one id differ in {quote(name)}, so they are not samples of one item."
                raise InputError(Problem(f"{table.name}, column 'doc_id'", cause, "Use `id: doc_hash`, or no `id`."))


def _refuse_mixed_filters(table: Table, card: Card) -> None:
    """lm-evaluation-harness writes each item once for each way of reading its answer, and their mean is no score."""
    if card.columns().get("filter") not in (None, "where") or not {"filter", "doc_id"} <= set(table.columns):
        return
    if len(filters := as_text(table.columns["filter"]).unique().to_pylist()) > 1:
        cause = f"each item is scored under {len(filters)} filters, {quote_all(filters)}."
        fix = f"Choose one, as in `where: {{filter: {filters[0]}}}`."
        raise InputError(Problem(f"{table.name}, column 'filter'", cause, fix))
