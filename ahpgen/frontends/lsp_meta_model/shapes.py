"""The meta model's types as shapes."""

from collections.abc import Mapping
from typing import Any

from ahpgen.diagnostics import Diagnostic, InputError, Span
from ahpgen.draft import AnyOf, Array, Exact, Link, Object, Property, Shape, Tuple
from ahpgen.frontends.lsp_meta_model.entries import Entry
from ahpgen.frontends.typescript.as_schema import override_as_schema
from ahpgen.ir import Primitive, SchemaRule, SchemaRules
from ahpgen.options import ReadOptions
from ahpgen.wording import did_you_mean

_BASES = {
    **dict.fromkeys(["string", "URI", "DocumentUri", "RegExp"], Primitive.STRING),
    **dict.fromkeys(["integer", "uinteger"], Primitive.INTEGER),
    "decimal": Primitive.NUMBER,
    "boolean": Primitive.BOOLEAN,
    "null": Primitive.NULL,
}
_LEAST = {"integer": -(2**31), "uinteger": 0}
_GREATEST = 2**31 - 1
_LITERALS: dict[str, type[str | int]] = {
    "stringLiteral": str,
    "integerLiteral": int,
    "booleanLiteral": bool,
}
_KINDS = ("base", "reference", "array", "map", "and", "or", "tuple", "literal", *_LITERALS)
_MAX_BASES = 100


class Translator:
    def __init__(self, prefix: str, declared: Mapping[str, Entry], options: ReadOptions) -> None:
        """`prefix` goes before a type's name to make its key."""
        self._prefix = prefix
        self._declared = declared
        self._options = options
        self._properties: dict[str, dict[str, Property]] = {}
        self._unfinished: list[str] = []
        self.overridden: set[str] = set()
        self.linked: set[str] = set()
        """The names that some shape links to."""

    def key(self, name: str) -> str:
        return self._prefix + name

    def shape(self, type_: Entry) -> Shape:
        match kind := type_.choice("kind", _KINDS):
            case "base":
                return _BASES[type_.choice("name", _BASES)]
            case "reference":
                return self._link(self._target(type_))
            case "array":
                return Array(self.shape(type_.child("element")))
            case "map":
                return Object(extra=self.shape(type_.child("value")))
            case "or":
                return AnyOf(self.shapes(type_, "items"))
            case "tuple":
                items = self.shapes(type_, "items")
                return Tuple(items, len(items))
            case "and" | "literal":
                return Object(tuple(self._properties_of(type_).values()))
        return Exact(type_.required("value", _LITERALS[kind]))

    def shapes(self, owner: Entry, key: str) -> tuple[Shape, ...]:
        owner.required(key, list)
        return tuple(map(self.shape, owner.children(key)))

    def structure(self, name: str) -> dict[str, Property]:
        """Its properties, after those that it inherits."""
        if name not in self._properties:
            entry = self._declared[name]
            if name in self._unfinished:
                raise entry.fault(f"`{name}` extends itself", "name")
            if len(self._unfinished) > _MAX_BASES:
                raise entry.fault(f"more than {_MAX_BASES} structures extend each other", "name")
            self._unfinished.append(name)
            try:
                inherited = self._merged([*entry.children("extends"), *entry.children("mixins")])
                self._properties[name] = inherited | self._own_properties(entry, name)
            finally:
                self._unfinished.pop()
        return self._properties[name]

    def override(self, place: str, span: Span) -> Shape | None:
        """The config's own type for a `Type` or `Type.field`."""
        if place not in self._options.overrides:
            return None
        self.overridden.add(place)

        def find(name: str) -> Any:
            return {"$ref": name} if name in self._declared else None

        return self._from_override(override_as_schema(place, self._options, find), span)

    def _from_override(self, schema: dict[str, Any], span: Span) -> Shape:
        def inner(part: dict[str, Any]) -> Shape:
            return self._from_override(part, span)

        match schema:
            case {"$ref": name}:
                return self._link(name)
            case {"const": value}:
                return Exact(value)
            case {"anyOf": members}:
                return AnyOf(tuple(map(inner, members)))
            case {"allOf": _}:
                message = "an override of a meta model's type cannot be an intersection"
                raise InputError(Diagnostic(message, span, "Write out the object's fields."))
            case {"prefixItems": items, "minItems": least}:
                return Tuple(tuple(map(inner, items)), least)
            case {"items": item}:
                return Array(inner(item))
            case {"type": "object"} if len(schema) > 1:
                properties = tuple(
                    Property(key, inner(each), key not in schema["required"], span)
                    for key, each in schema.get("properties", {}).items()
                )
                extra = schema.get("additionalProperties")
                return Object(properties, None if extra is None else inner(extra))
            case {"type": name}:
                return Primitive(name)
        return Primitive.NEVER if "not" in schema else Primitive.ANY

    def _link(self, name: str) -> Shape:
        if self._options.excludes(name):
            return Primitive.ANY
        self.linked.add(name)
        return Link(self.key(name))

    def _target(self, reference: Entry) -> str:
        name = reference.required("name", str)
        if name not in self._declared:
            hint = did_you_mean(name, self._declared) or "Declare it, or correct the name."
            raise reference.fault(f"cannot find the type `{name}`", "name", hint=hint)
        return name

    def _merged(self, types: list[Entry]) -> dict[str, Property]:
        return {key: found for each in types for key, found in self._properties_of(each).items()}

    def _properties_of(self, type_: Entry) -> dict[str, Property]:
        kind = type_.choice("kind", ("reference", "literal", "and"))
        if kind == "and":
            return self._merged(type_.children("items"))
        if kind == "literal":
            return self._own_properties(type_.child("value"), None)
        name = self._target(type_)
        if self._declared[name].path[0] != "structures":
            raise type_.fault(f"`{name}` is no structure, so it has no properties to add", "name")
        return self.structure(name)

    def _own_properties(self, holder: Entry, owner: str | None) -> dict[str, Property]:
        found = {}
        for name, entry in holder.named("properties").items():
            span = entry.span("name")
            type_ = entry.child("type")
            override = self.override(f"{owner}.{name}", span) if owner else None
            found[name] = Property(
                name,
                override or self.shape(type_),
                entry.optional("optional", False),
                span,
                entry.doc(),
                () if override else bounds(type_),
            )
        return found


def bounds(type_: Entry) -> SchemaRules:
    """The format's integers have 32 bits, and its unsigned ones 31."""
    return tuple(SchemaRule({key: rule}, type_.span()) for key, rule in _bounds(type_).items())


def _bounds(type_: Entry) -> dict[str, Any]:
    kind = type_.raw["kind"]
    if kind == "array":
        items = _bounds(type_.child("element"))
        return {"items": items} if items else {}
    members = type_.children("items") if kind == "or" else [type_]
    if any(each.raw["kind"] in ("reference", "integerLiteral", "or") for each in members):
        return {}  # Such a member may take other numbers.
    bases = {each.raw["name"] for each in members if each.raw["kind"] == "base"}
    if "decimal" in bases or bases.isdisjoint(_LEAST):
        return {}
    return {"minimum": min(_LEAST[each] for each in bases & _LEAST.keys()), "maximum": _GREATEST}
