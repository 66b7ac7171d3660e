"""The stored format of `servers.json`. Nothing here connects to a server."""

import base64
import hmac
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ahp_client.mcp import McpConfigError
from ahp_client.mcp._config import Unused
from ahp_client.mcp._seal import Seal
from ahp_mcp_config import Timeouts, encode
from tests.client.mcp.support import CHAT, HEADERS, HERE, KEY, SECRET, servers_file
from tests.support import REPO

URL = "http://127.0.0.1/mcp"
EDITED = "it was edited by hand, renamed or moved from another chat"


@pytest.fixture
def file(tmp_path):
    shutil.copy(HERE / "servers-v1.json", tmp_path / "servers.json")
    return servers_file(tmp_path)


def stored(file):
    return json.loads(file.path.read_text())


def refusals(file):
    entries = file._entries().items()
    return {name: entry.reason for name, entry in entries if isinstance(entry, Unused)}


def test_version_1_opens(file):
    docs, legacy = file._entries().values()
    assert (docs.endpoint.url, docs.endpoint.transport) == (URL, "http")
    assert dict(docs.endpoint.headers) == HEADERS
    assert (docs.tools, docs.timeouts) == (["search", "übersetze"], Timeouts(call=2.5))
    assert (legacy.endpoint.transport, legacy.endpoint.headers) == ("sse", frozenset())
    assert SECRET not in repr(docs)


def test_a_new_file_is_as_the_manual_describes(tmp_path):
    file = servers_file(tmp_path / "new/folder")
    file.add("docs", URL, headers=HEADERS)
    schema = REPO / "client/mcp_config/generated/schema/ahp_mcp_config.schema.json"
    schema = json.loads(schema.read_text())
    jsonschema.validate(stored(file), {"$defs": schema["$defs"], "$ref": "#/$defs/ServersDocument"})
    sealed = stored(file)["servers"]["docs"]["sealed"]
    cipher = AESGCM(hmac.digest(KEY, b"ahp-client mcp headers", "sha256"))
    context = f'[1,"{CHAT}","docs",{{"transport":"http","url":"{URL}"}}]'.encode()
    nonce, data = base64.b64decode(sealed["nonce"]), base64.b64decode(sealed["data"])
    assert json.loads(cipher.decrypt(nonce, data, context)) == HEADERS
    assert sys.platform == "win32" or file.path.stat().st_mode & 0o777 == 0o600
    assert SECRET not in file.path.read_text()
    beside = {path.name: path.stat().st_size for path in file.path.parent.iterdir()}
    assert beside.keys() == {"servers.json", "servers.json.lock"}
    assert beside["servers.json.lock"] == 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda entry: entry.update(url="http://127.0.0.1/other"),
        lambda entry: entry.update(transport="sse"),
        lambda entry: entry["tools"].append("delete"),
        lambda entry: entry.pop("tools"),
        lambda entry: entry["timeouts"].update(call=9),
        lambda entry: entry.update(headers={"X": "1"}),
        lambda entry: entry["sealed"].update(data=entry["sealed"]["data"][4:]),
        lambda entry: entry["sealed"].update(nonce=""),
        lambda entry: entry["sealed"].update(nonce="é"),
    ],
)
def test_an_edited_entry_is_refused_kept_and_never_sealed_again(edit, file):
    content = stored(file)
    edit(content["servers"]["docs"])
    file.path.write_text(json.dumps(content))
    assert list(refusals(file)) == ["docs"]
    assert refusals(file)["docs"].startswith(f"{file.path}: $.servers.docs: {EDITED}")
    with pytest.raises(McpConfigError, match=EDITED):
        file.choose_tools("docs", None)
    file.add("other", URL)
    assert stored(file)["servers"]["docs"] == content["servers"]["docs"]
    file.remove("docs")
    assert refusals(file) == {}


KEYED_URLS = {
    f"{URL}?key=hunter2": f"{URL}?***",
    "https://example.test/v1/s/aHVudGVyMg/mcp": "https://example.test/v1/s/***/mcp",
}


@pytest.mark.parametrize("url", KEYED_URLS)
def test_a_key_in_a_url_is_sealed(file, url):
    file.add("keyed", url, headers=HEADERS)
    file.choose_tools("keyed", ["add"])
    assert stored(file)["servers"]["keyed"]["url"] == KEYED_URLS[url]
    entry = file._entries()["keyed"]
    assert (entry.endpoint.url, dict(entry.endpoint.headers)) == (url, HEADERS)
    assert url not in repr(entry)


