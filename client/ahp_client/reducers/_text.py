"""Streamed text, which must grow without being copied for each piece.

A state never changes, and a `str` cannot share its start with another. So a part whose text has
grown long holds a `_Rope`, which does share it, and turns that into a `str` when it is read.
"""

import copy
import threading
from functools import cache
from typing import Any, TypeVar

from ahp_types import WireModel

from ._models import copy_as, replace

Model = TypeVar("Model", bound=WireModel)

_SHORT = 8192
"""Copying this many characters costs less than the rest of a reducer."""

# States are shared, also between threads, and reading a rope rearranges it.
_lock = threading.Lock()


class _Rope:
    """The text of `earlier`, then `tail`, which is never empty."""

    __slots__ = ("earlier", "tail")

    def __init__(self, earlier: "_Rope | None", tail: str) -> None:
        self.earlier, self.tail = earlier, tail

    def plus(self, more: str) -> "_Rope":
        with _lock:
            earlier, tail = self.earlier, self.tail
        if len(tail) < _SHORT:
            return _Rope(earlier, join_text(tail, more))
        if _is_cut(tail, more):
            return _Rope(_Rope(earlier, tail[:-1]), join_text(tail[-1], more))
        return _Rope(self, more)

    def read(self) -> str:
        with _lock:
            pieces, first = [], self
            while first.earlier:
                pieces.append(first.tail)
                first = first.earlier
            if pieces:
                text, rest = first.tail, "".join(reversed(pieces))
                # If no older state is left to hold `text`, CPython now extends it in place.
                first = self
                self.earlier = None
                text += rest
                self.tail = text
            return self.tail


class _Growing:
    """What the classes of `_growing` share. Each passes for the model's own class."""

    __slots__ = ()
    _rope: _Rope

    def __eq__(self: Any, other: object) -> bool:
        return bool(replace(self) == other)

    def __reduce_ex__(self: Any, protocol: object) -> tuple[Any, ...]:
        return copy.copy, (replace(self),)


@cache
def _growing(model_class: type, field: str) -> type:
    """A subclass whose `field` is set to a rope, and read as a `str`."""

    def write(model: Any, text: _Rope | str) -> None:
        model._rope = text if isinstance(text, _Rope) else _Rope(None, text)

    members = {
        "__slots__": ("_rope",),
        "__class__": model_class,
        field: property(lambda model: model._rope.read(), write),
    }
    return type(model_class.__name__, (_Growing, model_class), members)


def with_more_text(model: Model, field: str, more: str, **changes: Any) -> Model:
    """A copy of the model with `more` at the end of a field, at a cost that stays the same."""
    model_class: type = model.__class__
    if isinstance(model, _Growing):
        rope = model._rope
    elif len(text := getattr(model, field) or "") < _SHORT:
        return copy_as(model_class, model, {field: join_text(text, more), **changes})
    else:
        rope = _Rope(None, text)
    changes[field] = rope.plus(more) if more else rope
    return copy_as(_growing(model_class, field), model, changes)


def finished(model: Model) -> Model:
    """The model with its text as a plain `str`, now that no more will come."""
    return replace(model) if isinstance(model, _Growing) else model


def _is_cut(text: str, more: str) -> bool:
    """A host that counts in UTF-16 may cut a character between two pieces."""
    return "\udc00" <= more[:1] <= "\udfff" and "\ud800" <= text[-1:] <= "\udbff"


def join_text(text: str, more: str) -> str:
    if not _is_cut(text, more):
        return text + more
    character = (text[-1] + more[0]).encode("utf-16", "surrogatepass").decode("utf-16")
    return f"{text[:-1]}{character}{more[1:]}"
