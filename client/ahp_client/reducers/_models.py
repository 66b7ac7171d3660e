"""Changed copies of models, and the few reads that must also work on unknown variants."""

from contextlib import suppress
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from ahp_types import DecodeError, UnknownVariant, WireModel, decode, encode

__all__ = ["copy_as", "id_of", "overlay", "replace", "same", "update"]

Model = TypeVar("Model", bound=WireModel)


def _replace(model: Model, /, **changes: Any) -> Model:
    """A shallow copy with new values. It is `dataclasses.replace`, but cheap enough per token."""
    # Not `type(model)`, which for a part with streamed text is a stand-in. See `_text`.
    return copy_as(model.__class__, model, changes)


def copy_as(model_class: Any, model: Model, changes: dict[str, Any]) -> Model:
    """A copy in another class with the same fields. Those in `changes` are not read."""
    copy: Model = object.__new__(model_class)
    for name in _attributes(model_class):
        if name not in changes:
            setattr(copy, name, getattr(model, name))
    for name, value in changes.items():
        setattr(copy, name, value)
    if model.extra_fields:
        # A null that came in one of these fields must not come back when the field is cleared.
        written = {_wire_keys(model_class)[name] for name in changes}
        kept = {key: value for key, value in model.extra_fields.items() if key not in written}
        copy.extra_fields = kept or None
    return copy


def _update(model: Model, /, **changes: Any) -> Model:
    """Like `replace`, but the model itself when it already has these values."""
    for name, value in changes.items():
        if not same(getattr(model, name), value):
            return _replace(model, **changes)
    return model


if TYPE_CHECKING:
    # mypy checks the names and types of the keywords only for this one function.
    from dataclasses import replace
    from dataclasses import replace as update
else:
    replace = _replace
    update = _update


def overlay(model: Model, changes: dict[str, Any] | None) -> Model:
    """Write JSON keys over a model, unknown ones too. A value that does not fit is left out."""
    if not changes:
        return model
    try:
        return decode(type(model), encode(model) | changes)
    except DecodeError:
        for key, value in changes.items():
            with suppress(DecodeError):
                model = decode(type(model), encode(model) | {key: value})
        return model


def same(left: object, right: object) -> bool:
    """Whether two values are the same JSON. Unlike `==`, it tells `True` from `1`."""
    pending: list[tuple[Any, Any]] = [(left, right)]
    while pending:
        old, new = pending.pop()
        if old is new:
            continue
        if isinstance(old, str | int):
            # An enum member is the same as its bare value.
            if old != new or isinstance(old, bool) or isinstance(new, bool):
                return False
        elif old.__class__ is not new.__class__:
            return False
        elif isinstance(old, list) and len(old) == len(new):
            pending += zip(old, new, strict=True)
        elif isinstance(old, dict) and old.keys() == new.keys():
            pending += ((value, new[key]) for key, value in old.items())
        elif isinstance(old, WireModel | UnknownVariant):
            model_class: Any = type(old)
            pending += ((getattr(old, at), getattr(new, at)) for at in _attributes(model_class))
        elif old != new:
            return False
    return True


def id_of(item: WireModel | UnknownVariant) -> object:
    """An item's `id`, which a newer peer may send where these models declare none."""
    if isinstance(item, UnknownVariant):
        return item.raw.get("id")
    return getattr(item, "id", item.extra_fields.get("id") if item.extra_fields else None)


@cache
def _attributes(model_class: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(model_class) if field.init)


@cache
def _wire_keys(model_class: Any) -> dict[str, str]:
    layouts = (vars(base).get("__slots__") for base in model_class.__mro__)
    return next(slots for slots in layouts if isinstance(slots, dict))
