"""Remote servers, in a chat's `servers.json`."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from ahp_client._files import locked, replace_text
from ahp_client.mcp._config import Address, Entry, Unused, check_timeouts, read_object, refusal
from ahp_client.mcp._config_secrets import header_secrets, shown_url, url_secrets
from ahp_client.mcp._errors import McpConfigError
from ahp_client.mcp._http import check_address
from ahp_client.mcp._seal import Seal
from ahp_mcp_config import RemoteServer, RemoteTransport, ServersDocument, Timeouts, decode, encode

_NAME = re.compile(r"(?=.{1,32}$)[A-Za-z0-9]+([_-][A-Za-z0-9]+)*")
# Sealed among the headers, under a name that no header can have.
_WHOLE_URL = ":url"


class ServersFile:
    """One chat's remote servers, with their headers and any key in their URLs sealed.

    The file is replaced in one step, and writers take turns through a lock file beside it. A file
    that cannot be read is never overwritten. `McpServers` has the same three methods, which also
    apply the change to the running servers.

    Args:
        path: The file. The first `add` makes it, and its folder.
        key: 32 secret bytes, which the application keeps somewhere else. They are never written.
        chat: Who the file belongs to, such as the chat's URI. Entries open for no other.
    """

    def __init__(self, path: str | os.PathLike[str], *, key: bytes, chat: str) -> None:
        self.path = Path(path).expanduser().resolve()
        self._seal = Seal(key, chat)

    def add(
        self,
        name: str,
        url: str,
        *,
        transport: Literal["http", "sse"] = "http",
        headers: Mapping[str, str] | None = None,
        tools: Sequence[str] | None = None,
        timeouts: Timeouts | None = None,
    ) -> None:
        """Store a new server. `tools` picks some by the server's own names; `None` means all."""
        headers = headers or {}
        with self._editing(f"cannot add {name!r}") as servers:
            if not _NAME.fullmatch(name):
                raise ValueError(
                    "a name is up to 32 ASCII letters and digits, with single `-` or `_` between"
                )
            if name in servers:
                raise ValueError("a server has that name already")
            if transport not in tuple(RemoteTransport):
                raise ValueError('`transport` must be "http" or "sse"')
            check_address(url, headers)
            check_timeouts(timeouts)
            entry: dict[str, Any] = {"url": url, "transport": transport}
            if timeouts:
                # A formatter that rewrote 30.0 as 30 would break the seal.
                entry["timeouts"] = {
                    key: int(value) if isinstance(value, float) and value.is_integer() else value
                    for key, value in encode(timeouts).items()
                }
            servers[name] = self._sealed(name, entry, headers, tools)

    def remove(self, name: str) -> None:
        """Delete an entry, also one that is refused."""
        with self._editing(f"cannot remove {name!r}") as servers:
            _require(name, servers)
            del servers[name]

    def choose_tools(self, name: str, tools: Sequence[str] | None) -> None:
        """Offer only these tools of a server, by its own names for them. `None` means all."""
        with self._editing(f"cannot choose the tools of {name!r}") as servers:
            _require(name, servers)
            servers[name] = self._resealed(name, servers[name], tools)

    def _entries(self) -> dict[str, Entry | Unused]:
        entries: dict[str, Entry | Unused] = {}
        for name, raw in sorted(self._read()["servers"].items()):
            try:
                server = _decode(name, raw)
                headers = self._seal.open(name, raw, server.sealed)
            except ValueError as error:
                entries[name] = refusal(self.path, "servers", name, error)
            else:
                url = headers.pop(_WHOLE_URL, server.url)
                address = Address(url, server.transport, frozenset(headers.items()))
                secrets = frozenset([*header_secrets(headers), *url_secrets(url)])
                entries[name] = Entry(address, server.tools, server.timeouts, secrets)
        return entries

    def _resealed(
        self, name: str, entry: dict[str, Any], tools: Sequence[str] | None
    ) -> dict[str, Any]:
        # Opening it first keeps an edit by hand from getting a seal.
        sealed = _decode(name, entry).sealed
        fresh = self._sealed(name, entry, self._seal.open(name, entry, sealed), tools)
        fresh["sealed"] |= sealed.extra_fields or {}
        return fresh

    def _seal_plain_urls(self, servers: dict[str, Any]) -> None:
        """Releases up to 0.2.0 stored the whole URL as plain text."""
        for name, entry in servers.items():
            with suppress(ValueError):  # An entry that is refused stays as it is.
                server = _decode(name, entry)
                if shown_url(server.url) != server.url:
                    servers[name] = self._resealed(name, entry, server.tools)

    def _sealed(
        self,
        name: str,
        entry: dict[str, Any],
        headers: Mapping[str, str],
        tools: Sequence[str] | None,
    ) -> dict[str, Any]:
        if isinstance(tools, str):
            raise ValueError("`tools` must be a list of names")  # noqa: TRY004
        entry = {key: value for key, value in entry.items() if key not in ("tools", "sealed")}
        if (shown := shown_url(entry["url"])) != entry["url"]:
            headers = {**headers, _WHOLE_URL: entry["url"]}
            entry["url"] = shown
        if tools is not None:
            entry["tools"] = list(dict.fromkeys(tools))
        entry["sealed"] = encode(self._seal.close(name, entry, headers))
        _decode(name, entry)
        return entry

    def _read(self) -> dict[str, Any]:
        content = read_object(self.path)
        if content is None:
            return dict(encode(ServersDocument(servers={})))
        version = content.get("version")
        known = ServersDocument.version
        if type(version) is int and version > known:
            problem = f"has format version {version}, and this client reads {known}; upgrade it"
        elif version != known or isinstance(version, bool):
            problem = f"$.version: expected {known}"
        elif not isinstance(content.get("servers"), dict):
            problem = "$.servers: expected an object of servers by name"
        else:
            return content
        raise McpConfigError(f"{self.path}: {problem}")

    @contextmanager
    def _editing(self, on_failure: str) -> Iterator[dict[str, Any]]:
        """The raw entries, so that those this client refuses are written back as they were."""
        try:
            with locked(self.path):
                content = self._read()
                yield content["servers"]
                self._seal_plain_urls(content["servers"])
                replace_text(self.path, json.dumps(content, indent=2) + "\n")
        except (OSError, ValueError) as error:
            raise McpConfigError(f"{self.path}: {on_failure}: {error}") from None


def _decode(name: str, entry: Any) -> RemoteServer:
    """Inside a document of its own, so that an error has the whole path."""
    document = {"version": ServersDocument.version, "servers": {name: entry}}
    return decode(ServersDocument, document).servers[name]


def _require(name: str, servers: Mapping[str, Any]) -> None:
    if name not in servers:
        raise ValueError("no server has that name")
