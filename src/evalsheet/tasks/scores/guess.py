"""Items that are graded already."""

from collections.abc import Iterator

from evalsheet.guessing import names
from evalsheet.guessing.guess import Choice, Guess, Guesser, Keys
from evalsheet.guessing.survey import Column, Survey
from evalsheet.reading.labels import YES_OR_NO
from evalsheet.tasks.scores.logs import recognise
from evalsheet.tasks.scores.suite.guess import as_suites

LETTER_GRADES = {"c": 1, "p": 0.5, "i": 0, "n": 0}
"""Inspect's correct, partial, incorrect and no answer."""
PLAIN_SCORE = "score scores grade rating"
_WHOSE = "judge model graded fact qa includes choice overall final total"
MOST_CLASSES = 20


def guess(file: Survey) -> Iterator[Guess]:
    return as_suites(file, list(_of_grades(file)))


def _of_grades(file: Survey) -> Iterator[Guess]:
    grades = [column for column in file.columns if _could_be_grade(column)]
    if logged := _harness_metric(file, grades):
        yield Guess(9, _keys(logged, logged.name), output=logged, others=_harness_workings(file))
        return
    are_answers_free = _are_answers_free(file)
    is_for_grades = are_answers_free or not _has_truth_or_prediction(file, grades)
    # Beside a predicted number, `passed` may be the outcome that was predicted.
    is_predicted = any(c.has_fractions and c.is_named(f"{names.PREDICTION} p risk") for c in file.columns)
    for_a_grade = 7 if are_answers_free else 2 if is_predicted else 3
    rivals = [c for c in grades if c.is_named(names.RIVAL) and c.is_named(f"{names.GRADE} {PLAIN_SCORE}")]
    for column in [column for column in grades if column not in rivals] or grades:
        alike = [rival for rival in rivals if rival is not column and rival.words & column.words]
        compare = {"compare": [rival.name for rival in alike]} if alike else {}
        doubt = Choice([column.name], "The file does not show that this is a grade for each item")
        if _is_named_grade(column):
            yield Guess(for_a_grade, _keys(column, column.name) | compare, None, column, alike)
        elif _is_plain_score(column):
            is_grade = is_for_grades or _is_lettered(column) or (column.is_yes_or_no and _has_many_answers(file))
            keys = _keys(column, column.name if is_grade else doubt)
            yield Guess(2.5 if is_grade else -3, keys | compare, None, column, alike)
        elif is_for_grades:
            is_likely = column.is_named(f"{names.GRADE} {names.FAULT} {PLAIN_SCORE}") or column.levels <= set(YES_OR_NO)
            is_alone = len(grades) == 1 and column.is_named(names.FAULT)
            yield Guess(1 if is_likely else 0, _keys(column, column.name if is_alone else doubt), output=column)


def _has_truth_or_prediction(file: Survey, grades: list[Column]) -> bool:
    """Beside a truth, a plain `score` is the model's own. Beside a predicted number, it is what was predicted."""
    has_event = len(grades) > 1 and any(c.is_named(names.EVENT) or c.is_named_only("points") for c in grades)
    return has_event or any(
        names.as_truth(column) > 1 or (column.has_fractions and column.is_named(f"{names.PREDICTION} risk"))
        for column in file.columns
    )


def _has_many_answers(file: Survey) -> bool:
    return any(names.as_truth(column) > 1 and len(column.levels) > 2 for column in file.columns)


def _is_named_grade(column: Column) -> bool:
    """Inside a longer name, such as `pass_count`, the word is a grade's only if the values run from 0 to 1."""
    is_share = column.is_probability or not column.is_numeric or column.is_yes_or_no
    return column.is_named(names.GRADE) and (is_share or column.is_named_only(f"{names.GRADE} {PLAIN_SCORE}"))


def _is_plain_score(column: Column) -> bool:
    return column.is_named(PLAIN_SCORE) and column.is_named_only(f"{PLAIN_SCORE} {_WHOSE} new")


def _could_be_grade(column: Column) -> bool:
    if names.as_truth(column) or column.is_named(f"{names.PREDICTION} {names.BOOKKEEPING}") or column.is_date:
        return False
    return bool(column.levels) and (column.is_numeric or column.levels <= set(YES_OR_NO) or _is_lettered(column))


def _is_lettered(column: Column) -> bool:
    return column.is_named(f"{names.GRADE} {PLAIN_SCORE}") and column.levels <= set(LETTER_GRADES)


def _are_answers_free(file: Survey) -> bool:
    """A truth that is a worked answer, and not one of a few classes, can be judged only by its grade."""
    truths = [column for column in file.columns if names.as_truth(column) > 1]
    # Numbers are answers, and no amounts to regress on, only beside a verdict on each.
    has_verdict = any(column.is_yes_or_no and column.is_named("correct match em acc") for column in file.columns)
    truths = [truth for truth in truths if has_verdict or not truth.is_numeric]
    return any(len(truth.levels) > max(MOST_CLASSES, len(truth.values) / 10) for truth in truths)


def _keys(grade: Column, score: str | Choice) -> Keys:
    keys: Keys = {"task": "scores", "score": score}
    if _is_lettered(grade):
        letters = [letter for letter in LETTER_GRADES if letter in grade.levels]
        return keys | {"values": {grade.spellings[letter]: LETTER_GRADES[letter] for letter in letters}}
    is_merit = grade.is_named(names.GRADE) or _is_plain_score(grade) or "pass" in grade.levels
    if is_merit and not grade.is_named(names.FAULT):
        return keys
    likeliest_first = ["lower", "higher"] if grade.is_named(names.FAULT) else ["higher", "lower"]
    return keys | {"better": Choice(likeliest_first, "The file does not show which way is better")}


def _harness_metric(file: Survey, grades: list[Column]) -> Column | None:
    """lm-evaluation-harness has graded each item already, beside much else that looks like an answer."""
    if not file.exactly("doc_id"):
        return None
    listed = [level for place in file.lists.get("metrics", []) for level in sorted(place.levels)]
    own = [column for column in grades if "." not in column.name]
    if "resps" in file.lists or "filtered_resps" in file.lists or _harness_workings(file):
        own = [column for column in own if column.name.lower() in listed] or own
        return min(own, key=lambda column: not column.is_named(names.GRADE), default=None)
    return next((column for column in own if column.is_named(names.GRADE)), None)


def _harness_workings(file: Survey) -> list[Column]:
    return [c for c in file.columns if c.name.split(".")[0] in ("resps", "filtered_resps", "arguments", "metrics")]


GUESSER = Guesser(
    guess,
    meanings={
        "better": "which way a grade is better",
        "values": "the score for each grade",
        "benchmark": "each counts the same in the overall score",
        "benchmarks": "a benchmark's own settings",
    },
    examples=("baseline: {value: 0.25}",),
    recognise=recognise,
)
