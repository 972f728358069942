"""Arguments, messages and exit codes."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from evalsheet.archive.folder import parse_formats
from evalsheet.errors import InputError, OutputError, Problem, quote, suggest
from evalsheet.pipeline import evaluate
from evalsheet.results import FORMATS
from evalsheet.text import printable
from evalsheet.version import __version__

CANNOT_WRITE, BAD_INPUT = 1, 2

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"evalsheet {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn a file of predictions and a model card into an evaluation report."""
    # Imports and page layout make millions of long-lived objects; looking for garbage less often saves a sixth.
    gc.set_threshold(100_000)


@app.command()
def report(
    card: Annotated[Path, typer.Argument(help="The model card, in YAML.")],
    predictions: Annotated[
        Path | None, typer.Argument(help="A CSV, Parquet or JSON Lines file, in place of the card's.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to.", show_default="reports/NAME-VERSION-FINGERPRINT")
    ] = None,
    formats: Annotated[str, typer.Option("--format", help="Which files to write.")] = ",".join(FORMATS),
) -> None:
    """Write report.html, report.pdf and results.json.

    \b
    Examples:
      evalsheet report card.yaml
      evalsheet report card.yaml march.parquet --out march --format html,json
    """
    with _exit_codes():
        wanted = parse_formats(formats)
        results = evaluate(card, predictions)
        paths = results.write(out, wanted)
    _say(results.summary.verdict)
    for path in paths:
        _say(f"Wrote {path}")


@app.command()
def metrics(task: Annotated[str | None, typer.Argument(help="Only this task's metrics.")] = None) -> None:
    """List the metric keys, which way is better, and what each means."""
    from evalsheet.tasks import TASKS

    with _exit_codes():
        if task and task not in TASKS:
            raise InputError(Problem("TASK", f"there is no task {quote(task)}.", suggest(task, TASKS)))
    for name in [task] if task else TASKS:
        _say(name)
        for metric in TASKS[name].metrics:
            _say(f"  {metric.key:<26}{metric.better or '':<13}{metric.meaning}")


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        yield
    except (InputError, OutputError) as error:
        _say(str(error), err=True)
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else CANNOT_WRITE) from None


def _say(text: str, *, err: bool = False) -> None:
    # A pipe on Windows cannot encode every name, and that is no reason to fail a finished run.
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    typer.echo(printable(text).encode(encoding, "replace").decode(encoding), err=err)
