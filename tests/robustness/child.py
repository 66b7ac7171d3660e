"""The real command line in a child process, which the kernel ends if it runs away."""

import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from ahpgen.targets import TARGETS
from tests.support import REPO

resource = pytest.importorskip("resource", reason="needs Unix's resource limits")

EVERY_TARGET = [flag for target in TARGETS for flag in ("--target", target)]
_LIMITS = {resource.RLIMIT_CPU: 120, resource.RLIMIT_CORE: 0}
if sys.platform == "linux":  # macOS does not enforce it.
    _LIMITS[resource.RLIMIT_AS] = 1 << 30


class Result(NamedTuple):
    status: int
    out: str
    err: str


def start(*arguments, cwd, prepare=None):
    """Start Python with these arguments. `prepare` runs in the child first."""

    def confine():
        for limit, value in _LIMITS.items():
            resource.setrlimit(limit, (value, value))
        if prepare:
            prepare()

    # Each of ruff's threads reserves address space, and it starts one for each core.
    env = os.environ | {"PYTHONPATH": str(REPO), "RAYON_NUM_THREADS": "1", "AHPGEN_TRACEBACK": "1"}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, cwd=cwd, env=env, preexec_fn=confine, text=True, **pipes)  # noqa: PLW1509


def finish(process):
    out, err = process.communicate()
    assert "Traceback" not in err, err[-2000:]
    return Result(process.returncode, out, err)


def ahpgen(*arguments, cwd, status=0, prepare=None):
    result = finish(start("-m", "ahpgen", *arguments, cwd=cwd, prepare=prepare))
    assert result.status == status, (result.out + result.err)[-2000:]
    return result
