"""Describes each type as data, from which the package builds its codecs at run time.

`templates/python/descriptions.py.j2` documents the forms.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, assert_never
from zlib import crc32

from ahpgen import ir
from ahpgen.backend.symbols import Symbols
from ahpgen.backend.unions import fallbacks
from ahpgen.targets.python.formats import CLASSES, format_of, takes_text
from ahpgen.targets.python.rules import Rules, rivals

_PRIMITIVES = {each: each.value for each in ir.Primitive} | {ir.Primitive.NOMINAL_INTEGER: "number"}
_SHORTEST_SHARED = 24
as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Describer:
    def __init__(self, names: Symbols) -> None:
        self._names = names
        self._protocol = names.protocol
        self.rules = Rules()

    def type(self, type_: ir.Type, constraints: ir.Constraints = ir.UNCONSTRAINED) -> Any:
        if constraints is ir.UNCONSTRAINED:
            return self._shape(type_, constraints)
        described = self._shape(type_, constraints)
        container = type_.inner if isinstance(type_, ir.Nullable) else type_
        if isinstance(container, ir.ArrayOf):
            constraints = replace(constraints, items=None)
        elif isinstance(container, ir.MapOf):
            constraints = replace(constraints, values=None)
        if format_ := format_of(self._protocol, type_, constraints):
            described = ["format", described, format_]
            constraints = replace(constraints, format=None)
        rules = self._rules(type_, constraints)
        if isinstance(type_, ir.Primitive) and rules == [{"format": constraints.format}]:
            return f"{described}:{constraints.format}"
        return ["checked", described, rules] if rules else described

    def _shape(self, type_: ir.Type, constraints: ir.Constraints) -> Any:
        """Of the constraints, it takes in those on a container's items."""
        match type_:
            case ir.Primitive():
                return _PRIMITIVES[type_]
            case ir.Ref(name):
                return self._names.types[name]
            case ir.Literal(value):
                return ["literal", value]
            case ir.EnumSubset(enum, values):
                return ["subset", self._names.types[enum], values]
            case ir.Nullable(inner):
                return ["nullable", self._shape(inner, constraints)]
            case ir.ArrayOf(item):
                return ["array", self.type(item, constraints.items or ir.UNCONSTRAINED)]
            case ir.MapOf(value, keyed):
                item = self.type(value, constraints.values or ir.UNCONSTRAINED)
                return ["map", item, *self._keyed(keyed)] if keyed or item != "any" else "object"
            case ir.TupleOf(items, required, rest, middle, last):
                repeated = middle or rest
                return [
                    "tuple",
                    [*map(self.type, items)],
                    required,
                    self.type(repeated) if repeated else None,
                    [*map(self.type, last)],
                ]
            case _:
                assert_never(type_)

    def _keyed(self, keyed: tuple[ir.Keyed, ...]) -> list[Any]:
        usable = (each for each in keyed if self.rules.add_pattern(each.pattern))
        return [[each.pattern, self.type(each.type)] for each in usable]

    def _rules(self, type_: ir.Type, constraints: ir.Constraints) -> list[Any]:
        rules: list[Any] = self.rules.schemas_of(constraints)
        groups = rivals(self._protocol, type_) if constraints.one_of else []
        if len(groups) > 1 and not constraints.exact:
            rules.append(["exclusive", *([*map(self.type, each)] for each in groups)])
        return rules

    def declaration(self, source: ir.Declaration) -> tuple[str, dict[str, Any]]:
        """Its kind and its description, in which a part may be empty."""
        constraints = source.constraints
        match source:
            case ir.Alias():
                is_recursive = source.name in self._names.recursion.aliases
                described = self.type(source.type, constraints)
                return "alias", {"type": described, "recursive": is_recursive}
            case ir.Struct():
                kind = "struct"
                description = self._struct(source)
                if description["closed"]:
                    constraints = replace(constraints, closed=None)
            case ir.Union():
                kind = "union" if self._names.is_declared(source) else "inline"
                description = self._union(source)
                if description["format"]:
                    constraints = replace(constraints, format=None)
            case ir.StringEnum() | ir.IntegerEnum():
                kind = "enum"
                description = {"open": _openness(source)}
            case ir.Bitset():
                kind = "flags"
                description = {}
            case _:
                assert_never(source)
        if constraints is not ir.UNCONSTRAINED:
            description["rules"] = self._rules(ir.Ref(source.name), constraints)
        return kind, description

    def _struct(self, struct: ir.Struct) -> dict[str, Any]:
        required: dict[str, Any] = {}
        optional: dict[str, Any] = {}
        for each in struct.fields:
            fields = required if each.required else optional
            fields[each.name] = self.type(each.type, each.constraints)
        closed = struct.constraints.closed
        return {
            "required": required,
            "optional": optional,
            "tags": {each.name: each.fixed.value for each in struct.fields if each.fixed},
            "extra": None if struct.extra is ir.Primitive.ANY else self.type(struct.extra),
            "keyed": self._keyed(struct.keyed),
            "closed": closed and closed == ir.AllowedKeys(tuple(it.name for it in struct.fields)),
            "strict_nulls": struct.strict_nulls and bool(optional),
        }

    def _union(self, union: ir.Union) -> dict[str, Any]:
        routes = {kind.value: self._route(to) for kind, to in union.routes}
        if union.outlines:
            outlines = [[self.type(it.member), it.keys, it.most] for it in union.outlines]
            routes["object"] = {"outlines": outlines, "several": routes["object"]}
        format_ = union.constraints.format
        return {
            "routes": routes,
            "open": _openness(union),
            "unknown": self._names.unknown_variants.get(union.name),
            "format": format_ if format_ in CLASSES and takes_text(self._protocol, union) else None,
        }

    def _route(self, dispatch: ir.Dispatch) -> Any:
        match dispatch:
            case ir.Pick(member):
                return self.type(member)
            case ir.BestFit(members):
                return {"best": [*map(self.type, members)]}
            case ir.Switch():
                route: dict[str, Any] = {"tag": dispatch.key}
                route["cases"] = [[tag.value, self._route(to)] for tag, to in dispatch.cases]
                route |= {name: self._route(to) for name, to in fallbacks(dispatch)}
                if dispatch.unknown_kinds:
                    route["unknown"] = dispatch.unknown_kinds
                return route
            case _:
                assert_never(dispatch)


