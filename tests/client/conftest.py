"""Runs `async def` tests, each in its own loop, and fails one that leaves anything behind."""

import asyncio
import gc
import inspect

import pytest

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
