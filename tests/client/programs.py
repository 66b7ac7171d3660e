"""Runs the examples, and the programs in the manual, as their users would."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE

from tests.support import REPO
from tests.support.markdown import code_blocks

EXAMPLES = REPO / "examples" / "client"
TOKEN = "gho_not_a_real_token"


async def run_python(*arguments, typed="", status=0, **variables):
    roots = ("client", "client/mcp_config/generated/python", "generated/python")
    folders = os.pathsep.join(str(REPO / each) for each in roots)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-X", "dev", *arguments),
        env=os.environ | {"PYTHONPATH": folders, **variables},
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
    )
    printed, errors = await process.communicate(typed.encode())
    # Development mode remarks on each step of the loop that a busy machine slows down.
    errors = [line for line in errors.decode().splitlines() if not line.startswith("Executing <")]
    assert (process.returncode, errors) == (status, [])
    return printed.decode().replace(os.linesep, "\n")


async def run_readme(url, resource, *, blocking=False):
    """The README's program or its twin, with a token for `resource` and a user who says yes."""
    program, twin = code_blocks("client/README.md", "python")
    if blocking:
        program = program[: program.index("async def main")] + twin
    program = program.replace("https://api.github.com", resource)
    return await run_python("-c", program, url, typed="y\n", GITHUB_TOKEN=TOKEN)