def _openness(source: ir.Extensible) -> str | None:
    if not source.open:
        return None
    return "always" if source.extensible else "tolerant"


class _Entry(NamedTuple):
    name: str
    kind: str
    items: list[str]


class DescriptionsModule:
    def __init__(
        self,
        names: Symbols,
        describer: Describer,
        files: Mapping[str, list[ir.Constant | ir.Declaration]],
        tables: list[str],
    ) -> None:
        self._names = names
        self._describer = describer
        entries = {
            module: [entry for each in contents for entry in self._entries(each)]
            for module, contents in files.items()
        }
        if tables:
            entries["tables"] = [_entry(name, "value", {}) for name in tables]
        shared = _shared(it for found in entries.values() for each in found for it in each.items)
        self.modules = {
            module: [_line(each, shared) for each in found] for module, found in entries.items()
        }
        self.shared = sorted(f"{checksum} {text}" for text, checksum in shared.items())
        self.source_names = [*map(as_json, self._source_names().items())]
        self.patterns = [*map(as_json, sorted(describer.rules.patterns.items()))]
        schemas = describer.rules.schemas
        self.schemas = [f"{name} {as_json(schemas[name])}" for name in sorted(schemas)]

    def _entries(self, content: ir.Constant | ir.Declaration) -> Iterator[_Entry]:
        if isinstance(content, ir.Constant):
            yield _entry(self._names.constants[content.name], "value", {})
            return
        name = self._names.types[content.name]
        yield _entry(name, *self._describer.declaration(content))
        if unknown := self._names.unknown_variants.get(content.name):
            yield _entry(unknown, "unknown", {"union": name})

    def _source_names(self) -> dict[str, str]:
        found = {name: self._names.types[name] for name in self._names.protocol.types}
        for each in self._names.protocol.types.values():
            for spelling in each.source_names:
                found.setdefault(spelling, self._names.types[each.name])
        return {spelling: name for spelling, name in found.items() if spelling != name}


def _entry(name: str, kind: str, description: dict[str, Any]) -> _Entry:
    stated = {key: value for key, value in description.items() if value or key == "routes"}
    items = (f'"{key}":{as_json(value)}' for key, value in stated.items())
    # The JSON is ASCII, so the sign can be nothing else.
    return _Entry(name, kind, [each.replace(f'"{name}', '"§') for each in items])


def _line(entry: _Entry, shared: Mapping[str, str]) -> str:
    items = (shared.get(each, each) for each in entry.items)
    return "\t".join([f"{entry.name} {entry.kind}", *items])


def _shared(texts: Iterable[str]) -> dict[str, str]:
    """A checksum for each text that repeats. Unlike a serial number, it stays as types change."""
    counts = Counter(text for text in texts if len(text) > _SHORTEST_SHARED)
    repeated = (text for text, count in counts.items() if count > 1)
    by_checksum = {f"#{crc32(text.encode()):08x}": text for text in repeated}
    return {text: checksum for checksum, text in by_checksum.items()}
