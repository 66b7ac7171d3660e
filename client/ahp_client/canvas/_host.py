"""The host's side: the six commands, and what a host does to canvases of its own accord."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, Final
from weakref import WeakKeyDictionary

import ahp_types as ahp
from ahp_client._tasks import Closing, Tasks
from ahp_client.canvas._faults import for_client, log_fault
from ahp_client.canvas._identity import LIVE, key_of, new_resource
from ahp_client.canvas._interfaces import (
    CanvasCaller,
    CanvasChannels,
    CanvasContext,
    CanvasEndpoint,
    CanvasPolicy,
    CanvasProvider,
)
from ahp_client.canvas._ledger import Ledger
from ahp_client.canvas._limits import check_input, result_fault
from ahp_client.canvas._offers import Offers
from ahp_client.canvas._registry import Member, Registry
from ahp_client.errors import (
    ConflictError,
    InternalError,
    MethodNotFoundError,
    NotFoundError,
    PermissionDeniedError,
)


class CanvasHost(Closing):
    """Serves canvases for a host that has sessions and chats already. Close it when done.

    Pass each of `METHODS` to `handle`, and put `capability(caller)` in the answer to `initialize`.
    `ScriptedHost.serve_canvases` does both. It starts with a `reset`.

    Args:
        host: Where the states are kept and the actions sent.
        providers: Who offers canvases.
        policy: Admission, first trust, and who may view. By default trust is `pending`.
        request_memory: How many request ids to remember for each connection.
        on_error: Told of each exception from a provider or the policy, other than an `RpcError`.
            The default logs it. The client learns only its class.
    """

    METHODS: Final = (
        "listCanvasTypes",
        "openCanvas",
        "resolveCanvasSource",
        "invokeCanvasAction",
        "restartCanvasProvider",
        "closeCanvas",
    )

    def __init__(
        self,
        host: CanvasChannels,
        providers: Iterable[CanvasProvider],
        *,
        policy: CanvasPolicy | None = None,
        request_memory: int = 256,
        on_error: Callable[[Exception], None] = log_fault,
    ) -> None:
        if request_memory < 1:
            raise ValueError("`request_memory` must be at least 1")
        self._host = host
        self._policy = policy or CanvasPolicy()
        self._report = on_error
        self._offers = Offers(providers, on_error)
        self._registry = Registry(host, self._offers, self._policy, on_error)
        self._tasks = Tasks()
        self._new_ledger = partial(Ledger, request_memory, self._tasks, on_error)
        self._ledgers = WeakKeyDictionary[CanvasCaller, Ledger]()
        self.reset()

    @property
    def providers(self) -> list[CanvasProvider]:
        """May be changed at any time. Open canvases keep their endpoints."""
        return self._offers.providers

    def capability(self, caller: CanvasCaller) -> ahp.CanvasCapabilities | None:
        """`InitializeResult.canvases` for this client. One that gets `None` is not served."""
        return None if caller.capabilities.canvases is None else ahp.CanvasCapabilities()

    async def handle(self, method: str, caller: CanvasCaller, params: Any) -> Any:
        """Answer one command, given its params as a model, or raise an `RpcError`."""
        if method not in self.METHODS:
            raise MethodNotFoundError(f"{method} is not a canvas command")
        if self.capability(caller) is None:
            raise MethodNotFoundError(f"{method} needs the `canvases` capability")
        if method == "listCanvasTypes":
            return self._list_types(params)
        if method == "resolveCanvasSource":
            try:
                return await self._resolve(caller, params)
            except Exception as error:  # noqa: BLE001 (a provider may raise anything)
                raise for_client(error, self._report) from None
        effects: dict[str, Callable[[Any], Awaitable[Any]]] = {
            "openCanvas": self._open,
            "invokeCanvasAction": self._invoke,
            "restartCanvasProvider": self._restart,
            "closeCanvas": self._close,
        }
        ledger = self._ledgers.setdefault(caller, self._new_ledger())
        return await ledger.once(ahp.COMMAND_MAP[method], params, effects[method])

    def set_trust(self, resource: str, trust: ahp.CanvasTrustState) -> None:
        """Record the host's decision. Neither a client nor a provider can."""
        self._registry.get(resource).listing.set_trust(trust)

    def adopt(
        self,
        session: str,
        identity: ahp.CanvasIdentityKey,
        endpoint: CanvasEndpoint,
        *,
        title: str,
        icon: ahp.Icon | None = None,
    ) -> CanvasContext:
        """List a canvas that a provider's runtime opened by itself, without calling `open`.

        It is matched and admitted as a client's would be, and raises the same errors. A repeated
        report, or one from within the provider's `open`, gets the context that exists already;
        in the second case the endpoint is the one that `open` returns.
        """
        offer, member = self._registry.match(session, identity)
        if member is None:
            key = key_of(identity)
            member = self._registry.admit(session, new_resource(), key, offer, title, icon)
        run = member.run
        if run is None:
            run = self._registry.begin(member)
            run.attach(endpoint)
        elif not (run.is_opening or run.endpoint is endpoint):
            raise ConflictError(f"{run.resource} is open already, and not with this endpoint")
        return run

    def close_chat(self, chat: str) -> None:
        """Close a chat's canvases. Call it when the chat or its session goes."""
        for member in list(self._registry.by_resource.values()):
            if member.key.chat == chat:
                self._registry.remove(member)

    def reset(self) -> None:
        """Do what a restart of the host does. Call it after loading stored sessions.

        Every endpoint is closed. Each canvas that a session lists stays open, as `notLoaded` and
        under a new incarnation, until a client opens or restarts it.
        """
        self._registry.reset()

    async def aclose(self) -> None:
        """Close every endpoint. The sessions keep their lists."""
        try:
            await self._registry.aclose()
        finally:
            await self._tasks.aclose()

    def _list_types(self, params: ahp.ListCanvasTypesParams) -> ahp.ListCanvasTypesResult:
        if not isinstance(self._host.channels.get(params.channel), ahp.ChatState):
            raise NotFoundError(f"no chat {params.channel}")
        return self._offers.page(params)

    async def _open(self, params: ahp.OpenCanvasParams) -> ahp.OpenCanvasResult:
        check_input(params.input)
        offer, member = self._registry.match(params.channel, params.identity)
        member = member or self._registry.admit(
            params.channel, params.canvas, key_of(params.identity), offer, params.title, params.icon
        )
        member.listing.set_title(params.title)
        if params.icon is not None:
            member.listing.set_icon(params.icon)
        if member.run is None:
            member.input = params.input
            member.listing.set_availability(ahp.CanvasLoadingAvailabilityState())
            self._registry.begin(member).start(offer.provider, member.input)
        await self._wait_loaded(member)
        return ahp.OpenCanvasResult(canvas=member.listing.entry)

    async def _resolve(
        self, caller: CanvasCaller, params: ahp.ResolveCanvasSourceParams
    ) -> ahp.ResolveCanvasSourceResult:
        def is_viewable(state: ahp.CanvasState) -> bool:
            return state.availability.status in LIVE and self._policy.may_view(caller, state)

        member = self._registry.get(params.channel)
        run = member.run
        source = None
        if run and run.endpoint is not None and is_viewable(member.listing.state):
            try:
                source = await run.call(run.endpoint.resolve)
            except ConflictError:
                if not run.is_retired:
                    raise
                return await self._resolve(caller, params)
        # Trust or availability may have moved while the endpoint was thinking.
        entry = member.listing.entry
        return ahp.ResolveCanvasSourceResult(
            availability=entry.availability,
            incarnation=entry.identity.incarnation,
            revision=entry.revision,
            source=source if source and is_viewable(member.listing.state) else None,
        )

    async def _invoke(self, params: ahp.InvokeCanvasActionParams) -> ahp.InvokeCanvasActionResult:
        check_input(params.input)
        member = self._at_incarnation(params.channel, params.incarnation)
        state = member.listing.state
        run = member.run
        if not isinstance(state.trust, ahp.CanvasTrustedState):
            raise PermissionDeniedError(f"{params.channel} is not trusted")
        ready = state.availability
        actions = ready.actions if isinstance(ready, ahp.CanvasReadyAvailabilityState) else []
        if not run or run.endpoint is None or all(a.id != params.action_id for a in actions):
            raise NotFoundError(f"{params.channel} declares no action {params.action_id!r} now")
        result = await run.call(partial(run.endpoint.invoke, params.action_id, params.input))
        if fault := result_fault(result):
            raise InternalError(f"action {params.action_id!r} ran, but its {fault}")
        return ahp.InvokeCanvasActionResult(result=result)

    async def _restart(self, params: ahp.RestartCanvasProviderParams) -> None:
        member = self._at_incarnation(params.channel, params.incarnation)
        listing = member.listing
        offer = self._offers.find(listing.state.identity)
        self._registry.retire(member)
        listing.set_availability(ahp.CanvasNotLoadedAvailabilityState())
        listing.set_availability(ahp.CanvasLoadingAvailabilityState())
        listing.renew_incarnation()
        self._registry.begin(member).start(offer.provider, member.input)
        await self._wait_loaded(member)

    async def _close(self, params: ahp.CloseCanvasParams) -> None:
        if member := self._registry.by_resource.get(params.channel):
            if (revision := member.listing.state.revision) != params.revision:
                raise ConflictError(
                    f"{params.channel} is at revision {revision}, not {params.revision}"
                )
            if stopping := self._registry.remove(member):
                await asyncio.wait([stopping])

    def _at_incarnation(self, resource: str, incarnation: str) -> Member:
        member = self._registry.get(resource)
        if member.listing.state.identity.incarnation != incarnation:
            raise ConflictError(f"that is not the current incarnation of {resource}")
        return member

    async def _wait_loaded(self, member: Member) -> None:
        if member.run:
            await member.run.wait_loaded()
        if self._registry.by_resource.get(member.listing.resource) is not member:
            raise ConflictError(f"{member.listing.resource} was closed while it loaded")
