"""When `authenticate` is called, and where its tokens do not go."""

import asyncio
import io
import itertools
import json
import logging
import os
import sys
from dataclasses import replace

import pytest

import ahp_types as ahp
from ahp_client import ROOT, AhpClient, AuthRequiredError, Token, TurnFailedError
from ahp_client.testing import ScriptedHost
from tests.cli.projects import AHPGEN, execute
from tests.client.scripts import connected, received, until
from tests.client.sessions.support import GITHUB, add, calculator, echo, host_with, protect
from tests.support import REPO

SECRET = "s3cret-0123456789"
OPTIONAL = ahp.ProtectedResourceMetadata(resource="https://optional.example.test", required=False)
CHALLENGE = ahp.AuthRequiredErrorData(resources=[GITHUB])


def counting():
    numbers = itertools.count(1)
    return lambda resource: f"t{next(numbers)}"


def expire(host):
    host.notify("auth/required", ahp.AuthRequiredParams(channel=ROOT, resource=GITHUB))


async def test_it_is_called_when_needed_and_again_after_expiry_or_a_restart():
    async def script(agent):
        return tokens[-1]

    host = host_with(script)
    tokens = protect(host, OPTIONAL, GITHUB)
    async with connected(host, authenticate=counting()) as (_, client):
        await client.ping()
        assert tokens == []
        async with client.session() as session:
            assert [str(await session.prompt("")) for _ in range(2)] == ["t1", "t1"]
            expire(host)
            await until(lambda: tokens == ["t1", "t2"])
            host.cut()
            await until(lambda: tokens == ["t1", "t2", "t2"])
            host.restart()
            await client.ping()
            assert str(await session.prompt("")) == "t3"
    assert {each.resource for each in received(host, "authenticate")} == {GITHUB.resource}
    assert len(tokens) == 4


async def test_a_token_is_renewed_before_its_time_is_up():
    given = iter([Token("t1", expires_in=1, scopes=["a"]), "t2"])
    host = host_with(echo)
    tokens = protect(host, GITHUB)
    async with connected(host, authenticate=lambda _: next(given)) as (_, client), client.session():
        await until(lambda: tokens == ["t1", "t2"])
    assert [(p.expires_in, p.scopes) for p in received(host, "authenticate")] == [
        *((1, ["a"]), (None, None))
    ]
    assert "t1" not in repr(Token("t1"))


@pytest.mark.parametrize(("good", "calls"), [("t1", 1), ("never", 2)])
async def test_refused_commands_share_one_token_and_are_sent_once_more(good, calls):
    host = ScriptedHost()
    tokens = protect(host)

    @host.command("listSessions")
    def guarded(*_):
        if good not in tokens:
            raise AuthRequiredError("sign in", CHALLENGE)
        return {"items": []}

    async with connected(host, authenticate=counting()) as (_, client):
        for _ in range(2):
            asked = [client.all_sessions() for _ in range(3)]
            results = await asyncio.gather(*asked, return_exceptions=True)
            assert {type(each) for each in results} == {list if calls == 1 else AuthRequiredError}
    assert len(tokens) == calls


async def test_a_token_that_expired_while_the_client_was_away_is_replaced():
    host = host_with(echo)
    tokens = protect(host, GITHUB)
    async with connected(host, authenticate=counting()) as (_, client), client.session():

        @host.command("authenticate")
        def refuse_the_first(_, params):
            tokens.append(params.token)
            if params.token == "t1":
                raise AuthRequiredError("expired", CHALLENGE)
            return {}

        host.cut()
        await until(lambda: tokens == ["t1", "t1", "t2"])


async def test_a_host_that_challenges_every_token_is_not_flooded():
    async with connected(authenticate=counting()) as (host, _):
        host.commands["authenticate"] = lambda *_: expire(host) or {}
        expire(host)
        await until(lambda: received(host, "authenticate"))
        await asyncio.sleep(0.2)
        assert len(received(host, "authenticate")) == 1


async def test_a_failure_reaches_the_caller_and_not_the_log(caplog):
    def get_token(resource):
        raise OSError(f"cannot refresh {SECRET}")

    host = ScriptedHost()
    protect(host, GITHUB)
    async with connected(host, authenticate=get_token) as (_, client):
        expire(host)
        await until(lambda: caplog.text)
        with pytest.raises(OSError, match="cannot refresh"):
            await client.session().__aenter__()
    assert SECRET not in caplog.text


@pytest.mark.parametrize(("token", "status"), [("t", "running"), (None, "completed")])
async def test_a_tool_call_that_needs_a_token_gets_one_or_fails(token, status):
    async def script(agent):
        ids = agent.begin_call("search", ahp.ToolCallMcpContributor(customization_id="m"))
        await agent.confirm(ids, confirmed="not-needed")
        need = ahp.McpAuthRequirement(reason="required", resource=GITHUB, required_scopes=["w"])
        resolved = ahp.ChatToolCallAuthResolvedAction(**ids)
        agent.host.commands["authenticate"] = lambda *_: agent.emit(resolved) or {}
        agent.emit(ahp.ChatToolCallAuthRequiredAction(**ids, auth=need))
        return (await agent.state_after(ids, "auth-required")).status

    asked = []
    options = {"authenticate": lambda resource: asked.append(resource) or token}
    async with connected(host_with(script), **options) as (_, client), client.session() as session:
        assert (await session.prompt("")).text == status
    assert asked == [replace(GITHUB, scopes_supported=["w"])]


