"""From a file to its first card, which is tried before it is written."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evalsheet.analysis.study import Study
from evalsheet.card.fields import as_list
from evalsheet.card.protocol import Encoding
from evalsheet.dataset.columns import Columns
from evalsheet.dataset.detections import boxes_problem, have_boxes
from evalsheet.errors import InputError, OutputError, Problem, quote, quote_all
from evalsheet.guessing.guess import Choice, Guess, Keys, candidates, merged, plausible
from evalsheet.guessing.names import as_truth
from evalsheet.guessing.survey import Survey, survey
from evalsheet.pipeline import prepare
from evalsheet.reading.read import PredictionsSource
from evalsheet.starter.explore import guess_explore
from evalsheet.starter.parts import guess_parts
from evalsheet.starter.questions import answered, settle
from evalsheet.starter.roles import Roles, guess_roles
from evalsheet.starter.text import card_text, left_out, not_grouped
from evalsheet.tasks import TASKS, find_task
from evalsheet.tasks.loading import load_card, unknown_task
from evalsheet.wording.phrases import capital

Tried = tuple[Study[Any, Any], Columns] | InputError


def write_card(
    predictions: Path | list[Path], out: Path, task: str | None, sheet: str | None, encoding: str | None = None
) -> tuple[str, InputError | None]:
    """Gives the task, and whatever would still stop a report: a key to choose, or a fault in the file."""
    if task and task not in TASKS:
        raise InputError(Problem("--task", *unknown_task(task)))
    if os.path.lexists(out):
        raise _exists(out)
    paths = as_list(predictions)
    source = paths if len(paths) > 1 else paths[0]
    relative = [_relative(path, out.parent) for path in paths]
    given: Keys = {"name": _title(relative[0]), "predictions": relative if len(paths) > 1 else relative[0]}
    given |= {"sheet": sheet, "encoding": encoding}

    recognised = (find_task(name).guesser().recognise(paths) for name in ([task] if task else TASKS))
    if guess := next(filter(None, recognised), None):
        guesses, roles = settle([guess]), Roles({}, {}, [])
    else:
        file = survey(source, sheet, _known(encoding) if encoding else None)
        guesses = settle(_guesses(file, task, paths[0]))
        roles = guess_roles(guesses, file)
    found = given | merged(guesses) | answered(roles.needed, guesses)
    keys = {key: value for key, value in found.items() if value is not None}
    further, suggestions = roles.further, guesses[0].suggestions
    # Rivals belong to one reading of the file, and are never worth a question.
    rivals = keys.pop("compare", None)
    if isinstance(rivals, Choice):
        suggestions = suggestions | {"compare": next(filter(None, rivals.candidates))}
    elif rivals:
        further = {"compare": rivals} | further

    set_aside, tried = _tried(keys, further, guesses[0].keys.get("predictions", source))
    fault = tried if isinstance(tried, InputError) else None
    keys |= {key: value for key, value in further.items() if key not in set_aside}
    keys |= {} if isinstance(tried, InputError) else guess_explore(*tried, guesses)
    keys, further = _from_the_card(keys, out.parent), _from_the_card(further, out.parent)
    notes = [left_out(key, further[key], problem) for key, problem in set_aside.items()]
    if roles.restating:
        notes.append(not_grouped(roles.restating))
    _create(out, card_text(keys, guesses, notes, suggestions))
    try:
        load_card(out)
    except InputError as error:
        fault = error
    return " or ".join(candidates(keys["task"])), fault


def _known(encoding: str) -> str:
    try:
        return TypeAdapter(Encoding).validate_python(encoding)
    except ValidationError as error:
        cause, fix = error.errors()[0]["ctx"]["error"].args
        raise InputError(Problem("--encoding", f"{cause}.", fix)) from None


def _guesses(file: Survey, task: str | None, predictions: Path) -> list[Guess]:
    rest = file.without(guess_parts(file)[1])
    tasks = [task] if task else TASKS
    guesses = plausible(guess for name in tasks for guess in find_task(name).guesser().guess(rest))
    # A box's class and score would pass for a classifier's.
    if not (task and guesses) and have_boxes([*(column.name for column in file.columns), *file.lists]):
        raise InputError(boxes_problem(str(predictions)))
    if guesses:
        return guesses
    if constant := next((c for c in file.columns if as_truth(c) > 1 and len(c.levels) < 2), None):
        cause = f"the truth, {quote(constant.name)}, has fewer than two different values, so no task shows in it."
        raise InputError(Problem(str(predictions), cause, "Add the outcomes, or write the card by hand."))
    names = quote_all(dict.fromkeys([*(column.name for column in file.columns), *file.lists]))
    cause = f"its columns, {names}, do not show {f'a {task} task' if task else 'a truth and a prediction'}."
    raise InputError(Problem(str(predictions), cause, "Name them truth and prediction, or write the card by hand."))


def _tried(keys: Keys, further: Keys, predictions: PredictionsSource) -> tuple[dict[str, Problem], Tried]:
    """The further keys that do not work, and the study without them. An open key is tried with its first candidate."""
    first = {key: candidates(value)[0] for key, value in keys.items()} | {"explore": "all"}

    def attempt(more: Keys) -> Tried:
        try:
            return prepare(*load_card(first | more), predictions)
        except InputError as error:
            return error

    if not isinstance(tried := attempt(further), InputError) or isinstance(tried := attempt({}), InputError):
        return {}, tried
    working: Keys = {}
    set_aside = {}
    for key, value in further.items():
        if isinstance(latest := attempt(working | {key: value}), InputError):
            set_aside[key] = latest.problems[0]
        else:
            working[key], tried = value, latest
    return set_aside, tried


def _create(out: Path, text: str) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        card = out.open("x", encoding="utf-8")
        try:
            with card:
                card.write(text)
        except BaseException:
            out.unlink()  # Part of a card would block the next try, or run without its last keys.
            raise
    except FileExistsError:
        raise _exists(out) from None
    except OSError as error:
        raise OutputError(f"Cannot write {out}: {error.strerror}.") from None


def _exists(out: Path) -> OutputError:
    return OutputError(f"{out} exists, and was left alone. Choose another name with --out.")


def _title(path: str) -> str:
    words = re.sub(r"[\W_]+", " ", Path(path).name.split(".")[0]).strip()
    is_generic = re.fullmatch(r"(predictions|preds|test|data|out|part)?[\d ]*", words, re.IGNORECASE)
    return "My model" if is_generic else capital(words)


def _from_the_card(value: Any, folder: Path) -> Any:
    """With each file that a guess names as the card has to name it."""
    if isinstance(value, dict):
        return {key: _from_the_card(each, folder) for key, each in value.items()}
    if isinstance(value, list):
        return [_from_the_card(each, folder) for each in value]
    if isinstance(value, Choice):
        return replace(value, candidates=_from_the_card(value.candidates, folder))
    return _relative(value, folder) if isinstance(value, Path) else value


def _relative(path: Path, folder: Path) -> str:
    try:
        text = Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # On Windows, another drive.
        text = path.resolve().as_posix()
    # Under an ASCII locale, a name in another script arrives as its bytes.
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
