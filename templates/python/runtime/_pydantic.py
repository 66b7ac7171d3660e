"""Validation and serialisation for pydantic, through our own codecs.

This module is imported only when pydantic calls a model's hook.

JSON is read strictly. A model that the program built need only be fit to write: FastAPI validates
responses too, and should not fail one over a bound when the work has been done.
"""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from enum import Enum
from functools import cache, partial
from typing import Any, get_type_hints

from ._api import encode
from ._catalog import declared_name, describe, kind_of, load
from ._codecs.shapes import classes_in, tags_of, unions_with
from ._errors import DecodeError, EncodeError, missing_keys, moved
from ._pydantic_output import written
from ._runtime import UnknownVariant, WireModel, WireValue, _own_fields
from ._wire import Mode, decode_as, faults_in

# By name, so that the package also type-checks where pydantic is not installed.
core: Any = importlib.import_module("pydantic_core")
schemas: Any = core.core_schema

TYPE_KEY = "wire_type"


def whole_schema(type_: Any, *, strict: bool) -> Any:
    """For an annotation that pydantic leaves to us, unions and containers included."""
    read = partial(_read_any, type_, Mode.STRICT if strict else Mode.TOLERANT)
    options = _options(type_, partial(_write_any, type_, strict))
    return schemas.no_info_plain_validator_function(_validator(type_, read), **options)


def class_schema(class_: Any) -> Any:
    if issubclass(class_, Enum):
        read = _validator(class_, partial(_read, class_, Mode.STRICT))
        options = _options(class_, partial(_write_any, class_, True))
        if issubclass(class_, int):
            # A query parameter comes as text.
            return schemas.no_info_after_validator_function(
                read, schemas.int_schema(), **options
            )
        return schemas.no_info_plain_validator_function(read, **options)
    options = _options(class_, partial(_write_model, class_))
    if issubclass(class_, UnknownVariant):
        read = _validator(class_, partial(_read_unknown, class_))
    elif unions := _contested_in(class_):
        return _ranked(class_, unions, options)
    else:
        read = _validator(class_, partial(_read_model, class_, Mode.STRICT))
    return schemas.no_info_plain_validator_function(read, **options)


@cache
def serializer(model: Any) -> Any:
    return core.SchemaSerializer(class_schema(model))


def _options(type_: Any, write: Callable[[Any, Any], Any]) -> dict[str, Any]:
    serialization = schemas.plain_serializer_function_ser_schema(write, info_arg=True)
    return {"metadata": {TYPE_KEY: type_}, "serialization": serialization}


def _validator(type_: Any, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def validate(value: Any) -> Any:
        try:
            return read(value)
        except DecodeError as error:
            details = [_details(each, str(each)) for each in error._parts or [error]]
        except EncodeError as error:
            details = [_details(error._problem, str(error))]
        raise core.ValidationError.from_exception_data("wire value", details)

    # pydantic labels a union's errors with it.
    validate.__name__ = getattr(type_, "__name__", "decode")
    return validate


def _details(error: DecodeError, message: str) -> dict[str, Any]:
    """pydantic prints an error's `input` and FastAPI sends it, so it only describes the value."""
    problem = core.PydanticCustomError("wire_value", "{problem}", {"problem": message})
    place = tuple(map(_as_utf8, reversed(error._steps)))
    return {"type": problem, "loc": place, "input": f"<{error.got}>"}


def _as_utf8(step: str | int) -> str | int:
    """A key may hold half of a surrogate pair, which pydantic cannot."""
    if isinstance(step, int):
        return step
    return str(step).encode(errors="backslashreplace").decode()


def _read(type_: Any, mode: Mode, data: Any) -> Any:
    try:
        return decode_as(type_, data, mode)
    except DecodeError as error:
        error._parts = faults_in(type_, data, mode)
        raise


def _read_any(type_: Any, mode: Mode, value: Any) -> Any:
    if isinstance(type_, type) and issubclass(type_, WireModel):
        return _read_model(type_, mode, value)
    return _read(type_, Mode.TOLERANT if _is_built(value) else mode, encode(value))


def _is_built(value: Any) -> bool:
    """Whether it is a model, or holds models and nothing else."""
    if isinstance(value, Mapping):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_is_built, value))
    return isinstance(value, WireValue)


def _read_model(model: Any, mode: Mode, value: Any) -> Any:
    if isinstance(value, model):
        # Constructors check nothing, and pydantic's users count on the right types.
        encode(value)
        return value
    name = declared_name(model)
    if model is load(name):
        return _read(name, mode, value)
    own = {}
    if isinstance(value, Mapping):
        own = {key: value[key] for key in _own_fields(model) if key in value}
        value = {key: item for key, item in value.items() if key not in own}
    read = _read(name, mode, value)
    names = [*type(read).__slots__, "extra_fields"]
    inherited = {name: getattr(read, name) for name in names}
    return model(**inherited, **_read_own_fields(model, mode, own))


def _read_own_fields(subclass: Any, mode: Mode, data: dict[str, Any]) -> dict[str, Any]:
    """Read the fields that a user's subclass adds."""
    found = {}
    for each in fields(subclass):
        name = each.name
        if name not in _own_fields(subclass):
            continue
        if name in data:
            try:
                found[name] = decode_as(
                    get_type_hints(subclass)[name], data[name], mode
                )
            except DecodeError as error:
                raise moved(error, name) from None
        elif each.default is MISSING and each.default_factory is MISSING:
            raise missing_keys(name)
    return found


def _read_unknown(variant: Any, value: Any) -> Any:
    """Only its union can tell an unknown member from a malformed known one."""
    if isinstance(value, variant):
        return value
    read = decode_as(describe(variant.__name__)["union"], value, Mode.STRICT)
    if not isinstance(read, variant):
        raise DecodeError("an unknown variant", f"a {type(read).__name__}")
    return read


def _ranked(model: Any, unions: list[str], options: dict[str, Any]) -> Any:
    """pydantic tries a union's members one by one, and prefers an exact match to any other.

    So a member asks its own unions, and passes a number through a check for a float: a float
    if they choose it, and an integer, which is no exact match, if they choose another.
    """

    def read(value: Any) -> tuple[Any, float]:
        own = _read_model(model, Mode.STRICT, value)
        if own is value:
            return own, 1.0
        chosen = set()
        errors = []
        for union in unions:
            try:
                chosen.add(type(decode_as(union, value)))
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


def _contested_in(model: Any) -> list[str]:
    """The model's unions, unless a tag rules out every other class in each of them."""
    name = model.__name__
    if declared_name(model) != name or model is not load(name):
        return []
    unions = unions_with(name)
    tags = tags_of(name)
    others = {each for union in unions for each in classes_in(union)} - {name}
    for other in (each for each in others if kind_of(each) == "struct"):
        if all(tags_of(other).get(key, tag) == tag for key, tag in tags.items()):
            return unions
    return unions if not tags else []


def _write_model(declared: Any, value: Any, info: Any) -> Any:
    if not isinstance(value, WireValue):
        raise core.PydanticSerializationUnexpectedValue("expected a wire model")
    return written(value, declared, info, strict=True)


def _write_any(declared: Any, strict: bool, value: Any, info: Any) -> Any:
    try:
        encode(value)
    except EncodeError as error:
        raise core.PydanticSerializationUnexpectedValue(str(error)) from None
    return written(value, declared, info, strict=strict)
