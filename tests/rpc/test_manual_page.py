"""The programs of docs/json-rpc.md. `test_interop.py` runs the one that needs pyright."""

import shlex
import sys

import ahpgen
from tests.cli.projects import AHPGEN, execute, write_tree
from tests.support.markdown import code_blocks

PAGE = "docs/json-rpc.md"


def test_the_shop(tmp_path):
    [source], [commands], [printed] = (code_blocks(PAGE, kind) for kind in ("ts", "sh", "text"))
    server, client, _, raw = code_blocks(PAGE, "python")
    write_tree(tmp_path, {"shop.ts": source, "server.py": server})
    execute(*AHPGEN, *shlex.split(commands.splitlines()[0])[1:], cwd=tmp_path)
    for program, expected in ((client, printed), (raw, "")):
        command = [sys.executable, "-W", "error", "-c", program]
        assert execute(*command, cwd=tmp_path, PYTHONPATH="generated/python") == expected


def test_the_config(tmp_path):
    source = """
        export interface Job { name: string }
        export type Message =
          | { jsonrpc: "2.0"; id: number; method: "job/list" }
          | { jsonrpc: "2.0"; method: "job/abort"; params: { call: number; why: string } };
    """
    [section] = code_blocks(PAGE, "yaml")
    write_tree(tmp_path, {"jobs.ts": source, "ahpgen.yaml": f"sources: jobs.ts\n{section}"})
    warnings = []
    protocol = ahpgen.load(config=tmp_path / "ahpgen.yaml", on_warning=warnings.append)
    assert (protocol.rpc.cancellation.key, warnings) == ("call", [])
