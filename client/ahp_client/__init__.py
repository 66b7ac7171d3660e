"""A client for the Agent Host Protocol. The models are in `ahp_types`."""

from importlib import import_module
from typing import TYPE_CHECKING

from ahp_client._feed import Update
from ahp_client._protocol import PROTOCOL_VERSIONS, ROOT
from ahp_client.backoff import Backoff
from ahp_client.client import AhpClient
from ahp_client.client_ids import ClientIdFile
from ahp_client.errors import (
    ActionRejectedError,
    AhpClientError,
    AlreadyExistsError,
    AuthRequiredError,
    ChannelGoneError,
    ClientIdFileError,
    ClosedError,
    ConflictError,
    ConnectionLostError,
    InternalError,
    InvalidParamsError,
    InvalidRequestError,
    MethodNotFoundError,
    NotFoundError,
    ParseError,
    PermissionDeniedError,
    ProtocolError,
    ProviderNotFoundError,
    RequestTimeoutError,
    RpcError,
    SessionAlreadyExistsError,
    SessionNotFoundError,
    TransportError,
    TurnInProgressError,
    UnsupportedProtocolVersionError,
)
from ahp_client.events import (
    BadFrame,
    Connected,
    Disconnected,
    Event,
    EventStream,
    Lagged,
    Notification,
    UnknownAction,
)
from ahp_client.folder import serve_folder
from ahp_client.hosts import HostEvent, MultiHostClient
from ahp_client.reducers import ChannelState, reduce
from ahp_client.sessions import (
    QuestionEvent,
    ReasoningEvent,
    Reply,
    Session,
    SessionList,
    TextEvent,
    ToolCall,
    ToolCallEvent,
    Turn,
    TurnCancelledError,
    TurnError,
    TurnEvent,
    TurnFailedError,
    TurnTimeoutError,
    UsageEvent,
)
from ahp_client.subscription import Subscription
from ahp_client.tokens import Token
from ahp_client.tools import Tool
from ahp_client.transports import Connector, Transport, WebSocket, memory_pair

if TYPE_CHECKING:
    from ahp_client.canvas import is_canvas_schema_within_limits
else:

    def __getattr__(name: str) -> object:
        """The draft canvas is loaded only for those who use it."""
        if name == "canvas":
            return import_module("ahp_client.canvas")
        if name == "is_canvas_schema_within_limits":
            return import_module("ahp_client.canvas").is_canvas_schema_within_limits
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = "0.3.0"

__all__ = [
    "PROTOCOL_VERSIONS",
    "ROOT",
    "ActionRejectedError",
    "AhpClient",
    "AhpClientError",
    "AlreadyExistsError",
    "AuthRequiredError",
    "Backoff",
    "BadFrame",
    "ChannelGoneError",
    "ChannelState",
    "ClientIdFile",
    "ClientIdFileError",
    "ClosedError",
    "ConflictError",
    "Connected",
    "ConnectionLostError",
    "Connector",
    "Disconnected",
    "Event",
    "EventStream",
    "HostEvent",
    "InternalError",
    "InvalidParamsError",
    "InvalidRequestError",
    "Lagged",
    "MethodNotFoundError",
    "MultiHostClient",
    "NotFoundError",
    "Notification",
    "ParseError",
    "PermissionDeniedError",
    "ProtocolError",
    "ProviderNotFoundError",
    "QuestionEvent",
    "ReasoningEvent",
    "Reply",
    "RequestTimeoutError",
    "RpcError",
    "Session",
    "SessionAlreadyExistsError",
    "SessionList",
    "SessionNotFoundError",
    "Subscription",
    "TextEvent",
    "Token",
    "Tool",
    "ToolCall",
    "ToolCallEvent",
    "Transport",
    "TransportError",
    "Turn",
    "TurnCancelledError",
    "TurnError",
    "TurnEvent",
    "TurnFailedError",
    "TurnInProgressError",
    "TurnTimeoutError",
    "UnknownAction",
    "UnsupportedProtocolVersionError",
    "Update",
    "UsageEvent",
    "WebSocket",
    "is_canvas_schema_within_limits",
    "memory_pair",
    "reduce",
    "serve_folder",
]
