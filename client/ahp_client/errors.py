"""Everything that the client raises, all under `AhpClientError`."""

from ahp_client._jsonrpc.errors import (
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
    no_answer,
    rpc_error,
)
from ahp_types import (
    AuthRequiredErrorData,
    PermissionDeniedErrorData,
    UnsupportedProtocolVersionErrorData,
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


class SessionNotFoundError(RpcError, code=-32001):
    """No session has that URI."""


class ProviderNotFoundError(RpcError, code=-32002):
    """The host offers no agent under that provider id."""


class SessionAlreadyExistsError(RpcError, code=-32003):
    """The URI chosen for a new session is taken."""


class TurnInProgressError(RpcError, code=-32004):
    """The request has to wait until the active turn ends."""


class UnsupportedProtocolVersionError(
    RpcError, code=-32005, data_type=UnsupportedProtocolVersionErrorData
):
    """The two ends share no protocol version."""

    data: UnsupportedProtocolVersionErrorData | None


class AuthRequiredError(RpcError, code=-32007, data_type=AuthRequiredErrorData):
    """The host needs a token first."""

    data: AuthRequiredErrorData | None


class NotFoundError(RpcError, code=-32008):
    """Nothing exists at that URI."""


class PermissionDeniedError(RpcError, code=-32009, data_type=PermissionDeniedErrorData):
    """The sender may not use that resource."""

    data: PermissionDeniedErrorData | None


class AlreadyExistsError(RpcError, code=-32010):
    """Something is at that URI already."""


class ConflictError(RpcError, code=-32011):
    """The resource changed after the sender last saw it."""
