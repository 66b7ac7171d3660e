"""The JSON Schema of each type. Constraints aside, a value passes exactly if the models decode it.

Keywords that start with `x-` hold what JSON Schema cannot say. Validators ignore them, and the
JSON Schema front end reads them back.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import assert_never
from urllib.parse import quote

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.constraints.rules import reached
from ahpgen.constraints.typed import to_rules
from ahpgen.graphs import closure
from ahpgen.ir import Doc, Kind, Presence, Primitive, Protocol, Type
from ahpgen.targets.schema.constraints import constrained
from ahpgen.targets.schema.endings import ending
from ahpgen.targets.schema.routing import Schema, guards, unknown_variants, wire_rule

_MOST_LISTED_BITS = 8
_FLAGS = ("clientDispatchable", "actions", "errorCodes", "nonexhaustive", "forbidden")

_PRIMITIVES: dict[Primitive, Schema] = {
    Primitive.NOMINAL_INTEGER: {"type": "number", "x-nominal-integer": True},
    Primitive.ANY: {},
    Primitive.NEVER: {"not": {}},
}


def pointer(name: str) -> str:
    """The reference to a type's entry in `$defs`."""
    escaped = name.replace("~", "~0").replace("/", "~1")
    return "#/$defs/" + quote(escaped, safe="$", errors="replace")


class SchemaBuilder:
    """Builds schemas as dicts. `closed` ones also refuse unknown keys, tags, values and bits."""

    def __init__(self, protocol: Protocol, *, closed: bool = False) -> None:
        self.protocol = protocol
        self.closed = closed
        self._built = cache(lambda name: self.declaration(protocol.types[name]))

    def definitions(self, names: Iterable[str] | None = None) -> dict[str, Schema]:
        """The `$defs` of these types and all that they use, or of every type, in source order."""
        types = self.protocol.types
        wanted = types if names is None else closure(names, lambda x: ir.names_used_by(types[x]))
        used = [each for name, each in types.items() if name in wanted]
        fields = [field for each in used if isinstance(each, ir.Struct) for field in each.fields]
        copies = reached(rule for each in (*used, *fields) for rule in to_rules(each.constraints))
        schemas = {each.name: self._built(each.name) for each in used}
        return schemas | {name: _copy(copies[name]) for name in sorted(copies)}

    def declaration(self, declared: ir.Declaration) -> Schema:
        match declared:
            case ir.Struct():
                body = self._struct(declared)
            case ir.StringEnum() | ir.IntegerEnum():
                body = self._enum(declared)
            case ir.Bitset():
                body = self._bitset(declared)
            case ir.Union():
                body = self._union(declared)
            case ir.Alias():
                body = self.type(declared.type)
            case _:
                assert_never(declared)
        return _documented(constrained(body, declared.constraints), declared)

    def type(self, type_: Type) -> Schema:
        """The schema of a type expression. Its references point into `definitions`."""
        match type_:
            case Primitive():
                return dict(_PRIMITIVES.get(type_, {"type": type_.value}))
            case ir.Literal(value, enum):
                member_of = {"x-member-of": pointer(enum)} if enum else {}
                return {"type": _type_name(value), "const": value, **member_of}
            case ir.Ref(name):
                return {"$ref": pointer(name)}
            case ir.EnumSubset():
                return self._subset(type_)
            case ir.ArrayOf(item):
                return {"type": "array", "items": self.type(item)}
            case ir.MapOf(value, keyed):
                patterns = self._patterns(keyed, value)
                return {"type": "object", **patterns, "additionalProperties": self.type(value)}
            case ir.TupleOf(items, _, rest):
                return {
                    "type": "array",
                    **({"prefixItems": [self.type(item) for item in items]} if items else {}),
                    "items": self.type(rest) if rest else False,
                    **({"minItems": type_.least} if type_.least else {}),
                    **(ending(type_, self.type) if type_.last else {}),
                }
            case ir.Nullable(inner):
                return _or_null(self.type(inner))
            case _:
                assert_never(type_)

    def optional(self, type_: Type) -> Schema:
        """The schema of a key that may be absent, which peers also write as null."""
        if Kind.NULL in self.protocol.kinds(type_):
            return self.type(type_)
        return {**_or_null(self.type(type_)), "x-null-is-absent": True}

    def record(self, properties: dict[str, Schema], required: Sequence[str]) -> Schema:
        return {
            "type": "object",
            "properties": properties,
            **({"required": list(required)} if required else {}),
            **({"additionalProperties": False} if self.closed else {}),
        }

    def _struct(self, struct: ir.Struct) -> Schema:
        properties = {field.name: self._field(field) for field in struct.fields}
        schema = self.record(properties, [field.name for field in struct.fields if field.required])
        if struct.extra is not Primitive.ANY:
            schema["additionalProperties"] = self.type(struct.extra)
        elif self.closed and struct.allows_extra:
            schema["additionalProperties"] = True
        return schema | self._patterns(struct.keyed, struct.extra)

    def _patterns(self, keyed: Sequence[ir.Keyed], every: Type) -> Schema:
        """A key that a pattern finds is spared `additionalProperties`, so that is said again."""
        also = [] if every is Primitive.ANY else [wire_rule(self.type(every))]
        table = {
            each.pattern: {"allOf": [self.type(each.type), *also]} if also else self.type(each.type)
            for each in keyed
        }
        written = [each.written for each in keyed]
        return {"patternProperties": table, "x-key-templates": written} if keyed else {}

    def _field(self, field: ir.Field) -> Schema:
        optional = field.presence is Presence.OPTIONAL
        schema = self.optional(field.type) if optional else self.type(field.type)
        takes_anything = self.protocol.resolve(field.type) is Primitive.ANY
        if takes_anything and field.presence is Presence.THREE_STATE:
            schema = _or_null(schema)  # The source names null, so it is a state of its own.
        if field.sensitive:
            schema["x-sensitive"] = True
        schema = constrained(schema, field.constraints, null_is_absent=optional)
        return _documented(schema, field)

    def _enum(self, enum: ir.StringEnum | ir.IntegerEnum) -> Schema:
        kind = "string" if isinstance(enum, ir.StringEnum) else "integer"
        known = _members(kind, enum.members)
        if not enum.open:
            return {**known, "x-exhaustive": True}
        if self.closed:
            return known
        return {"anyOf": [known, wire_rule({"type": kind})]} if enum.members else {"type": kind}

    def _bitset(self, bitset: ir.Bitset) -> Schema:
        flags: Schema = {"type": "integer", "minimum": 0}
        if self.closed:
            known = reduce(or_, (int(each.value) for each in bitset.members), 0)
            if known.bit_count() <= _MOST_LISTED_BITS:
                flags = {"enum": _combinations(known)}
            else:
                flags["maximum"] = known
        return {"anyOf": [_members("integer", bitset.members), wire_rule(flags)], "x-bitset": True}

    def _subset(self, subset: ir.EnumSubset) -> Schema:
        enum = self.protocol.types[subset.enum]
        kind = "string" if isinstance(enum, ir.StringEnum) else "integer"
        known = {"type": kind, "enum": list(subset.values), "x-member-of": pointer(subset.enum)}
        if self.closed or not (isinstance(enum, ir.StringEnum | ir.IntegerEnum) and enum.open):
            return known
        values = list(dict.fromkeys(member.value for member in enum.members))
        return {"anyOf": [known, wire_rule({"type": kind, "not": {"enum": values}})]}

    def _union(self, union: ir.Union) -> Schema:
        guard = guards(union, self.protocol)
        branches = [
            {**self.type(member), **({"allOf": [guard[member]]} if member in guard else {})}
            for member in union.members
        ]
        schema: Schema = {"anyOf": branches if self.closed else branches + unknown_variants(union)}
        if union.tag is not None and not union.open:
            schema["x-exhaustive"] = True
        elif union.open and (len(union.members) == 1 or union.outlines):
            schema["x-nonexhaustive"] = True
        if union.has_fallback:
            schema["x-bestFit"] = True
        return schema


