"""The type expression for what a caller names: a class, an alias or a container of those."""

from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    Never,
    Union,
    get_args,
    get_origin,
)

from .._catalog import (
    ALIASES_BY_ID,
    TYPED_FORMATS,
    Type,
    declared_name,
    describe,
    find,
    kind_of,
    load,
)
from .shapes import unions_with

# `numbers: integer` annotates with `int` what may have a fraction.
_PRIMITIVES: dict[Any, str] = {
    Any: "any",
    Never: "never",
    None: "null",
    NoneType: "null",
    bool: "boolean",
    float: "number",
    int: "number",
    str: "string",
}


def expression_of(annotation: Any) -> Type:
    """Raises `LookupError` for what is not a type of this protocol."""
    if name := ALIASES_BY_ID.get(id(annotation)):
        return name
    if isinstance(annotation, str):
        return find(annotation)
    if isinstance(annotation, ForwardRef):
        return find(annotation.__forward_arg__)
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is list:
        return ["array", expression_of(arguments[0])]
    if origin is dict:
        return ["map", expression_of(arguments[1])]
    if origin is tuple and arguments[-1:] == (...,):
        return ["tuple", [], 0, expression_of(arguments[0]), []]
    if origin is tuple:
        return ["tuple", [*map(expression_of, arguments)], len(arguments), None, []]
    if origin is Literal:
        return _either([["literal", each] for each in arguments])
    if origin is Annotated:
        return expression_of(arguments[0])
    if origin in (Union, UnionType):
        return _union(arguments)
    return _PRIMITIVES.get(annotation) or _class(annotation)


def _class(class_: Any) -> Type:
    if isinstance(class_, type):
        name = declared_name(class_)
        if name and class_ is load(name):
            # An alias of an open union with no known member is its unknown variant.
            return describe(name)["union"] if kind_of(name) == "unknown" else name
        if TYPED_FORMATS:
            from .formats import name_of

            if format_ := name_of(class_):
                return ["format", "string", format_]
    raise LookupError(f"{class_!r} is not a type of this protocol")


def _union(in_order: tuple[Any, ...]) -> Type:
    """Python dissolves a union inside another, so find the declared ones again."""
    classes = [declared_name(each) for each in in_order if isinstance(each, type)]
    names = {union: None for each in classes if each for union in unions_with(each)}
    members = set(in_order)
    found: list[Type] = []
    for name in sorted(names, key=lambda name: -len(get_args(load(name)))):
        declared = get_args(load(name))
        if declared and members.issuperset(declared):
            members.difference_update(declared)
            found.append(name)
    others = [each for each in in_order if each in members]
    if len(found) + len(others) > 1 and NoneType in others:
        others.remove(NoneType)
        return ["nullable", _either([*found, *map(expression_of, others)])]
    return _either([*found, *map(expression_of, others)])


def _either(members: list[Type]) -> Type:
    return members[0] if len(members) == 1 else ["either", *members]
