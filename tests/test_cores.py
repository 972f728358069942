import os
import signal
import sys
from multiprocessing import Pipe

import pytest

from evalsheet.cores import both_cores, share

needs_a_helper = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) == 1,
    reason="only Linux forks, and only with a core to spare",
)


def with_the_helper_on_the_last(last):
    """Five jobs. The first waits until the last has begun, which only a helper can bring about."""
    began, begin = Pipe(duplex=False)

    def job(number):
        if number == 0:
            assert began.poll(30)
        if number == 4:
            begin.send(None)
            last()
        return number, os.getpid()

    with began, begin, both_cores():
        return share(job, range(5))


def test_unless_it_is_allowed_nothing_forks():
    assert share(lambda number: (number, os.getpid()), range(3)) == [(number, os.getpid()) for number in range(3)]


@needs_a_helper
def test_two_processes_give_each_answer_once_and_in_order():
    numbers, processes = zip(*with_the_helper_on_the_last(lambda: None), strict=True)
    assert numbers == (0, 1, 2, 3, 4)
    assert processes[0] == os.getpid() != processes[-1]
    with pytest.raises(ProcessLookupError):
        os.kill(processes[-1], 0)


@needs_a_helper
def test_the_jobs_of_a_helper_that_is_killed_are_done_again():
    first = os.getpid()
    answers = with_the_helper_on_the_last(lambda: os.getpid() == first or os.kill(os.getpid(), signal.SIGKILL))
    assert answers == [(number, first) for number in range(5)]


@needs_a_helper
def test_an_error_in_the_helper_is_raised_in_the_first():
    with pytest.raises(ZeroDivisionError):
        with_the_helper_on_the_last(lambda: 1 / 0)


def test_a_host_that_refuses_to_fork_still_gets_its_answers(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse, raising=False)
    with both_cores():
        assert share(abs, [-1, -2, -3]) == [1, 2, 3]


def test_more_jobs_than_a_pipe_holds_are_all_done():
    with both_cores():
        assert share(abs, range(70_000)) == list(range(70_000))
