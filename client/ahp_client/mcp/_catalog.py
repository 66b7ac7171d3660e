"""Which server's tool each offered name stands for."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from mcp_types import Tool

from ahp_client.mcp._connection import log
from ahp_client.mcp._redaction import Redactor
from ahp_client.mcp._server import Server
from ahp_client.mcp._translation import definition, tool_name
from ahp_types import DecodeError, ToolDefinition


class Offer(NamedTuple):
    server: Server
    tool: str
    definition: ToolDefinition


class Catalog:
    def __init__(self, reserved: Collection[str], redactor: Redactor) -> None:
        self.offers: dict[str, Offer] = {}
        self.refused: dict[str, dict[str, str]] = {}
        """The reason, by server and then by the server's own name for the tool."""
        self._reserved = reserved
        self._redactor = redactor

    def rebuild(self, servers: Iterable[Server]) -> None:
        """A name stays with the tool that has it, so no call goes to a newcomer by surprise."""
        owners = {name: (offer.server.name, offer.tool) for name, offer in self.offers.items()}
        reported = self.refused
        self.refused = {}
        self.offers = {}
        chosen = [
            (tool_name(server.name, tool.name), server, tool)
            for server in servers
            for tool in self._chosen(server)
        ]
        chosen.sort(key=lambda each: owners.get(each[0]) != (each[1].name, each[2].name))
        for name, server, tool in chosen:
            self._offer(name, server, tool)
        self.offers = dict(sorted(self.offers.items()))
        for name, reasons in self.refused.items():
            for refused, reason in reasons.items() - reported.get(name, {}).items():
                log.warning("%s: the tool %s is refused: %s", name, refused, reason)

    def _chosen(self, server: Server) -> list[Tool]:
        wanted = server.entry.tools
        if server.tools is None or wanted is None:
            return server.tools or []
        for name in sorted(set(wanted) - {tool.name for tool in server.tools}):
            self._refuse(server, name, "it was chosen, but the server has no such tool")
        return [tool for tool in server.tools if tool.name in wanted]

    def _offer(self, name: str, server: Server, tool: Tool) -> None:
        if self._redactor.text(tool.name) != tool.name:
            reason = "its name contains a secret; list a variable that is none in `publicEnv`"
        elif name in self._reserved:
            reason = f"{name} is reserved"
        elif owner := self.offers.get(name):
            reason = f"{name} is taken by the tool {owner.tool} of {owner.server.name}"
        else:
            try:
                self.offers[name] = Offer(server, tool.name, definition(name, tool, self._redactor))
                return
            except DecodeError as error:
                reason = f"its schema does not fit AHP: {error}"
        self._refuse(server, tool.name, reason)

    def _refuse(self, server: Server, tool: str, reason: str) -> None:
        self.refused.setdefault(server.name, {})[self._redactor.text(tool)] = reason
