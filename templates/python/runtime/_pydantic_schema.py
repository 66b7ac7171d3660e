"""What pydantic makes a type's JSON Schema from: its wire shape, read off the annotations."""

from enum import Enum, IntFlag
from functools import cache
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from ._api import decode
from ._codecs.checking import fixed_values, generated_class
from ._errors import DecodeError
from ._pydantic import TYPE_KEY, schemas
from ._runtime import UnknownVariant, Unset, WireModel, _class_layout, _own_fields

_SCALARS = {
    bool: schemas.bool_schema,
    float: schemas.float_schema,
    int: schemas.int_schema,
    str: schemas.str_schema,
    NoneType: schemas.none_schema,
}


def wire_shape(core_schema: Any) -> Any:
    type_ = core_schema["metadata"][TYPE_KEY]
    reached: set[type] = set()
    shape = _shape(type_, reached)
    definitions: dict[type, Any] = {}
    while pending := reached - definitions.keys():
        for each in pending:
            definitions[each], uses = _definition(each)
            reached |= uses
    return schemas.definitions_schema(
        shape, sorted(definitions.values(), key=lambda d: d["ref"])
    )


def _reference(class_: type) -> str:
    return f"{class_.__module__}.{class_.__name__}"


def _shape(type_: Any, reached: set[type]) -> Any:
    origin = get_origin(type_)
    arguments = [each for each in get_args(type_) if each is not Unset]
    if origin is Literal:
        return schemas.literal_schema(arguments)
    if type_ in _SCALARS:
        return _SCALARS[type_]()
    inner = [_shape(each, reached) for each in arguments if each is not ...]
    if origin in (Union, UnionType):
        return schemas.union_schema(inner)
    if origin is list or (origin is tuple and ... in arguments):
        return schemas.list_schema(inner[0])
    if origin is tuple:
        return schemas.tuple_schema(inner)
    if origin is dict:
        return schemas.dict_schema(*inner)
    if isinstance(type_, type) and issubclass(type_, WireModel | UnknownVariant | Enum):
        adds_fields = issubclass(type_, WireModel) and _own_fields(type_)
        class_ = type_ if adds_fields else generated_class(type_) or type_
        reached.add(class_)
        return schemas.definition_reference_schema(_reference(class_))
    # `Any`, or an alias where it contains itself
    return schemas.any_schema()


@cache
def _definition(class_: Any) -> tuple[Any, set[type]]:
    """A class's shape, and the classes that it uses."""
    uses: set[type] = set()
    if issubclass(class_, WireModel):
        shape = _object(class_, uses)
    elif issubclass(class_, UnknownVariant):
        shape = schemas.dict_schema(schemas.str_schema())
    elif issubclass(class_, IntFlag):
        shape = schemas.int_schema(ge=0)
    else:
        shape = _enum(class_)
    return {**shape, "ref": _reference(class_)}, uses


def _object(model: Any, uses: set[type]) -> Any:
    hints = get_type_hints(model)
    _, attributes, defaults = _class_layout(model)
    fields = {
        key: schemas.typed_dict_field(schemas.literal_schema([tag]))
        for key, tag in fixed_values(generated_class(model)).items()
    }
    for key, name in attributes.items():
        shape = _shape(hints[name], uses)
        fields[key] = schemas.typed_dict_field(shape, required=name not in defaults)
    others = "forbid" if model._only_keys == () else "allow"
    return schemas.typed_dict_schema(fields, cls=model, extra_behavior=others)


def _enum(enum: Any) -> Any:
    known = [member.value for member in enum]
    is_text = issubclass(enum, str)
    choices = [schemas.literal_schema(known)] if known else []
    try:
        # Only its decoder knows whether an enum is open.
        decode(enum, "".join(known) + "?" if is_text else max(known, default=0) + 1)
    except DecodeError:
        return choices[0] if choices else schemas.any_schema()
    return schemas.union_schema([*choices, _SCALARS[str if is_text else int]()])
