"""What the command prints: messages, warnings and, on a terminal only, a line of progress."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from evalsheet.text import printable


def say(text: str, *, err: bool = False) -> None:
    _Progress.clear()
    typer.echo(_encodable(text, err=err), err=err)


@contextmanager
def showing_progress() -> Iterator[None]:
    logger, handler = logging.getLogger("evalsheet"), _Progress()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        _Progress.clear()


def _encodable(text: str, *, err: bool) -> str:
    # A pipe on Windows cannot encode every name, and that is no reason to fail a finished run.
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)


class _Progress(logging.Handler):
    """Each step is written over the one before."""

    width = 0

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            say(f"Warning: {record.getMessage()}", err=True)
            return
        self.clear()
        line = " ".join(record.getMessage().split())[: shutil.get_terminal_size().columns - 5] + "..."
        _Progress.width = len(line)
        typer.echo(_encodable(line, err=True), err=True, nl=False)

    @classmethod
    def clear(cls) -> None:
        if cls.width:
            typer.echo(f"\r{' ' * cls.width}\r", err=True, nl=False)
            cls.width = 0
