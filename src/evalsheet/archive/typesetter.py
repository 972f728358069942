"""A second process, which loads the drawing and typesetting libraries while the first is busy with the rows."""

import gc
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import BufferingHandler
from multiprocessing.connection import Connection, wait
from pathlib import Path

from evalsheet.cores import both_cores
from evalsheet.documents.formats import TYPESET, Files, Renderer, render_files
from evalsheet.errors import OutputError
from evalsheet.results import Results
from evalsheet.tasks.stored import parse_results

STOPPED = (
    "The process that makes the HTML and the PDF was stopped, perhaps for lack of memory. "
    "Run again, or make them from results.json with `evalsheet render`."
)
_log = logging.getLogger("evalsheet")


@contextmanager
def second_core(formats: list[str]) -> Iterator[Renderer]:
    has_work = TYPESET & set(formats) and "evalsheet.documents.html" not in sys.modules
    render: Renderer = render_files
    with ExitStack() as stack:
        if has_work and os.cpu_count() != 1:
            # Some hosts, such as AWS Lambda, lack the semaphores that a pool needs, and so count as one core.
            with suppress(OSError, NotImplementedError):
                render = stack.enter_context(_second_process(formats))
        yield render


@contextmanager
def _second_process(formats: list[str]) -> Iterator[Renderer]:
    def render(results: Results, formats: list[str], templates: Path | None) -> Files:
        _log.info("Making the documents")
        try:
            stored = results.model_dump_json()
            warmed_up.result()
            files, warnings = pool.submit(_render, stored, formats, templates).result()
        except BrokenExecutor:
            others = render_files(results, [name for name in formats if name not in TYPESET])
            return Files(others.by_name, OutputError(STOPPED))
        for warning in warnings:
            _log.warning(warning)
        return files

    # A new interpreter would otherwise take a file in the working directory, such as random.py, for a library.
    os.environ["PYTHONSAFEPATH"] = "1"
    dismissed, dismiss = multiprocessing.Pipe(duplex=False)
    with (
        dismissed,
        dismiss,
        tempfile.TemporaryDirectory(prefix="evalsheet-", ignore_cleanup_errors=True) as scratch,
        ProcessPoolExecutor(1, initializer=_begin, initargs=(dismissed, scratch)) as pool,
    ):
        try:
            warmed_up = pool.submit(_warm_up, formats)
            yield render
        finally:
            # The pool would wait for work that is no longer wanted.
            dismiss.send(None)


def _begin(dismissed: Connection, scratch: str) -> None:
    gc.disable()
    # WeasyPrint copies fonts to a temporary folder, which it cannot remove if this process is ended part way.
    tempfile.tempdir = scratch
    # Ctrl-C and `timeout` signal both processes. This one ends when the first does, once it has cleaned up.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_first, args=(dismissed, scratch), daemon=True).start()


def _end_with_the_first(dismissed: Connection, scratch: str) -> None:
    """A first process that is killed can neither dismiss this one nor clean up after it."""
    first = multiprocessing.parent_process()
    assert first
    wait([dismissed, first.sentinel])
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _warm_up(formats: list[str]) -> None:
    from evalsheet.documents.warm_up import warm_up

    warm_up(for_pdf=bool({"pdf", "brief"} & set(formats)))


def _render(stored: str, formats: list[str], templates: Path | None) -> tuple[Files, list[str]]:
    """The files, and the warnings for the first process to print."""
    warnings = BufferingHandler(1000)
    warnings.setLevel(logging.WARNING)
    _log.handlers = [warnings]
    with both_cores():
        files = render_files(parse_results(stored.encode(), "the results"), formats, templates)
    return files, [record.getMessage() for record in warnings.buffer]
