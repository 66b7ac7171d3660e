"""The slow, thorough walk behind `check=True`. It also finds the place of an encoder's error."""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any

from .._errors import DecodeError, EncodeError
from .._runtime import UNSET, UnknownVariant, WireModel, _layout
from . import values
from .registry import DECODERS
from .writing import is_array


def check_value(value: object, failure: Exception | None = None) -> None:
    """Raise `EncodeError` unless the value is JSON, and each model in it would decode again.

    `failure` is what an encoder raised for it, without a path.
    """
    try:
        _Walk(failure if isinstance(failure, EncodeError) else None).written(
            value, is_typed=False
        )
    except DecodeError as error:
        raise EncodeError(error) from None
    except RecursionError:
        problem = DecodeError(
            "less nesting", "a value that is too deep or holds itself"
        )
        raise EncodeError(problem) from None


def generated_class(model: type) -> Any:
    """The class itself, unless it is a user's subclass."""
    if model in DECODERS:
        return model
    return next((base for base in model.__mro__ if base in DECODERS), None)


@cache
def fixed_values(model: Any) -> dict[str, Any]:
    """A generated class's tags, by wire key."""
    names = [n for n, text in model.__annotations__.items() if text[:9] == "ClassVar["]
    tags = (getattr(model, name) for name in names)
    return dict(zip(model._fixed_keys, tags, strict=True))


class _Walk:
    def __init__(self, failure: EncodeError | None) -> None:
        self._failure = failure

    def written(self, value: Any, *, is_typed: bool) -> Any:
        """The value as it stands. `is_typed` says that a model around it will decode it."""
        if isinstance(value, Enum) and isinstance(value, str | int):
            return value.value
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float):
            return values.number(value)
        if self._failure is not None and self._failure._value is value:
            raise DecodeError(self._failure.expected, self._failure.got)
        if isinstance(value, UnknownVariant):
            return self.written(values.json_object(value.raw), is_typed=False)
        if isinstance(value, WireModel) and generated_class(type(value)):
            return self._model(value, is_typed)
        if isinstance(value, Mapping):
            return {
                key: self._entry(key, item, is_typed) for key, item in value.items()
            }
        if isinstance(value, list | tuple) or (is_typed and is_array(value)):
            return values.array(
                list(value), lambda item: self.written(item, is_typed=is_typed)
            )
        raise values.mismatch("a JSON value", value)

    def _entry(self, key: Any, value: Any, is_typed: bool) -> Any:
        if not isinstance(key, str):
            raise values.mismatch("keys that are strings", key)
        try:
            return self.written(value, is_typed=is_typed)
        except DecodeError as error:
            error._steps.append(key)
            raise

    def _model(self, value: WireModel, is_typed: bool) -> dict[str, Any]:
        model = generated_class(type(value))
        _, attributes, defaults = _layout(value)
        data = dict(fixed_values(model))
        for key, name in attributes.items():
            held = getattr(value, name, UNSET)
            if name not in defaults or held is not defaults[name]:
                is_typed_field = "Any" not in model.__annotations__.get(name, "Any")
                data[key] = self._entry(key, held, is_typed_field)
        for key, held in values.json_object(value.extra_fields or {}).items():
            if key not in data:
                data[key] = self._entry(key, held, is_typed=False)
            elif held is not None:
                raise DecodeError(
                    "one value", "a field and an entry of extra_fields", key
                )
        if not is_typed:
            DECODERS[model](data)
        return data
