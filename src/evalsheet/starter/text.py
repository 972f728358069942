"""The words of a first card."""

from typing import Any

from evalsheet.card.choices import CHOOSE, as_yaml
from evalsheet.errors import Problem
from evalsheet.guessing.guess import Choice, Guess, Keys, candidates
from evalsheet.text import printable

MEANINGS = {
    "task": "the kind of model",
    "truth": "what really happened",
    "score": "the model's score or grade",
    "scores": "the model's score for each class",
    "classes": "the classes, in the order of the scores in each list",
    "prediction": "what the model said",
    "confidence": "the chance that the prediction is right",
    "positive": "the label that the model looks for, and that a higher score points to",
    "score_type": "probability, logit or ranking",
    "score_of": "the score is the chance of the predicted label",
    "better": "which way a grade is better",
    "values": "the score for each grade",
    "sides": "the model's name first, then the other side's",
    "compare": "other models, to set against this one",
    "prediction_intervals": "each level, with its two columns",
    "series": "names each row's series",
    "origin": "the last date that each forecast knew",
    "horizon": "steps ahead",
    "ignore": "a truth that marks a row as having no label",
    "where": "only these rows are used",
    "split": "only the test rows are scored",
    "shift": "the other test sets are set against the reference",
    "count": "how many cases each row stands for",
    "fold": "the fold of a cross-validation",
    "run": "the training run",
    "weight": "sampling weights",
    "time": "the date of each row",
    "id": "names each case, and appears in no report",
    "cluster": "rows that share a value are not independent",
    "groups": "results are broken down by each",
}
_FURTHER = {
    "binary": ["threshold: 0.5", "headline: {metric: recall, why: A miss costs more than a false alarm.}"],
    "regression": ["unit: kg"],
    "forecast": ["season: STEPS_IN_A_SEASON", "history: history.csv"],
    "scores": ["baseline: {value: 0.25}"],
}
_PROSE = [
    "model: {summary: What it does., version: '1.0', owner: Your team}",
    "use: {intended: What it is for., out_of_scope: What it is not for.}",
    "data: {evaluation: {name: Where these rows came from, period: When}}",
    "limitations: What a reader should not conclude.",
]


def explain(key: str, choice: Choice) -> str:
    meaning = MEANINGS.get(key, "")
    return (
        ". ".join(filter(None, [meaning[:1].upper() + meaning[1:], choice.why or "More than one fits the file"])) + "."
    )


def left_out(key: str, value: Any, problem: Problem) -> str:
    return f"`{key}: {as_yaml(value)}` is left out: {problem.cause} {problem.fix}"


def not_grouped(columns: list[str]) -> str:
    return f"Not among the groups, as their values follow from the truth or the prediction: {as_yaml(columns)}."


def card_text(keys: Keys, guesses: list[Guess], notes: list[str], suggestions: Keys) -> str:
    lines = ["# A card for evalsheet, from the names and values in the file."]
    if any(isinstance(value, Choice) for value in keys.values()):
        lines += [
            f"# No report is made until each {{{CHOOSE}: [...]}} is replaced by one value. For null, delete the line."
        ]
    lines += [_line(key, value, guesses) for key, value in keys.items()]
    for note in notes:
        lines += ["", f"# {' '.join(note.split())}"]
    lines += ["", "# Optional. To use a line, remove its # and put in your own values."]
    optional = [f"{key}: {as_yaml(value)}" for key, value in suggestions.items()]
    lines += [f"# {line}" for line in (*optional, *_FURTHER.get(_tasks(guesses)[0], []), *_PROSE)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _line(key: str, value: Any, guesses: list[Guess]) -> str:
    note = MEANINGS.get(key, "")
    if isinstance(value, Choice):
        value, note = {CHOOSE: value.candidates}, explain(key, value)
    tasks = _tasks([guess for guess in guesses if key in guess.keys])
    if tasks and tasks != _tasks(guesses):
        note += f" (only for {' or '.join(tasks)})"
    line = f"{key}: {as_yaml(value)}"
    return f"{line:<30}  # {note}" if note else line


def _tasks(guesses: list[Guess]) -> list[str]:
    return list(dict.fromkeys(task for guess in guesses for task in candidates(guess.keys["task"])))
