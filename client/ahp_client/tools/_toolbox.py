"""Functions and MCP servers, as one list of tools."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, runtime_checkable

import ahp_types as ahp
from ahp_client.errors import ClosedError
from ahp_client.tools._results import failed

if TYPE_CHECKING:
    from ahp_client.tools._functions import FunctionTool


@dataclass(frozen=True)
class Tool:
    """A function as a tool, for when its own name or docstring will not do."""

    function: Callable[..., object]
    _: KW_ONLY
    name: str | None = None
    description: str | None = None
    annotations: ahp.ToolAnnotations | None = None


@runtime_checkable
class ToolServers(Protocol):
    """What is needed of `McpServers`, which can be imported only with its extra."""

    @property
    def tools(self) -> list[ahp.ToolDefinition]: ...
    @property
    def _is_new(self) -> bool: ...
    async def call(self, name: str, arguments: Mapping[str, Any], /) -> ahp.ToolCallResult: ...
    async def wait_for(self, condition: Callable[[Any], object], /) -> None: ...
    async def __aenter__(self) -> Self: ...
    async def __aexit__(self, *exc_info: object) -> None: ...


Tools: TypeAlias = ToolServers | Iterable[Callable[..., object] | Tool | ToolServers]


class Toolbox:
    def __init__(self, tools: Tools) -> None:
        self._functions: dict[str, FunctionTool] = {}
        self._servers: list[ToolServers] = []
        self._owners: dict[str, ToolServers] = {}
        """Of withdrawn tools too, so that their servers get to say why a call fails."""
        for each in tools if isinstance(tools, Iterable) else [tools]:
            if isinstance(each, ToolServers):
                self._servers.append(each)
            else:
                self._add(each if isinstance(each, Tool) else Tool(each))

    def __bool__(self) -> bool:
        return bool(self._functions or self._servers)

    async def open_servers(self, stack: AsyncExitStack) -> None:
        """Open the servers that the application has not, for as long as the stack lasts."""
        for servers in self._servers:
            if servers._is_new:
                await stack.enter_async_context(servers)

    def offer(self) -> tuple[list[ahp.ToolDefinition], dict[str, str]]:
        """The tools on offer now, and why a server's tool is not, by name."""
        offered = {name: function.definition for name, function in self._functions.items()}
        refused = {}
        for servers in self._servers:
            for tool in servers.tools:
                if tool.name in offered:
                    refused[tool.name] = "another of this client's tools has that name"
                else:
                    offered[tool.name] = tool
                    self._owners[tool.name] = servers
        return list(offered.values()), refused

    async def call(self, name: str, arguments: dict[str, Any]) -> ahp.ToolCallResult:
        if function := self._functions.get(name):
            return await function.call(arguments)
        if name in self._owners:
            return await self._owners[name].call(name, arguments)
        return failed(name, "unknownTool", f"There is no tool {name}")

    async def watch(self, on_change: Callable[[], None]) -> None:
        """Report each change of the servers, until they close."""

        async def follow(servers: ToolServers) -> None:
            with suppress(ClosedError):
                await servers.wait_for(lambda _: on_change())

        async with asyncio.TaskGroup() as group:
            for servers in self._servers:
                group.create_task(follow(servers))

    def _add(self, tool: Tool) -> None:
        from ahp_client.tools._functions import FunctionTool

        function = FunctionTool(tool.function, tool.name, tool.description, tool.annotations)
        if self._functions.setdefault(function.name, function) is not function:
            raise ValueError(
                f"two tools are named {function.name}; rename one with `Tool(function, name=...)`"
            )
