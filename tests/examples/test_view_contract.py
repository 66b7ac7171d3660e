"""Every declaration of a view against every kind of request."""

import itertools
import os
import subprocess
import sys

import pytest

from examples.view_contract.admission import admit
from tests.support import REPO
from tests.support.markdown import code_blocks
from view_contract import (
    DecodeError,
    EncodeError,
    PromptRequest,
    View,
    ViewCapabilities,
    decode,
    dumps,
    encode,
)

EXAMPLE = REPO / "examples" / "view_contract"
CAPABILITIES = (
    "environmentNone",
    "skills",
    "functionTools",
    "functionResultImages",
    "toolSearch",
    "stdioMcp",
)
DECLARATIONS = [
    dict(zip(CAPABILITIES, flags, strict=True))
    for flags in itertools.product((False, True), repeat=len(CAPABILITIES))
]
EVERYTHING = dict.fromkeys(CAPABILITIES, True)
NO_WORKSPACE = {"strictResume": True, "disableExecutionEnvironment": True}


def workspace(request=(), **local):
    local = {"workspaceDirectory": "/project", "networkAccess": "enabled", **local}
    return {"strictResume": True, "localEnvironment": local, **dict(request)}


def installed(server, **entry):
    return {"installationRoot": "/opt/mcp", "packageRoot": "pkg", "server": server, **entry}


def stdio(name="files", **fields):
    return {"type": "stdio", "name": name, "command": "serve", **fields}


def http(name="web", **fields):
    return {"type": "http", "name": name, "url": "https://example.com/mcp", **fields}


def answer(declared, request):
    return admit(decode(View, {"capabilities": declared}), decode(PromptRequest, request))


def unsupported(feature):
    return {"outcome": "unsupported", "feature": feature}


def invalid(field):
    return {"outcome": "invalid", "field": field}


ADMITTED = {"outcome": "admitted"}
HANDOFF = {"outcome": "handoffRefused", "server": "files"}
FIRST_SERVER = "localEnvironment.mcp[0].server"
BAD_PATHS = ("project", "", "/project/", "/project/../etc", "//project", "/a//b", "/a/./b", "/a\0")

