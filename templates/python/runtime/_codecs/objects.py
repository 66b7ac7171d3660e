"""The rare paths of reading and writing an object: errors and undeclared keys."""

from typing import Any

from .._errors import DecodeError
from .._runtime import WireModel, _layout
from .registry import plain, to_json
from .values import Codec, mapping

new = object.__new__


def located(error: KeyError | DecodeError, key: str) -> DecodeError:
    """The error of the object whose `key` was being read."""
    if isinstance(error, KeyError):
        return DecodeError("a required key", "an object without it", key)
    error._steps.append(key)
    return error


def read_extras(
    data: dict[str, Any], model: WireModel, decode_value: Codec | None = None
) -> dict[str, Any]:
    """What the model's fields would not write back."""
    _, declared, defaults = _layout(model)
    extras = {}
    nulls: dict[str, Any] = {}
    for key, value in data.items():
        if key not in declared:
            if key not in model._fixed_keys:
                extras[key] = value
        elif value is None and defaults.get(declared[key], False) is None:
            nulls[key] = value
    if decode_value is not None:
        extras = mapping(extras, decode_value)
    return extras | nulls


def with_extras(data: dict[str, Any], model: WireModel, typed: bool = False) -> Any:
    encode_value = to_json if typed else plain
    for key, value in (model.extra_fields or {}).items():
        if key not in data:
            data[key] = encode_value(value)
    return data
