"""Whether a union will read a model back, which its routes can tell without decoding it."""

from collections.abc import Callable
from typing import Any

from .._catalog import Type, declared_name, describe, kind_of
from .._runtime import UNSET, WireModel, _layout
from .shapes import UNIONS, Route, resolve, tags_of
from .unions import next_route
from .values import raw_value

_VARIES = object()


def always_reads(union: str, name: str) -> bool:
    """Whether the class's own tags lead to it, whatever its fields hold."""
    tags = tags_of(name)
    return _leads_to(union, name, lambda key: tags.get(key, _VARIES))


def reads(union: str, model: WireModel, name: str) -> bool:
    def tag_of(key: str) -> Any:
        if key in tags_of(name):
            return tags_of(name)[key]
        attribute = _layout(model).by_key.get(key)
        held = getattr(model, attribute) if attribute else None
        if held is None or held is UNSET:
            held = (model.extra_fields or {}).get(key)
        return raw_value(held)

    return _leads_to(union, name, tag_of)


def struct_name(value: Any) -> str | None:
    return declared_name(type(value)) if isinstance(value, WireModel) else None


def _leads_to(route: Route | None, name: str, tag_of: Callable[[str], Any]) -> bool:
    match route:
        case None:
            return False
        case {"best": members}:
            return any(_leads_to(each, name, tag_of) for each in members)
        case {"several": several}:
            return _leads_to(several, name, tag_of)
        case {"tag": key}:
            tag = tag_of(key)
            return tag is not _VARIES and _leads_to(
                next_route(route, tag), name, tag_of
            )
    member: Type = resolve(route)
    if kind_of(member) in UNIONS:
        return _leads_to(describe(member)["routes"].get("object"), name, tag_of)
    return bool(member == name)
