"""The encoder of every type. Each gives JSON data that the tolerant decoder reads back.

They raise `DecodeError`, for the path that it collects, and `_wire` makes that an `EncodeError`.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, partial
from typing import Any

from .._catalog import TYPED_FORMATS, Type, declared_name, describe, kind_of, load
from .._errors import DecodeError
from .._numbers import ExactNumber
from .._runtime import (
    UNSET,
    UnknownVariant,
    Verbatim,
    WireModel,
    _class_layout,
    _own_fields,
)
from . import containers, membership, raw, values
from .compiling import Function, late
from .decoders import TOLERANT
from .shapes import UNIONS, fields_of, resolve, tags_of, usual_type
from .values import Codec

_BY_CLASS: dict[type, Codec] = {}


def encoder(type_: Type) -> Codec:
    match type_:
        case str(name):
            return _named(name)
        case ["nullable", inner]:
            return containers.nullable(encoder(inner))
        case ["array", item]:
            return containers.array(encoder(item), takes_any_collection=True)
        case ["map", item]:
            return _mapping(encoder(item))
        case ["tuple", first, required, rest, last]:
            encode = containers.positional(
                [*map(encoder, first)],
                required,
                encoder(rest) if rest else None,
                [*map(encoder, last)],
            )
            return lambda value: list(encode(value))
        case ["format", inner, name]:
            return _formatted(encoder(inner), name)
        case ["checked", inner, _]:
            return encoder(inner)
        case ["literal" | "subset", *_]:
            return _scalar(TOLERANT.of(type_))
    return _verified(type_)


@cache
def _named(name: str) -> Codec:
    match kind_of(name):
        case "struct":
            return _struct(name)
        case "alias" if describe(name).get("recursive"):
            return late(encoder, describe(name)["type"])
        case "alias":
            return encoder(describe(name)["type"])
        case "union" | "inline" if "format" in describe(name):
            return _formatted(_union(name), describe(name)["format"])
        case "union" | "inline":
            return _union(name)
        case None if name == "any":
            return untyped
        case None if name == "object":
            return lambda value: untyped(values.json_object(value))
    return _scalar(TOLERANT.of(name))


def _scalar(decoder: Codec) -> Codec:
    def encode(value: Any) -> Any:
        checked = decoder(value)
        return checked._value_ if isinstance(checked, Enum) else checked

    return encode


def _mapping(encode_item: Codec) -> Codec:
    encode = containers.mapping(encode_item)
    return lambda value: encode(raw.with_text_keys(value))


def _formatted(encode_inner: Codec, name: str) -> Codec:
    def encode(value: Any) -> Any:
        if type(value) is str and not TYPED_FORMATS:
            return encode_inner(value)
        from . import formats

        if isinstance(value, str) and TYPED_FORMATS:
            formats.parse(value, name)
        return encode_inner(formats.as_text(value, name))

    return encode


def _verified(type_: Type) -> Codec:
    """Writes a value by its own type, and sees that its place would read it back."""
    decoder = late(TOLERANT.of, type_)

    def encode(value: Any) -> Any:
        if isinstance(value, Verbatim):
            return untyped(value.raw)
        data = by_own_type(value)
        decoder(data)
        return data

    return encode


def _union(name: str) -> Codec:
    routes = describe(name)["routes"]
    by_class: dict[type, Codec] = {}
    verified = _verified(name)

    def choose(value: Any) -> Codec:
        if member := membership.struct_name(value):
            if type(value) is load(member) and membership.always_reads(name, member):
                return by_class.setdefault(type(value), _named(member))
            is_read = type(value) is load(member) and membership.reads(
                name, value, member
            )
            return _named(member) if is_read else verified
        kind = "array" if containers.is_collection(value) else values.json_type(value)
        route = routes.get(kind)
        if route is None or isinstance(route, dict) or isinstance(value, Enum):
            return verified
        # A dict may stand for a member of a union, though not for one model.
        if kind_of(resolve(route)) in ("struct", *UNIONS):
            return verified
        return by_class.setdefault(type(value), encoder(route))

    def encode(value: Any) -> Any:
        return (by_class.get(type(value)) or choose(value))(value)

    return encode


# Structs


def _struct(name: str) -> Codec:
    model = load(name)
    _, attributes, absent = _class_layout(model)
    tags = tags_of(name)
    function = Function(
        f"encode_{name}",
        "model",
        Model=model,
        UNSET=UNSET,
        DecodeError=DecodeError,
        stand_in=partial(_stand_in, model, _verified(name)),
        add_extras=_extras_writer(name),
    )
    function.add("if type(model) is not Model:", "    return stand_in(model)")
    function.add("try:", "    data = {}")
    for key, type_ in fields_of(name).items():
        if key in tags:
            function.add(f"data[{key!r}] = {tags[key]!r}", depth=2)
            continue
        attribute = attributes[key]
        encode = function.codec(f"field_{attribute}", encoder, type_)
        encoded = f"{encode}(value)"
        if usual := usual_type(type_):
            encoded = f"value if type(value) is {usual} else {encoded}"
        lines = [f"key = {key!r}", f"data[key] = {encoded}"]
        function.add(f"value = model.{attribute}", depth=2)
        if attribute in absent:
            function.add(f"if value is not {absent[attribute]!r}:", depth=2)
        function.add(*lines, depth=3 if attribute in absent else 2)
    function.add("except DecodeError as error:")
    function.add("error._steps.append(key)", "raise", depth=2)
    function.add("if model.extra_fields is not None:", "    add_extras(data, model)")
    function.add("return data")
    return _BY_CLASS.setdefault(model, function.compile())


def _stand_in(model: type, verified: Codec, value: Any) -> Any:
    """Another model in this one's place, such as a subtype, is written as itself."""
    if isinstance(value, model):
        return by_own_type(value)
    if not isinstance(value, WireModel | UnknownVariant):
        found = type(value).__name__
        expected = f"{model.__name__}, since no {found} stands for a model"
        raise values.mismatch(expected, value)
    return verified(value)


