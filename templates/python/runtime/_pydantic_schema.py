"""What pydantic makes a type's JSON Schema from: its wire shape, with its constraints."""

import copy
from collections.abc import Iterator
from dataclasses import MISSING, fields
from typing import Any, get_type_hints

from ._catalog import PACKAGE, Type, declared_name, describe, kind_of, load
from ._codecs.annotations import expression_of
from ._codecs.shapes import fields_of, members_of, tags_of
from ._docstrings import docstring_of
from ._pydantic import TYPE_KEY, core, schemas
from ._runtime import UnknownVariant, WireModel, _class_layout, _own_fields

_PRIMITIVES = {
    "any": schemas.any_schema,
    "boolean": schemas.bool_schema,
    "integer": schemas.int_schema,
    "null": schemas.none_schema,
    "number": schemas.float_schema,
    "object": schemas.dict_schema,
    "string": schemas.str_schema,
}


def wire_shape(core_schema: Any) -> Any:
    type_ = core_schema["metadata"][TYPE_KEY]
    shapes = _Shapes()
    name = declared_name(type_) if isinstance(type_, type) else None
    if name and issubclass(type_, UnknownVariant):
        if describe(describe(name)["union"])["open"] != "always":
            # pydantic then leaves this member out of its union.
            raise core.PydanticOmit
        shape = schemas.dict_schema()
    elif name and issubclass(type_, WireModel) and _own_fields(type_):
        shape = shapes.subclass(type_, name)
    else:
        shape = shapes.of(name or expression_of(type_))
    return schemas.definitions_schema(shape, shapes.definitions())