def _copy(schema: Schema | bool) -> Schema:
    """The entry for a part of the source that a constraint refers to, which is no type."""
    body = schema if isinstance(schema, dict) else {} if schema else {"not": {}}
    return {"x-constraint": True, **body}


def _type_name(value: ir.Scalar) -> str:
    return "integer" if type(value) is int else ir.kind_of(value).value


def _or_null(schema: Schema) -> Schema:
    if isinstance(schema.get("type"), str) and schema.keys().isdisjoint({"const", "enum"}):
        return {**schema, "type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


def _members(kind: str, members: Sequence[ir.Member]) -> Schema:
    main: dict[str | int, ir.Member] = {}
    for member in members:
        main.setdefault(member.value, member)
    schema = {"type": kind, "enum": list(main), "x-enum-varnames": [m.name for m in main.values()]}
    if any(member.doc.text for member in main.values()):
        schema["x-enum-descriptions"] = [description(member.doc) for member in main.values()]
    aliases = {each.name: each.value for each in members if main[each.value] is not each}
    return {**schema, "x-enum-aliases": aliases} if aliases else schema


def _combinations(mask: int) -> list[int]:
    values = [0]
    for bit in range(mask.bit_length()):
        if mask >> bit & 1:
            values += [value | 1 << bit for value in values]
    return values


def description(doc: Doc) -> str:
    """The text as plain Markdown, which is what editors show."""
    return comment_text(Doc(doc.text))


def _documented(body: Schema, described: ir.Field | ir.Declaration) -> Schema:
    doc = described.doc
    usage = described.usage
    schema: Schema = {"description": description(doc), **body} if doc.text else body
    if usage.default:
        schema["default"] = usage.default.value
    if usage.read_only:
        schema["readOnly"] = True
    if usage.write_only:
        schema["writeOnly"] = True
    if (reason := doc.get("deprecated")) is not None:
        schema["deprecated"] = True
        if reason:
            schema["x-deprecated"] = reason
    if since := doc.get("since"):
        schema["x-since"] = since
    return schema | {f"x-{flag}": True for flag in _FLAGS if doc.has(flag)}
