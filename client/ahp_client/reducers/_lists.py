"""Edits of lists whose items have a key. The list that is passed in is never changed."""

from collections.abc import Callable
from typing import TypeVar

Item = TypeVar("Item")
Key = Callable[[Item], object]


def itself(item: object) -> object:
    """The key of an item in a list that is used as a set."""
    return item


def index_of(items: list[Item], key: Key[Item], wanted: object) -> int | None:
    return next((index for index, item in enumerate(items) if key(item) == wanted), None)


def with_item(items: list[Item], index: int, item: Item) -> list[Item]:
    copy = items.copy()
    copy[index] = item
    return copy


def upsert(items: list[Item] | None, key: Key[Item], item: Item) -> list[Item]:
    """Put `item` in the place of the first one with its key, or else at the end."""
    items = items or []
    index = index_of(items, key, key(item))
    return [*items, item] if index is None else with_item(items, index, item)


def remove(items: list[Item], key: Key[Item], wanted: object) -> list[Item]:
    """Drop the first item with this key. Without one, the result is `items` itself."""
    index = index_of(items, key, wanted)
    return items if index is None else items[:index] + items[index + 1 :]


def edit(
    items: list[Item], key: Key[Item], wanted: object, change: Callable[[Item], Item]
) -> list[Item]:
    """Change the first item with this key. Without one, the result is `items` itself."""
    index = index_of(items, key, wanted)
    return items if index is None else with_item(items, index, change(items[index]))