@pytest.mark.parametrize("url", KEYED_URLS)
def test_a_url_that_an_earlier_release_stored_opens_and_is_sealed_by_the_next_change(file, url):
    entry = {"url": url, "transport": "http", "tools": ["add"], "label": "kept"}
    entry["sealed"] = encode(Seal(KEY, CHAT).close("keyed", entry, HEADERS))
    file.path.write_text(json.dumps({"version": 1, "servers": {"keyed": entry}}))
    before = file._entries()["keyed"]
    assert before.endpoint.url == url
    file.add("other", URL)
    assert file._entries()["keyed"] == before
    after = stored(file)["servers"]["keyed"]
    assert (after["url"], after["label"]) == (KEYED_URLS[url], "kept")


def test_a_moved_entry_and_a_wrong_key_are_told_apart(file, tmp_path):
    assert EDITED in refusals(servers_file(tmp_path, chat="ahp-chat:/other"))["legacy"]
    assert "sealed with another key" in refusals(servers_file(tmp_path, key=bytes(32)))["legacy"]
    file.path.write_text(file.path.read_text().replace('"docs"', '"renamed"'))
    assert EDITED in refusals(file)["renamed"]


def test_an_entry_without_a_seal_is_refused(file):
    servers = {"bare": {"url": URL, "transport": "http"}}
    file.path.write_text(json.dumps({"version": 1, "servers": servers}))
    assert refusals(file)["bare"].startswith(f"{file.path}: $.servers.bare.sealed: this required")


def test_reformatting_does_no_harm(file):
    file.add("whole", URL, timeouts=Timeouts(call=30.0))
    before = file._entries()
    text = json.dumps(stored(file), sort_keys=True, indent="\t", ensure_ascii=False)
    text = text.replace("30.0", "30")
    file.path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert file._entries() == before


def test_unknown_keys_are_kept_at_every_level(file):
    before = stored(file)
    file.choose_tools("legacy", ["one"])
    after = stored(file)
    old, new = (each["servers"]["legacy"] for each in (before, after))
    assert after["comment"] == before["comment"]
    assert (new["label"], new["sealed"]["note"]) == (old["label"], old["sealed"]["note"])
    assert new["sealed"]["nonce"] != old["sealed"]["nonce"]
    assert file._entries()["legacy"].tools == ["one"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"version": 2, "all": []}', "has format version 2, and this client reads 1"),
        ('{"version": true, "servers": {}}', r"\$\.version: expected 1"),
        ('{"servers": {}}', r"\$\.version: expected 1"),
        ('{"version": 1, "servers": []}', r"\$\.servers: expected an object"),
        ('{"version": 1, "servers": {}, "n": 1e999}', "a number is not finite"),
        ('{"version": 1,\n "servers": {', "servers.json:2:14: not JSON"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_untouched(text, problem, file):
    file.path.write_text(text)
    for attempt in (file._entries, lambda: file.add("a", URL), lambda: file.remove("docs")):
        with pytest.raises(McpConfigError, match=problem):
            attempt()
    assert file.path.read_text() == text


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"name": "docs"}, "has that name already"),
        ({"name": "a__b"}, "a name is up to 32"),
        ({"name": "a" * 33}, "a name is up to 32"),
        ({"url": "127.0.0.1/mcp"}, "must start with https://"),
        ({"url": "http://127.0.0.1:port/"}, "not valid"),
        ({"url": f"http://me:{SECRET}@127.0.0.1/"}, "put its credentials in `headers`"),
        ({"url": "http://example.invalid/", "headers": HEADERS}, "only over https"),
        ({"headers": {"X-Key": f"{SECRET}\n"}}, "the value of X-Key must be printable"),
        ({"headers": {f"X-Key: {SECRET}": ""}}, "a header's name"),
        ({"transport": "stdio"}, "`transport` must be"),
        ({"tools": "search"}, "`tools` must be a list"),
        ({"tools": [1]}, "expected a string"),
        ({"timeouts": Timeouts(idle=-1)}, "above 0"),
    ],
)
def test_a_bad_addition_changes_nothing(arguments, problem, file):
    before = file.path.read_bytes()
    with pytest.raises(McpConfigError, match=problem) as caught:
        file.add(**{"name": "new", "url": URL} | arguments)
    assert SECRET not in str(caught.value)
    assert file.path.read_bytes() == before


@pytest.mark.parametrize("key", [b"short", "x" * 32])
def test_a_key_is_32_bytes(key, tmp_path):
    with pytest.raises(ValueError, match="32 bytes"):
        servers_file(tmp_path, key=key)


def test_a_write_that_fails_leaves_the_old_file(file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = file.path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(McpConfigError, match="No space left"):
        patch.setattr(os, "fsync", full)
        file.remove("docs")
    assert file.path.read_bytes() == before
    file.remove("docs")
    assert list(file._entries()) == ["legacy"]


def test_writers_lose_nothing_and_readers_see_whole_files(tmp_path):
    """Each opens the lock file for itself, as a process does."""

    def add(number):
        file = servers_file(tmp_path)
        file.add(f"s{number}", URL)
        assert refusals(file) == {}

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(24)))
    assert len(servers_file(tmp_path)._entries()) == 24
