"""Runs `async def` tests, each in its own loop, and fails one that leaves anything behind."""

import asyncio
import gc
import inspect
import os
from pathlib import Path

import pytest

from tests.support import vscode_host

HANG_SECONDS = 180


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}

    async def run():
        unhandled = []
        asyncio.get_running_loop().set_exception_handler(lambda _, what: unhandled.append(what))
        async with asyncio.timeout(HANG_SECONDS):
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
