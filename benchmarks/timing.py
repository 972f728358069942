"""Run a process, and measure it from outside. For Linux and macOS."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from statistics import median
from typing import NamedTuple

import psutil

EVALSHEET = sys.executable, "-m", "evalsheet"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    """The peak of the largest process."""


def measure(*command, exits=(0,)):
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in exits:
        raise RuntimeError(errors.decode())
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure_together(*command, exits=(0,)):
    """With the peak of all the command's processes together, looked at twenty times a second."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(measure, *command, exits=exits)
        while not running.done():
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in psutil.Process().children(recursive=True)))
            time.sleep(0.05)
    return Cost(running.result().seconds, peak / 2**20)


def in_turn(commands, rounds, exits=(0,), measure=measure):
    """Each command's medians. Taking turns spreads any change in the machine's speed over them all."""
    costs = [[measure(*command, exits=exits) for command in commands] for _ in range(rounds)]
    return [Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*costs, strict=True)]


def elsewhere(function, *arguments):
    """In a new process, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def save(name, *arguments):
    from benchmarks import jobs

    return jobs.save(getattr(jobs, name), *arguments)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
