"""A truth with several classes, beside a score for each or a predicted class."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.agreement import kappa
from evalsheet.guessing.amounts import are_continuous, could_be_classes
from evalsheet.guessing.guess import DECISIVE, Choice, Guess, Guesser, Keys, named
from evalsheet.guessing.pairs import NO_TRUTH, ignoring, pair_up, with_rivals
from evalsheet.guessing.survey import Column, Survey, families
from evalsheet.reading.labels import natural_order

NO_ORDER = "The file does not show which score belongs to which class"
GRADED, MOST_GRADES = "grade rating stars severity stage level score", 11
SCALES = (
    "none, very low, low, medium, moderate, high, very high, critical",
    "none, normal, minimal, mild, moderate, severe, critical",
    "very poor, poor, bad, fair, average, good, very good, excellent",
    "very negative, negative, neutral, positive, very positive",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "never, rarely, sometimes, often, always",
    "small, medium, large",
    "easy, medium, hard",
)


class Scores(NamedTuple):
    keys: Keys
    by_class: dict[str, Column]


def guess(file: Survey) -> Iterator[Guess]:
    every = dict.fromkeys([*file.columns, *(place for places in file.lists.values() for place in places)])
    patterns = families(c for c in every if c.has_fractions or (c.is_numeric and names.as_output(c) == 2))
    for truth in file.columns:
        if len(truth.levels) > 1 and not truth.has_fractions and names.could_be_truth(truth):
            for scores in [*_by_name(file, truth, patterns)] or _by_order(file, truth, patterns):
                yield _with_order(_from_scores(file, truth, scores))
    for pair in with_rivals(pair_up(file, _fit)):
        confidence = _confidence(file)
        found = pair.guess("multiclass", "prediction", named(confidence=confidence), confidence)
        if _is_off_by_one(pair.truth, pair.output):
            why = "The truth and the prediction seem to count their classes from different numbers"
            found = replace(found, keys=found.keys | {"prediction": Choice([pair.output.name], why)})
        has_two_classes = len(pair.truth.levels | pair.output.levels) == 2 and not pair.truth.has_fractions
        is_likely = could_be_classes(pair.truth, pair.output) and not has_two_classes
        yield _with_order(found) if is_likely else replace(found, evidence=found.evidence - 3 * DECISIVE)


def _with_order(found: Guess) -> Guess:
    """Suggests `ordered` where the classes are the words of one scale, or a few numbers named as grades."""
    truth = found.truth
    if not truth or len(truth.levels) < 3 or "classes" in found.keys:
        return found
    if truth.is_numeric:
        is_graded = truth.is_named(GRADED) and len(truth.levels) <= MOST_GRADES
        return replace(found, suggestions=found.suggestions | {"ordered": "true"}) if is_graded else found
    spelt = {level.replace("_", " "): spelling for level, spelling in truth.spellings.items()}
    for scale in (each.split(", ") for each in SCALES):
        if spelt.keys() <= set(scale):
            keys = {"ordered": "true", "classes": [spelt[word] for word in scale if word in spelt]}
            return replace(found, suggestions=found.suggestions | keys)
    return found


def _fit(truth: Column, said: Column) -> float | None:
    if len(truth.levels) < 2 or are_continuous(truth, said):
        return None
    if len(truth.levels) > max(20, len(truth.values) / 2) and not truth.is_named(names.LABEL):
        return None  # Free text, such as a transcript.
    is_named = names.as_truth(truth) > 1 and said.is_named(names.PREDICTION)
    # Two classes and a third answer, such as "unsure", are multiclass. With numbers, the third is a fault.
    has_third = len(truth.levels) == 2 and not truth.has_fractions and not said.levels <= truth.levels
    if has_third and (truth.is_numeric or not is_named):
        return None
    is_alike = len(truth.levels & said.levels) >= len(truth.levels | said.levels) / 2
    return kappa(truth, said) if is_alike or is_named else None


def _is_off_by_one(truth: Column, said: Column) -> bool:
    if not (truth.is_numeric and said.is_numeric) or truth.levels == said.levels:
        return False
    shift = np.nanmin(said.numbers) - np.nanmin(truth.numbers)
    matches = [np.count_nonzero(said.numbers - each == truth.numbers) for each in (shift, 0)]
    return bool(abs(shift) == 1 and matches[0] > matches[1])


def _confidence(file: Survey) -> Column | None:
    words = "confidence conf score prob proba probability pred predicted prediction max top"
    chances = [column for column in file.columns if column.is_probability and column.is_named_only(words)]
    return chances[0] if len(chances) == 1 else None


def _by_name(file: Survey, truth: Column, patterns: dict[str, dict[str, Column]]) -> Iterator[Scores]:
    """Columns that are named for the truth's classes. Of several models' sets, the first."""
    if len(truth.levels) < 3:
        # Of two logits, neither is a score alone.
        patterns = {pattern: by for pattern, by in patterns.items() if "logit" in pattern.lower()}
    fitting = {pattern: by for pattern, by in patterns.items() if truth.levels <= set(by) and truth not in by.values()}
    for pattern, by_class in sorted(fitting.items(), key=lambda item: _is_rival(item[1]))[:1]:
        whole = pattern.removesuffix(".*")
        keys: Keys = {"scores": whole if whole in file.lists else pattern}
        rivals = [other for other, by in fitting.items() if other != pattern and _sum_to_one(by)]
        if rivals and _sum_to_one(by_class):
            keys["compare"] = {rival.strip("*_.:- "): rival for rival in rivals}
        yield Scores(keys, by_class)
    bare = {c.name.casefold(): c for c in file.columns if c.is_numeric and c.name.casefold() in truth.levels}
    if len(bare) == len(truth.levels) > 2:
        # A class can have a column and no case.
        every = bare | {column.name.casefold(): column for column in file.columns if column.is_probability}
        by_class = every if _sum_to_one(every) else bare
        yield Scores({"scores": [column.name for column in by_class.values()]}, by_class)


def _by_order(file: Survey, truth: Column, patterns: dict[str, dict[str, Column]]) -> Iterator[Scores]:
    """Scores in the order of the sorted classes, as scikit-learn gives them and mljar saves them."""
    classes = sorted(
        truth.levels, key=lambda level: natural_order(level) if truth.is_numeric else truth.spellings[level]
    )
    spelt = [truth.spellings[level] for level in classes]
    for name, places in file.lists.items():
        if not places or not all(place.is_numeric for place in places) or not any(p.has_fractions for p in places):
            continue
        if truth.levels <= (numbered := {str(place): column for place, column in enumerate(places)}).keys():
            yield Scores({"scores": name}, numbered)
        elif len(places) == len(classes):
            by_class = dict(zip(classes, places, strict=True))
            yield Scores({"scores": name, "classes": _if_borne_out(spelt, truth, by_class)}, by_class)
    for pattern, members in patterns.items():
        if len(members) == len(classes) > 2 and _sum_to_one(members) and pattern[:-2] not in file.lists:
            by_class = dict(zip(classes, members.values(), strict=True))
            mapping = {truth.spellings[level]: column.name for level, column in by_class.items()}
            yield Scores({"scores": _if_borne_out(mapping, truth, by_class)}, by_class)


def _if_borne_out(order: Any, truth: Column, by_class: dict[str, Column]) -> Any:
    """An order is right if each column is highest on the rows of its own class."""
    scores = np.nan_to_num([column.numbers for column in by_class.values()])
    means = np.array([scores[:, truth.labels == level].mean(1) for level in by_class])
    is_right = (means.argmax(0) == np.arange(len(means))).all() and _top_is_right(truth, by_class) > 1.3 / len(means)
    return order if is_right else Choice([order], NO_ORDER)


def _top_is_right(truth: Column, by_class: dict[str, Column]) -> float:
    top = np.nan_to_num([column.numbers for column in by_class.values()], nan=-np.inf).argmax(0)
    return float(np.mean((np.array(list(by_class), object)[top] == truth.labels)[truth.filled]))


def _from_scores(file: Survey, truth: Column, scores: Scores) -> Guess:
    columns = list(scores.by_class.values())
    for_truth, is_in_doubt = names.as_truth(truth), any(isinstance(value, Choice) for value in scores.keys.values())
    if for_truth < 2 and _top_is_right(truth, scores.by_class) == 1:
        for_truth = -1  # It may be the model's own choice.
    if truth.is_named(f"{names.MODEL} {names.RIVAL}") and not for_truth:
        for_truth = -1
    is_known = for_truth > 1 or (for_truth >= 0 and not is_in_doubt)
    keys = {"task": "multiclass", "truth": truth.name if is_known else Choice([truth.name], NO_TRUTH)} | scores.keys
    if any(column.is_named("logit logits") for column in columns):
        keys["score_type"] = "logit"
    elif not _sum_to_one(scores.by_class) and not all(column.is_named("prob proba probs p") for column in columns):
        keys["score_type"] = Choice(["logit", "ranking"], "These scores do not sum to 1, as probabilities would")
    # Named here, a column of labels such as `pred_class` is no longer taken for one class's scores.
    labels = (c for c in file.without([truth, *columns]).columns if c.levels and c.levels <= set(scores.by_class))
    said = next((column for column in labels if column.is_named(names.PREDICTION)), None)
    keys |= named(prediction=said) | ignoring(truth)
    is_in_doubt |= isinstance(keys.get("score_type"), Choice)
    return Guess(for_truth + (3 if is_in_doubt else 4.5), keys, truth, said, columns)


def _sum_to_one(by_class: dict[str, Column]) -> bool:
    totals = np.sum([column.numbers for column in by_class.values()], axis=0)
    return bool(np.mean(np.abs(totals - 1) < 0.02 + 0.005 * len(by_class)) > 0.5)


def _is_rival(by_class: dict[str, Column]) -> bool:
    return all(column.is_named(names.RIVAL) for column in by_class.values())


GUESSER = Guesser(
    guess,
    meanings={
        "classes": "the classes, in the order of the scores in each list",
        "confidence": "the chance that the prediction is right",
    },
)
