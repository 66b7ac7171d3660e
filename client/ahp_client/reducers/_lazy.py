"""Models with one field that is put together only when it is read.

A state never changes, and neither a `str` nor a `list` can share its start with another. So a
field that has grown long is kept in a form that does share it.
"""

import copy
from functools import cache
from typing import Any, TypeVar

from ahp_types import WireModel

from ._models import copy_as, replace

Model = TypeVar("Model", bound=WireModel)


class Source:
    """The shared form of a field's value."""

    __slots__ = ()

    def read(self) -> Any:
        raise NotImplementedError


class _Lazy:
    """What the classes of `_lazy_class` share. Each passes for the model's own class."""

    __slots__ = ()
    _source: object

    def __eq__(self: Any, other: object) -> bool:
        return bool(replace(self) == other)

    def __reduce_ex__(self: Any, protocol: object) -> tuple[Any, ...]:
        return copy.copy, (replace(self),)


@cache
def _lazy_class(model_class: type, field: str) -> type:
    def read(model: _Lazy) -> object:
        return model._source.read() if isinstance(model._source, Source) else model._source

    def write(model: Any, value: object) -> None:
        model._source = value

    members = {"__slots__": ("_source",), "__class__": model_class, field: property(read, write)}
    return type(model_class.__name__, (_Lazy, model_class), members)


def source_of(model: WireModel) -> object:
    """What the model's lazy field is read from, or `None` if it has no such field."""
    return model._source if isinstance(model, _Lazy) else None


def with_source(model: Model, field: str, source: Source, **changes: Any) -> Model:
    """A copy of the model, whose `field` is read from `source`."""
    changes[field] = source
    model_class: type = model.__class__
    return copy_as(_lazy_class(model_class, field), model, changes)


def finished(model: Model) -> Model:
    """The model with plain values, now that no more will be added."""
    return replace(model) if isinstance(model, _Lazy) else model
