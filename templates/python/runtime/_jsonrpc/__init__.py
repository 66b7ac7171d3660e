"""A JSON-RPC 2.0 peer that knows no protocol."""

from .dispatch import receives
from .endpoint import Endpoint, listen
from .errors import (
    ConnectionClosedError,
    ConnectionLostError,
    InternalError,
    InvalidParamsError,
    InvalidRequestError,
    MethodNotFoundError,
    ParseError,
    PeerError,
    ProtocolError,
    RequestTimeoutError,
    RpcError,
    TransportError,
    no_handler,
)
from .methods import decode_params, decode_result, untyped
from .peer import Peer, Receiver
from .schedule import Limits
from .state import Cancellation, Message, notification_frame
from .transports import MAX_FRAME_SIZE, Transport, memory_pair
from .websocket import WebSocket, WebSocketTransport

__all__ = [
    "MAX_FRAME_SIZE",
    "Cancellation",
    "ConnectionClosedError",
    "ConnectionLostError",
    "Endpoint",
    "InternalError",
    "InvalidParamsError",
    "InvalidRequestError",
    "Limits",
    "Message",
    "MethodNotFoundError",
    "ParseError",
    "Peer",
    "PeerError",
    "ProtocolError",
    "Receiver",
    "RequestTimeoutError",
    "RpcError",
    "Transport",
    "TransportError",
    "WebSocket",
    "WebSocketTransport",
    "decode_params",
    "decode_result",
    "listen",
    "memory_pair",
    "no_handler",
    "notification_frame",
    "receives",
    "untyped",
]
