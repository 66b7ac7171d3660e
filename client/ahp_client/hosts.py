"""Several hosts at once."""

import asyncio
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from ahp_client._frame_log import LogTarget
from ahp_client._inbox import Handler
from ahp_client._tasks import Closing, Tasks
from ahp_client.backoff import Backoff
from ahp_client.client import AhpClient
from ahp_client.client_ids import ClientIdFile
from ahp_client.errors import AhpClientError, ClosedError
from ahp_client.events import Broadcast, Event, EventStream
from ahp_client.tokens import Authenticate
from ahp_client.transports import Connector
from ahp_types import ClientCapabilities, Implementation, SessionSummary


class ClientOptions(TypedDict, total=False):
    client_id: str | None
    client_info: Implementation | None
    capabilities: ClientCapabilities | None
    locale: str | None
    protocol_versions: Sequence[str]
    handlers: Mapping[str, Handler] | None
    timeout: float | None
    backoff: Backoff | None
    buffer_size: int
    validate: bool
    authenticate: Authenticate | None
    frame_log: LogTarget | None


@dataclass(frozen=True, slots=True)
class HostEvent:
    host: str
    event: Event


class MultiHostClient(Mapping[str, AhpClient], Closing):
    """Clients by name. Each has its own channels, since two hosts may use the same URI.

    With `client_ids`, the path of a `ClientIdFile`, each name keeps its id from run to run.
    """

    def __init__(
        self, client_ids: str | os.PathLike[str] | None = None, *, buffer_size: int = 4096
    ) -> None:
        self._ids = None if client_ids is None else ClientIdFile(client_ids)
        self._clients: dict[str, AhpClient] = {}
        self._opening: dict[str, AhpClient] = {}
        self._events = Broadcast[HostEvent](buffer_size)
        self._tasks = Tasks()
        self._is_closed = False

    def __getitem__(self, name: str) -> AhpClient:
        return self._clients[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._clients)

    def __len__(self) -> int:
        return len(self._clients)

    async def add(
        self, name: str, host: str | Connector, **options: Unpack[ClientOptions]
    ) -> AhpClient:
        """Connect to one more host, with the options of `AhpClient`, or raise and add none."""
        if self._ids and not options.get("client_id"):
            options["client_id"] = await asyncio.to_thread(self._ids.get, name)
        if self._is_closed:
            raise ClosedError("the client is closed")
        if name in self._clients or name in self._opening:
            raise ValueError(f"there is a host named {name!r} already")
        client = self._opening[name] = AhpClient(host, **options)
        self._tasks.spawn(self._forward(name, client.events()))
        try:
            self._clients[name] = await client.__aenter__()
        finally:
            del self._opening[name]
        return client

    async def remove(self, name: str) -> None:
        """Disconnect from a host. Its client id stays in the file."""
        await self._clients.pop(name).aclose()

    def events(self) -> EventStream[HostEvent]:
        """The events of every host, present and future."""
        return self._events.stream()

    async def all_sessions(self) -> dict[str, list[SessionSummary] | AhpClientError]:
        """Ask every host at once. One that fails has its error in place of its list."""

        async def ask(client: AhpClient) -> list[SessionSummary] | AhpClientError:
            try:
                return await client.all_sessions()
            except AhpClientError as error:
                return error

        async with asyncio.TaskGroup() as group:
            answers = {name: group.create_task(ask(client)) for name, client in self.items()}
        return {name: answer.result() for name, answer in answers.items()}

    async def aclose(self) -> None:
        self._is_closed = True
        clients = [*self._clients.values(), *self._opening.values()]
        self._clients.clear()
        closing = [self._tasks.spawn(client.aclose()) for client in clients]
        try:
            if closing:
                await asyncio.wait(closing)
        finally:
            self._events.end()
            await self._tasks.aclose()

    async def _forward(self, name: str, events: EventStream[Event]) -> None:
        async for event in events:
            self._events.publish(HostEvent(name, event))
