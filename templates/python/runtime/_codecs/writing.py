"""What encoders call so that a value is written whole or not at all."""

from collections.abc import Collection, Mapping
from typing import Any, TypeGuard, get_args

from .._errors import DecodeError, EncodeError
from .._runtime import UnknownVariant, WireModel
from .registry import _ENCODERS, DECODERS, to_json
from .unions import compose
from .values import Codec, mismatch

_MODELS = (WireModel, UnknownVariant)
# For the id of each union, which lives as long as its module: its members' encoders.
_MEMBERS: dict[int, dict[type, Codec]] = {}


def is_array(value: object) -> TypeGuard[Collection[Any]]:
    """Text and mappings can be iterated too, and an iterator can only once."""
    is_other = isinstance(value, str | bytes | bytearray | memoryview | Mapping)
    return isinstance(value, Collection) and not is_other


def listed(value: Any) -> list[Any]:
    if type(value) is not list and not is_array(value):
        raise EncodeError(mismatch("an array", value))
    return list(value)


def each(value: Any, encode_item: Codec) -> list[Any]:
    items = []
    for item in value if type(value) is list else listed(value):
        items.append(encode_item(item))
    return items


def stand_in(value: Any, model: type) -> Any:
    """Another model in this one's place, such as a subtype, is written as itself."""
    if isinstance(value, model):
        return to_json(value)
    if not isinstance(value, _MODELS):
        found = type(value).__name__
        expected = f"{model.__name__}, since no {found} stands for a model"
        raise EncodeError(mismatch(expected, value), value)
    return verified(value, DECODERS[model])


def member(value: Any, union: Any) -> Any:
    encoders = _MEMBERS.get(id(union)) or _members_of(union)
    encoder = encoders.get(type(value))
    if encoder is not None:
        return encoder(value)
    if isinstance(value, WireModel) and not isinstance(value, tuple(encoders)):
        return verified(value, compose(union))
    return to_json(value)


def members(value: Any, union: Any) -> list[Any]:
    encoders = _MEMBERS.get(id(union)) or _members_of(union)
    items = []
    for item in value if type(value) is list else listed(value):
        encoder = encoders.get(type(item))
        items.append(member(item, union) if encoder is None else encoder(item))
    return items


def verified(value: Any, decode: Codec) -> Any:
    """Write a value by its own type, and see that its place would read it back."""
    data = to_json(value)
    try:
        decode(data)
    except DecodeError as error:
        raise EncodeError(error) from None
    return data


def _members_of(union: Any) -> dict[type, Codec]:
    classes = get_args(union) or (union,)
    found = {each: _ENCODERS[each] for each in classes if each in _ENCODERS}
    return _MEMBERS.setdefault(id(union), found)
