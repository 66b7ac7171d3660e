"""Reading and writing models."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, overload

from ._catalog import ALIASES_BY_ID, find
from ._codecs import encoders, raw
from ._codecs.values import Codec
from ._wire import (
    Mode,
    decoder_of,
    encoded,
    strictly_by_own_type,
    too_deep,
    write_json,
)

if TYPE_CHECKING:
    from typing_extensions import TypeForm  # pyright: ignore[reportMissingModuleSource]

T = TypeVar("T")
Text = str | bytes | bytearray

# Decoders by a type's name, or by the id of a class or an alias, which lives as long as its module.
_TOLERANT: dict[int | str, Codec] = {}
_STRICT: dict[int | str, Codec] = {}


@overload
def decode(type_: str, data: object, /, *, strict: bool = False) -> Any: ...
@overload
def decode(type_: type[T], data: object, /, *, strict: bool = False) -> T: ...
@overload
def decode(type_: TypeForm[T], data: object, /, *, strict: bool = False) -> T: ...
def decode(type_: Any, data: object, /, *, strict: bool = False) -> Any:
    """Read parsed JSON as a class, a union, or the type with this name in the source.

    Raises `DecodeError` when the data does not fit. Untyped parts are not copied.

    By default only the shape counts, and what the models do not know is kept. With `strict`,
    whatever the source refuses is refused: a broken bound or pattern, another key in a closed
    object, and an unknown value of a closed list.
    """
    known = _STRICT if strict else _TOLERANT
    decoder = known.get(id(type_)) or _find_decoder(type_, strict)
    try:
        return decoder(data)
    except RecursionError:
        raise too_deep() from None


@overload
def loads(type_: str, text: Text, /, *, strict: bool = False) -> Any: ...
@overload
def loads(type_: type[T], text: Text, /, *, strict: bool = False) -> T: ...
@overload
def loads(type_: TypeForm[T], text: Text, /, *, strict: bool = False) -> T: ...
def loads(type_: Any, text: Text, /, *, strict: bool = False) -> Any:
    """Like `decode`, from JSON text or its UTF-8 bytes. No number is rounded."""
    known = _STRICT if strict else _TOLERANT
    decoder = known.get(id(type_)) or _find_decoder(type_, strict)
    try:
        return decoder(raw.parse_strictly(text) if strict else raw.parse(text))
    except RecursionError:
        raise too_deep() from None


def encode(value: object, /, *, strict: bool = False, check: bool = False) -> Any:
    """The JSON form of a model, or of any value that holds models.

    Raises `EncodeError` for what `decode` would refuse, with the same `strict`. With `check`,
    a dict's key that is a number is refused too, where it would be written as text.
    """
    encoder = strictly_by_own_type if strict else encoders.by_own_type
    if not check:
        return encoded(encoder, value)
    token = raw.only_string_keys.set(True)
    try:
        return encoded(encoder, value)
    finally:
        raw.only_string_keys.reset(token)


def dumps(value: object, /, *, strict: bool = False, check: bool = False) -> str:
    """Like `encode`, to compact ASCII text."""
    if strict or check:
        value = encode(value, strict=strict, check=check)
    return write_json(value)


def _find_decoder(type_: Any, strict: bool) -> Codec:
    known = _STRICT if strict else _TOLERANT
    mode = Mode.STRICT if strict else Mode.TOLERANT
    if isinstance(type_, str):
        if type_ not in known:
            known[type_] = decoder_of(find(type_), mode)
        return known[type_]
    decoder = decoder_of(type_, mode)
    if id(type_) in ALIASES_BY_ID or _is_generated(type_):
        known[id(type_)] = decoder
    return decoder


def _is_generated(type_: Any) -> bool:
    return isinstance(type_, type) and type_.__module__.startswith(f"{__package__}.")
