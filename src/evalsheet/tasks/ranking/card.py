"""The keys of a ranking card."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from evalsheet.card.fields import Text, as_list
from evalsheet.card.protocol import File, Names, Rival
from evalsheet.card.schema import Card, refuse_truth_as_prediction
from evalsheet.text import fold

USUAL_K, MOST_K = 10, 10_000


class Qrels(File):
    shorthand = "file"
    file: Text
    query: Names = []
    item: Text | None = None
    relevance: Text | None = None


class Queries(File):
    shorthand = "file"
    file: Text
    query: Text = "query"


class RankingCard(Card):
    is_one_model_to_a_row = True
    may_hold_totals = False

    qrels: Qrels | None = None
    """The [file of judgments](tasks/ranking.md#judgments). If it is a table, `query`, `item` and `relevance` name
    its columns."""
    queries: Queries | None = None
    """For a TREC run: a table with a row for each query, which holds the columns of `groups`, `weight`, `measures` and
    the like. `query` names its column of ids."""
    query: Annotated[Names, Field(max_length=4)] = []
    """In a table: the column that names the query or the user, or several that do together."""
    item: Text | None = None
    """The column that names the document or the product. One table that holds everything can do without.
    With no `score` or `rank`, each cell lists a query's results in order, and `relevance` lists its relevant items."""
    score: Text | None = None
    """The column by which a query's items are ordered, the highest first. A blank is an item that was not returned."""
    rank: Text | None = None
    """In place of `score`: a column of places, the lowest first."""
    relevance: Text | None = None
    """In place of `qrels`: the column of grades, with 0 for not relevant. A blank is an item that was not judged."""
    relevant_from: Annotated[float, Field(gt=0)] | None = None
    """The least grade that counts as relevant, as trec_eval's `-l`. Without it, any grade above 0. nDCG uses the grades
    themselves."""
    k: Annotated[list[Annotated[int, Field(ge=1, le=MOST_K)]], BeforeValidator(as_list), Field(max_length=20)] = []
    """How many of the top results count. The headline is at 10 or, if 10 is not listed, at the first."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.query or self.item or self.order or self.relevance:
            self._check_table()
        else:
            self._check_run()
        if self.baseline.value is not None and not 0 <= self.baseline.value <= 1:
            raise ValueError("the baseline is outside 0 to 1", "Give a value of the headline, such as 0.3.", "baseline")
        if self.query and any({*map(fold, self.query)} <= {fold(p.column) for p in each} for each in self.groupings):
            raise ValueError("a report names no single query", "Group by a column that many queries share.", "groups")
        return self

    def _check_table(self) -> None:
        if not (self.query and (self.order or self.item)):
            fix = "A table needs `query`, and `score`, `rank` or a list under `item`. A TREC run needs none of them."
            raise ValueError(f"the key `{'score' if self.query else 'query'}` is missing", fix)
        if not self.item and (self.qrels or self.systems or self.run or any(r.file for r in self.compare.values())):
            raise ValueError("other rows cannot be matched to these without their items", "Add `item`.")
        if self.score and self.rank:
            raise ValueError("both `score` and `rank` would order the items", "Keep one of them.", "rank")
        if bool(self.relevance) == bool(self.qrels):
            fix = "Name either a column under `relevance`, or a file under `qrels`."
            raise ValueError(f"the card gives {'two sources of' if self.qrels else 'no'} judgments", fix, "relevance")
        if self.queries:
            raise ValueError("`queries` is for a TREC run", "Put each query's columns on its rows instead.", "queries")
        if self.qrels and len(self.qrels.query) not in (0, len(self.query)):
            raise ValueError("the two files name a query differently", "Give a column for each of `query`.", "qrels")
        if self.relevance:
            refuse_truth_as_prediction(self.relevance, self.output, self.baseline.column)

    def _check_run(self) -> None:
        if not self.qrels:
            fix = "Add `qrels` for a TREC run, or `query`, `item`, `score` and `relevance` for a table."
            raise ValueError("the card gives no judgments", fix)
        for name, rival in self.compare.items():
            if rival.column or not rival.file:
                raise ValueError(
                    "a TREC run holds one model", f"Write it as {{{name}: {{file: ...}}}}.", "compare", name
                )
        for column, key in self.columns().items():
            if key in ("run", "systems", "baseline"):
                fix = "Name the other run under `compare`, or save all the results as one table."
                raise ValueError(f"a TREC run has no column {column!r}", fix, key)
            if not self.queries:
                fix = "Add `queries`, a table with a row for each query and this column."
                raise ValueError(f"a TREC run has no column {column!r}", fix, key)

    @property
    def order(self) -> str | None:
        return self.score or self.rank

    @property
    def output(self) -> str | None:
        """The column in which models differ."""
        return self.order or self.item

    @property
    def has_lists(self) -> bool:
        """Whether a row is a whole query."""
        return bool(self.item and not self.order)

    @property
    def names_items(self) -> bool:
        """Otherwise nothing can break a tie."""
        return bool(self.item or not self.query)

    @property
    def main_k(self) -> int:
        return USUAL_K if USUAL_K in self.k or not self.k else self.k[0]

    @property
    def listed_ks(self) -> list[int]:
        """Those that the card asks for, under `k` or in a gate."""
        in_gates = (gate.setting.get("k") for gate in self.gates)
        return sorted({self.main_k, *self.k, *(int(k) for k in in_gates if isinstance(k, float) and 1 <= k <= MOST_K)})

    @property
    def joins_rivals(self) -> bool:
        return True

    @property
    def truth_column(self) -> str | None:
        return self.relevance

    def files(self) -> dict[str, str]:
        own = {"qrels": self.qrels, "queries": self.queries}
        return super().files() | {role: part.file for role, part in own.items() if part}

    def task_columns(self) -> dict[str | None, str]:
        named = {self.item: "item", self.score: "score", self.rank: "rank", self.relevance: "relevance"}
        return {**dict.fromkeys(self.query, "query"), **named}

    def rival_columns(self, rival: Rival) -> list[str]:
        return list(filter(None, [rival.column or self.output]))

    def may_have_overlooked(self, column: str) -> bool:
        return fold(column) in ("model", "model_name")
