"""Everything that the client raises, all under `AhpClientError`."""

from ahp_types._jsonrpc.errors import no_answer, rpc_error
from ahp_types.rpc import (
    AlreadyExistsError,
    AuthRequiredError,
    ConflictError,
    ConnectionLostError,
    InternalError,
    InvalidParamsError,
    InvalidRequestError,
    MethodNotFoundError,
    NotFoundError,
    ParseError,
    PeerError,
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

__all__ = [
    "ActionRejectedError",
    "AhpClientError",
    "AlreadyExistsError",
    "AuthRequiredError",
    "ChannelGoneError",
    "ClientIdFileError",
    "ClosedError",
    "ConflictError",
    "ConnectionLostError",
    "InternalError",
    "InvalidParamsError",
    "InvalidRequestError",
    "MethodNotFoundError",
    "NotFoundError",
    "ParseError",
    "PermissionDeniedError",
    "ProtocolError",
    "ProviderNotFoundError",
    "RequestTimeoutError",
    "RpcError",
    "SessionAlreadyExistsError",
    "SessionNotFoundError",
    "TransportError",
    "TurnInProgressError",
    "UnsupportedProtocolVersionError",
    "no_answer",
    "rpc_error",
]

AhpClientError = PeerError
"""The base of this package's errors, and of those of the JSON-RPC peer below it."""


class ClosedError(AhpClientError):
    """The client or subscription is not open."""


class ChannelGoneError(ClosedError):
    """The host no longer offers a channel that was being followed."""


class ActionRejectedError(AhpClientError):
    """The host refused a dispatched action. The message is its reason."""


class ClientIdFileError(AhpClientError):
    """The file of client ids cannot be read or written."""
