"""Streamed text, which must grow without being copied for each piece."""

import threading
from typing import Any, TypeVar

from ahp_types import WireModel

from ._lazy import Source, source_of, with_source
from ._models import copy_as

Model = TypeVar("Model", bound=WireModel)

_SHORT = 8192
"""Copying this many characters costs less than the rest of a reducer."""

# States are shared, also between threads, and reading a rope rearranges it.
_lock = threading.Lock()


class _Rope(Source):
    """The text of `earlier`, then `tail`, which is never empty."""

    __slots__ = ("earlier", "tail")

    def __init__(self, earlier: "_Rope | None", tail: str) -> None:
        self.earlier = earlier
        self.tail = tail

    def plus(self, more: str) -> "_Rope":
        with _lock:
            earlier = self.earlier
            tail = self.tail
        if len(tail) < _SHORT:
            return _Rope(earlier, join_text(tail, more))
        if _is_cut(tail, more):
            return _Rope(_Rope(earlier, tail[:-1]), join_text(tail[-1], more))
        return _Rope(self, more)

    def read(self) -> str:
        with _lock:
            pieces = []
            first = self
            while first.earlier:
                pieces.append(first.tail)
                first = first.earlier
            if pieces:
                text = first.tail
                rest = "".join(reversed(pieces))
                # If no older state is left to hold `text`, CPython now extends it in place.
                first = self
                self.earlier = None
                text += rest
                self.tail = text
            return self.tail


def with_more_text(model: Model, field: str, more: str, **changes: Any) -> Model:
    """A copy of the model with `more` at the end of a field, at a cost that stays the same."""
    rope = source_of(model)
    if not isinstance(rope, _Rope):
        text = getattr(model, field) or ""
        if len(text) < _SHORT:
            return copy_as(model.__class__, model, {field: join_text(text, more), **changes})
        rope = _Rope(None, text)
    return with_source(model, field, rope.plus(more) if more else rope, **changes)


def _is_cut(text: str, more: str) -> bool:
    """A host that counts in UTF-16 may cut a character between two pieces."""
    return "\udc00" <= more[:1] <= "\udfff" and "\ud800" <= text[-1:] <= "\udbff"


def join_text(text: str, more: str) -> str:
    if not _is_cut(text, more):
        return text + more
    character = (text[-1] + more[0]).encode("utf-16", "surrogatepass").decode("utf-16")
    return f"{text[:-1]}{character}{more[1:]}"
