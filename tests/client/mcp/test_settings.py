"""The `mcpServers` of a settings file."""

import asyncio
import json

import pytest

from ahp_client.mcp import McpConfigError, McpServers
from ahp_client.mcp._child import _batch_line
from ahp_mcp_config import encode
from tests.client.mcp.support import SECRET, data, local, names, plain, servers_file
from tests.client.scripts import posix_only


@posix_only
async def test_what_a_program_is_started_with(tmp_path, monkeypatch):
    monkeypatch.setenv("APPLICATION_SECRET", "not for servers")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "sub").mkdir()
    env = {"DATA": "${workspace}/data", "REGION": "eu-central-1", "KEY": SECRET, "HOME": None}
    config = plain("${workspace}/a b", "${other}", cwd="sub", env=env, public_env=["REGION"])
    async with local(tmp_path, {"p": config}) as servers:
        about = await data(servers, "p__about")
    assert (about["args"], about["cwd"]) == ([f"{tmp_path}/a b", "${other}"], f"{tmp_path}/sub")
    assert {name: about["env"].get(name) for name in [*env, "APPLICATION_SECRET"]} == {
        "DATA": f"{tmp_path}/data",
        "REGION": "eu-central-1",
        "KEY": "[redacted]",
        "HOME": None,
        "APPLICATION_SECRET": None,
    }
    assert SECRET not in repr(config)


async def test_a_bad_entry_is_located_and_costs_only_itself(tmp_path):
    path = tmp_path / "settings.json"
    entries = {
        "good": encode(plain(tools=["about"])) | {"type": "stdio"},
        "off": {"command": "x", "disabled": True},
        "port": {"command": "x", "env": {"PORT": 80}},
        "no-command": {"args": []},
        "remote": {"url": "http://127.0.0.1/"},
        "hasty": {"command": "x", "timeouts": {"call": 0}},
    }
    path.write_text(json.dumps({"theme": "dark", "mcpServers": entries}), encoding="utf-8-sig")
    async with McpServers(tmp_path, settings=path) as servers:
        assert names(servers) == ["good__about"]
        status = servers.status()
    assert status["off"].state == "disabled"
    assert [each.error for each in status.values() if each.state == "refused"] == [
        f"{path}: $.mcpServers{problem}"
        for problem in (
            ".hasty: `timeouts.call` must be a number of seconds above 0",
            '["no-command"].command: this required key is missing',
            ".port.env.PORT: expected a string, got a number",
            ".remote: it has a `url`; a remote server is added with `McpServers.add`",
        )
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, ": no such file"),
        (b"", ":1:1: not JSON: the file is empty"),
        (b'{\n  // note\n  "a": 1}', ":2:3: not JSON: comments are not allowed"),
        (b'{"a": "\xe9"}', ":1: not UTF-8"),
        (b"[]", ": $: expected an object"),
        (b'{"mcpServers": []}', ": $.mcpServers: expected an object of servers by name"),
        (b'{"mcpServers": {"a": {}, "a": {}}}', ': one object has the key "a" twice'),
    ],
)
async def test_a_file_that_cannot_be_read_is_an_error(content, problem, tmp_path):
    path = tmp_path / "settings.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(McpConfigError) as caught:
        await McpServers(tmp_path, settings=path).__aenter__()
    assert str(caught.value) == f"{path}{problem}"


async def test_reloading_restarts_only_what_changed(tmp_path):
    configs, file = {"same": plain("1"), "edited": plain("2")}, servers_file(tmp_path)
    async with local(tmp_path, configs, file=file) as servers:
        pid = (await data(servers, "same__about"))["pid"]
        await data(servers, "edited__about")
        configs["edited"] = plain("3")
        file.path.write_text("{")
        with pytest.raises(McpConfigError):
            await servers.reload()
        assert (await data(servers, "edited__about"))["args"] == ["2"]
        file.path.unlink()
        await servers.reload()
        assert (await data(servers, "edited__about"))["args"] == ["3"]
        assert (await data(servers, "same__about"))["pid"] == pid


async def test_the_settings_and_the_file_cannot_share_a_name(tmp_path):
    file = servers_file(tmp_path)
    async with local(tmp_path, {"p": plain()}, file=file) as servers:
        with pytest.raises(McpConfigError, match="the settings have a server of that name"):
            await servers.add("p", "http://127.0.0.1/")
        with pytest.raises(McpConfigError, match="it is in the settings"):
            await servers.remove("p")
        file.add("p", "http://127.0.0.1/")
        await servers.reload()
        assert (servers.status()["p"].state, servers.tools) == ("refused", [])
        await servers.remove("p")
        assert "p__about" in names(servers)


async def test_a_server_starts_under_a_loop_that_has_no_subprocesses(tmp_path, monkeypatch):
    """As the selector event loop has none on Windows."""
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(type(loop), "subprocess_exec", asyncio.AbstractEventLoop.subprocess_exec)
    async with local(tmp_path, {"p": plain("a")}) as servers:
        assert (await data(servers, "p__about"))["args"] == ["a"]


def test_a_batch_files_arguments_are_quoted_for_cmd():
    command = [r"C:\Program Files\npx.cmd", "-y", "@a/b", "http://h/?a&b", '{"a":"|"}', "a b\\", ""]
    quoted = r"""-y @a/b "http://h/?a&b" "{""a"":""|""}" "a b\\" "" """.rstrip()
    assert _batch_line(command) == rf'"C:\Program Files\npx.cmd" {quoted}'
