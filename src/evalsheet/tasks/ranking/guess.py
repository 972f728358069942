"""A TREC run and its qrels; or a table with several items for each query, each with a score and a grade."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.glimpse import glimpse
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys, named
from evalsheet.guessing.pairs import precedence
from evalsheet.guessing.survey import Column, Survey, are_unique, of_single_lines
from evalsheet.tasks.ranking import trec

QUERY = "query qid q topic search srch"
ASKER = "user userid uid customer session question impression request"
ITEM = "item itemid iid doc docid docno document did pid passage chunk corpus product movie article news candidate url"
GRADE = "relevance relevant rel qrel judgment judgement"
FILLER = "id ids no key name text is"
MOST_NEIGHBOURS = 50
NO_QRELS = "Name the file of judgments, without which there is nothing to score"


def recognise(paths: list[Path]) -> Guess | None:
    if len(paths) == 1 and paths[0].is_dir():
        paths = _files_in(paths[0])
    starts = {path: glimpse(path) for path in paths[:MOST_NEIGHBOURS]}
    qrels = [path for path, lines in starts.items() if _is_qrels(path, lines)]
    runs = [path for path, lines in starts.items() if path not in qrels and _is_run(lines, beside_qrels=bool(qrels))]
    if not runs:
        return None
    keys: Keys = {"task": "ranking", "predictions": runs[0], "qrels": _qrels(qrels or _beside(runs[0]))}
    # The parts of one run have queries of their own, and other models answer the same ones.
    if len({tuple(starts[path][0].split()[:1]) for path in runs}) == len(runs) > 1:
        keys["predictions"] = runs
    elif len(runs) > 1:
        keys["compare"] = {
            path.name.split(".")[0] if _are_named_apart(runs) else path.name: {"file": path} for path in runs[1:]
        }
    return Guess(9, keys)


def _are_named_apart(paths: list[Path]) -> bool:
    return len({path.name.split(".")[0] for path in paths}) == len(paths)


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _is_run(lines: list[str], *, beside_qrels: bool) -> bool:
    """Only TREC's own layout is unlike any other table."""
    is_trec = trec.layout_of(lines) is trec.RUN and trec.first_fields(lines)[1].upper() in ("Q0", "0")
    return is_trec or (beside_qrels and (trec.is_nested_json(lines) or trec.layout_of(lines) is trec.MARCO_RUN))


def _is_qrels(path: Path, lines: list[str]) -> bool:
    is_trec = trec.layout_of(lines) is trec.QRELS and trec.first_fields(lines)[1].upper() in ("Q0", "0")
    return is_trec or trec.is_beir(lines) or ("qrel" in path.name.lower() and trec.layout_of(lines) is not trec.RUN)


def _beside(run: Path) -> list[Path]:
    return [path for path in _files_in(run.parent)[:MOST_NEIGHBOURS] if path != run and _is_qrels(path, glimpse(path))]


def _qrels(found: list[Path]) -> Path | Choice:
    return found[0] if len(found) == 1 else Choice(found or ["qrels.txt"], "" if found else NO_QRELS)


def guess(file: Survey) -> Iterator[Guess]:
    query, item = _named_only(file, QUERY) or _named_only(file, ASKER), _named_only(file, ITEM)
    if query and are_unique(query):
        yield from _from_lists(file, query)
    if not query or are_unique(query):
        return
    rest = file.without([query, item])
    grades = [
        c
        for c in rest.columns
        if _is_graded(c) and (c.is_named_only(f"{GRADE} {FILLER} label grade") or names.as_truth(c))
    ]
    grade = max(grades, key=lambda c: c.is_named(GRADE), default=rest.named("click clicked purchased bought rating"))
    numeric = [column for column in rest.without([grade]).columns if column.is_numeric]
    scores = sorted((c for c in numeric if names.as_output(c) or c.is_named("similarity sim bm")), key=precedence)
    ranks = [column for column in numeric if column.is_named("rank position") and not column.has_fractions]
    # Learning-to-rank files often name no item. Then only the word for the grades tells them from other tables.
    if not (orders := scores or ranks) or not (item or (grade and (grade.is_named(GRADE) or query.is_named("qid")))):
        return
    keys = (
        {"task": "ranking"}
        | named(query=query, item=item, relevance=grade)
        | {"score" if scores else "rank": orders[0].name}
    )
    if not grade:
        keys["qrels"] = _qrels([])
    if rivals := [column.name for column in orders[1:]]:
        keys["compare"] = rivals
    # A user's clicks or ratings are as often scored one by one, so the file cannot settle the task.
    is_sure = query.is_named(QUERY) or bool(ranks) or bool(grade and grade.is_named(GRADE))
    evidence = 8 if is_sure else names.as_truth(grade) + 2 if grade else 3
    yield Guess(
        evidence, keys, grade, orders[0], [query, *filter(None, [item]), *scores, *ranks, *of_single_lines(rest, query)]
    )


def _from_lists(file: Survey, query: Column) -> Iterator[Guess]:
    """A row for each query, with a list of what was returned and a list of what is relevant."""
    relevant = next((c for c in file.list_cells if c.is_named(f"{GRADE} gold expected reference truth true")), None)
    returned = [c for c in file.list_cells if c is not relevant and c.is_named("retrieved recommended ranked results")]
    if relevant and returned:
        model, *rivals = sorted(returned, key=precedence)
        keys = {"task": "ranking", "compare": [each.name for each in rivals]}
        places = [place for places in file.lists.values() for place in places]
        yield Guess(8, keys | named(query=query, item=model, relevance=relevant), others=[query, *places])


def _named_only(file: Survey, words: str) -> Column | None:
    fitting = [
        c for c in file.columns if c.is_named(words) and c.is_named_only(f"{words} {FILLER}") and not c.has_fractions
    ]
    return max(fitting, key=lambda column: column.is_named("id qid docid"), default=None)


def _is_graded(column: Column) -> bool:
    return column.is_yes_or_no or (column.is_numeric and len(np.unique(column.numbers)) <= 12)


GUESSER = Guesser(
    guess,
    meanings={
        "qrels": "the judgments of which items are relevant",
        "query": "each query is one case, and appears in no report",
        "item": "what is ranked",
        "rank": "each item's place, the lowest first",
        "relevance": "each item's grade, with 0 for not relevant",
    },
    examples=("k: [10, 100]", "gates: [ndcg >= 0.4]"),
    recognise=recognise,
)
