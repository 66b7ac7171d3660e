"""Between a method's raw JSON and its models."""

from typing import Any

from .._errors import DecodeError
from .._runtime import WireMethod, WireModel
from .._wire import Mode, decode_as
from .errors import InvalidParamsError, ProtocolError


def untyped(name: str) -> WireMethod:
    """A method outside the protocol, whose params and result stay raw JSON."""
    return WireMethod(name, Any, Any)


def decode_params(method: WireMethod, params: Any) -> Any:
    """Constraints apply. Unknown keys, tags and values pass, since peers differ in version."""
    try:
        return decode_as(method.params, params, Mode.CONSTRAINED)
    except DecodeError as error:
        raise InvalidParamsError(str(error)) from None


def decode_result(method: WireMethod, result: Any) -> Any:
    if method.result is None:
        # A newer peer may have more to say than null, and the request did succeed.
        return None
    try:
        return decode_as(method.result, result)
    except DecodeError as error:
        if result is None and (empty := _empty_model(method.result)) is not None:
            # Many peers answer null where the protocol has an object that needs no key.
            return empty
        raise ProtocolError(f"bad result of {method.name}: {error}") from None


def _empty_model(type_: Any) -> WireModel | None:
    try:
        value = decode_as(type_, {})
    except DecodeError:
        return None
    return value if isinstance(value, WireModel) else None