async def test_the_frame_log_is_valid_and_holds_no_token(tmp_path, caplog):
    async def script(agent):
        if agent.text != "fail":
            return await calculator(agent)
        part = ahp.ErrorResponsePart(error=ahp.ErrorInfo(error_type="x", message=f"bad {SECRET}"))
        agent.emit(ahp.ChatErrorAction(turn_id=agent.id, duration=1, part=part))

    caplog.set_level(logging.DEBUG)
    host, path = host_with(script), tmp_path / "frames.jsonl"
    protect(host, GITHUB)
    async with (
        connected(host, websocket=True, authenticate=lambda _: SECRET, frame_log=path) as (_, c),
        c.session(tools=[add], approve=lambda _: True) as session,
    ):
        await session.prompt("2 + 3")
        host.cut()
        with pytest.raises(TurnFailedError, match=r"^bad \*\*\*$"):
            await session.prompt("fail")
    records = [json.loads(line) for line in path.read_text().splitlines()]
    assert SECRET not in path.read_text() + caplog.text
    assert (len({r["conn"] for r in records}), {r["dir"] for r in records}) == (2, {"in", "out"})
    assert sys.platform == "win32" or os.stat(path).st_mode & 0o077 == 0
    printed = execute(*AHPGEN, "validate", "--log", path, cwd=REPO)
    assert f"{len(records)} messages checked" in printed


async def test_the_frame_log_masks_what_the_models_call_secret():
    def action(**fields):
        envelope = {"channel": ROOT, "serverSeq": 1, "action": fields}
        return json.dumps({"jsonrpc": "2.0", "method": "action", "params": envelope})

    file = io.StringIO()
    source = {"availability": "ready", "incarnation": "i", "revision": 1}
    source |= {"source": {"url": f"https://a.test/?k={SECRET}"}}
    async with connected(frame_log=file) as (host, client):
        protect(host)
        host.commands["resolveCanvasSource"] = lambda *_: source
        await client.authenticate(resource="r", token="a")
        await client.resolve_canvas_source(channel="ahp-canvas:/c")
        for frame in [
            action(type="root/configChanged", config={"apiKey": SECRET, "url": "https://b.test"}),
            action(type="root/agentsChanged", agents=7, url=SECRET),
            f'{{"token": "{SECRET}"',
        ]:
            host.connections[0].send_raw(frame)
        await client.ping()
    assert SECRET not in file.getvalue()
    for kept in ('"authenticate"', '"token": "***"', "https://b.test", "cannot be read"):
        assert kept in file.getvalue()


async def test_the_frame_log_masks_secrets_by_name_and_by_form():
    def settings(secret, key):
        return {
            "env": {"GITHUB_TOKEN": secret, "DB_PASSWORD": secret, "DB_NAME": "shop"},
            "privateKey": secret,
            "keys": {"ACME_KEY": key, "SORT_KEY": "created_at"},
            "headers": [{"Cookie": secret}, {"name": "X-Api-Key", "value": secret}],
            "credentials": {"type": "oauth", "user": [secret], "uses": 3},
            "args": ["--api-key", secret, f"--token={secret}", "--port", "80"],
            "database": f"postgres://me:{secret}@localhost/shop",
            "note": f"Bearer {secret}",
            "toolInput": json.dumps({"password": secret, "rows": "all"}),
            "prompt": "Explain Basic authentication, where token = read()",
            "maxTokens": 100,
            "TOKEN_TTL": "3600",
        }

    file = io.StringIO()
    async with connected(frame_log=file) as (_, client):
        await client.notify("custom", settings("hunter2", "xQ-7tLm_2Rv") | {"passcode": 4711})
        await client.ping()
    frames = [json.loads(line)["frame"] for line in file.getvalue().splitlines()]
    [logged] = [each["params"] for each in frames if each.get("method") == "custom"]
    assert logged == settings("***", "***") | {"passcode": "***"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
async def test_a_frame_log_that_exists_is_made_private(tmp_path):
    (path := tmp_path / "frames.jsonl").write_text("earlier\n")
    path.chmod(0o644)
    async with connected(frame_log=path):
        assert path.stat().st_mode & 0o777 == 0o600
    assert path.read_text().startswith("earlier\n{")


@pytest.mark.parametrize("is_listed", [False, True])
async def test_an_agents_token_goes_to_another_service_only_if_that_is_listed(is_listed, caplog):
    other = ahp.ProtectedResourceMetadata(resource="https://mcp.elsewhere.test")
    listed = {GITHUB.resource: SECRET, other.resource: lambda _: SECRET}
    host = host_with(calculator)
    tokens = protect(host, GITHUB)
    async with (
        connected(host, authenticate=listed if is_listed else lambda _: SECRET) as (_, client),
        client.session(),
    ):
        host.notify("auth/required", ahp.AuthRequiredParams(channel=ROOT, resource=other))
        await until(lambda: len(tokens) > 1 or "another service's token" in caplog.text)
    assert tokens == ([SECRET, SECRET] if is_listed else [SECRET])


async def test_a_frame_log_that_fails_does_not_end_the_connection(tmp_path, caplog):
    with pytest.raises(FileNotFoundError):
        await AhpClient("ws://127.0.0.1:1", frame_log=tmp_path / "no/log").__aenter__()
    file = io.StringIO()
    async with connected(frame_log=file) as (_, client):
        file.close()
        await client.ping()
    assert caplog.text.count("the frame log ends here") == 1
