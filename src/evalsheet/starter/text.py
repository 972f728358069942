"""The words of a first card."""

from typing import Any

from evalsheet.card.choices import CHOOSE, as_yaml
from evalsheet.errors import Problem
from evalsheet.guessing.guess import Choice, Guess, Keys, candidates
from evalsheet.tasks import find_task
from evalsheet.text import printable
from evalsheet.wording.phrases import capital

MEANINGS = {
    "task": "the kind of model",
    "truth": "what really happened",
    "score": "the model's score or grade",
    "scores": "the model's score for each class",
    "prediction": "what the model said",
    "score_type": "probability, logit or ranking",
    "compare": "other models, to set against this one",
    "prediction_intervals": "each level, with its two columns",
    "quantiles": "each level, with its column",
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
    "explore": "searched for weak spots; keep only what is known before the outcome",
}
"""Of the keys that several tasks have. A task's `Guesser` explains its own."""
_PROSE = [
    "model: {summary: What it does., version: '1.0', owner: Your team}",
    "use: {intended: What it is for., out_of_scope: What it is not for.}",
    "data: {evaluation: {name: Where these rows came from, period: When}}",
    "limitations: What a reader should not conclude.",
]


def explain(key: str, choice: Choice, guesses: list[Guess]) -> str:
    why = choice.why or "More than one fits the file"
    meaning = _meaning(key, guesses)
    return f"{capital(meaning)}. {why}." if meaning else f"{why}."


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
    optional += find_task(_tasks(guesses)[0]).guesser().examples
    lines += [f"# {line}" for line in (*optional, *_PROSE)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _line(key: str, value: Any, guesses: list[Guess]) -> str:
    note = _meaning(key, guesses)
    if isinstance(value, Choice):
        value, note = {CHOOSE: value.candidates}, explain(key, value, guesses)
    tasks = _tasks([guess for guess in guesses if key in guess.keys])
    if tasks and tasks != _tasks(guesses):
        note += f" (only for {' or '.join(tasks)})"
    line = f"{key}: {as_yaml(value)}"
    return f"{line:<30}  # {note}" if note else line


def _meaning(key: str, guesses: list[Guess]) -> str:
    known = [MEANINGS, *(find_task(task).guesser().meanings for task in _tasks(guesses))]
    return next((meanings[key] for meanings in known if key in meanings), "")


def _tasks(guesses: list[Guess]) -> list[str]:
    return list(dict.fromkeys(task for guess in guesses for task in candidates(guess.keys["task"])))
