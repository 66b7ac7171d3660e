"""Names, definitions, results and what counts as a secret."""

import base64
import json
from urllib.parse import quote

import pytest

import ahp_types as ahp
from ahp_client.mcp._redaction import Redactor, variable_secrets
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
        ("ANY", "abcdefgh", "<abcdefgh>", "<[redacted]>"),
        ("ANY", "abcdefg", "abcdefg", "abcdefg"),
        ("DB_PASS", "abcd", "abcd", "[redacted]"),
        ("NODE_ENV", "production", "production", "production"),
        ("Authorization", "Bearer abcd", "abcd, Bearer abcd", "[redacted], [redacted]"),
        ("Authorization", "Basic dXNlcjpodW50ZXIy", "user:hunter2", "user:[redacted]"),
        ("Cookie", "a=1; sid=abcdef", "1 abcdef", "1 [redacted]"),
        ("DSN", "db://me:p%40ss@localhost/x", "bad password p@ss", "bad password [redacted]"),
        ("HEADERS", '{"Authorization": "Bearer abcd"}', "abcd", "[redacted]"),
        ("PEM", "first line\nsecond line\n", "second line", "[redacted]"),
        ("KEY", 'a"b/c é', json.dumps('a"b/c é'), '"[redacted]"'),
        ("KEY", 'a"b/c é', quote('a"b/c é', safe=""), "[redacted]"),
        ("KEY", "abcdef", base64.b64encode(b"abcdef").decode(), "[redacted]"),
        ("PIN_KEY", "123456", {"pin": 123456, "n": 7}, {"pin": "[redacted]", "n": 7}),
    ],
)
def test_what_is_redacted(name, value, shown, expected):
    redactor = Redactor()
    redactor.learn(variable_secrets(name, value))
    assert redactor.data(shown) == expected


def test_overlapping_secrets_leave_nothing_of_either():
    redactor = Redactor()
    redactor.learn(["aaaa-bbbb", "bbbb-cccc", "redacted"])
    assert redactor.text("<aaaa-bbbb-cccc>") == "<[redacted]>"
