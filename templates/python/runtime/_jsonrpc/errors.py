"""What a connection and its calls can raise."""

from contextlib import suppress
from typing import Any, ClassVar

from .._errors import DecodeError
from .._wire import decode_as

_BY_CODE: dict[int, type["RpcError"]] = {}


class PeerError(Exception):
    """The base of every error of a connection or a call."""


class TransportError(PeerError, ConnectionError):
    """A connection could not be made, or has ended."""

    def __init__(self, message: str, *, permanent: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent
        """Trying again would end the same way."""


class ConnectionClosedError(TransportError):
    """One end closed the connection in good order."""


class EndOfInputError(ConnectionClosedError):
    """The other end will send no more, but may still be reading."""


class ConnectionLostError(TransportError):
    """The connection ended before the answer came. The other end may or may not have acted."""


class RequestTimeoutError(PeerError, TimeoutError):
    """No answer came in time. The other end may or may not have acted."""


class ProtocolError(PeerError):
    """A frame does not fit the protocol."""


class RpcError(PeerError):
    """An error response. Raise one in a handler to send it.

    A known code arrives as its subclass. Declare another with `class E(RpcError, code=-32050)`,
    and add `data_type=SomeModel` to have its data decoded.
    """

    code: int = -32603
    data: Any
    data_type: ClassVar[Any] = Any
    was_received = False
    """It is the answer to a call, and was not made on this side."""

    def __init_subclass__(cls, code: int | None = None, data_type: Any = None) -> None:
        if code is not None:
            cls.code = code
            _BY_CODE.setdefault(code, cls)
        if data_type is not None:
            cls.data_type = data_type

    def __init__(
        self, message: str, data: Any = None, *, code: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.data = data
        self.raw_data = data
        """The data as it came. `data` is `None` when this does not fit the code's type."""
        if code is not None:
            self.code = code

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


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


def rpc_error(code: int, message: str, raw_data: Any) -> RpcError:
    """The exception that an error response stands for."""
    error = _BY_CODE.get(code, RpcError)(message, raw_data, code=code)
    error.was_received = True
    error.data = None
    with suppress(DecodeError):
        error.data = decode_as(error.data_type, raw_data)
    return error


def no_handler(method: str) -> MethodNotFoundError:
    return MethodNotFoundError(f"there is no method {method}")


def no_answer(subject: str, timeout: float | None) -> RequestTimeoutError:
    return RequestTimeoutError(f"no answer to {subject} within {timeout} s")
