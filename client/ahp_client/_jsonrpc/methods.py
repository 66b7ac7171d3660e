"""Between a method's raw JSON and its models."""

from typing import Any

from .errors import InvalidParamsError, ProtocolError
from .models import DecodeError, WireMethod, decode, encode


def untyped(name: str) -> WireMethod:
    """A method outside the protocol, whose params and result stay raw JSON."""
    return WireMethod(name, Any, Any)


def decode_params(method: WireMethod, params: Any) -> Any:
    try:
        return decode(method.params, params)
    except DecodeError as error:
        raise InvalidParamsError(str(error)) from None


def decode_result(method: WireMethod, result: Any) -> Any:
    if method.result is None:
        # A newer peer may have more to say than null, and the request did succeed.
        return None
    try:
        return decode(method.result, result)
    except DecodeError as error:
        raise ProtocolError(f"bad result of {method.name}: {error}") from None


def check_result(method: WireMethod, result: Any) -> Any:
    """Refuse to send what the other end could not read as this method's result."""
    if type(result) is not method.result:
        try:
            decode(method.result, encode(result))
        except DecodeError as error:
            raise TypeError(f"not a result of {method.name}: {error}") from None
    return result
