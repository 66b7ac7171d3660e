"""Names, definitions, results and what counts as a secret."""

import base64
import json
import logging
import random
import string
from urllib.parse import quote

import pytest

import ahp_types as ahp
from ahp_client.mcp._config_secrets import argument_secrets, variable_secrets
from ahp_client.mcp._redaction import Redactor
from tests.client.mcp.support import SECRET, data, local, names, plain


async def test_a_clash_is_refused_and_the_rest_is_offered(tmp_path):
    configs = {
        "a": plain(listing=["b__c", "x.y", "x_y", "shell"]),
        "a__b": plain(listing=["c", "d"]),
    }
    async with local(tmp_path, configs, reserved=["a__shell"]) as servers:
        assert names(servers) == ["a__b__c", "a__b__d", "a__x_y"]
        assert {name: status.refused_tools for name, status in servers.status().items()} == {
            "a": {"x_y": "a__x_y is taken by the tool x.y of a", "shell": "a__shell is reserved"},
            "a__b": {"c": "a__b__c is taken by the tool b__c of a"},
        }
        assert (await data(servers, "a__x_y"))["tool"] == "x.y"


@pytest.mark.parametrize(
    "paging",
    [
        {"cursors": ["", "2"]},
        {"cursors": ["1", ""]},
        {"cursors": ["1", "2", ""]},
        {"cursors": ["1", "2", ""], "refuses_empty": True},
    ],
)
async def test_an_empty_cursor_is_followed(tmp_path, paging):
    async with local(tmp_path, {"s": plain(listing=["a", "b", "c"], paging=paging)}) as servers:
        assert servers.status()["s"].available_tools == ("a", "b", "c")


async def test_a_newcomer_does_not_take_a_name_over(tmp_path):
    configs = {"a__b": plain(listing=["c"])}
    async with local(tmp_path, configs) as servers:
        configs["a"] = plain(listing=["b__c"])
        await servers.reload()
        assert (await data(servers, "a__b__c"))["tool"] == "c"
        del configs["a__b"]
        await servers.reload()
        assert (await data(servers, "a__b__c"))["tool"] == "b__c"


async def test_long_names_are_shortened_and_stay_apart(tmp_path):
    listing = ["t" * 70 + ending for ending in "12"]
    async with local(tmp_path, {"Web Search": plain(listing=listing)}) as servers:
        assert [(name[:13], len(name)) for name in names(servers)] == [("Web_Search__t", 64)] * 2
        assert {(await data(servers, name))["tool"] for name in names(servers)} == set(listing)


async def test_a_definition_is_carried_over_and_redacted(tmp_path):
    schema = {"type": "object", "$defs": {"N": {"const": None}}, "additionalProperties": False}
    tool = {
        "name": "find",
        "title": "Find",
        "description": f"Uses {SECRET}",
        "inputSchema": schema | {"properties": {"any": True, "n": {"$ref": "#/$defs/N"}}},
        "annotations": {"readOnlyHint": True},
    }
    config = plain(listing=[tool, f"as_{SECRET}"], env={"KEY": SECRET})
    async with local(tmp_path, {"p": config}) as servers:
        assert ahp.encode(servers.tools) == [
            tool
            | {
                "name": "p__find",
                "description": "Uses [redacted]",
                "inputSchema": schema | {"properties": {"any": {}, "n": {"$ref": "#/$defs/N"}}},
            }
        ]
        assert list(servers.status()["p"].refused_tools) == ["as_[redacted]"]
        assert SECRET not in repr(servers.status())


async def test_each_kind_of_content_is_carried_over(tmp_path):
    content = [
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "x:/a", "text": "words"}},
        {"type": "resource", "resource": {"uri": "x:/b", "blob": "AAAA"}},
        {"type": "resource_link", "name": "report", "uri": "x:/c"},
    ]
    async with local(tmp_path, {"p": plain(env={"KEY": SECRET * 4})}) as servers:
        result = await servers.call("p__reply", {"content": content, "isError": True})
        assert ahp.encode(result.content) == [
            {"type": "embeddedResource", "data": "AAAA", "contentType": "audio/wav"},
            {"type": "text", "text": "words"},
            {"type": "embeddedResource", "data": "AAAA", "contentType": "application/octet-stream"},
            {"type": "text", "text": "report: x:/c"},
        ]
        assert (result.success, result.error.message) == (False, "words\nreport: x:/c")
        # The SDK's complaint would quote the two ends of a long value.
        malformed = await servers.call("p__reply", {"content": SECRET * 4})
        assert malformed.error.code == "serverError"
        assert SECRET[:8] not in malformed.error.message


async def test_one_server_cannot_show_the_key_of_another(tmp_path):
    async with local(tmp_path, {"p": plain(), "q": plain(env={"KEY": SECRET})}) as servers:
        result = await servers.call("p__reply", {"content": [{"type": "text", "text": SECRET}]})
        assert result.content[0].text == "[redacted]"


