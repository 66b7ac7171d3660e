"""Validation and serialisation for pydantic, through our own codecs.

This module is imported only when pydantic calls a model's hook.
"""

import importlib
from collections.abc import Callable
from dataclasses import MISSING, fields
from enum import Enum
from functools import cache, partial
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from ._api import decode, encode
from ._codecs.checking import fixed_values, generated_class
from ._codecs.registry import DECODERS
from ._errors import DecodeError, EncodeError
from ._pydantic_output import written
from ._runtime import UnknownVariant, WireModel, _own_fields

# By name, so that the package also type-checks where pydantic is not installed.
core: Any = importlib.import_module("pydantic_core")
schemas: Any = core.core_schema

TYPE_KEY = "wire_type"
_MODELS = (WireModel, UnknownVariant)


def core_schema(type_: Any, *, whole: bool) -> Any:
    """`whole` is for an annotation that pydantic leaves to us, unions and containers included."""
    write = _write_any if whole or issubclass(type_, Enum) else _write_model
    options = {
        "metadata": {TYPE_KEY: type_},
        "serialization": schemas.plain_serializer_function_ser_schema(
            partial(write, type_), info_arg=True
        ),
    }
    if whole:
        read = _validator(type_, lambda value: _read_any(type_, value))
    elif issubclass(type_, Enum):
        read = _validator(type_, lambda value: decode(type_, value))
        if issubclass(type_, int):
            # A query parameter comes as text.
            return schemas.no_info_after_validator_function(
                read, schemas.int_schema(), **options
            )
    elif issubclass(type_, UnknownVariant):
        read = _validator(type_, lambda value: _read_unknown(type_, value))
    elif unions := _contested_in(type_):
        return _ranked(type_, unions, options)
    else:
        read = _validator(type_, lambda value: _read_model(type_, value))
    return schemas.no_info_plain_validator_function(read, **options)


@cache
def serializer(model: Any) -> Any:
    return core.SchemaSerializer(core_schema(model, whole=False))


def _validator(type_: Any, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def validate(value: Any) -> Any:
        try:
            return read(value)
        except DecodeError as error:
            raise _validation_error(error, str(error)) from None
        except EncodeError as error:
            raise _validation_error(error._problem, str(error)) from None

    # pydantic labels a union's errors with it.
    validate.__name__ = getattr(type_, "__name__", "decode")
    return validate


def _validation_error(error: DecodeError, message: str) -> Any:
    """pydantic prints an error's `input` and FastAPI sends it, so it only describes the value."""
    problem = core.PydanticCustomError("wire_value", "{problem}", {"problem": message})
    place = tuple(reversed(error._steps))
    details = {"type": problem, "loc": place, "input": f"<{error.got}>"}
    return core.ValidationError.from_exception_data("wire value", [details])


def _read_any(type_: Any, value: Any) -> Any:
    return decode(type_, encode(value, check=True))


def _read_model(model: Any, value: Any) -> Any:
    if isinstance(value, model):
        # Constructors check nothing, and pydantic's users count on valid values.
        encode(value, check=True)
        return value
    read = decode(generated_class(model), value)
    if type(read) is not model:
        names = [*type(read).__slots__, "extra_fields"]
        inherited = {name: getattr(read, name) for name in names}
        return model(**inherited, **_read_own_fields(model, read.extra_fields or {}))
    return read


def _read_own_fields(subclass: Any, extras: dict[str, Any]) -> dict[str, Any]:
    """Take the fields that a user's subclass adds out of the undeclared keys."""
    found = {}
    for each in fields(subclass):
        name = each.name
        if name not in _own_fields(subclass):
            continue
        if name in extras:
            try:
                found[name] = decode(get_type_hints(subclass)[name], extras.pop(name))
            except DecodeError as error:
                error._steps.append(name)
                raise
        elif each.default is MISSING and each.default_factory is MISSING:
            raise DecodeError("a required key", "an object without it", name)
    return found


def _read_unknown(variant: Any, value: Any) -> Any:
    """Only its union can tell an unknown member from a malformed known one."""
    if isinstance(value, variant):
        return value
    union = min(_unions_by_member()[variant], key=lambda each: len(get_args(each)))
    read = decode(union, value)
    if not isinstance(read, variant):
        raise DecodeError("an unknown variant", f"a {type(read).__name__}")
    return read


def _ranked(model: Any, unions: list[Any], options: dict[str, Any]) -> Any:
    """pydantic tries a union's members one by one, and prefers an exact match to any other.

    So a member asks its own unions, and passes a number through a check for a float: a float
    if they choose it, and an integer, which is no exact match, if they choose another.
    """

    def read(value: Any) -> tuple[Any, float]:
        own = _read_model(model, value)
        if own is value:
            return own, 1.0
        chosen, errors = set(), []
        for union in unions:
            try:
                chosen.add(type(decode(union, value)))
            except DecodeError as error:
                errors.append(error)
        if not chosen:
            raise errors[0]
        return own, 1.0 if chosen == {model} else 0

    pair = schemas.tuple_schema(
        [schemas.is_instance_schema(model), schemas.float_schema()]
    )
    paired = schemas.no_info_before_validator_function(_validator(model, read), pair)
    return schemas.no_info_after_validator_function(_first, paired, **options)


def _first(pair: tuple[Any, float]) -> Any:
    return pair[0]


@cache
def _unions_by_member() -> dict[Any, list[Any]]:
    found: dict[Any, list[Any]] = {}
    for union in DECODERS:
        if get_origin(union) in (Union, UnionType):
            for member in get_args(union):
                found.setdefault(member, []).append(union)
    return found


def _contested_in(model: Any) -> list[Any]:
    """The model's unions, unless a tag rules out every other class in each of them."""
    unions = _unions_by_member().get(model, [])
    others = {each for union in unions for each in get_args(union)} - {model}
    tags = fixed_values(generated_class(model))
    for other in others:
        if type(other) is type and issubclass(other, WireModel):
            theirs = fixed_values(generated_class(other))
            if all(theirs.get(key, tag) == tag for key, tag in tags.items()):
                return unions
    return unions if not tags else []


def _write_model(declared: Any, value: Any, info: Any) -> Any:
    if not isinstance(value, _MODELS):
        raise core.PydanticSerializationUnexpectedValue("expected a wire model")
    return written(value, declared, info, check=True)


def _write_any(declared: Any, value: Any, info: Any) -> Any:
    try:
        encode(value)
    except TypeError as error:
        raise core.PydanticSerializationUnexpectedValue(str(error)) from None
    return written(value, declared, info, check=False)