class _Shapes:
    def __init__(self) -> None:
        self._reached: set[str] = set()
        self._definitions: dict[str, Any] = {}

    def definitions(self) -> list[Any]:
        while pending := self._reached - self._definitions.keys():
            for name in pending:
                keywords = {"title": name, "description": docstring_of(name)}
                shape = _with(self._declared(name), describe(name), keywords)
                self._definitions[name] = {**shape, "ref": f"{PACKAGE}.{name}"}
        return [self._definitions[name] for name in sorted(self._definitions)]

    def of(self, type_: Type) -> Any:
        match type_:
            case "never":
                return _with(schemas.any_schema(), {}, {"not": {}})
            case str(name) if name in _PRIMITIVES:
                return _PRIMITIVES[name]()
            case str(name) if kind_of(name) == "inline" or ":" in name:
                return _with(self._declared(name), describe(name))
            case str(name):
                self._reached.add(name)
                return schemas.definition_reference_schema(f"{PACKAGE}.{name}")
            case ["literal", value]:
                return schemas.literal_schema([value])
            case ["subset", enum, allowed]:
                return _enum(enum, allowed)
            case ["nullable", inner]:
                return schemas.nullable_schema(self.of(inner))
            case ["array", item]:
                return schemas.list_schema(self.of(item))
            case ["map", item, *_]:
                return schemas.dict_schema(values_schema=self.of(item))
            case ["tuple", first, required, rest, last]:
                return self._tuple(first, required, rest, last)
            case ["either", *members]:
                return schemas.union_schema([*map(self.of, members)])
            case ["format", inner, name]:
                return _with(self.of(inner), {"format": name})
            case ["checked", inner, rules]:
                return _with(self.of(inner), {"rules": rules})
        raise LookupError(f"{type_!r} is not a type expression")

    def _tuple(
        self, first: list[Type], required: int, rest: Type, last: list[Type]
    ) -> Any:
        items = [*map(self.of, first)]
        least = {"minItems": required + len(last)}
        if rest is None:
            return _with(schemas.tuple_schema(items), {}, least)
        # JSON Schema cannot count from an array's end.
        items.append(self.of(["either", rest, *last]))
        shape = schemas.tuple_schema(items, variadic_item_index=len(first))
        return _with(shape, {}, least)

    def _declared(self, name: str) -> Any:
        description = describe(name)
        match kind_of(name):
            case "struct":
                return self._struct(name, {})
            case "enum":
                return _enum(name, [member.value for member in load(name)])
            case "flags":
                return schemas.int_schema(ge=0)
            case "alias":
                return self.of(description["type"])
        routes = description["routes"].values()
        members = {repr(it): it for route in routes for it in members_of(route)}
        choices = [*map(self.of, members.values())]
        if description.get("open") == "always":
            choices.append(schemas.dict_schema())
        return schemas.union_schema(choices) if choices else self.of("never")

    def _struct(self, name: str, own_fields: dict[str, Any]) -> Any:
        struct = describe(name)
        model = load(name)
        _, attributes, absent = _class_layout(model)
        tag_attributes = dict(zip(tags_of(name), model.__annotations__, strict=False))
        shapes: dict[str, Any] = dict.fromkeys(tag_attributes)
        for key, type_ in fields_of(name).items():
            attribute = attributes.get(key) or tag_attributes[key]
            if absent.get(attribute, 0) is None and not struct.get("strict_nulls"):
                type_ = ["nullable", type_]
            about = {"description": docstring_of(name, attribute)}
            shapes[key] = schemas.typed_dict_field(
                _with(self.of(type_), {}, about), required=attribute not in absent
            )
        if struct.get("closed"):
            return schemas.typed_dict_schema(
                shapes | own_fields, extra_behavior="forbid"
            )
        others = self.of(struct["extra"]) if "extra" in struct else None
        return schemas.typed_dict_schema(
            shapes | own_fields, extra_behavior="allow", extras_schema=others
        )

    def subclass(self, model: Any, name: str) -> Any:
        """A user's subclass, with the fields that it adds."""
        hints = get_type_hints(model)
        own = {
            each.name: schemas.typed_dict_field(
                self.of(expression_of(hints[each.name])),
                required=each.default is MISSING and each.default_factory is MISSING,
            )
            for each in fields(model)
            if each.name in _own_fields(model)
        }
        keywords = {"title": model.__name__, "description": docstring_of(name)}
        reference = f"{model.__module__}.{model.__name__}"
        shape = _with(self._struct(name, own), describe(name), keywords)
        self._definitions[reference] = {**shape, "ref": reference}
        return schemas.definition_reference_schema(reference)


def _enum(name: str, values: list[Any]) -> Any:
    choices = [schemas.literal_schema(values)] if values else []
    if describe(name).get("open") == "always" or not choices:
        is_text = issubclass(load(name), str)
        choices.append(schemas.str_schema() if is_text else schemas.int_schema())
    return schemas.union_schema(choices)


def _with(shape: Any, description: Any, keywords: dict[str, Any] | None = None) -> Any:
    """A shape whose JSON Schema also has these keywords, and a description's format and rules."""
    stated = {"format": description.get("format"), **(keywords or {})}
    stated = {keyword: value for keyword, value in stated.items() if value is not None}
    rules = [each for each in description.get("rules", ()) if _stands_alone(each)]
    if not stated and not rules:
        return shape

    def amend(schema: Any, handler: Any) -> Any:
        made = {**handler(schema), **stated}
        for rule in copy.deepcopy(rules):
            if made.keys().isdisjoint(rule):
                made |= rule
            else:
                made["allOf"] = [*made.get("allOf", ()), rule]
        return made

    # A chain of one step is only a place to hang the function on.
    metadata = {"pydantic_js_annotation_functions": [amend]}
    return schemas.chain_schema([shape], metadata=metadata)


def _stands_alone(rule: Any) -> bool:
    """One that refers to another schema has no place in pydantic's document."""
    return isinstance(rule, dict) and "$ref" not in _keys_in(rule)


def _keys_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = [*value.values()]
    for item in value if isinstance(value, list) else ():
        yield from _keys_in(item)
