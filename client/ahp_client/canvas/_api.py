"""The client's side: finding and opening canvases, and working with one."""

from __future__ import annotations

import asyncio
import itertools
import uuid
from types import EllipsisType
from typing import Any, Self, cast

import ahp_types as ahp
from ahp_client._channels import Channels
from ahp_client.canvas._errors import CanvasUnsupportedError, RetiredIncarnationError
from ahp_client.canvas._identity import LIVE, AnyIdentity, new_resource
from ahp_client.canvas._limits import check_identity, check_input
from ahp_client.core import CoreClient
from ahp_client.errors import ProtocolError, no_answer
from ahp_client.subscription import Subscription


class Canvases:
    """`AhpClient.canvases`. It needs `capabilities=ClientCapabilities(canvases={})`.

    Unless the host has the capability too, whatever would send a request raises
    `CanvasUnsupportedError`. A request that is over a limit raises `InvalidParamsError` unsent.
    """

    def __init__(self, client: CoreClient, channels: Channels) -> None:
        self._client = client
        self._channels = channels

    @property
    def is_supported(self) -> bool:
        """Whether both sides have the capability. A reconnect can change it."""
        return _obstacle(self._client) is None

    def availability(
        self, canvas: ahp.CanvasEntry | ahp.CanvasState
    ) -> ahp.CanvasAvailabilityStatus | str:
        """The status to show: `unsupported` without the capability, whatever the host lists."""
        if not self.is_supported:
            return ahp.CanvasAvailabilityStatus.UNSUPPORTED
        if isinstance(canvas, ahp.CanvasEntry):
            return canvas.availability
        status: str = ahp.encode(canvas.availability)["status"]
        return next((each for each in ahp.CanvasAvailabilityStatus if each == status), status)

    async def types(self, chat: str) -> list[ahp.CanvasTypeDeclaration]:
        """Every kind of canvas that the chat could open."""
        _require_support(self._client)
        types: list[ahp.CanvasTypeDeclaration] = []
        seen: set[str | None] = set()
        cursor = None
        while cursor not in seen:
            seen.add(cursor)
            page = await self._client.list_canvas_types(channel=chat, cursor=cursor)
            types += page.types
            if not (cursor := page.next_cursor):
                return types
        raise ProtocolError("listCanvasTypes gave the same cursor twice")

    async def open(
        self,
        session: str,
        identity: AnyIdentity,
        *,
        title: str,
        icon: ahp.Icon | None = None,
        input: Any = None,
        timeout: float | EllipsisType | None = ...,
    ) -> ahp.CanvasEntry:
        """Open a canvas, or find the one that has this identity. It may not have loaded yet."""
        _require_support(self._client)
        check_identity(identity)
        check_input(input)
        if isinstance(identity, ahp.CanvasIdentity):
            identity = ahp.CanvasIdentityKey(
                chat=identity.chat,
                source=identity.source,
                canvas_type=identity.canvas_type,
                instance_id=identity.instance_id,
            )
        params = ahp.OpenCanvasParams(
            channel=session,
            canvas=new_resource(),
            identity=identity,
            title=title,
            icon=icon,
            input=input,
            request_id=_request_id(),
        )
        result = await self._client.request("openCanvas", params, timeout=timeout)
        return cast(ahp.CanvasEntry, result.canvas)

    def follow(self, resource: str) -> Canvas:
        """Work with an open canvas: `async with client.canvases.follow(entry.resource) as c`."""
        return Canvas(self._client, self._channels, resource)


