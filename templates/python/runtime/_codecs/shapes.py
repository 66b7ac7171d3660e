"""Questions about type expressions and union routes, answered from the descriptions alone."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

from .._catalog import TYPED_FORMATS, Type, describe, kind_of, names_of

Route: TypeAlias = Any
"""How a union chooses: a member's type, or a dict. `_descriptions` lists the forms."""

UNIONS = ("union", "inline")
# The usual Python type of each primitive. A value of that type needs no call to check it.
_USUAL_TYPES = {"string": "str", "boolean": "bool", "number": "int", "integer": "int"}


def resolve(type_: Type, *, keep_rules: bool = False) -> Type:
    """See through aliases, and through what leaves a value as it is."""
    match type_:
        case str() if kind_of(type_) == "alias":
            return resolve(describe(type_)["type"], keep_rules=keep_rules)
        case ["checked", inner, _] if not keep_rules:
            return resolve(inner)
        case ["format", inner, _] if not TYPED_FORMATS:
            return resolve(inner, keep_rules=keep_rules)
    return type_


def fields_of(name: str) -> dict[str, Type]:
    """A struct's fields by key, the required ones first."""
    struct = describe(name)
    return {**struct.get("required", {}), **struct.get("optional", {})}


def required_keys(type_: Type) -> frozenset[str]:
    resolved = resolve(type_)
    is_struct = kind_of(resolved) == "struct"
    return frozenset(describe(resolved).get("required", ()) if is_struct else ())


@cache
def tags_of(name: str) -> dict[str, Any]:
    """The required fields of a struct that have one value, which the class holds."""
    tags: dict[str, Any] = describe(name).get("tags", {})
    return tags


def usual_type(type_: Type, *, keep_rules: bool = False) -> str | None:
    """A builtin class whose values are the same in a model and in JSON."""
    match resolved := resolve(type_, keep_rules=keep_rules):
        case ["nullable", inner]:
            return usual_type(inner, keep_rules=keep_rules)
        case str() if resolved in _USUAL_TYPES:
            return _USUAL_TYPES[resolved]
    for route in plain_routes(resolved, keep_rules=keep_rules).values():
        if not isinstance(route, dict) and (
            found := usual_type(route, keep_rules=keep_rules)
        ):
            return found
    return None


def plain_routes(type_: Type, *, keep_rules: bool = False) -> dict[str, Route]:
    """A union's routes by JSON type, if they can be followed without its own decoder."""
    resolved = resolve(type_, keep_rules=keep_rules)
    if kind_of(resolved) not in UNIONS:
        return {}
    union = describe(resolved)
    if keep_rules and "rules" in union:
        return {}
    routes: dict[str, Route] = union["routes"]
    return routes if "format" not in union or not TYPED_FORMATS else {}


def members_of(route: Route) -> Iterator[Type]:
    """The members that a route can end in."""
    match route:
        case {"best": members}:
            yield from members
        case {"outlines": _, "several": several}:
            yield from members_of(several)
        case {"cases": cases}:
            others = [route[name] for name in ("absent", "otherwise") if name in route]
            for each in (*(to for _, to in cases), *others):
                yield from members_of(each)
        case _:
            yield route


def unions_with(name: str) -> list[str]:
    """The declared unions of which this class is a member."""
    return _unions_by_class().get(name, [])


@cache
def classes_in(union: str) -> frozenset[str]:
    """The classes that a union's alias names."""
    description = describe(union)
    found = {description["unknown"]} if "unknown" in description else set()
    for route in description["routes"].values():
        for member in map(resolve, members_of(route)):
            if kind_of(member) in UNIONS:
                found |= classes_in(member)
            elif kind_of(member):
                found.add(member)
    return frozenset(found)


@cache
def _unions_by_class() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for union in names_of("union"):
        for name in classes_in(union):
            found.setdefault(name, []).append(union)
    return found
