"""Sharing a list of jobs with a forked copy of this process, which starts with everything loaded and read."""

import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn, TypeVar

MANY_SMALL_JOBS = 12
"""Enough groups or classes to repay a fork."""
MANY_ROWS = 200_000
"""Enough for a single pass over them to repay one."""
Item = TypeVar("Item")
Answer = TypeVar("Answer")
_may_fork = ContextVar("may_fork", default=False)


@contextmanager
def both_cores(*, wanted: bool = True) -> Iterator[None]:
    """Within this, `share` forks. That is safe only on Linux, and only if no other thread may hold a lock."""
    token = _may_fork.set(wanted and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1)
    try:
        yield
    finally:
        _may_fork.reset(token)


def share(job: Callable[[Item], Answer], items: Sequence[Item], *, fewest: int = 2) -> list[Answer]:
    """The job's answer for each item. This process starts at the first, and a helper at the last, until they meet.

    The job must change nothing that outlasts it. Whatever the helper fails at is done again here, where it can raise.
    Under the `fewest` items, a fork would cost more than it saves.
    """
    first, last = list[Answer](), list[Answer]()
    if _may_fork.get() and len(items) >= fewest:
        with _tickets(len(items) - 1) as tickets, _helper(job, items, tickets) as helper:
            first = [job(items[0]), *map(job, _while_they_last(tickets, items[1:]))]
            with suppress(EOFError, OSError):
                last = helper.recv()
    return [*first, *map(job, items[len(first) : len(items) - len(last)]), *reversed(last)]


@contextmanager
def _tickets(count: int) -> Iterator[int]:
    """A pipe with a byte for each job, which only one process can take."""
    tickets, inlet = os.pipe()
    os.set_blocking(inlet, False)
    os.write(inlet, bytes(count))
    os.close(inlet)
    try:
        yield tickets
    finally:
        os.close(tickets)


def _while_they_last(tickets: int, items: Iterable[Item]) -> Iterator[Item]:
    return (item for item in items if os.read(tickets, 1))


@contextmanager
def _helper(job: Callable[[Item], Answer], items: Sequence[Item], tickets: int) -> Iterator[Connection]:
    ours, theirs = Pipe()
    process = None
    # Python counts Arrow's idle threads, though Arrow prepares them for a fork. A host may also refuse to fork.
    with theirs, warnings.catch_warnings(action="ignore"), suppress(OSError):
        if not (process := os.fork()):
            ours.close()
            _help(map(job, _while_they_last(tickets, reversed(items))), theirs)
    try:
        yield ours
    finally:
        ours.close()
        if process:
            with suppress(ChildProcessError):
                os.waitpid(process, 0)


def _help(answers: Iterator[Answer], first: Connection) -> NoReturn:
    def end_with_the_first() -> None:
        first.poll(None)
        os._exit(0)

    try:
        logging.disable(logging.INFO)  # The line of progress is the first's.
        threading.Thread(target=end_with_the_first).start()
        first.send(list(answers))
    finally:
        os._exit(0)
