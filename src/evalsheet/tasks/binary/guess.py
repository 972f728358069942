"""A truth with two labels, beside a score or a predicted label."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from evalsheet.guessing import names
from evalsheet.guessing.agreement import explained, is_cut_from, kappa, rank_correlation
from evalsheet.guessing.durations import STATUS, durations_in
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys, named
from evalsheet.guessing.pairs import Pair, pair_up, with_rivals
from evalsheet.guessing.survey import Column, Survey
from evalsheet.reading.labels import YES, meaning

USUALLY_POSITIVE = {
    "1": "0 -1",
    "y": "n",
    "t": "f",
    "positive": "negative",
    "pos": "neg",
    "present": "absent",
    "spam": "ham",
    "bad": "good",
    "malignant": "benign",
    "abnormal": "normal",
    "anomaly": "normal",
    "fraud": "legit legitimate genuine normal",
}
"""Labels that are what a model looks for, when the other label is one of these."""
NO_POSITIVE = "The file does not show which it is"


def guess(file: Survey) -> Iterator[Guess]:
    by_score = list(with_rivals(pair_up(file, _score_fit, _is_chance_of), _are_alike))
    for pair in by_score:
        yield from _from_score(file, pair)
    scored = {pair.truth for pair in by_score if names.as_output(pair.output) == 2 or _is_decided_by(file, pair)}
    for pair in with_rivals(pair_up(file, _label_fit)):
        if pair.truth not in scored:
            found = pair.guess("binary", "prediction", _positive_key(pair.truth, _usual_positive(pair.truth)))
            yield _unless_censored(found, file)


def _score_fit(truth: Column, score: Column) -> float | None:
    if not _has_two_labels(truth) or not score.is_numeric or (len(score.levels) <= 2 and not score.has_fractions):
        return None
    if said := _class_named(truth, score):
        return rank_correlation(truth.labels == said, truth.filled, score)
    link = rank_correlation(truth.labels == (_usual_positive(truth) or min(truth.levels)), truth.filled, score)
    return link if _usual_positive(truth) else abs(link)


def _is_chance_of(truth: Column, score: Column) -> bool:
    """Whether, as the probability of either label, it does better than the base rate."""
    flags = (np.where(truth.filled, truth.labels == label, np.nan) for label in truth.levels)
    is_named = names.as_output(score) == 2 or score.is_named(f"{names.MODEL} {names.RIVAL}")
    return score.is_probability and (is_named or any(explained(each, score.numbers) > 0 for each in flags))


def _label_fit(truth: Column, said: Column) -> float | None:
    if not _has_two_labels(truth) or said.has_fractions or not 1 <= len(said.levels) <= 2:
        return None
    if said.levels <= truth.levels:
        return kappa(truth, said)
    # Labels that are written in two ways are refused by the report, which says how to mend them.
    return 0 if names.as_truth(truth) > 1 and said.is_named(names.PREDICTION) else None


def _has_two_labels(truth: Column) -> bool:
    return len(truth.levels) == 2 and not truth.has_fractions and not truth.is_named_only("is correct")


def _from_score(file: Survey, pair: Pair) -> Iterator[Guess]:
    truth, score, said = pair.truth, pair.output, _decision(file, pair)
    usual = _usual_positive(truth)
    if said and _is_chance_of_label(score, said):
        keys = named(prediction=said) | {"score_of": "predicted"} | _positive_key(truth, usual)
        fit = kappa(truth, said)
        yield replace(pair, fit=fit, for_output=2 + (fit > 0), rivals=()).guess("binary", "score", keys, said)
        return
    if _is_always_sure(score) and names.as_truth(truth) < 2:  # Then the "truth" may be the model's own label.
        pair = replace(pair, for_truth=-1)
    by_class = _by_class(file, truth, score)
    choices = [usual] if usual in by_class else list(by_class)
    for positive in choices:
        # A column for the other class is the same model again, and no rival.
        rivals = [rival for rival in pair.rivals if rival.output not in by_class.values()]
        rivals = [rival for rival in rivals if _class_named(truth, rival.output) in (None, positive)]
        own = replace(pair, output=by_class[positive], rivals=tuple(rivals))
        keys = named(prediction=said) | _positive_for_score(own, positive) | _scale(own.output)
        if positive and usual not in (None, positive):
            keys["positive"] = Choice([truth.spellings[positive]], "The score is named for this, the less usual one")
        found = own.guess("binary", "score", keys, said, *by_class.values())
        # Asked first, the positive label settles which class's column is the score.
        first = {key: found.keys[key] for key in ("task", "truth", "positive") if key in found.keys}
        yield _unless_censored(replace(found, keys=first | found.keys), file)


def _by_class(file: Survey, truth: Column, score: Column) -> dict[str | None, Column]:
    """The labels that could be the positive one, each with its score. None stands for a label that is not known."""
    own = _class_named(truth, score)
    if own is None:
        return {_usual_positive(truth): score}
    for other in file.columns:
        label = _class_named(truth, other) if other.is_probability else None
        if label not in (None, own) and np.nanmax(np.abs(other.numbers + score.numbers - 1), initial=0) < 0.02:
            return {own: score, label: other}
    return {own: score}


def _class_named(truth: Column, score: Column) -> str | None:
    """The label that ends a name such as `prob_spam`, `.pred_yes` or `Class1`."""
    name = score.name.casefold()
    endings = [name[start.end() :] for start in re.finditer(r"^|[\W_]+|(?<=prob)|(?<=^p)(?=\d)", name)]
    ending = next((ending for ending in endings if meaning(ending) in truth.levels), None)
    # In `model_1` and `score_1` the number may count models, so it names a class only beside a word for chances.
    if ending is None or (ending.isdigit() and not re.search(r"prob|pred|class|^p_?\d|^\d$", name)):
        return None
    return meaning(ending)


def _usual_positive(truth: Column) -> str | None:
    for label in truth.levels:
        (other,) = truth.levels - {label}
        if other in USUALLY_POSITIVE.get(label, "").split() or re.fullmatch(rf"no[nt]?[\W_]?{re.escape(label)}", other):
            return label
    return None


def _positive_key(truth: Column, positive: str | None) -> Keys:
    if positive is None:
        return {"positive": Choice(sorted(truth.spellings.values()), NO_POSITIVE)}
    return {} if truth.is_yes_or_no and positive == YES else {"positive": truth.spellings[positive]}


def _scale(score: Column) -> Keys:
    if score.is_named("logit logits logodds"):
        return {"score_type": "logit"}
    is_probability = score.is_probability and not score.is_named("similarity cosine distance")
    return {} if is_probability else {"score_type": "ranking"}


def _positive_for_score(pair: Pair, positive: str | None) -> Keys:
    """A score that falls as the positive label gets likelier is a scorecard's points, or a fault to be reported."""
    is_points = _scale(pair.output) == {"score_type": "ranking"}
    is_unclear = pair.fit == 0 and is_points
    if positive is None or not (pair.fit < 0 or is_unclear):
        return _positive_key(pair.truth, positive)
    usual, other = (pair.truth.spellings[label] for label in (positive, *(pair.truth.levels - {positive})))
    seen = "The file does not show which way the score runs" if is_unclear else f"Higher scores go with {other} here"
    if is_points:
        why = f"{seen}. Give negative if higher is safer, as on a scorecard"
        return _positive_key(pair.truth, positive) | {"higher_means": Choice(["negative", "positive"], why)}
    return {"positive": Choice([other, usual], f"{seen}. Give the one that is meant")}


