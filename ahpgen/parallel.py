"""Runs independent jobs on several cores. The outcome is that of running them in order.

A fork shares the protocol at no cost. `multiprocessing` takes longer to import than it would save.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TypeVar

T = TypeVar("T")

_MAX_FORKS = 3


def run_all(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Return the results of up to 256 jobs, which must have no effects and may be run twice."""
    done: dict[int, T] = {}
    if forks := min(len(jobs) - 1, _spare_cores(), _MAX_FORKS):
        with suppress(OSError), ExitStack() as stack:
            queue = stack.enter_context(_queue_of(len(jobs)))
            answers = [stack.enter_context(_forked_worker(jobs, queue)) for _ in range(forks)]
            done |= _work(jobs, queue)
            for answer in answers:
                with suppress(EOFError, pickle.UnpicklingError):
                    done |= pickle.load(answer)
    # Whatever failed, for any reason, is done again here. So the first error is the one raised.
    return [done[index] if index in done else job() for index, job in enumerate(jobs)]


def _spare_cores() -> int:
    # A fork is safe only on Linux, and only where no other thread may hold a lock.
    if sys.platform == "linux":
        with suppress(OSError):
            if len(os.listdir("/proc/self/task")) == 1:
                return len(os.sched_getaffinity(0)) - 1
    return 0


@contextmanager
def _queue_of(count: int) -> Iterator[BinaryIO]:
    """A pipe with a byte for each job. Whoever reads the byte has the job."""
    reading, writing = os.pipe()
    with open(reading, "rb", buffering=0) as queue:
        with open(writing, "wb") as end:
            end.write(bytes(range(count)))
        yield queue


def _work(jobs: Sequence[Callable[[], T]], queue: BinaryIO) -> dict[int, T]:
    done = {}
    with suppress(Exception):
        while taken := queue.read(1):
            done[taken[0]] = jobs[taken[0]]()
    return done


@contextmanager
def _forked_worker(jobs: Sequence[Callable[[], T]], queue: BinaryIO) -> Iterator[BinaryIO]:
    reading, writing = os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb") as end:
            if (pid := os.fork()) == 0:
                try:
                    answer.close()
                    pickle.dump(_work(jobs, queue), end)
                    end.close()
                finally:
                    os._exit(0)
        try:
            yield answer
        except BaseException:
            os.kill(pid, signal.SIGINT)
            raise
        finally:
            answer.close()
            os.waitpid(pid, 0)
