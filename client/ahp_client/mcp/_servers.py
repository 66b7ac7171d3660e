"""A chat's MCP servers, as one list of tools."""

import asyncio
import json
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from ahp_client._tasks import Closing, Tasks
from ahp_client.errors import ClosedError
from ahp_client.mcp import _translation
from ahp_client.mcp._catalog import Catalog
from ahp_client.mcp._config import Entry, Limits, Unused, check_timeouts
from ahp_client.mcp._connection import log
from ahp_client.mcp._discovery import Discovery
from ahp_client.mcp._errors import Failure, McpConfigError
from ahp_client.mcp._redaction import Redactor
from ahp_client.mcp._server import Server
from ahp_client.mcp._servers_file import ServersFile
from ahp_client.mcp._settings import read_settings
from ahp_client.tools._results import failed
from ahp_mcp_config import Settings, Timeouts
from ahp_types import ToolCallResult, ToolDefinition

_LISTED_TWICE = Unused("both the settings and the servers file have that name")


@dataclass(frozen=True, kw_only=True)
class ServerStatus:
    """One server at one moment. It holds no secret, and is safe to show."""

    state: Literal["discovering", "stopped", "starting", "running", "failed", "refused", "disabled"]
    error: str | None = None
    """Why it is `failed` or `refused`."""
    tools: tuple[str, ...] = ()
    """The names under which its tools are offered."""
    available_tools: tuple[str, ...] = ()
    """All of its tools, chosen or not, by its own names for them."""
    refused_tools: Mapping[str, str] = field(default_factory=dict)
    """Why a chosen tool is not offered, by the server's own name for it."""
    stderr: tuple[str, ...] = ()
    """The last lines from its latest run."""


