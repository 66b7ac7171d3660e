"""Reading and writing models."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

from ._codecs.checking import check_value
from ._codecs.registry import DECODERS, to_json
from ._codecs.unions import compose
from ._errors import DecodeError

if TYPE_CHECKING:
    from typing_extensions import TypeForm  # pyright: ignore[reportMissingModuleSource]

T = TypeVar("T")


@overload
def decode(type_: str, data: object, /) -> Any: ...
@overload
def decode(type_: type[T], data: object, /) -> T: ...
@overload
def decode(type_: TypeForm[T], data: object, /) -> T: ...
def decode(type_: Any, data: object, /) -> Any:
    """Read parsed JSON as a class, a union, or the type with this name in the source.

    Raises `DecodeError` when the data does not fit. Untyped parts are not copied.
    """
    decoder = (type(type_) is type and DECODERS.get(type_)) or compose(type_)
    try:
        return decoder(data)
    except RecursionError:
        raise _too_deep() from None


@overload
def loads(type_: str, text: str | bytes | bytearray, /) -> Any: ...
@overload
def loads(type_: type[T], text: str | bytes | bytearray, /) -> T: ...
@overload
def loads(type_: TypeForm[T], text: str | bytes | bytearray, /) -> T: ...
def loads(type_: Any, text: str | bytes | bytearray, /) -> Any:
    """Like `decode`, from JSON text or its UTF-8 bytes."""
    decoder = (type(type_) is type and DECODERS.get(type_)) or compose(type_)
    try:
        if not isinstance(text, str):
            text = str(text, "utf-8")
        try:
            data, end = _PARSER.raw_decode(text)
        except json.JSONDecodeError:
            data, end = None, -1
        if end != len(text):
            # There is space around the value, a byte order mark or an error to word.
            data = _PARSER.decode(text.removeprefix("\ufeff"))
        return decoder(data)
    except RecursionError:
        raise _too_deep() from None
    except DecodeError:
        raise
    except ValueError as error:
        raise DecodeError("JSON", f"invalid text ({error})") from None


def encode(value: object, /, *, check: bool = False) -> Any:
    """The JSON form of a model, or of any value that holds models.

    Raises `EncodeError` rather than alter a value. With `check`, it does so for every wrong type.
    """
    if check:
        check_value(value)
    try:
        return to_json(value)
    except (TypeError, AttributeError, RecursionError) as error:
        check_value(value, error)
        raise


def dumps(value: object, /, *, check: bool = False) -> str:
    """Like `encode`, to compact ASCII text."""
    data = encode(value, check=check)
    try:
        return _WRITER.encode(data)
    except (TypeError, ValueError) as error:
        check_value(value, error)
        raise


def _too_deep() -> DecodeError:
    return DecodeError("less nesting", "a value too deep for Python's recursion limit")


def _refuse_number(text: str) -> NoReturn:
    raise DecodeError("a finite number", text[:40])


def _finite_float(text: str) -> float:
    number = float(text)
    if math.isinf(number):
        _refuse_number(text)
    return number


_PARSER = json.JSONDecoder(parse_constant=_refuse_number, parse_float=_finite_float)
_WRITER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=to_json)
