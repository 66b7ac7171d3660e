"""Runs `async def` tests, each in its own loop, and fails one that leaves anything behind."""

import asyncio
import gc
import inspect
import io
import os
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import vscode_host

HANG_SECONDS = 30
SLOW_HANG_SECONDS = 180
"""For a test that is marked as taking long, or that starts VS Code's code."""
CLEAN_UP_SECONDS = 5


def time_limit(item):
    is_slow = any(item.get_closest_marker(name) for name in ("slow", "interop"))
    return SLOW_HANG_SECONDS if is_slow or item.path.name.startswith("inside_") else HANG_SECONDS


def where_tasks_wait():
    report = io.StringIO()
    for task in asyncio.all_tasks():
        frames = []
        step = task.get_coro()
        while frame := getattr(step, "cr_frame", None):
            frames.append((frame, frame.f_lineno))
            step = step.cr_await
        print(f"{task.get_name()}:", file=report)
        report.writelines(traceback.StackSummary.extract(frames).format())
    return report.getvalue()


@contextmanager
def watchdog(seconds):
    """Goes by a thread's clock, since some tests move the loop's."""
    loop, test = asyncio.get_running_loop(), asyncio.current_task()
    finished, reports = threading.Event(), []

    def interrupt():
        if not finished.is_set():
            reports.append(where_tasks_wait())
            test.cancel()

    def watch():
        # Again and again, since a test's own clean-up may hang as well.
        wait = seconds
        while not finished.wait(wait):
            loop.call_soon_threadsafe(interrupt)
            wait = CLEAN_UP_SECONDS

    thread = threading.Thread(target=watch, name="watchdog")
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        if reports:
            pytest.fail(f"hung for {seconds} s\n{reports[0]}", pytrace=False)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}

    async def run():
        unhandled = []
        asyncio.get_running_loop().set_exception_handler(lambda _, what: unhandled.append(what))
        with watchdog(time_limit(pyfuncitem)):
            await test(**arguments)
        assert asyncio.all_tasks() == {asyncio.current_task()}
        gc.collect(1)
        assert unhandled == []

    asyncio.run(run())
    return True


@pytest.fixture
def vscode(tmp_path):
    """Starts VS Code's host in a `with` block. Only for files that `test_vscode_host.py` runs."""
    return lambda: vscode_host.running(Path(os.environ["VSCODE_HOST"]), tmp_path / "host")


@pytest.fixture
def vscode_url(vscode):
    with vscode() as url:
        yield url
