"""Each program runs in a process of its own, since one with threads never forks."""

import os
import sys

import pytest

from tests.cli.projects import execute
from tests.support import REPO

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

PRELUDE = """
import os, threading
from ahpgen.parallel import run_all

parent = os.getpid()
reading, writing = os.pipe()

def in_fork(action):
    '''Two jobs, of which the parent can finish neither until a fork has begun one.'''
    def job():
        if os.getpid() == parent:
            os.write(writing, os.read(reading, 1))
            return "parent"
        os.write(writing, b"x")
        return action()
    return [job, job]
"""


def run(program):
    return execute(sys.executable, "-c", PRELUDE + program, cwd=REPO).strip()


def test_results_keep_their_order():
    assert run("print(run_all([lambda n=n: n for n in range(9)]))") == str(list(range(9)))


def test_a_large_result_comes_back_from_a_fork():
    assert run("print(max(map(len, run_all(in_fork(lambda: 'x' * 10**6)))))") == "1000000"


@pytest.mark.parametrize("failure", ["1 / 0", "os._exit(1)", "threading.Lock()"])
def test_what_a_fork_cannot_deliver_is_done_again(failure):
    assert run(f"print(run_all(in_fork(lambda: {failure})))") == "['parent', 'parent']"


def test_the_first_error_in_order_is_raised_and_no_fork_is_left():
    program = """
try:
    run_all([int, lambda: int("first"), lambda: int("second"), lambda: int("third")])
except ValueError as error:
    print(str(error).split()[-1])
try:
    os.wait()
except ChildProcessError:
    print("alone")
"""
    assert run(program).split() == ["'first'", "alone"]


@pytest.mark.parametrize(
    "obstacle",
    [
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\nos.fork = None",
        "def refuse(): raise BlockingIOError\nos.fork = refuse",
    ],
)
def test_without_a_fork_the_jobs_run_in_place(obstacle):
    assert run(f"{obstacle}\nprint(run_all([os.getpid] * 3) == [parent] * 3)") == "True"
