"""Everything that the client raises, all under `AhpClientError`."""

from contextlib import suppress
from typing import Any

from ahp_types import (
    ERROR_DATA,
    AuthRequiredErrorData,
    DecodeError,
    PermissionDeniedErrorData,
    UnsupportedProtocolVersionErrorData,
    decode,
)

_BY_CODE: dict[int, type["RpcError"]] = {}


class AhpClientError(Exception):
    """The base of this package's errors."""


class TransportError(AhpClientError, ConnectionError):
    """A connection could not be made, or has ended."""

    def __init__(self, message: str, *, permanent: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent
        """Trying again would end the same way, so the client does not reconnect."""


class ConnectionLostError(TransportError):
    """The connection ended before the answer came. The host may or may not have acted."""


class ClosedError(AhpClientError):
    """The client or subscription is not open."""


class ChannelGoneError(ClosedError):
    """The host no longer offers a channel that was being followed."""


class RequestTimeoutError(AhpClientError, TimeoutError):
    """No answer came in time. The host may or may not have acted."""


class ProtocolError(AhpClientError):
    """A frame does not fit the protocol."""


class ActionRejectedError(AhpClientError):
    """The host refused a dispatched action. The message is its reason."""


class ClientIdFileError(AhpClientError):
    """The file of client ids cannot be read or written."""


class RpcError(AhpClientError):
    """An error response. Raise one in a handler to send it.

    A known code arrives as its subclass. Declare another with `class E(RpcError, code=-32050)`.
    """

    code: int = -32603
    data: Any

    def __init_subclass__(cls, code: int | None = None) -> None:
        if code is not None:
            cls.code = code
            _BY_CODE.setdefault(code, cls)

    def __init__(self, message: str, data: Any = None, *, code: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.data = data
        self.raw_data = data
        """The data as it came. `data` is `None` when this does not fit the code's type."""
        if code is not None:
            self.code = code

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


def rpc_error(code: int, message: str, raw_data: Any) -> RpcError:
    """The exception that an error response stands for."""
    error = _BY_CODE.get(code, RpcError)(message, raw_data, code=code)
    if code in ERROR_DATA:
        error.data = None
        with suppress(DecodeError):
            error.data = decode(ERROR_DATA[code], raw_data)
    return error


class ParseError(RpcError, code=-32700):
    """The frame was not JSON."""


class InvalidRequestError(RpcError, code=-32600):
    """The frame was JSON, but not a request."""


class MethodNotFoundError(RpcError, code=-32601):
    """The receiver has no such method."""


class InvalidParamsError(RpcError, code=-32602):
    """The parameters do not suit the method."""


class InternalError(RpcError, code=-32603):
    """The receiver failed for a reason of its own."""


class SessionNotFoundError(RpcError, code=-32001):
    """No session has that URI."""


class ProviderNotFoundError(RpcError, code=-32002):
    """The host offers no agent under that provider id."""


class SessionAlreadyExistsError(RpcError, code=-32003):
    """The URI chosen for a new session is taken."""


class TurnInProgressError(RpcError, code=-32004):
    """The request has to wait until the active turn ends."""


class UnsupportedProtocolVersionError(RpcError, code=-32005):
    """The two ends share no protocol version."""

    data: UnsupportedProtocolVersionErrorData | None


class AuthRequiredError(RpcError, code=-32007):
    """The host needs a token first."""

    data: AuthRequiredErrorData | None


class NotFoundError(RpcError, code=-32008):
    """Nothing exists at that URI."""


class PermissionDeniedError(RpcError, code=-32009):
    """The sender may not use that resource."""

    data: PermissionDeniedErrorData | None


class AlreadyExistsError(RpcError, code=-32010):
    """Something is at that URI already."""


class ConflictError(RpcError, code=-32011):
    """The resource changed after the sender last saw it."""
