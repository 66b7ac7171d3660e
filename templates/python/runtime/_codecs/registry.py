"""The decoder of each type and the encoder of each class."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, Never, TypeVar

from .._runtime import UnknownVariant, WireModel, _own_fields
from . import values
from .values import Codec

C = TypeVar("C", bound=Codec)

DECODERS: dict[Any, Codec] = {
    Any: values.anything,
    Never: values.nothing,
    None: values.null,
    bool: values.boolean,
    float: values.number,
    int: values.number,
    str: values.string,
    type(None): values.null,
}
# Hashing a union hashes each of its members, which takes longer than decoding a frame.
DECODERS_BY_ID: dict[int, Codec] = {}
_ENCODERS: dict[type, Codec] = {}
_MODELS = (WireModel, UnknownVariant)
_SCALARS = frozenset({str, int, float, bool, type(None)})


def encodes(model: type) -> Callable[[C], C]:
    def register(encoder: C) -> C:
        _ENCODERS[model] = encoder
        return encoder

    return register


def to_json(value: Any) -> Any:
    """Encode a value by its own type."""
    kind = type(value)
    encoder = _ENCODERS.get(kind)
    if encoder is not None:
        return encoder(value)
    if kind in _SCALARS:
        return value
    if isinstance(value, list | tuple):
        return list(map(to_json, value))
    if isinstance(value, Mapping):
        return dict(zip(value, map(to_json, value.values()), strict=True))
    if isinstance(value, UnknownVariant):
        return value.raw
    if isinstance(value, Enum) and isinstance(value, str | int):
        return value.value
    for base in kind.__mro__:
        if base in _ENCODERS:
            return _subclass_to_json(value, base)
    raise TypeError(f"cannot encode a {kind.__name__}")


def _subclass_to_json(value: Any, generated: Any) -> Any:
    """An instance of a user's subclass, with the fields that it adds."""
    inherited = object.__new__(generated)
    for name in (*generated.__slots__, "extra_fields"):
        setattr(inherited, name, getattr(value, name))
    own = {name: to_json(getattr(value, name)) for name in _own_fields(type(value))}
    return _ENCODERS[generated](inherited) | own


def plain(value: Any) -> Any:
    """Encode an untyped field, which holds raw JSON unless the caller put a model there."""
    return to_json(value) if isinstance(value, _MODELS) else value