def _are_alike(rival: Pair, model: Pair) -> bool:
    return _scale(rival.output) == _scale(model.output) and rival.fit * model.fit >= 0


def _decision(file: Survey, pair: Pair) -> Column | None:
    """The model's own labels, beside its score."""
    labels = [c for c in file.without([pair.truth]).columns if c.levels == pair.truth.levels and names.as_truth(c) < 2]
    named_so = [c for c in labels if c.is_named(f"{names.PREDICTION} decision") or names.as_truth(c) > 1]
    flags = {column: column.labels == min(column.levels) for column in named_so}
    tests: list[Callable[[Column], bool]] = [
        lambda said: is_cut_from(said, pair.output),
        lambda said: _is_chance_of_label(pair.output, said),
        # A support vector machine's labels and probabilities disagree on a few rows.
        lambda said: abs(rank_correlation(flags[said], said.filled, pair.output)) > 0.7 and not pair.rivals,
    ]
    return next((said for fits in tests for said in named_so if fits(said)), None)


def _is_decided_by(file: Survey, pair: Pair) -> bool:
    said = _decision(file, pair)
    return said is not None and is_cut_from(said, pair.output)


def _is_chance_of_label(score: Column, said: Column) -> bool:
    return _is_always_sure(score) and not is_cut_from(said, score)


def _is_always_sure(score: Column) -> bool:
    return score.is_probability and bool(np.nanmin(score.numbers) >= 0.5)


def _unless_censored(found: Guess, file: Survey) -> Guess:
    """An event beside a length of follow-up is survival data, where a 0 may only mean that someone left early."""
    spans = durations_in(file)
    if not (spans and found.truth and found.truth.is_named(STATUS)):
        return found
    why = f"With {spans[0].name} beside it, this may be survival data. It is binary only if all were followed as long"
    return replace(found, keys=found.keys | {"task": Choice(["binary"], why)})


GUESSER = Guesser(
    guess,
    meanings={
        "positive": "the label that the model looks for",
        "higher_means": "the outcome that a higher score points to",
        "score_of": "the score is the chance of the predicted label",
    },
    examples=("threshold: 0.5", "headline: {metric: recall, why: A miss costs more than a false alarm.}"),
)