class McpServers(Closing):
    """The tools of local and remote MCP servers. Open it with `async with`.

    Opening waits until each server has listed its tools or failed to.

    Args:
        workspace: What `${workspace}` stands for, and where local servers run.
        settings: The local servers: a JSON file that has `mcpServers`, or its model.
        file: The remote servers.
        reserved: Names that no tool may take, such as those of the application's own.
        timeouts: The limits for a server that sets none.
        discovery: One to share with other `McpServers`. The caller closes it.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str],
        *,
        settings: str | os.PathLike[str] | Settings | None = None,
        file: ServersFile | None = None,
        reserved: Collection[str] = (),
        timeouts: Timeouts | None = None,
        discovery: Discovery | None = None,
    ) -> None:
        check_timeouts(timeouts)
        self._workspace = Path(workspace).expanduser().absolute()
        self._settings = (
            settings or Settings()
            if isinstance(settings, Settings | None)
            else Path(settings).expanduser().absolute()
        )
        self._file = file
        self._limits = Limits().overridden_by(timeouts)
        self._discovery = discovery or Discovery()
        self._owns_discovery = discovery is None
        # One for all, since a server that reads files can come upon another's key.
        self._redactor = Redactor()
        self._catalog = Catalog(frozenset(reserved), self._redactor)
        self._local: dict[str, Entry | Unused] = {}
        self._servers: dict[str, Server] = {}
        self._unused: dict[str, Unused] = {}
        self._retiring: set[Server] = set()
        self._tasks = Tasks()
        self._editing = asyncio.Lock()
        self._changed = asyncio.Event()
        self._phase: Literal["new", "opening", "open", "closed"] = "new"

    async def __aenter__(self) -> Self:
        if self._phase != "new":
            raise ClosedError("`McpServers` can be opened only once")
        self._phase = "opening"
        try:
            await self.reload()
        except BaseException:
            await self.aclose()
            raise
        # Names are given out only now, so that a clash is not decided by which server was faster.
        self._phase = "open"
        self._on_change()
        return self

    async def aclose(self) -> None:
        """Stop all servers at once, and wait for them. Cancelling this kills the slow ones."""
        self._phase = "closed"
        self._catalog.rebuild(())
        self._on_change()
        parts: list[Closing] = [*self._servers.values(), *self._retiring]
        if self._owns_discovery:
            parts.append(self._discovery)
        try:
            async with asyncio.TaskGroup() as group:
                for part in parts:
                    group.create_task(part.aclose())
        finally:
            await self._tasks.aclose()

    @property
    def tools(self) -> list[ToolDefinition]:
        """What is on offer now, in the order of the names."""
        return [offer.definition for offer in self._catalog.offers.values()]

    def status(self) -> dict[str, ServerStatus]:
        """Each server that is configured, by name."""
        status = {name: self._status_of(server) for name, server in self._servers.items()}
        for name, unused in self._unused.items():
            state: Literal["refused", "disabled"] = "refused" if unused.reason else "disabled"
            status[name] = ServerStatus(state=state, error=unused.reason)
        return dict(sorted(status.items()))

    async def wait_for(self, condition: Callable[[Self], object]) -> None:
        """Return once the condition holds. It is tried after each change of tools or state."""
        while not condition(self):
            self._require_open()
            await self._changed.wait()

    async def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> ToolCallResult:
        """Run a tool, starting its server if need be. Whatever goes wrong is a failed result."""
        self._require_open()
        if (offer := self._catalog.offers.get(name)) is None:
            return failed(name, "unknownTool", f"There is no tool {name}")
        arguments = dict(arguments or {})
        try:
            # Over HTTP the SDK would find this out in a task that all calls depend on.
            json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
        except (TypeError, ValueError, RecursionError) as error:
            message = f"The arguments cannot be sent as JSON: {error}"
            return failed(name, "invalidArguments", message)
        try:
            result = await offer.server.call(offer.tool, arguments)
            return _translation.result(name, result, self._redactor)
        except Failure as failure:
            message = self._redactor.message(f"The MCP server {offer.server.name} {failure}")
            return failed(name, failure.code, message)
        except RecursionError:
            return failed(name, "serverError", "The result is nested too deeply")

    async def add(
        self,
        name: str,
        url: str,
        *,
        transport: Literal["http", "sse"] = "http",
        headers: Mapping[str, str] | None = None,
        tools: Sequence[str] | None = None,
        timeouts: Timeouts | None = None,
    ) -> ServerStatus:
        """Store a remote server and offer its tools. One that cannot be reached is stored too."""
        if name in self._local:
            raise McpConfigError(f"cannot add {name!r}: the settings have a server of that name")
        add = partial(self._file_for(name).add, name, url, transport=transport)
        await self._update(partial(add, headers=headers, tools=tools, timeouts=timeouts))
        return self.status().get(name, ServerStatus(state="stopped"))

    async def remove(self, name: str) -> None:
        """Withdraw a remote server's tools, disconnect and delete its entry."""
        await self._update(partial(self._file_for(name).remove, name))

    async def choose_tools(self, name: str, tools: Sequence[str] | None) -> None:
        """Offer only these of a remote server's `available_tools`, or all for `None`."""
        await self._update(partial(self._file_for(name).choose_tools, name, tools))

    async def reload(self) -> None:
        """Read both configs again. If either cannot be read, nothing changes."""

        def read() -> None:
            self._local = read_settings(self._settings, self._workspace)

        await self._update(read)

    async def stop(self, name: str | None = None) -> None:
        """Stop one server, or all. Calls in progress fail, and the next one starts it again."""
        if name is not None and name not in self._servers and name not in self._unused:
            raise McpConfigError(f"cannot stop {name!r}: no server has that name")
        servers = [server for server in self._servers.values() if name in (None, server.name)]
        await asyncio.gather(*(server.stop() for server in servers))

    def _file_for(self, name: str) -> ServersFile:
        if name in self._local and self._unused.get(name) != _LISTED_TWICE:
            raise McpConfigError(f"cannot change {name!r}: it is in the settings; edit and reload")
        if self._file is None:
            raise McpConfigError(f"cannot change {name!r}: `McpServers` was given no `file`")
        return self._file

    async def _update(self, change: Callable[[], None]) -> None:
        self._require_open()
        # A caller that gives up must not leave a change on disk and out of effect.
        update = self._tasks.spawn(self._change_and_apply(change))
        update.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.wait([update])
        self._require_open()
        added, removed = update.result()
        await self.wait_for(
            lambda _: (
                self._retiring.isdisjoint(removed)
                and all(server.state != "discovering" for server in added)
            )
        )

    async def _change_and_apply(
        self, change: Callable[[], None]
    ) -> tuple[list[Server], list[Server]]:
        async with self._editing:
            local = self._local
            try:
                await asyncio.to_thread(change)
                remote = await asyncio.to_thread(self._file._entries) if self._file else {}
            except BaseException:
                self._local = local
                raise
            self._require_open()
            return self._apply(remote)

    def _apply(self, remote: dict[str, Entry | Unused]) -> tuple[list[Server], list[Server]]:
        """Returns the servers that were added and removed. The rest keep running."""
        entries = self._local | remote
        for name in self._local.keys() & remote.keys():
            entries[name] = _LISTED_TWICE
        old = self._servers
        self._servers = {}
        added = []
        reported = self._unused
        self._unused = {}
        for name, entry in entries.items():
            if isinstance(entry, Unused):
                self._unused[name] = entry
                if entry.reason and entry != reported.get(name):
                    log.warning("the MCP server %s is refused: %s", name, entry.reason)
                continue
            self._redactor.learn(entry.secrets)
            if name in old and replace(old[name].entry, tools=entry.tools) == entry:
                server = old.pop(name)
                server.entry = entry
            else:
                limits = self._limits.overridden_by(entry.timeouts)
                server = Server(
                    name, entry, limits, self._redactor, self._discovery, self._on_change
                )
                added.append(server)
            self._servers[name] = server
        for server in old.values():
            self._retiring.add(server)
            self._tasks.spawn(self._retire(server))
        self._on_change()
        return added, list(old.values())

    async def _retire(self, server: Server) -> None:
        await server.aclose()
        self._retiring.discard(server)
        self._on_change()

    def _on_change(self) -> None:
        if self._phase == "open":
            self._catalog.rebuild(self._servers.values())
        self._changed.set()
        self._changed = asyncio.Event()

    def _status_of(self, server: Server) -> ServerStatus:
        offers = self._catalog.offers.items()
        return ServerStatus(
            state=server.state,
            error=server.error,
            tools=tuple(name for name, offer in offers if offer.server is server),
            available_tools=tuple(self._redactor.text(tool.name) for tool in server.tools or ()),
            refused_tools=dict(self._catalog.refused.get(server.name, {})),
            stderr=server.stderr,
        )

    @property
    def _is_new(self) -> bool:
        return self._phase == "new"

    def _require_open(self) -> None:
        if self._phase in ("new", "closed"):
            raise ClosedError("the MCP servers are not open; use them in `async with`")
