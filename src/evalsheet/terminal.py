"""What the command prints: messages, warnings and, on a terminal only, a line of progress."""

import io
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TextIO

from evalsheet.errors import OutputError
from evalsheet.text import printable

_STAND_INS = {
    "−": "-", "–": "-", "·": "-", "≥": ">=", "≤": "<=", "±": "+/-", "×": "x", "²": "^2", "†": "*", "‡": "**",
    "’": "'", "“": '"', "”": '"', "…": "...", "\ufffd": "?",
}  # fmt: skip


def say(text: str, *, err: bool = False) -> None:
    _Progress.clear()
    print(printable(text), file=sys.stderr if err else sys.stdout)


def deliver(text: str) -> None:
    """Print what a command was run for. Unlike a message it must arrive, unless its reader has had enough."""
    say(text)
    if isinstance(sys.stdout, _Forgiving) and sys.stdout.fault:
        raise OutputError(f"Cannot write to standard output: {sys.stdout.fault}.")


@contextmanager
def forgiving_streams() -> Iterator[None]:
    """Within this, nothing that is printed can stop a command or change its exit code."""
    # A closed stream's number would go to the next file or pipe that is opened, and stray prints would land in that.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    with redirect_stdout(_Forgiving(sys.stdout)), redirect_stderr(_Forgiving(sys.stderr)):
        yield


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


class _Forgiving(io.StringIO):
    """Passes text to a stream that may be closed, full, left by its reader, or unable to encode it."""

    def __init__(self, stream: TextIO | None) -> None:
        super().__init__()
        self.stream = stream
        self.fault = None if stream else "it is closed"

    def isatty(self) -> bool:
        return bool(self.stream and self.stream.isatty())

    def write(self, text: str) -> int:
        if self.stream:
            try:
                self.stream.write(_encodable(text, self.stream.encoding or "utf-8"))
                self.stream.flush()
            except OSError as error:
                self.fault = None if isinstance(error, BrokenPipeError) else error.strerror
                # What is still buffered would fail again as Python exits, and make the exit code 120.
                with Path(os.devnull).open("wb") as nowhere:
                    os.dup2(nowhere.fileno(), self.stream.fileno())
        return len(text)


def _encodable(text: str, encoding: str) -> str:
    """A sign that the encoding lacks is spelt in ASCII, and a letter is escaped, so that names still differ."""
    lacking = {ord(sign): plain for sign, plain in _STAND_INS.items() if not sign.encode(encoding, "ignore")}
    # Typer knows this for a stream of text by the TypeError that bytes raise here.
    return str.translate(text, lacking).encode(encoding, "backslashreplace").decode(encoding)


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
        sys.stderr.write(printable(line))

    @classmethod
    def clear(cls) -> None:
        if cls.width:
            sys.stderr.write(f"\r{' ' * cls.width}\r")
            cls.width = 0
