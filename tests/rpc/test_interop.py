"""Generated clients and servers against each protocol's own, with a log of every exchange.

The programs in `programs/` hold the assertions on what is said.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.projects import AHPGEN, execute
from tests.support.markdown import code_blocks
from tests.support.npm import cached_folder, npm_package, npm_tool
from tests.support.packages import write_package
from tests.support.real_sources import real_source

pytestmark = pytest.mark.interop

PROGRAMS = Path(__file__).with_name("programs")
PYGLS = "pygls==3.0.0"
ACP_SDK = "agent-client-protocol==1.2.0"
ON_OUR_PACKAGES = sorted(
    each.name for each in PROGRAMS.glob("*.py") if not re.search("sdk|pygls|tap", each.name)
)
WRONG_CODE = """\
import lsp
from lsp.rpc import Client, Server


class Wrong(Server):
    async def on_text_document_hover(self, params: lsp.Position) -> None: ...
    async def on_shutdown(self) -> int: return 1
    async def on_initialized(self) -> None: ...
    def on_exit(self) -> None: ...
    async def on_text_document_did_open(self, any_name: lsp.DidOpenTextDocumentParams) -> None: ...


async def call(client: Client) -> None:
    await client.text_document_did_close(text_document="a.py")
"""
WRONG_LINES = {6, 7, 8, 9, 14}


@pytest.fixture(scope="module")
def sources(shared):
    return {
        "lsp": shared / "lsp" / "metaModel.json",
        "mcp_ts": npm_package("@modelcontextprotocol/sdk") / "dist/esm/spec.types.d.ts",
        "mcp_schema": shared / "mcp" / "schema.json",
        "acp_schema": real_source("acp_v1"),
    }


@pytest.fixture(scope="module")
def packages(sources, tmp_path_factory):
    """One folder with a package for each source, made with no config, and our programs."""
    folder = tmp_path_factory.mktemp("packages")
    for name, source in {**sources, "shop": PROGRAMS.with_name("shop.ts")}.items():
        write_package([source], folder, package=name)
    for name in ON_OUR_PACKAGES:
        shutil.copy(PROGRAMS / name, folder)
    return folder


def installed(spec):
    """The folder of a package from PyPI and its dependencies, for `PYTHONPATH`."""

    def install(spec, folder):
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, spec]
        subprocess.run(command, check=True)

    return cached_folder(f"peers-{sys.implementation.cache_tag}", spec, install)


def program(name):
    return [sys.executable, PROGRAMS / f"{name}.py"]


@pytest.fixture
def exchange(sources, packages, tmp_path):
    def run(protocol, client, server, needs=None):
        """Run a client, which starts the server. Both must stay silent, and the log be valid."""
        log = tmp_path / "log.jsonl"
        path = os.pathsep.join(map(str, [packages, *([installed(needs)] if needs else [])]))
        printed = execute(*client, *program("tap"), log, *server, cwd=tmp_path, PYTHONPATH=path)
        assert "bad frame" not in printed
        frames = [json.loads(line)["frame"] for line in log.read_text().splitlines()]
        assert sum("result" in each for each in frames) >= 3
        validate = [*AHPGEN, "validate", "--log", log, "--source", sources[protocol]]
        assert "not checked" not in execute(*validate, cwd=tmp_path)

    return run


def test_our_lsp_client_gets_a_hover_and_diagnostics_from_pyright(exchange):
    exchange("lsp", program("lsp_client"), [npm_tool("pyright", "pyright-langserver"), "--stdio"])


def test_a_pygls_client_drives_our_server(exchange):
    exchange("lsp", program("pygls_client"), program("lsp_server"), needs=PYGLS)


@pytest.mark.parametrize("protocol", ["mcp_ts", "mcp_schema"])
def test_our_mcp_client_talks_to_the_sdks_server(exchange, protocol):
    exchange(protocol, program(f"{protocol}_client"), program("mcp_sdk_server"))


@pytest.mark.parametrize(("protocol", "mode"), [("mcp_ts", "legacy"), ("mcp_schema", "auto")])
def test_the_sdks_mcp_client_talks_to_our_server(exchange, protocol, mode):
    exchange(protocol, [*program("mcp_sdk_client"), mode], program(f"{protocol}_server"))


def test_our_acp_client_talks_to_the_sdks_agent(exchange):
    exchange("acp_schema", program("acp_client"), program("acp_sdk_agent"), needs=ACP_SDK)


def test_the_sdks_acp_client_talks_to_our_agent(exchange):
    exchange("acp_schema", program("acp_sdk_client"), program("acp_agent"), needs=ACP_SDK)


def test_the_manuals_language_client(packages, tmp_path):
    [shown] = [each for each in code_blocks("docs/json-rpc.md", "python") if "pyright" in each]
    path = os.pathsep.join([str(npm_tool("pyright", "pyright").parent), os.environ["PATH"]])
    printed = execute(sys.executable, "-c", shown, cwd=tmp_path, PATH=path, PYTHONPATH=packages)
    assert "answer: Literal[42]" in printed


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checkers_flag_wrong_signatures_and_nothing_else(packages, tmp_path, checker):
    folder = shutil.copytree(packages, tmp_path / "checked")
    (folder / "wrong.py").write_text(WRONG_CODE)
    if checker == "mypy":
        command = [sys.executable, "-m", "mypy", "--strict", "."]
    else:
        command = [npm_tool("pyright", "pyright"), "--warnings", "--pythonpath", sys.executable]
    printed = execute(*command, cwd=folder, status=1)
    places = re.findall(r"(\w+\.pyi?):(\d+)(?::\d+ -|:) (?:error|warning)", printed)
    assert {(name, int(line)) for name, line in places} == {
        ("wrong.py", line) for line in WRONG_LINES
    }, printed


@pytest.mark.parametrize(
    "check", [["ruff", "check"], ["ruff", "format", "--diff"], ["black", "--diff", "--check"]]
)
def test_linters_and_formatters_accept_the_modules(packages, check):
    modules = [*packages.glob("*/rpc.py"), *packages.glob("*/calls.py")]
    execute(sys.executable, "-m", *check, *modules, cwd=packages)
