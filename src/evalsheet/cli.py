"""Arguments, messages and exit codes."""

import atexit
import gc
import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from evalsheet.archive.folder import write_folder
from evalsheet.archive.typesetter import second_core
from evalsheet.cores import both_cores
from evalsheet.documents.formats import EVERY_FORMAT, parse_formats
from evalsheet.errors import InputError, OutputError, Problem, quote, suggest
from evalsheet.pipeline import evaluate
from evalsheet.results import FORMATS
from evalsheet.tasks.stored import NOT_OURS, load
from evalsheet.terminal import deliver, forgiving_streams, say, showing_progress
from evalsheet.version import __version__
from evalsheet.wording.gates import status_word
from evalsheet.wording.summary import as_lines

CANNOT_WRITE = MISMATCH = 1
BAD_INPUT, BLOCKED = 2, 3
USUAL_FORMATS = ",".join(FORMATS)


class _Commands(TyperGroup):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # Around Typer's own work too, which prints help and usage errors.
        with forgiving_streams():
            return super().main(*arguments, **options)


app = typer.Typer(cls=_Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        with _exit_codes():
            deliver(f"evalsheet {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn a file of predictions and a model card into an evaluation report.

    \b
    Start with:
      evalsheet init predictions.csv
      evalsheet report card.yaml
    """
    # Imports and page layout make millions of long-lived objects; looking for garbage less often saves a sixth.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Once it has freed a block of this size, glibc reuses the memory of smaller arrays, and does not map each afresh.
    bytes(32_000_000)
    # No matrix here is large enough to gain from more threads, and idle ones spin on the core that typesets.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


Out = Annotated[
    Path | None, typer.Option(help="The folder to write to.", show_default="reports/NAME-VERSION-FINGERPRINT")
]
Formats = Annotated[str, typer.Option("--format", help=f"Which files to write, from {','.join(EVERY_FORMAT)}.")]
Templates = Annotated[
    Path | None, typer.Option(exists=True, file_okay=False, help="A folder of templates that replace the report's own.")
]


@app.command()
def init(
    predictions: Annotated[list[Path], typer.Argument(help="A file of predictions, a folder or several files.")],
    out: Annotated[Path, typer.Option(help="The card to write. It must not exist.")] = Path("card.yaml"),
    task: Annotated[str | None, typer.Option(help="The task, if you know it.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of an xlsx workbook.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The text's encoding, such as windows-1251 or gbk.")] = None,
) -> None:
    """Write a first card. What the file cannot settle is asked, or left in the card to be chosen.

    \b
    Examples:
      evalsheet init predictions.csv
      evalsheet init results.xlsx --sheet March --out march.yaml
    """
    from evalsheet.starter.card import write_card

    with _exit_codes():
        found, fault = write_card(predictions, out, task and task.lower(), sheet, encoding)
    say(f"Wrote {out}, for a {found} task. Read it, and then run:\n  evalsheet report {shlex.quote(str(out))}")
    if fault:
        say(f"It will not run until this is put right:\n{fault}", err=True)


@app.command()
def report(
    card: Annotated[Path, typer.Argument(help="The model card, in YAML.")],
    predictions: Annotated[
        list[Path] | None, typer.Argument(help="A file of predictions, or its parts, in place of the card's.")
    ] = None,
    out: Out = None,
    formats: Formats = USUAL_FORMATS,
    templates: Templates = None,
) -> None:
    """Evaluate a model, and write its report. Exits 3 if a gate failed or is inconclusive.

    \b
    Examples:
      evalsheet report card.yaml
      evalsheet report card.yaml march.parquet --out march --format html,json,md
    """
    with _exit_codes(), both_cores(), second_core(wanted := parse_formats(formats)) as render:
        results = evaluate(card, _file_or_parts(predictions))
        try:
            paths = write_folder(results, out, wanted, templates, render)
        finally:
            for line in as_lines(results):
                say(line)
            for gate in results.gates:
                say(f"{status_word(gate)}: {gate.title}. {gate.observed}. {gate.reason}".strip())
    _wrote(paths)
    if results.blocked:
        raise typer.Exit(BLOCKED)


@app.command()
def render(
    results: Annotated[Path, typer.Argument(help="A results.json, a report's PDF, or the folder of either.")],
    out: Out = None,
    formats: Formats = USUAL_FORMATS,
    templates: Templates = None,
) -> None:
    """Rebuild a report's documents from its results, without the predictions.

    \b
    Example:
      evalsheet render march/results.json --out march --format brief,xlsx
    """
    with _exit_codes(), both_cores():
        wanted, stored = parse_formats(formats), load(results)
        try:
            _wrote(write_folder(stored, out, wanted, templates))
        except InputError:
            raise
        except (LookupError, AssertionError, TypeError, ValueError) as error:
            raise InputError(Problem(str(results), "its records do not fit together.", NOT_OURS)) from error


@app.command()
def verify(
    path: Annotated[Path, typer.Argument(help="A report's folder, or its PDF alone.")],
    inputs: Annotated[
        Path | None, typer.Option(help="The card. Its files are checked, and the numbers recomputed.")
    ] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="With --inputs: the file, in place of the card's. Repeat it for parts.")
    ] = None,
    templates: Templates = None,
    trust: Annotated[
        list[Path] | None,
        typer.Option(help="A certificate of a signer, or of who issued theirs. Repeat it for several."),
    ] = None,
) -> None:
    """Check that a report is as it was written and, with --trust, who signed it. Exits 1 if it is not.

    \b
    Examples:
      evalsheet verify march
      evalsheet verify report.pdf --inputs card.yaml
      evalsheet verify march --trust validation.pem
    """
    from evalsheet.archive.verify import check_files, check_inputs, is_signed

    with _exit_codes():
        checked, faults = check_files(path)
        said = [f"These match the manifest: {', '.join(checked)}."]
        if trust and not faults:
            more, faults = _signatures().check_signatures(path, trust)
            said += more
        elif is_signed(path):
            said.append("The PDF is signed. Give --trust to check its signatures.")
        if inputs and not faults:
            more, faults = check_inputs(path, inputs, _file_or_parts(predictions), templates)
            said += more
    say("\n".join(faults or said), err=bool(faults))
    if faults:
        raise typer.Exit(MISMATCH)


@app.command()
def sign(
    folder: Annotated[Path, typer.Argument(help="A report's folder.")],
    key: Annotated[Path, typer.Option(help="A PKCS #12 file with your key and its certificate.")],
    reason: Annotated[str | None, typer.Option(help="What you sign for, such as Approved for release.")] = None,
    timestamp: Annotated[
        str | None, typer.Option(help="The address of a timestamp service. Without it, no network is used.")
    ] = None,
) -> None:
    """Sign a report's PDF, and with it the folder's other files. Several people can sign in turn.

    The key's password comes from EVALSHEET_KEY_PASSWORD, or is asked for.

    \b
    Example:
      evalsheet sign march --key validation.p12 --reason "Approved for release"
    """
    with _exit_codes():
        signatures, password = _signatures(), os.environ.get("EVALSHEET_KEY_PASSWORD")
        if password is None and sys.stdin.isatty():
            password = typer.prompt("The key's password", "", hide_input=True, show_default=False, err=True)
        who = signatures.sign(folder, key, password or "", reason, timestamp)
    say(f"Signed {folder} as {who}.")


@app.command()
def index(archive: Annotated[Path, typer.Argument(help="The folder that holds the reports' folders.")]) -> None:
    """Write index.html over an archive of reports.

    \b
    Example:
      evalsheet index reports
    """
    from evalsheet.archive.index import write_index

    with _exit_codes():
        _wrote([write_index(archive)])


@app.command()
def schema(name: Annotated[Literal["card", "results"], typer.Argument(help="Which one.")]) -> None:
    """Print the JSON Schema of the card, for an editor, or of results.json.

    \b
    Example:
      evalsheet schema card > card.schema.json
    """
    from evalsheet.schemas import card_schema, results_schema

    with _exit_codes():
        deliver(json.dumps(card_schema() if name == "card" else results_schema(), indent=1))


@app.command()
def metrics(task: Annotated[str | None, typer.Argument(help="Only this task's metrics.")] = None) -> None:
    """List the metric keys, which way is better, and what each means.

    \b
    Example:
      evalsheet metrics
    """
    from evalsheet.tasks import TASKS, find_task

    with _exit_codes():
        if task and task not in TASKS:
            raise InputError(Problem("TASK", f"there is no task {quote(task)}.", suggest(task, TASKS)))
        for name in [task] if task else TASKS:
            deliver(name)
            for metric in find_task(name).evaluation().metrics:
                deliver(f"  {metric.key:<26}{metric.better or '':<13}{metric.meaning}")


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        with showing_progress():
            yield
    except (InputError, OutputError) as error:
        say(str(error), err=True)
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else CANNOT_WRITE) from None
    except UnicodeEncodeError as error:
        if error.encoding == "utf-8":
            raise
        # All that we write is UTF-8, so this is a file's name on its way to the system.
        cause = f"no file can have this name in this locale, whose encoding is {sys.getfilesystemencoding()}."
        say(str(Problem(error.object, cause, "Set PYTHONUTF8=1, or use a UTF-8 locale.")), err=True)
        raise typer.Exit(BAD_INPUT) from None


def _signatures() -> ModuleType:
    if not find_spec("pyhanko"):
        raise InputError(
            Problem("signatures", "they need pyHanko.", 'In evalsheet\'s folder, run: pip install ".[sign]"')
        )
    return import_module("evalsheet.archive.signatures")


def _file_or_parts(paths: list[Path] | None) -> Path | list[Path] | None:
    """A lone file is recorded under its own hash, and not as a list of one part."""
    return paths[0] if paths and len(paths) == 1 else paths


def _wrote(paths: list[Path]) -> None:
    for path in paths:
        say(f"Wrote {path}")
