"""Several labels for each case: a column for each label, or a list of them in one cell."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.guess import Choice, Guess, Guesser
from evalsheet.guessing.pairs import NO_TRUTH
from evalsheet.guessing.survey import Column, Survey, families
from evalsheet.reading.labels import YES

ONE_HOT = "Every row has just one label. If those are classes, save the true one in one column, and run init again"
_SAID = f"{names.PREDICTION} {names.SCORE}"


def guess(file: Survey) -> Iterator[Guess]:
    yield from _by_columns(file.without(place for places in file.lists.values() for place in places))
    yield from _by_lists(file)


def _by_columns(file: Survey) -> Iterator[Guess]:
    yes_or_no = [column for column in file.columns if column.is_yes_or_no]
    flags, bare = _shortest(families(yes_or_no)), {column.name.casefold(): column for column in yes_or_no}
    chances = families(c for c in file.columns if c.is_probability or (c.is_numeric and c.is_named("logit logits")))
    truths = {pattern: by for pattern, by in flags.items() if not all(c.is_named(_SAID) for c in by.values())}
    given = {pattern: by for pattern, by in flags.items() if not _are_named_true(by.values())}
    for key, outputs in (("scores", _shortest(chances)), ("prediction", given)):
        # `y_true` and `y_pred` are not two labels.
        for pattern, said in ((p, by) for p, by in outputs.items() if set(by).isdisjoint(_SAID.split())):
            options: list[tuple[Any, list[Column]]] = [
                (truth, [*by.values()]) for truth, by in truths.items() if set(by) == set(said) and truth != pattern
            ]
            if set(said) <= set(bare):
                options.append(([bare[label].name for label in said], [bare[label] for label in said]))
            for truth, columns in options:
                if key == "prediction" and pattern in truths and not _are_named_true(columns):
                    continue
                keys = {"task": "multilabel", "truth": truth, key: pattern}
                if "logit" in pattern.lower():
                    keys["score_type"] = "logit"
                if key == "scores" and _are_one_hot(columns):
                    keys["task"] = Choice(["multilabel"], ONE_HOT)
                evidence = 7 + (key == "scores") + _are_named_true(columns)
                yield Guess(evidence, keys, others=[*columns, *said.values()], others_are_outcomes=True)


def _shortest(patterns: dict[str, dict[str, Column]]) -> dict[str, dict[str, Column]]:
    """Of `p_*` and `p_tag*`, which find the same columns, the first keeps the labels' whole names."""
    longest_first = sorted(patterns, key=len, reverse=True)
    kept = {tuple(patterns[pattern].values()): pattern for pattern in longest_first}.values()
    return {pattern: by for pattern, by in patterns.items() if pattern in kept}


def _are_named_true(columns: Iterable[Column]) -> bool:
    return all(c.is_named(f"{names.TRUTH} is has y label gold target") and not c.is_named(_SAID) for c in columns)


def _are_one_hot(columns: list[Column]) -> bool:
    return bool((np.sum([column.labels == YES for column in columns], axis=0) == 1).all())


def _by_lists(file: Survey) -> Iterator[Guess]:
    cells = [*file.list_cells, *filter(_holds_joined_labels, file.columns)]
    cells = [column for column in cells if not _holds_span_tags([column, *file.lists.get(column.name, [])])]
    outputs = [column for column in cells if names.as_output(column) == 2]
    chances = [p for p, by in families(c for c in file.columns if c.is_probability).items() if not p.endswith(".*")]
    for truth in (column for column in cells if column not in outputs):
        known = names.as_truth(truth) > 1 or len(cells) == 2
        keys = {"task": "multilabel", "truth": truth.name if known else Choice([truth.name], NO_TRUTH)}
        used = [truth, *file.lists.get(truth.name, [])]
        for output in outputs:
            places = file.lists.get(output.name, [])
            key = "scores" if any(place.has_fractions for place in places) else "prediction"
            yield Guess(
                6 + names.as_truth(truth),
                keys | {key: output.name},
                others=[*used, output, *places],
                others_are_outcomes=True,
            )
        if not outputs and names.as_truth(truth) > 1:
            yield from (
                Guess(7, keys | {"scores": pattern}, others=used, others_are_outcomes=True) for pattern in chances
            )


def _holds_span_tags(columns: list[Column]) -> bool:
    """Tags such as B-PER are one for each word, and no set of labels."""
    return any(re.search(r"\b[bi]-\w", level) for column in columns for level in column.levels)


def _holds_joined_labels(column: Column) -> bool:
    """Cells such as `red|blue` have more combinations than labels. Class names of two words seldom have many more."""
    if column.is_numeric or column.is_date:
        return False
    for separators, ratio in (("[|;,]", 1), (" ", 1.5)):
        parts = {part.strip() for level in column.levels for part in re.split(separators, level)}
        if len(column.levels) > ratio * len(parts) and parts & column.levels:
            return True
    return False


GUESSER = Guesser(guess)