def _extras_writer(name: str) -> Callable[[dict[str, Any], WireModel], None]:
    struct = describe(name)
    fields = fields_of(name)
    attributes = _class_layout(load(name)).by_key
    undeclared = _mapping(untyped)
    if "keyed" in struct:
        undeclared = _verified(["map", struct.get("extra", "any"), *struct["keyed"]])
    elif "extra" in struct:
        undeclared = _mapping(late(encoder, struct["extra"]))

    def add_extras(data: dict[str, Any], model: WireModel) -> None:
        extras = raw.with_text_keys(model.extra_fields)
        others = {key: value for key, value in extras.items() if key not in fields}
        if others:
            data |= undeclared(others)
        for key in (each for each in extras if each in fields):
            value = extras[key]
            if key not in data:
                is_null = value is None and getattr(model, attributes[key]) is None
                write = _mapping(values.null if is_null else _verified(fields[key]))
                data |= write({key: value})
            elif value is not None and value != data[key]:
                wording = "both a field and an entry of extra_fields have this key"
                raise DecodeError("one value", "two", key, wording=wording)

    return add_extras


def _subclass(value: Any, generated: Any) -> Any:
    """An instance of a user's subclass, with the fields that it adds."""
    inherited = object.__new__(generated)
    for name in (*generated.__slots__, "extra_fields"):
        setattr(inherited, name, getattr(value, name))
    data = _named(generated.__name__)(inherited)
    if own := {name: getattr(value, name) for name in _own_fields(type(value))}:
        data |= _mapping(by_own_type)(own)
        TOLERANT.of(generated.__name__)(data)
    return data


# Values in a place with no type


def by_own_type(value: Any) -> Any:
    """For a value that stands alone, where a `datetime` may be an alias's."""
    encode = _BY_CLASS.get(type(value))
    return encode(value) if encode else _converted(value, TYPED_FORMATS)


def untyped(value: Any) -> Any:
    """For a field of raw JSON, which is shared unless it holds something else, as a model."""
    return value if raw.is_plain(value) else _converted(value, False)


def _converted(value: Any, takes_formats: bool) -> Any:
    if encode := _BY_CLASS.get(type(value)):
        return encode(value)
    if isinstance(value, Enum) and isinstance(value, str | int):
        return value.value
    if value is None or isinstance(value, str | int | ExactNumber):
        return value
    if isinstance(value, float):
        return values.number(value)
    if isinstance(value, list | tuple | Mapping):
        # One call for each level, so that whatever was parsed is not too deep to write.
        is_object = isinstance(value, Mapping)
        entries: Any = (
            raw.with_text_keys(value).items() if is_object else enumerate(value)
        )
        items = {}
        for step, item in entries:
            try:
                items[step] = _converted(item, takes_formats)
            except DecodeError as error:
                error._steps.append(step)
                raise
        return items if is_object else list(items.values())
    name = declared_name(type(value))
    if name and isinstance(value, UnknownVariant):
        data = untyped(values.json_object(value.raw))
        TOLERANT.of(describe(name)["union"])(data)
        return data
    if name and isinstance(value, WireModel):
        is_generated = type(value) is load(name)
        return _named(name)(value) if is_generated else _subclass(value, load(name))
    if takes_formats:
        from . import formats

        if format_ := formats.name_of(type(value)):
            return formats.as_text(value, format_)
    raise values.mismatch("a JSON value", value)
