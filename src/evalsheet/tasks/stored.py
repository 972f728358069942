"""Results that were stored: in results.json, in a report's folder, or attached to its PDF."""

import hashlib
import io
import json
import logging
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from evalsheet.card.schema import Card
from evalsheet.card.source import CardSource
from evalsheet.errors import InputError, Problem
from evalsheet.results import FORMAT_VERSION, Input, Results
from evalsheet.results.migration import migrated
from evalsheet.tasks.loading import read_stored_card
from evalsheet.text import printable, read_bytes

RESULTS, PDF = "results.json", "report.pdf"
NOT_OURS = "Give a results.json or a report.pdf as evalsheet wrote it, or the folder that holds one."
MOST_ATTACHED = 2_000_000_000
PREVIOUS_ROLE = "previous report"


class Earlier(NamedTuple):
    results: Results
    input: Input


def open_previous(card: Card, source: CardSource) -> Earlier | None:
    if not card.previous:
        return None
    path = locate(source.folder / card.previous)
    results = load(path)
    if results.settings.task != card.task:
        cause = f"the previous report is of a {results.settings.task} task, and this one is of a {card.task} task."
        raise InputError(source.problem(("previous",), cause, "Name an earlier report on this model."))
    digest = hashlib.sha256(read_bytes(path)).hexdigest()
    return Earlier(results, Input(role=PREVIOUS_ROLE, name=printable(path.name), sha256=digest))


def locate(path: Path) -> Path:
    """The file itself, or the one that holds a folder's results."""
    if not path.is_dir():
        return path
    if not (found := next((name for name in (RESULTS, PDF) if (path / name).exists()), None)):
        raise InputError(Problem(str(path), f"it holds no {RESULTS} and no {PDF}.", NOT_OURS))
    return path / found


def load(source: str | PathLike[str]) -> Results:
    path = locate(Path(source))
    data = read_bytes(path)
    if data.startswith(b"%PDF") and not (data := attached(data).get(RESULTS, b"")):
        raise InputError(Problem(str(path), "this PDF has no results.json attached, or is damaged.", NOT_OURS))
    return parse_results(data, str(path))


def parse_results(data: bytes, name: str) -> Results:
    try:
        values = json.loads(data)
        version = values["format_version"]
        is_newer = version > FORMAT_VERSION
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(Problem(name, "this is not a whole results.json.", NOT_OURS)) from None
    if is_newer:
        cause = f"it is in format version {version}, and this evalsheet reads up to version {FORMAT_VERSION}."
        raise InputError(Problem(name, cause, "Upgrade evalsheet."))
    try:
        return Results.model_validate(upgraded(values))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
    except KeyError as error:
        place = str(error.args[0])
    except (TypeError, ValueError, AttributeError):
        raise InputError(Problem(name, "one of its fields is of the wrong kind.", NOT_OURS)) from None
    raise InputError(Problem(name, f"its field {place} is missing or wrong.", NOT_OURS))


def upgraded(values: dict[str, Any]) -> dict[str, Any]:
    """The fields of `Results`, from those that were stored in any format version."""
    return migrated(values) | {"settings": read_stored_card(values["card"])}


def attached(pdf: bytes) -> dict[str, bytes]:
    """A PDF's attachments by name. A damaged one has none."""
    from pypdf import PdfReader, apply_configuration
    from pypdf.errors import LimitReachedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        with apply_configuration(
            zlib_maximum_output_length=MOST_ATTACHED, maximum_declared_stream_length=MOST_ATTACHED
        ):
            return {name: contents[-1] for name, contents in PdfReader(io.BytesIO(pdf)).attachments.items()}
    except LimitReachedError as error:
        cause = f"it goes past a limit, such as {MOST_ATTACHED:,} bytes to an attachment: {error}"
        raise InputError(Problem("the PDF", cause, f"Give the report's {RESULTS}.")) from None
    except Exception:  # Damage can surface as nearly any error.
        return {}
