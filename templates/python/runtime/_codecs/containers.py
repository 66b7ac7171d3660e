"""Codecs of arrays, maps and tuples, made from those of their items."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard

from .._catalog import pattern
from .._errors import DecodeError
from .values import Codec, json_object, mismatch, nothing

KeyedCodecs: TypeAlias = Sequence[tuple[str, Codec]]
"""For each pattern, the codec of the values whose keys it finds."""


def is_collection(value: object) -> TypeGuard[Collection[Any]]:
    """Text and mappings can be iterated too, and an iterator can only once."""
    is_other = isinstance(value, str | bytes | bytearray | memoryview | Mapping)
    return isinstance(value, Collection) and not is_other


def nullable(inner: Codec) -> Codec:
    def convert(value: Any) -> Any:
        return None if value is None else inner(value)

    return convert


def array(item_codec: Codec, *, takes_any_collection: bool = False) -> Codec:
    def convert(value: Any) -> Any:
        if type(value) is not list and not isinstance(value, list | tuple):
            if not (takes_any_collection and is_collection(value)):
                raise mismatch("an array", value)
            value = list(value)
        items: list[Any] = []
        try:
            # A plain loop: calls from Python to Python are faster than those through `map`.
            for item in value:
                items.append(item_codec(item))
        except DecodeError as error:
            error._steps.append(len(items))
            raise
        return items

    return convert


def mapping(item_codec: Codec, keyed: KeyedCodecs = ()) -> Codec:
    def convert(value: Any) -> Any:
        items = {}
        for key, item in json_object(value).items():
            try:
                items[key] = item_codec(item)
            except DecodeError as error:
                error._steps.append(key)
                raise
        if keyed:
            items |= matching_items(value, keyed)
        return items

    return convert


def matching_items(data: Mapping[str, Any], keyed: KeyedCodecs) -> dict[str, Any]:
    """The items whose keys a pattern finds. Each must fit all of its patterns' types."""
    items: dict[str, Any] = {}
    for source, item_codec in reversed(keyed):
        found = {key: data[key] for key in data if pattern(source).search(key)}
        items |= mapping(item_codec)(found)
    return items


def positional(
    first: Sequence[Codec], required: int, rest: Codec | None, last: Sequence[Codec]
) -> Codec:
    """`rest` is for any number of items after the `first` and before the `last`."""
    least = required + len(last)

    def convert(value: Any) -> Any:
        if not isinstance(value, list | tuple):
            raise mismatch("an array", value)
        if len(value) < least:
            raise DecodeError(f"at least {counted(least, 'item')}", str(len(value)))
        if rest is None and len(value) > len(first):
            raise DecodeError(f"at most {counted(len(first), 'item')}", str(len(value)))
        between = [rest or nothing] * (len(value) - len(first) - len(last))
        codecs = iter([*first, *between, *last])
        return tuple(array(lambda item: next(codecs)(item))(value))

    return convert


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