class Canvas(Subscription[ahp.CanvasState]):
    """A subscription to one canvas, with its commands. Use one for each view.

    Leaving `async with` only stops following, as hiding a tab does. `close` closes the canvas.
    """

    def __init__(self, client: CoreClient, channels: Channels, resource: str) -> None:
        super().__init__(channels, ahp.SubscribeParams(channel=resource), ahp.CanvasState)
        self._client = client
        self._turns = itertools.count()
        self._resolved: ahp.ResolveCanvasSourceResult | None = None
        self._resolved_turn = -1

    def __repr__(self) -> str:
        return f"<Canvas {self.channel}>"

    async def __aenter__(self) -> Self:
        _require_support(self._client)
        return await super().__aenter__()

    async def aclose(self) -> None:
        self._resolved = None
        await super().aclose()

    @property
    def source(self) -> ahp.CanvasSourcePresentation | None:
        """What `resolve` last gave, for as long as that incarnation is live."""
        resolved = self._resolved
        state = self.state
        if resolved is None or self._opened()[0].error or _obstacle(self._client):
            return None
        is_overtaken = state.revision > resolved.revision and (
            state.identity.incarnation != resolved.incarnation
            or state.availability.status not in LIVE
        )
        return None if is_overtaken or resolved.availability not in LIVE else resolved.source

    async def resolve(self) -> ahp.CanvasSourcePresentation | None:
        """Where to load the canvas from, or `None` if there is nothing for this client to show.

        Call it before each load, since a URL may work only once. Of calls that overlap, one that
        is answered late gives the newer call's result.
        """
        self._current()
        turn = next(self._turns)
        result = await self._client.resolve_canvas_source(channel=self.channel)
        self._live_replica()
        # A renewed credential leaves the revision alone, so the order of asking breaks the tie.
        held = self._resolved
        if held is None or (result.revision, turn) > (held.revision, self._resolved_turn):
            self._resolved = result
            self._resolved_turn = turn
            held = result
        self._drop_if_retired(held.incarnation, "resolveCanvasSource")
        return self.source

    async def invoke(
        self, action_id: str, input: Any = None, *, timeout: float | EllipsisType | None = ...
    ) -> Any:
        """Run a declared action on the current incarnation, and return its result."""
        incarnation, _ = self._current()
        check_input(input)
        params = ahp.InvokeCanvasActionParams(
            channel=self.channel,
            action_id=action_id,
            input=input,
            incarnation=incarnation,
            request_id=_request_id(),
        )
        answer = await self._client.request("invokeCanvasAction", params, timeout=timeout)
        self._drop_if_retired(incarnation, f"action {action_id!r}")
        return answer.result

    async def restart(self, *, timeout: float | EllipsisType | None = ...) -> None:
        """Retire the current incarnation. When this returns, `state` has its successor."""
        incarnation, revision = self._current()
        params = ahp.RestartCanvasProviderParams(
            channel=self.channel, incarnation=incarnation, request_id=_request_id()
        )
        limit = self._channels.timeout if timeout is ... else timeout
        try:
            async with asyncio.timeout(limit):
                await self._client.request("restartCanvasProvider", params, timeout=None)
                # A host may answer before it sends the actions.
                await self.wait_for(
                    lambda state: (
                        state.revision > revision and state.identity.incarnation != incarnation
                    )
                )
        except TimeoutError:
            raise no_answer("restartCanvasProvider", limit) from None

    async def close(self) -> None:
        """Close the canvas for everyone, and stop following it.

        It raises `ConflictError`, and closes nothing, if a change has yet to reach this client.
        """
        _, revision = self._current()
        await self._client.close_canvas(
            channel=self.channel, revision=revision, request_id=_request_id()
        )
        await self.aclose()

    def _current(self) -> tuple[str, int]:
        """The latest incarnation and revision known. A resolve can be ahead of the actions."""
        state: ahp.CanvasState = self._live_replica().confirmed
        _require_support(self._client)
        if self._resolved and self._resolved.revision > state.revision:
            return self._resolved.incarnation, self._resolved.revision
        return state.identity.incarnation, state.revision

    def _drop_if_retired(self, incarnation: str, subject: str) -> None:
        if incarnation != self._current()[0]:
            raise RetiredIncarnationError(
                f"{self.channel} was restarted, so the answer to {subject} was dropped"
            )


def _obstacle(client: CoreClient) -> str | None:
    if client.capabilities.canvases is None:
        return "the client was made without `capabilities=ClientCapabilities(canvases={})`"
    if client.handshake.canvases is None:
        return f"the host, on protocol {client.handshake.protocol_version}, does not offer them"
    return None


def _require_support(client: CoreClient) -> None:
    if obstacle := _obstacle(client):
        raise CanvasUnsupportedError(f"canvases are unsupported: {obstacle}")


def _request_id() -> str:
    return str(uuid.uuid4())
