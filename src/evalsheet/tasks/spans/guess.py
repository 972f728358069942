"""A CoNLL file, or two columns of tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from evalsheet.dataset.tags import TAG, are_tags
from evalsheet.guessing import names
from evalsheet.guessing.glimpse import glimpse
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys
from evalsheet.guessing.pairs import NO_OUTPUT, NO_TRUTH, precedence
from evalsheet.guessing.survey import Column, Survey, of_single_lines
from evalsheet.reading.labels import as_text
from evalsheet.reading.table import GLIMPSE_ROWS
from evalsheet.tasks.spans.conll import COMMENT, NO_TOKEN

SENTENCE = "sentence sent sid sentid utterance seq sequence example"
DOCUMENT = "document doc docid article note file"
OF_TOKENS = "token tokens word words pos lemma chunk position offset start end"
NO_SENTENCE = "The file does not show which column says what sentence a token is in"


def recognise(paths: list[Path]) -> Guess | None:
    tokens = [line.split() for line in glimpse(paths[0]) if not re.search(f"{NO_TOKEN}|{COMMENT}", line.strip())]
    if all(len(fields) > 1 for fields in tokens) and are_tags(tag for fields in tokens for tag in fields[-2:]):
        # The parts of one test set have words of their own, and other models tag the same ones.
        words = [[line.split()[:1] for line in glimpse(path)[:GLIMPSE_ROWS]] for path in paths]
        if len(paths) > 1 and all(each == words[0] for each in words):
            rivals = {path.name: {"file": path} for path in paths[1:]}
            return Guess(9, {"task": "spans", "predictions": paths[0], "compare": rivals})
        return Guess(9, {"task": "spans"})
    return None


def guess(file: Survey) -> Iterator[Guess]:
    # JSON's lists come with a column for each place, which are no columns of tags in their own right.
    plain = file.without(place for places in file.lists.values() for place in places)
    listed = {column: _listed(file, column) for column in (*file.list_cells, *plain.columns)}
    tags = {column: labels for column, labels in listed.items() if are_tags(labels)}
    is_by_token = len(tags) < 2
    if is_by_token:
        tags = {c: list(c.spellings.values()) for c in plain.columns if are_tags(c.spellings.values())}
    if not tags:
        return
    truth = max(tags, key=lambda column: (names.as_truth(column), -names.as_output(column)))
    # Chunks, and other layers of a corpus, have tags of their own types.
    others = (column for column in tags if column is not truth and _types(tags[column]) & _types(tags[truth]))
    if not (outputs := sorted(others, key=precedence)):
        return
    naming = _naming(plain.without(tags))
    keys: Keys = {"task": "spans"} | (_sentence(naming, plain.without(tags)) if is_by_token else {})
    if names.as_truth(truth) or all(names.as_output(column) > 1 for column in outputs):
        keys |= {"truth": truth.name, "prediction": outputs[0].name, "compare": [each.name for each in outputs[1:]]}
    else:
        keys["truth"] = Choice([column.name for column in (truth, *outputs)], NO_TRUTH)
        keys["prediction"] = Choice([column.name for column in (*outputs, truth)], NO_OUTPUT)
    of_tokens = [c for c in file.columns if c not in plain.columns or c.is_named(OF_TOKENS)]
    if is_by_token and naming:
        of_tokens += [*naming, *of_single_lines(plain, *naming)]
    yield Guess(9, keys, others=[*tags, *of_tokens])


def _listed(file: Survey, column: Column) -> list[str]:
    """The labels in its cells, if they hold several each."""
    if places := file.lists.get(column.name):
        return [label for place in places for label in place.spellings.values()]
    cells = as_text(column.values[:GLIMPSE_ROWS]).to_pylist()
    labels = re.findall(r"[^\s,'\"\[\]]+", " ".join(cells))
    return labels if len(labels) > len(cells) else []


def _types(labels: list[str]) -> set[str]:
    return {tag[2].casefold() for label in labels if (tag := TAG.fullmatch(label)) and tag[2]}


def _sentence(naming: list[Column], rest: Survey) -> Keys:
    if len(naming) > 1:
        return {"sentence": [column.name for column in naming], "cluster": naming[0].name}
    doubt = Choice([column.name for column in rest.columns] or ["sentence"], NO_SENTENCE)
    return {"sentence": naming[0].name if naming else doubt}


def _naming(file: Survey) -> list[Column]:
    """The sentence's column, after its document's if there is one."""
    found = (
        next((c for c in file.columns if c.is_named(words) and not c.is_named("type kind length")), None)
        for words in (DOCUMENT, SENTENCE)
    )
    return list(filter(None, found))


GUESSER = Guesser(
    guess,
    meanings={"sentence": "each sentence is one case, and appears in no report"},
    examples=("gates: [micro_f1 >= 0.85, {rule: recall >= 0.9, at: {class: PER}}]",),
    recognise=recognise,
)
