"""From guesses to a commented card, which is tried before it is written."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalsheet.card.load import load_card
from evalsheet.card.tasks import CARDS
from evalsheet.errors import InputError, OutputError, Problem, quote, quote_all, suggest
from evalsheet.pipeline import prepare
from evalsheet.starter.roles import as_forecast, guess_roles
from evalsheet.starter.survey import Survey, survey
from evalsheet.starter.tasks import Guess, guess_tasks
from evalsheet.text import printable

Keys = dict[str, Any]
_MEANINGS = {
    "task": "`evalsheet init --task` takes another",
    "truth": "what really happened",
    "score": "the model's score or grade",
    "scores": "the model's score for each class",
    "classes": "in the order of the scores in each list. Check it: this one is only alphabetical",
    "prediction": "what the model said",
    "positive": "the label that the model looks for",
    "score_type": "probability, logit or ranking",
    "sides": "the model's name first, then the other side's",
    "series": "names each row's series",
    "horizon": "steps ahead",
    "where": "only these rows are used",
    "missing": "some rows have a blank. They are left out, and the report counts them",
    "split": "only the test rows are scored",
    "fold": "the fold of a cross-validation",
    "run": "the training run",
    "weight": "sampling weights",
    "time": "rows near in time are not independent",
    "id": "names each case, and appears in no report",
    "cluster": "rows that share a value are not independent",
    "groups": "results are broken down by each",
}
_FURTHER = {
    "binary": ["threshold: 0.5", "headline: {metric: recall, why: A miss costs more than a false alarm.}"],
    "regression": ["unit: kg"],
    "forecast": ["season: 12", "history: history.csv"],
    "scores": ["baseline: {value: 0.25}"],
}
_PROSE = [
    "model: {summary: What it does., version: '1.0', owner: Your team}",
    "use: {intended: What it is for., out_of_scope: What it is not for.}",
    "data: {evaluation: {name: Where these rows came from, period: When}}",
    "limitations: What a reader should not conclude.",
]


def write_card(predictions: Path, out: Path, task: str | None, sheet: str | None) -> tuple[str, InputError | None]:
    """Gives the task, and whatever in the file would still stop a report."""
    if task and task not in CARDS:
        raise InputError(Problem("--task", f"there is no task {quote(task)}.", suggest(task, CARDS)))
    exists = OutputError(f"{out} exists, and was left alone. Choose another name with --out.")
    if os.path.lexists(out):
        raise exists
    file = survey(predictions, sheet)
    guess, rivals = _best(file, task, predictions)
    given = {"name": _title(predictions), "predictions": _relative(predictions, out.parent)}
    given |= {"sheet": sheet} if sheet else {}
    required = guess.keys | _harness_filter(file)
    keys, set_aside, fault = _tried(given, required, guess_roles(guess, file, rivals), predictions)
    text = "".join(f"{printable(line)}\n" for line in _lines(given, keys, set_aside, rivals))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("x", encoding="utf-8") as card:
            card.write(text)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        raise OutputError(f"Cannot write {out}: {error.strerror}.") from None
    return keys["task"], fault


def _best(file: Survey, task: str | None, predictions: Path) -> tuple[Guess, list[str]]:
    """With the other columns that could be rivals."""
    guesses = guess_tasks(file)
    regression = next((guess for guess in guesses if guess.keys["task"] == "regression"), None)
    guesses += filter(None, [regression and as_forecast(regression, file)])
    if not (fitting := [guess for guess in guesses if task in (None, guess.keys["task"])]):
        names = quote_all([*(column.name for column in file.columns), *file.lists])
        cause = f"its columns, {names}, do not show a {task or 'truth and a prediction'}{' task' * bool(task)}."
        raise InputError(Problem(str(predictions), cause, "Name them truth and prediction, or write the card by hand."))
    best = max(fitting, key=lambda guess: guess.strength)
    others = [g.columns[-1 if "truth" not in g.keys else 1] for g in guesses if _could_rival(g, best)]
    return best, list({column.name: 0 for column in others if column not in best.columns})


def _could_rival(guess: Guess, best: Guess) -> bool:
    if guess.keys["task"] != best.keys["task"] or guess.keys.get("truth") != best.keys.get("truth"):
        return False
    if "truth" not in guess.keys:
        return guess.keys["task"] == "scores" and guess.strength >= best.strength
    is_one_column = "scores" not in guess.keys and guess.keys["task"] != "multilabel"
    is_alike = "score" not in guess.keys or guess.keys.get("score_type") == best.keys.get("score_type")
    return is_one_column and is_alike and guess.link >= (0.15 if "score" in guess.keys else 0.3)


def _harness_filter(file: Survey) -> Keys:
    column = file.exactly("filter")
    is_mixed = column and file.exactly("doc_id") and len(column.levels) > 1
    return {"where": {column.name: next(iter(column.spellings.values()))}} if column and is_mixed else {}


def _tried(given: Keys, required: Keys, optional: Keys, predictions: Path) -> tuple[Keys, Keys, InputError | None]:
    """The keys that work together, those that do not with their faults, and any fault that remains."""

    def fault_of(keys: Keys) -> InputError | None:
        try:
            prepare(*load_card(given | keys), predictions)
        except InputError as error:
            return error
        return None

    if not (fault := fault_of(keys := required | optional)):
        return keys, {}, None
    # Training rows may have blanks, so the split is tried first.
    keys = required | {key: value for key, value in optional.items() if key == "split"}
    if (fault := fault_of(keys)) and all("missing: drop" in problem.fix for problem in fault.problems):
        fault = fault_of(keys := keys | {"missing": "drop"})
    if fault:
        return keys | optional, {}, fault
    set_aside = {}
    for key, value in optional.items():
        if error := fault_of(keys | {key: value}):
            set_aside[key] = value, error.problems[0]
        else:
            keys[key] = value
    return keys, set_aside, None


def _lines(given: Keys, keys: Keys, set_aside: Keys, rivals: list[str]) -> Iterator[str]:
    yield "# A card for evalsheet. Check each line that is marked as a guess: a wrong one makes a wrong report."
    yield from (f"{key}: {_as_yaml(value)}" for key, value in given.items())
    for key, value in keys.items():
        yield f"{key}: {_as_yaml(value)}".ljust(30) + "  # guess" + (f": {_MEANINGS[key]}" if key in _MEANINGS else "")
    for key, (value, problem) in set_aside.items():
        yield from ("", f"# This guess is left out: {problem.cause} {problem.fix}".replace("\n", " "))
        yield f"# {key}: {_as_yaml(value)}"
    yield from ("", "# Optional. To use a line, remove its # and put in your own values.")
    further = [f"compare: {_as_yaml(rivals)}"] * bool(rivals) + _FURTHER.get(keys["task"], [])
    yield from (f"# {line}" for line in (*further, *_PROSE))


def _as_yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_yaml(key)}: {_as_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_yaml, value))}]"
    is_plain = re.fullmatch(r"[\w./]([\w./*\- ]*[\w*])?", str(value)) and value != "null"
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def _title(predictions: Path) -> str:
    words = re.sub(r"[\W_]+", " ", predictions.resolve().name.split(".")[0]).strip()
    return (
        "My model" if words.lower() in ("", "predictions", "preds", "test", "data") else words[:1].upper() + words[1:]
    )


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        return path.resolve().as_posix()