# A request, the capabilities that it needs in the order of the checks, and its answer with them.
KINDS = {
    "plain": (workspace(), [], ADMITTED),
    "empty lists": (workspace({"functionTools": []}, skills=[], allowedDomains=[]), [], ADMITTED),
    "environment none": (NO_WORKSPACE, ["environmentNone"], ADMITTED),
    "skills": (workspace(skills=["pdf"]), ["skills"], ADMITTED),
    "function tools": (workspace({"functionTools": ["add"]}), ["functionTools"], ADMITTED),
    "tool search": (workspace({"toolSearch": True}), ["toolSearch"], ADMITTED),
    "stdio": (workspace(mcp=[installed(stdio())]), ["stdioMcp"], ADMITTED),
    "stdio with a null": (workspace(mcp=[installed(stdio(cwd=None))]), ["stdioMcp"], ADMITTED),
    "http with a secret": (workspace(mcp=[installed(http(), bearerToken="s")]), [], ADMITTED),
    "resolved capabilities": (workspace(capabilities=True, capabilityRoot="/c"), [], ADMITTED),
    "all at once": (
        workspace(
            {"functionTools": ["add"], "toolSearch": True}, skills=["pdf"], mcp=[installed(stdio())]
        ),
        ["skills", "functionTools", "toolSearch", "stdioMcp"],
        ADMITTED,
    ),
    "neither root": ({"strictResume": True}, [], invalid("localEnvironment")),
    "both roots": (workspace(NO_WORKSPACE), ["environmentNone"], invalid("localEnvironment")),
    "lenient resume": (workspace({"strictResume": False}), [], unsupported("lenientResume")),
    "no word on resume": (
        {"disableExecutionEnvironment": True},
        ["environmentNone"],
        unsupported("lenientResume"),
    ),
    "unresolved": (workspace(capabilities=True), [], unsupported("unresolvedCapabilities")),
    "domains": (workspace(allowedDomains=["example.com"]), [], unsupported("restrictedNetwork")),
    **{
        f"network {access}": (workspace(networkAccess=access), [], unsupported("restrictedNetwork"))
        for access in ("restricted", "disabled", "a future mode")
    },
    "stdio with variables": (workspace(mcp=[installed(stdio(envVars=["KEY"]))]), [], HANDOFF),
    "stdio with a bearer": (workspace(mcp=[installed(stdio(), bearerToken="s")]), [], HANDOFF),
    "credentialed stdio in second place": (
        workspace(mcp=[installed(stdio("first")), installed(stdio(envVars=["KEY"]))]),
        ["stdioMcp"],
        HANDOFF,
    ),
    **{
        f"workspace {path!r}": (
            workspace(workspaceDirectory=path),
            [],
            invalid("localEnvironment.workspaceDirectory"),
        )
        for path in BAD_PATHS
    },
    **{
        kind: (workspace(mcp=[entry]), [], invalid(FIRST_SERVER + field))
        for kind, entry, field in [
            ("stdio with headers", installed(stdio(httpHeaders={"a": "s"})), ""),
            ("relative folder", installed(stdio(), installationRoot="opt"), ""),
            ("no command", installed(stdio(command="")), ".command"),
            ("unknown transport", installed({"type": "carrier pigeon"}), ".type"),
            ("empty name", installed(http("")), ".name"),
            ("padded name", installed(stdio(" files")), ".name"),
        ]
    },
    "repeated name": (
        workspace({"mcpHttpServers": [http("files")]}, mcp=[installed(stdio())]),
        [],
        invalid(f"{FIRST_SERVER}.name"),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_all_64_declarations(kind):
    request, needs, answer_if_met = KINDS[kind]
    assert len(DECLARATIONS) == 64
    for declared in DECLARATIONS:
        unmet = [each for each in needs if not declared[each]]
        expected = unsupported(unmet[0]) if unmet else answer_if_met
        assert expected.items() <= encode(answer(declared, request)).items(), declared


@pytest.mark.parametrize("capability", CAPABILITIES)
def test_each_capability_must_be_declared(capability):
    others = {name: True for name in CAPABILITIES if name != capability}
    for declared in (others, {**others, capability: None}, {**others, capability: 1}):
        with pytest.raises(DecodeError, match=capability):
            decode(ViewCapabilities, declared)


def test_a_view_built_in_code_is_checked_too():
    with pytest.raises(TypeError, match="stdio_mcp"):
        ViewCapabilities(skills=True)
    view = decode(View, {"capabilities": EVERYTHING})
    view.capabilities.skills = None
    with pytest.raises(EncodeError, match="skills"):
        admit(view, decode(PromptRequest, workspace()))


def test_aliases_count_http_servers_and_are_frozen():
    servers = [stdio("a", args=["-v"], cwd="src"), http(), stdio("b", cwd="/srv"), stdio("c")]
    request = decode(
        PromptRequest,
        workspace({"mcpHttpServers": [http("public")]}, mcp=list(map(installed, servers))),
    )
    plan = admit(decode(View, {"capabilities": EVERYTHING}), request)
    request.local_environment.mcp[0].server.args.append("--later")
    assert [(x.name, x.alias, x.command, x.args, x.cwd) for x in plan.stdio_aliases] == [
        ("a", "/.oac/bin/oac-mcp-1", "serve", ["-v"], "/opt/mcp/pkg/src"),
        ("b", "/.oac/bin/oac-mcp-3", "serve", [], "/srv"),
        ("c", "/.oac/bin/oac-mcp-4", "serve", [], "/opt/mcp/pkg"),
    ]
    assert encode(plan.root) == {"kind": "workspace", "workingDirectory": "/project"}


def test_the_empty_root():
    assert encode(answer(EVERYTHING, NO_WORKSPACE).root) == {
        "kind": "empty",
        "workingDirectory": "/.oac/home/work",
        "readOnly": True,
        "executable": False,
    }


def test_no_credential_or_variable_reaches_the_plan(monkeypatch):
    monkeypatch.setenv("HOME", "/hush")
    request = workspace(
        {"mcpHttpServers": [http("public", httpHeaders={"key": "hush"})], "env": {"A": "hush"}},
        mcp=[installed(http(), bearerToken="hush"), installed(stdio(), futureKey="hush")],
    )
    plan = answer(EVERYTHING, request)
    assert "hush" not in dumps(plan)
    assert plan.environment == answer(EVERYTHING, NO_WORKSPACE).environment
    assert plan.environment.keys() == {"HOME", "PATH", "TMPDIR", "LANG"}


def test_the_tutorial():
    [code], [printed] = (code_blocks(EXAMPLE / "README.md", tag) for tag in ("python", "text"))
    environment = os.environ | {"PYTHONPATH": str(EXAMPLE / "generated" / "python")}
    command = [sys.executable, "-c", code]
    assert subprocess.check_output(command, cwd=EXAMPLE, env=environment, text=True) == printed
