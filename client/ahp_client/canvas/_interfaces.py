"""What `CanvasHost` needs from providers and from the host around it."""

from collections.abc import MutableMapping, Sequence
from typing import Any, Protocol

import ahp_types as ahp
from ahp_client.reducers import ChannelState


class CanvasContext(Protocol):
    """How a provider updates one incarnation of a canvas. Once retired, it ignores updates."""

    @property
    def resource(self) -> str: ...

    @property
    def identity(self) -> ahp.CanvasIdentity: ...

    @property
    def is_retired(self) -> bool: ...

    def set_availability(self, availability: ahp.CanvasAvailabilityState) -> None:
        """Become `ready` with these actions, or `empty`, `loading` or `failed`.

        During `open`, it takes effect when that returns. Actions over a limit raise `ValueError`.
        """

    def set_title(self, title: str) -> None: ...

    def set_icon(self, icon: ahp.Icon | None) -> None: ...


class CanvasEndpoint(Protocol):
    """What serves one incarnation. A method may raise an `RpcError` for the client to see."""

    async def resolve(self) -> ahp.CanvasSourcePresentation:
        """Where a view can load the canvas. Each call may give a fresh credential."""
        raise NotImplementedError

    async def invoke(self, action_id: str, input: Any, /) -> Any:
        """Run a declared action and return JSON. `input` has not been checked against a schema."""

    async def aclose(self) -> None:
        """Called once, after the calls under way have been cancelled and have ended."""


class CanvasProvider(Protocol):
    """An extension or package that draws canvases."""

    def types(self, chat: str, /) -> Sequence[ahp.CanvasTypeDeclaration]:
        """What it offers to this chat. This is asked often, and must start nothing."""
        raise NotImplementedError

    async def open(self, canvas: CanvasContext, input: Any, /) -> CanvasEndpoint:
        """Start an incarnation. A restart or a close cancels it; any error fails the canvas."""
        raise NotImplementedError


class CanvasCaller(Protocol):
    """One connection, after its handshake. It must be hashable and allow weak references."""

    @property
    def client_id(self) -> str: ...

    @property
    def protocol_version(self) -> str: ...

    @property
    def capabilities(self) -> ahp.ClientCapabilities: ...


class CanvasChannels(Protocol):
    """The host's state. `ScriptedHost` is one."""

    @property
    def channels(self) -> MutableMapping[str, ChannelState | None]: ...

    def emit(self, channel: str, /, *actions: ahp.StateAction) -> None:
        """Reduce the channel's state before returning, and send the actions to its subscribers."""


class CanvasPolicy:
    """The host's decisions. Override what should differ."""

    session_wide_instance_ids = False
    """Set it for a runtime in which no two canvases of a session may share an instance id."""

    def admit(self, identity: ahp.CanvasIdentity) -> ahp.CanvasTrustState:
        """The trust that a new canvas starts with. Raise an `RpcError` to start nothing."""
        return ahp.CanvasPendingTrustState()

    def may_view(self, caller: CanvasCaller, canvas: ahp.CanvasState) -> bool:
        """Whether this client gets a URL. By default all do, unless the canvas is blocked."""
        return not isinstance(canvas.trust, ahp.CanvasBlockedTrustState)
