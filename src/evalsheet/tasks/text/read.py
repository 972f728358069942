"""From columns of text to each model's statistics."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evalsheet.arrays import Floats
from evalsheet.dataset.columns import TRAINING, VALIDATION, Columns
from evalsheet.dataset.join import find_rival
from evalsheet.errors import InputError, Problem, quote
from evalsheet.predictions.protocol import Models
from evalsheet.tasks.text.card import Step, TextCard
from evalsheet.tasks.text.counting import Row, bleu_scorer, chrf_scorer, count, edits, ngrams
from evalsheet.tasks.text.normalise import normalised
from evalsheet.tasks.text.pairing import Pairing
from evalsheet.tasks.text.plan import Plan, make_plan
from evalsheet.tasks.text.predictions import TextPredictions
from evalsheet.tasks.text.references import read_references, texts_in
from evalsheet.tasks.text.series import Signatures

References = list[tuple[str, ...]]
CONSTANT = "model+constant"
"""No rival can have this name."""


class Texts(NamedTuple):
    models: Models[TextPredictions]
    plan: Plan
    constant: TextPredictions | None
    """For answers: always giving the commonest one."""
    unrelated: list[str]
    """The models whose outputs have nothing to do with their references."""
    signatures: Signatures | None


def read_texts(card: TextCard, columns: Columns) -> Texts:
    references = read_references(card, columns)
    sources = {"model": (columns, card.prediction)}
    sources |= {"baseline": (columns, card.baseline.column)} if card.baseline.column else {}
    sources |= {name: (find_rival(columns, name), card.rival_columns(each)[0]) for name, each in card.compare.items()}
    outputs = {name: _outputs(source, column) for name, (source, column) in sources.items()}
    for source, _ in sources.values():
        if source is not columns:
            _require_same_references(columns, source)
    columns.raise_problems()

    firsts, scored = [row[0] for row in references], np.flatnonzero(columns.scored & ~columns.dropped).tolist()
    plan, unrelated = make_plan(card, [firsts[row] for row in scored]), []
    if card.kind == "answer":
        outputs[CONSTANT] = [_commonest(plan, references, columns)] * len(references)
    elif said := [row for row in scored if firsts[row]]:
        unrelated = [name for name in sources if _is_unrelated(*sources[name], firsts, outputs[name], said)]
    signatures = _signatures(plan, columns, [references[row] for row in scored]) if card.kind == "translation" else None
    models = _predictions(plan, references, outputs)
    constant = models.pop(CONSTANT, None)
    return Texts(Models.named(models), plan, constant, unrelated, signatures)


def _outputs(columns: Columns, name: str) -> list[str]:
    """Leaving out the rows where a model said nothing would flatter it, so they are scored."""
    texts = texts_in(columns, name)
    is_blank = np.array([not text.strip() for text in texts])
    if is_blank[columns.scored].all():
        place = f"{columns.table.name}, column {quote(name)}"
        columns.problems.append(Problem(place, "every output is blank.", "Name the column that the model wrote."))
    # The model may not have been run on the training or validation rows at all.
    unused = [role for role in (TRAINING, VALIDATION) if is_blank[columns.roles == role].all()]
    columns.require(name, np.isin(columns.roles, unused))
    return texts


def _require_same_references(columns: Columns, other: Columns) -> None:
    """Another program may have changed their capitals or punctuation."""
    if (name := columns.card.truth_column) and name in other.table.columns:
        steps: list[Step] = ["unicode", "case", "numbers", "punctuation", "spaces"]
        ours, theirs = (normalised(texts_in(side, name), steps, "transcript") for side in (columns, other))
        other.confirmed.add(other.table.name)
        differs = np.array([a != b for a, b in zip(ours, theirs, strict=True)]) & columns.scored & ~columns.dropped
        cause = "the reference here is not the one that the predictions give for this id"
        other.reject(name, differs, cause, "Check that both files are of the same cases, with the same ids.")


def _is_unrelated(columns: Columns, name: str, references: list[str], outputs: list[str], scored: list[int]) -> bool:
    """Stops where the outputs have only slipped by a row or two, since that is a fault of the file."""
    pairing = Pairing([references[row] for row in scored], [outputs[row] for row in scored])
    if slip := pairing.slip():
        place = f"{columns.table.name}, {columns.table.locate(scored[slip.rows.argmax()])}, column {quote(name)}"
        whose = f"{'one row' if abs(slip.offset) == 1 else 'two rows'} {'below' if slip.offset > 0 else 'above'}"
        cause = f"from about here on, the outputs follow the reference {whose}, and not their own."
        raise InputError(Problem(place, cause, "Look for a line that was lost or added, such as an empty output."))
    return pairing.is_unrelated


def _commonest(plan: Plan, references: References, columns: Columns) -> str:
    """Of the training rows, if they have references."""
    is_training = (columns.roles == TRAINING) & np.array([row != ("",) for row in references])
    rows = np.flatnonzero((is_training if is_training.any() else columns.scored) & ~columns.dropped)
    answers = [text for row in rows for text in dict.fromkeys(references[row])]
    counts = Counter(map(str.strip, normalised(answers, plan.steps, plan.kind)))
    return max(counts, key=lambda answer: (counts[answer], answer), default="")


def _signatures(plan: Plan, columns: Columns, references: References) -> Signatures:
    scorers = [chrf_scorer(lowercase="case" in plan.steps)]
    scorers += [bleu_scorer(plan.tokenizer, lowercase="case" in plan.steps)] if plan.tokenizer else []
    # A signature tells only how many references there are, so one row of each size stands for them all.
    sizes = {len(row) for row in references} or {1}
    streams = [["" if place < size else None for size in sizes] for place in range(max(sizes))]
    try:
        return Signatures(labels=[str(scorer(references=streams).get_signature()) for scorer in scorers])
    except RuntimeError:
        fix = f"Run `pip install 'sacrebleu[{str(plan.tokenizer)[:2]}]'`, or use `tokenize: char`."
        raise InputError(columns.source.problem(("tokenize",), "this tokenizer is not installed.", fix)) from None


def _predictions(plan: Plan, references: References, outputs: dict[str, list[str]]) -> dict[str, TextPredictions]:
    rows = _rows(plan, plan.steps, references, outputs)
    fields: dict[str, NDArray[Any]] = {
        "output": np.array([_checksums(texts) for texts in outputs.values()]),
        "is_exact": _matches(rows),
        "is_empty": np.array([[not text.strip() for text in texts] for texts in outputs.values()])
        & np.array([row != ("",) for row in references]),
    }
    lenient = _rows(plan, plan.lenient_steps, references, outputs) if plan.lenient_steps else None
    if plan.kind == "transcript":
        fields["characters"] = count(partial(edits, "characters"), rows)
        if plan.has_words:
            fields["words"] = count(partial(edits, "words"), rows)
        if lenient:
            fields["lenient_edits"] = count(partial(edits, "words" if plan.has_words else "characters"), lenient)
    elif plan.kind == "translation":
        fields["character_ngrams"] = count(partial(ngrams, chrf_scorer(lowercase=False)), rows)
        if plan.tokenizer:
            fields["word_ngrams"] = count(partial(ngrams, bleu_scorer(plan.tokenizer, lowercase=False)), rows)
    elif lenient:
        fields["is_alike"] = _matches(lenient) | fields["is_exact"]
    truth = _checksums(["\n".join(sorted(row)) for row in references])
    pieces = (row.references[0].split() for row in rows)
    length = np.array([len(words) if plan.has_words else sum(map(len, words)) for words in pieces], float)
    return {
        name: TextPredictions(truth, length=length, **{key: by_model[place] for key, by_model in fields.items()})
        for place, name in enumerate(outputs)
    }


def _rows(plan: Plan, steps: list[Step], references: References, outputs: dict[str, list[str]]) -> list[Row]:
    flat = iter(normalised([text for row in references for text in row], steps, plan.kind))
    said = zip(*(normalised(texts, steps, plan.kind) for texts in outputs.values()), strict=True)
    return [Row(tuple(next(flat) for _ in row), each) for row, each in zip(references, said, strict=True)]


def _matches(rows: list[Row]) -> NDArray[np.bool_]:
    """By model, and then by row."""
    return np.array([[text.strip() in map(str.strip, row.references) for text in row.outputs] for row in rows]).T


def _checksums(texts: list[str]) -> Floats:
    """They lie close together, so that no analysis takes one group's for larger values than another's."""
    return np.array([2**40 + crc32(text.encode(errors="replace")) for text in texts], float)