@pytest.mark.parametrize(
    ("name", "value", "shown", "expected"),
    [
        ("STRIPE_KEY", SECRET, f"<{SECRET}>", "<[redacted]>"),
        ("ANY", "ghp_" + "x" * 36, "ghp_" + "x" * 36, "[redacted]"),
        ("ANY", "Bearer abcd", "abcd", "[redacted]"),
        ("DB", "Server=db;Password=hunter2;Port=1", "db hunter2", "db [redacted]"),
        ("HOOK_URL", f"https://hooks.test/team/{SECRET}", f"team {SECRET}", "team [redacted]"),
        ("DB_PASSWORD", "test", "latest test", "latest [redacted]"),
        ("DB_PASSWORD", "test", r"a\ntest a%3Dtest", r"a\n[redacted] a%3D[redacted]"),
        ("CREDENTIALS", '{\n"type": "account",\n"a": {"apiKey": "abcd"}}', "abcd", "[redacted]"),
        ("DB_PASS", "abcd", "abcd", "[redacted]"),
        ("NODE_ENV", "production", "production", "production"),
        ("Authorization", "Bearer abcd", "abcd, Bearer abcd", "[redacted], [redacted]"),
        ("Authorization", "Basic dXNlcjpodW50ZXIy", "user:hunter2", "user:[redacted]"),
        ("Cookie", "a=1; sid=abcdef", "1 abcdef", "1 [redacted]"),
        ("DSN", "db://me:p%40ss@localhost/x", "bad password p@ss", "bad password [redacted]"),
        ("HEADERS", '{"Authorization": "Bearer abcd"}', "abcd", "[redacted]"),
        ("PRIVATE_KEY", "first line\nsecond line\n", "second line", "[redacted]"),
        ("API_KEY", 'a"b/c é', json.dumps('a"b/c é'), '"[redacted]"'),
        ("API_KEY", 'a"b/c é', quote('a"b/c é', safe=""), "[redacted]"),
        ("API_KEY", "abcdef", base64.b64encode(b"abcdef").decode(), "[redacted]"),
        ("PIN_SECRET", "123456", {"pin": 123456, "n": 7}, {"pin": "[redacted]", "n": 7}),
    ],
)
def test_what_is_redacted(name, value, shown, expected):
    redactor = Redactor()
    redactor.learn(variable_secrets(name, value))
    assert redactor.data(shown) == expected


@pytest.mark.parametrize("name", ["ACME_KEY", "GH_PAT", "--key", "acmeKey"])
def test_a_random_key_is_found_whatever_its_alphabet(name):
    chance = random.Random(0)
    plain = string.ascii_letters + string.digits
    for alphabet in (plain, f"{plain}-_", f"{plain}+/", string.ascii_uppercase + string.digits):
        for _ in range(200):
            key = "".join(chance.choices(alphabet, k=24))
            assert key in variable_secrets(name, key)


async def test_ordinary_settings_do_not_touch_a_result(tmp_path):
    env = {
        "DB_NAME": "production",
        "AWS_REGION": "us-east-1",
        "TOKEN_TTL": "3600",
        "USE_TOKEN": "true",
        "SORT_KEY": "created_at",
        "PARTITION_KEY": "customerAccountID",
        "PROJECT_KEY": "PROJ2024",
        "S3_KEY": "reports/2024-q1/Summary.csv",
        "MODEL": "claude-3-5-sonnet-20241022",
        "TENANT_ID": "6f1c2f4e-0000-4000-8000-000000000001",
        "DB_HOST": "db.c9akciq32rq0abcdef.example.test",
        "BASE_URL": "https://api.example.test/v1/orders?limit=1000",
        "PWD": str(tmp_path),
    }
    args = ["--port", "3600", "--token-file", "production", "--no-password", "us-east-1"]
    rows = {"rows": 3600, "all": [*env.values(), *args], **dict.fromkeys(env.values(), 1)}
    async with local(tmp_path, {"p": plain(*args, env=env)}) as servers:
        assert await data(servers, "p__reply", content=[], structuredContent=rows) == rows


def test_keys_are_never_merged():
    redactor = Redactor()
    redactor.learn(["first-secret", "second-secret"])
    assert redactor.data({"first-secret": 1, "second-secret": 2, "[redacted]": 3}) == {
        "[redacted] (2)": 1,
        "[redacted] (3)": 2,
        "[redacted]": 3,
    }


@pytest.mark.parametrize(
    "arguments",
    [
        ["--api-key", "hunter2"],
        ["--api-key=hunter2"],
        ["-password", "hunter2"],
        ["-e", "DB_PASSWORD=hunter2"],
        ["--env=DB_PASSWORD=hunter2"],
        ["--header", "Authorization: Bearer hunter2"],
        ["--header", "X-Api-Key:hunter2"],
        ["postgres://me:hunter2@localhost/db"],
        ["--url", "https://example.test/mcp?a=1&access_token=hunter2"],
        ["--config", '{"auth": {"clientSecret": "hunter2"}}'],
        ["-c", "exec server --token 'hunter2' --verbose"],
    ],
)
def test_a_secret_among_the_arguments_is_found(arguments):
    redactor = Redactor()
    redactor.learn(argument_secrets(["server", *arguments, "last"]))
    assert redactor.text("server hunter2 last") == "server [redacted] last"


async def test_arguments_reach_neither_results_nor_logs(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    config = plain("--api-key", "hunter2", env={"PIN": "4711"}, secret_env=["PIN"])
    async with local(tmp_path, {"p": config}) as servers:
        about = await data(servers, "p__about")
        assert (about["args"], about["env"]["PIN"]) == (["--api-key", "[redacted]"], "[redacted]")
        error = (await servers.call("p__crash", {"last_words": "bad key hunter2"})).error
        assert error.message.endswith("bad key [redacted]")
        assert "hunter2" not in caplog.text + repr(config) + repr(servers._local)


def test_overlapping_secrets_leave_nothing_of_either():
    redactor = Redactor()
    redactor.learn(["aaaa-bbbb", "bbbb-cccc", "redacted"])
    assert redactor.text("<aaaa-bbbb-cccc>") == "<[redacted]>"
