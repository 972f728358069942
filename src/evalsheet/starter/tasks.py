"""Which task a file is for, and which columns hold its truth and its predictions."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from evalsheet.arrays import Floats
from evalsheet.models.judged import TIES
from evalsheet.starter.survey import Column, Survey, families

TRUTH = "true truth actual actuals observed obs gold target outcome groundtruth ytrue ytest"
MAYBE_TRUTH = "y label labels class rating"
PREDICTION = (
    "pred preds predict est predicted prediction predictions hat yhat ypred forecast estimate fitted score scores "
    "prob proba "
    "probs probability probabilities p logit logits risk output"
)
GRADE = "correct pass passed acc accuracy match grade reward success"
NEITHER = "truepositive truenegative id fold seed epoch low high lo hi lower upper"
MOST_COLUMNS = 60
LEAST_LINK = 0.15


class Guess(NamedTuple):
    strength: float
    """About one for each column whose name fits its role, and up to one for how well their values agree."""
    keys: dict[str, Any]
    columns: list[Column]
    link: float = 1
    """How well the prediction's values agree with the truth's."""


def guess_tasks(file: Survey) -> list[Guess]:
    """The likeliest first."""
    guessers = (_behaviour, _perplexity, _pairwise, _multilabel, _class_scores, _pairs, _grades)
    return sorted((guess for guesser in guessers for guess in guesser(file)), key=lambda guess: -guess.strength)


def _guess(strength: float, task: str, others: dict[str, Any] | None = None, **roles: Column | None) -> Guess:
    named = {key: column for key, column in roles.items() if column}
    keys = {"task": task} | {key: column.name for key, column in named.items()} | (others or {})
    return Guess(strength, keys, list(named.values()))


def _as_truth(column: Column) -> float:
    if column.is_named(TRUTH):
        # Beside an actual, a target is a goal.
        return 2 - 0.4 * column.is_named("target")
    return -2 if column.is_named(PREDICTION) else 1.5 * column.is_named(MAYBE_TRUTH)


def _as_prediction(column: Column) -> float:
    return 1 if column.is_named(PREDICTION) else -2 * column.is_named(TRUTH)


def _behaviour(file: Survey) -> Iterator[Guess]:
    suite = {"capability": file.named("capability"), "test": file.exactly("test", "test_name")}
    if not all(suite.values()):
        return
    suite["type"], expected = file.exactly("type", "test_type"), file.named("expected")
    if passed := file.named("pass passed"):
        yield _guess(9, "behaviour", None, passed=passed, **suite)
        return
    original = file.exactly("original", "original_label", "original_prediction")
    outputs = {
        "prediction": file.exactly("prediction", "predicted", "label"),
        "expected": expected,
        "original": original,
    }
    by_score = {key: file.exactly(key) for key in ("score", "original_score", "direction")}
    yield _guess(9, "behaviour", None, **suite, **outputs, **(by_score if all(by_score.values()) else {}))


def _perplexity(file: Survey) -> Iterator[Guess]:
    logprob, tokens = file.named("logprob logprobs loglikelihood logp"), file.named("tokens ntokens tokencount")
    if logprob and tokens:
        yield _guess(9, "perplexity", logprob=logprob, tokens=tokens, bytes=file.named("bytes nbytes"))


def _pairwise(file: Survey) -> Iterator[Guess]:
    verdicts = [column for column in file.columns if column.is_named("winner verdict preference preferred first")]
    for winner in verdicts:
        sides = sorted(name for key, name in winner.spellings.items() if key not in TIES)
        alike = [other for other in verdicts if other is not winner and other.levels <= {*winner.levels, *TIES}]
        if len(sides) == 2 and (alike or winner.is_named("winner")):
            swapped = next((other for other in alike if not other.is_named("human")), None)
            yield _guess(
                8, "pairwise", {"sides": sides}, winner=winner, winner_swapped=swapped, human=file.named("human")
            )
            return


def _multilabel(file: Survey) -> Iterator[Guess]:
    yes_or_no = [column for column in file.columns if column.is_yes_or_no]
    flags, bare = families(yes_or_no), {column.name.casefold(): column for column in yes_or_no}
    given = {pattern: by for pattern, by in flags.items() if all(_as_prediction(c) > 0 for c in by.values())}
    for key, outputs in (("scores", families(c for c in file.columns if c.is_probability)), ("prediction", given)):
        # `y_true` and `y_pred` are not two labels.
        for pattern, said in ((p, by) for p, by in outputs.items() if set(by).isdisjoint(PREDICTION.split())):
            options: list[tuple[Any, list[Column]]] = [
                (truth, [*by.values()]) for truth, by in flags.items() if set(by) == set(said) and truth != pattern
            ]
            if set(said) <= set(bare):
                options.append(([bare[label].name for label in said], [bare[label] for label in said]))
            for truth, columns in options:
                strength = 5 + (key == "scores") + min(map(_as_truth, columns)) / 2
                yield Guess(strength, {"task": "multilabel", "truth": truth, key: pattern}, [*columns, *said.values()])


def _class_scores(file: Survey) -> Iterator[Guess]:
    numeric = [column for column in file.columns if column.numbers is not None]
    patterns = families(numeric)
    for truth in (column for column in file.columns if not column.has_fractions and len(column.levels) > 1):
        options: list[tuple[Any, list[Column]]] = [(name, []) for name in file.lists if not truth.is_distinct]
        if len(truth.levels) == 2 and not options:
            continue
        options += [(pattern, [*by.values()]) for pattern, by in patterns.items() if truth.levels <= set(by)]
        if len(named := [c for c in numeric if c.name.casefold() in truth.spellings]) == len(truth.levels):
            # A class can have a column and no case.
            every = [column for column in numeric if column in named or column.is_probability]
            named = every if np.allclose(sum(map(_numbers, every)), 1, atol=0.01) else named
            options.append(([column.name for column in named], named))
        if not all(level.isdigit() for level in truth.levels):
            lists = (by for pattern, by in patterns.items() if pattern.endswith(".*") and "0" in by)
            options += [(by["0"].name[:-2], [*by.values()]) for by in lists if len(by) == len(truth.levels)]
        for scores, columns in options:
            keys: dict[str, Any] = {"task": "multiclass", "truth": truth.name, "scores": scores}
            is_list = isinstance(scores, str) and "*" not in scores
            if is_list and not all(level.isdigit() for level in truth.levels):
                keys["classes"] = sorted(truth.spellings.values())
            if "logit" in str(scores).lower() or any((np.abs(_numbers(c) - 0.5) > 0.501).any() for c in columns):
                keys["score_type"] = "logit"
            # Named here, a column of labels such as `pred_class` is no longer taken for one class's scores.
            labels = (c for c in file.columns if c.numbers is None and c.levels <= truth.levels and c is not truth)
            if said := next((column for column in labels if _as_prediction(column) > 0), None):
                keys["prediction"], columns = said.name, [*columns, said]
            yield Guess((2 if is_list else 4) + _as_truth(truth), keys, [truth, *columns])


def _pairs(file: Survey) -> Iterator[Guess]:
    usable = [column for column in file.columns if not column.is_date and not column.is_named(NEITHER)]
    likely = sorted(usable, key=lambda column: not column.is_named(f"{TRUTH} {MAYBE_TRUTH} {PREDICTION}"))
    for truth, output in permutations(likely[:MOST_COLUMNS], 2):
        # Predictions are usually added after the truth.
        prior = _as_truth(truth) + _as_prediction(output) - 0.3 * usable.index(truth) / len(usable)
        for link, guess in (*_by_score(file, truth, output), *_by_label(file, truth, output), *_by_size(truth, output)):
            if link >= LEAST_LINK or _as_truth(truth) > 0:
                yield guess._replace(strength=guess.strength + link + prior, link=link)


def _by_score(file: Survey, truth: Column, score: Column) -> Iterator[tuple[float, Guess]]:
    if len(truth.levels) != 2 or truth.has_fractions or score.numbers is None:
        return
    if len(score.levels) <= 2 and not score.has_fractions:
        return
    links = {level: _correlation(1.0 * (truth.labels == level), score.numbers) for level in sorted(truth.levels)}
    keys: dict[str, Any] = {}
    if not truth.is_yes_or_no:
        named = [level for level in links if level in score.words or level == score.name.casefold()]
        keys["positive"] = truth.spellings[named[0] if named else max(links, key=links.__getitem__)]
    if not score.is_probability:
        keys["score_type"] = "logit" if score.is_named("logit logits") else "ranking"
    said = next(
        (c for c in file.columns if c.levels == truth.levels and c is not truth and _as_prediction(c) > 0), None
    )
    yield (
        links["1"] if truth.is_yes_or_no else max(links.values()),
        _guess(score.is_probability, "binary", keys, truth=truth, score=score, prediction=said),
    )


def _by_label(file: Survey, truth: Column, said: Column) -> Iterator[tuple[float, Guess]]:
    levels = truth.levels | said.levels
    if (
        truth.has_fractions
        or said.has_fractions
        or len(levels) < 2
        or len(truth.levels & said.levels) < len(levels) / 2
    ):
        return
    by_chance = np.mean(truth.labels == np.random.default_rng(0).permutation(said.labels))
    kappa = float((np.mean(truth.labels == said.labels) - by_chance) / max(1 - by_chance, 1e-9))
    if len(levels) > 2:
        confidence = next((c for c in file.columns if c.is_probability and c.is_named("confidence conf")), None)
        yield kappa, _guess(0.5 * (kappa > 0.3), "multiclass", truth=truth, prediction=said, confidence=confidence)
    else:
        rarer = min(sorted(truth.levels), key=lambda level: int(np.sum(truth.labels == level)))
        keys = {} if truth.is_yes_or_no else {"positive": truth.spellings[rarer]}
        yield kappa, _guess(0, "binary", keys, truth=truth, prediction=said)


def _by_size(truth: Column, output: Column) -> Iterator[tuple[float, Guess]]:
    if truth.numbers is None or output.numbers is None or truth.is_yes_or_no or output.is_yes_or_no:
        return
    if len(errors := (errors := output.numbers - truth.numbers)[np.isfinite(errors)]):
        explained = 1 - np.mean(errors**2) / max(float(np.nanvar(truth.numbers)), 1e-100)
        # A prediction tends to have more decimals than the truth, and to vary less.
        finer = np.mean([len(level) for level in output.levels]) > np.mean([len(level) for level in truth.levels]) + 0.5
        smoother = np.nanvar(output.numbers) < 0.9 * np.nanvar(truth.numbers)
        # Two models agree with each other more than with the truth, so a closer match says nothing more.
        link = float(np.clip(explained, -1, 0.3))
        yield link, _guess(0.3 * finer + 0.2 * smoother, "regression", truth=truth, prediction=output)


def _grades(file: Survey) -> Iterator[Guess]:
    for column in (column for column in file.columns if not column.is_named(NEITHER)):
        if column.numbers is None and column.is_named(f"{GRADE} score") and column.levels <= {"c", "i", "p"}:
            yield _guess(2.5, "scores", {"values": {"C": 1, "P": 0.5, "I": 0}}, score=column)
        elif column.is_yes_or_no or column.numbers is not None or column.levels == {"pass", "fail"}:
            strength = 2.5 if column.is_named(GRADE) else 1.1 if column.is_named("score rating") else 0
            # lm-evaluation-harness has graded each item already, beside much else that looks like an answer.
            strength += 7 * (bool(file.exactly("doc_id")) and column.is_named(GRADE) and "." not in column.name)
            if strength or column.is_yes_or_no:
                yield _guess(strength, "scores", score=column)


def _numbers(column: Column) -> Floats:
    assert column.numbers is not None
    return column.numbers


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first[np.isfinite(second)], second[np.isfinite(second)]
    return float(np.corrcoef(first, second)[0, 1]) if len(first) and np.ptp(first) and np.ptp(second) else 0
