"""Decoders of containers whose types depend on a key's text, or count from an array's end."""

import re
from typing import Any, TypeAlias

from .values import Codec, json_object, mapping, positional

Rules: TypeAlias = tuple[tuple[str, Codec], ...]


def matching_items(data: dict[str, Any], rules: Rules) -> dict[str, Any]:
    """The items whose keys a pattern finds. Each must fit all of its rules."""
    items: dict[str, Any] = {}
    for pattern, decode_item in reversed(rules):
        items |= mapping(
            {key: data[key] for key in data if re.search(pattern, key)}, decode_item
        )
    return items


def keyed_mapping(value: Any, decode_item: Codec, rules: Rules) -> Any:
    return mapping(value, decode_item) | matching_items(json_object(value), rules)


def with_ending(
    value: Any, first: tuple[Codec, ...], middle: Codec, last: tuple[Codec, ...]
) -> Any:
    least = len(first) + len(last)
    between = len(value) - least if isinstance(value, list | tuple) else 0
    return positional(value, (*first, *[middle] * between, *last), least)
