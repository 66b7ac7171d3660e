"""Writes models straight to JSON text, which is quicker than making JSON data first.

Only the usual values are written here, and the rest go through the encoders. A writer may raise
any of `FAILURES` for a value that it does not expect. The encoders then have the last word.
"""

from enum import Enum
from functools import cache
from json.encoder import encode_basestring_ascii as quote
from typing import Any

from .._catalog import Type, describe, kind_of, load
from .._numbers import digits_of
from .._runtime import UNSET, _class_layout
from . import membership, raw, values
from .compiling import Function, late
from .encoders import by_own_type, encoder
from .shapes import fields_of, resolve, tags_of
from .values import Codec

FAILURES = (TypeError, ValueError, RecursionError)
BY_CLASS: dict[type, Codec] = {}


def write_any(value: Any) -> str:
    """A value by its own type, as `by_own_type` encodes it."""
    if raw.is_plain(value):
        return raw.plain_text(value)
    name = membership.struct_name(value)
    if name and type(value) is load(name):
        return str(_named(name)(value))
    if type(value) is list:
        return f"[{','.join(map(write_any, value))}]"
    if type(value) is dict:
        items = raw.with_text_keys(value).items()
        return "{" + ",".join([f"{quote(k)}:{write_any(v)}" for k, v in items]) + "}"
    return raw.text_of(by_own_type(value))


def _writer(type_: Type) -> Codec:
    match type_:
        case str(name):
            return _named(name)
        case ["checked", inner, _]:
            return _writer(inner)
        case ["nullable", inner]:
            write = _writer(inner)
            return lambda value: "null" if value is None else write(value)
        case ["array", item]:
            return _array(_writer(item), _through_encoder(type_))
    return _through_encoder(type_)


@cache
def _named(name: str) -> Codec:
    match kind_of(name):
        case "struct":
            return _struct(name)
        case "enum":
            return _enum(name)
        case "alias" if describe(name).get("recursive"):
            return late(_writer, describe(name)["type"])
        case "alias":
            return _writer(describe(name)["type"])
        case "union" | "inline":
            return _union(name)
        case None if name == "string":
            return quote
        case None if name == "boolean":
            return lambda value: "true" if values.boolean(value) else "false"
        case None if name in ("integer", "number"):
            check = values.PRIMITIVES[name]
            return lambda value: digits_of(check(value))
        case None if name in ("any", "object"):
            return _untyped(name)
    return _through_encoder(name)


def _through_encoder(type_: Type) -> Codec:
    encode = late(encoder, type_)
    return lambda value: raw.text_of(encode(value))


def _untyped(name: str) -> Codec:
    otherwise = _through_encoder(name)

    def write(value: Any) -> Any:
        is_usual = type(value) is dict and raw.is_plain(value)
        return raw.plain_text(value) if is_usual else otherwise(value)

    return write


def _array(write_item: Codec, otherwise: Codec) -> Codec:
    def write(value: Any) -> Any:
        if type(value) is not list:
            return otherwise(value)
        items = []
        for item in value:
            items.append(write_item(item))
        return f"[{','.join(items)}]"

    return write


def _enum(name: str) -> Codec:
    enum: type[Enum] = load(name)
    texts = {member.name: raw.plain_text(member.value) for member in enum}
    otherwise = _through_encoder(name)
    return lambda value: (
        texts[value._name_] if type(value) is enum else otherwise(value)
    )


def _union(name: str) -> Codec:
    by_class: dict[type, Codec] = {}
    if _is_text(describe(name)["routes"].get("string")) and "format" not in describe(
        name
    ):
        by_class[str] = quote
    otherwise = _through_encoder(name)

    def choose(value: Any) -> Codec:
        member = membership.struct_name(value)
        if member is None or type(value) is not load(member):
            return otherwise
        if membership.always_reads(name, member):
            return by_class.setdefault(type(value), _named(member))
        return _named(member) if membership.reads(name, value, member) else otherwise

    def write(value: Any) -> Any:
        return (by_class.get(type(value)) or choose(value))(value)

    return write


def _is_text(route: Any) -> bool:
    return bool(resolve(route) == "string")


def _struct(name: str) -> Codec:
    model = load(name)
    _, attributes, absent = _class_layout(model)
    tags = tags_of(name)
    function = Function(
        f"write_{name}",
        "model",
        Model=model,
        UNSET=UNSET,
        quote=quote,
        otherwise=_through_encoder(name),
    )
    function.add("if type(model) is not Model or model.extra_fields is not None:")
    function.add("    return otherwise(model)")
    required = []
    optional = []
    for key, type_ in fields_of(name).items():
        label = _in_f_string(f"{quote(key)}:")
        if key in tags:
            required.append(label + _in_f_string(raw.plain_text(tags[key])))
            continue
        attribute = attributes[key]
        write = function.codec(f"field_{attribute}", _writer, type_)
        if attribute in absent:
            entry = f",{label}{{{_written('value', type_, write)}}}"
            optional.append(
                f"if (value := model.{attribute}) is not {absent[attribute]!r}:"
            )
            optional.append(f"    text += f{entry!r}")
        else:
            written = _written(f"model.{attribute}", type_, write)
            required.append(f"{label}{{{written}}}")
    start = "{{" + ",".join(required)
    if required and not optional:
        function.add(f"return f{start + '}}'!r}")
    elif required:
        function.add(f"text = f{start!r}", *optional, "text += '}'", "return text")
    else:
        function.add("text = ''", *optional, "return f'{{{text[1:]}}}'")
    return BY_CLASS.setdefault(model, function.compile())


def _written(value: str, type_: Type, write: str) -> str:
    """An expression that has no quotes in it, since it stands in an f-string."""
    resolved = resolve(type_)
    if resolved == "string":
        # A format's class makes `quote` fail, and the encoders then take it.
        return f"quote({value})"
    if resolved in ("integer", "number"):
        return f"{value} if type({value}) is int else {write}({value})"
    return f"{write}({value})"


def _in_f_string(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
