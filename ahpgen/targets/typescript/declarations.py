"""The views of the files under `src/types/`: interfaces, aliases, enums and constants."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.unions import Step, paths
from ahpgen.backend.views import view_of
from ahpgen.ir import Presence, Primitive
from ahpgen.targets.typescript.expressions import Spelling
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import alternatives, jsdoc, key, literal, type_key

_INDENT = "  "
_INHERITED_KEYS = (
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"),
    *("toLocaleString", "toString", "valueOf"),
)
_NUMBERS = {Primitive.NUMBER, Primitive.INTEGER, Primitive.NOMINAL_INTEGER}


class Definition(NamedTuple):
    name: str
    doc: str
    value: str = ""
    """Of a `type` or a `const`, with the space or line break that follows the `=`."""
    members: Sequence[tuple[str, str, str]] = ()
    """Of an interface or an enum's object: the doc, the key, and the type or value of each."""
    base: str = ""
    """The interface that it extends."""


class Declarations(Spelling):
    def __init__(self, names: Names, file: str) -> None:
        super().__init__(names, f"types/{file}")
        self.views: list[tuple[str, Definition]] = []
        """Each behind the shape that the template gives it."""
        for it in names.contents[file]:
            if isinstance(it, ir.Constant):
                text = f" {literal(it.value)}"
                if isinstance(it.value, list | dict):
                    text += " as const"
                made = Definition(names.constants[it.name], names.doc(it), text)
                self.views.append(("const", made))
            else:
                name = names.types[it.name]
                view_of(it, name, self._struct, self._union, self._alias, self._enum)

    def _define(self, name: str, doc: str, members: list[str]) -> None:
        value = alternatives(name, [*dict.fromkeys(members)])
        self.views.append(("type", Definition(name, doc, value)))

    def _alias(self, alias: ir.Alias, name: str) -> None:
        doc = self.names.doc(alias, tags=_number_tags(alias.type))
        self._define(name, doc, self.members(alias.type))

    def _struct(self, struct: ir.Struct, name: str) -> None:
        members = []
        field_types = []
        base = self.names.bases.get(struct.name)
        for it in struct.fields:
            if base and base.find(it.name):
                continue
            types = self._tag_types(it) or self.members(it.type)
            if not it.required and it.type is not Primitive.ANY:
                is_optional = it.presence is Presence.OPTIONAL
                types.append(self.marker("Absent") if is_optional else "undefined")
                if it.name in _INHERITED_KEYS:
                    # Reading it gives this when it is absent, so else it could not be left out.
                    types.append(f"{{}}[{literal(it.name)}]")
            tags = _number_tags(it.type)
            if it.sensitive:
                tags.append("sensitive")
            label = type_key(it.name) if it.required else f"{type_key(it.name)}?"
            members.append((self.names.doc(it, _INDENT, tags), label, " | ".join(types)))
            field_types += types
        if not struct.fields or struct.extra not in (Primitive.ANY, Primitive.NEVER):
            # TypeScript holds the declared fields to the index signature too.
            extra = dict.fromkeys([*self.members(struct.extra), *field_types])
            members.append(("", "[key: string]", " | ".join(extra)))
        extended = self.type(ir.Ref(base.name)) if base else ""
        made = Definition(name, self.names.doc(struct), members=members, base=extended)
        self.views.append(("interface", made))

    def _tag_types(self, field: ir.Field) -> list[str]:
        """A tag's known values, so that it narrows. Its union files any other as unknown."""
        protocol = self.names.protocol
        if not field.tag_values:
            return []
        if isinstance(field.type, ir.EnumSubset):
            return [*map(literal, field.type.values)]
        type_ = protocol.resolve(field.type)
        nulls = []
        if isinstance(type_, ir.Nullable):
            type_ = protocol.resolve(type_.inner)
            nulls.append("null")
        enum = protocol.declaration(type_)
        is_part = isinstance(enum, ir.Enum) and len(field.tag_values) < len(enum.members)
        if isinstance(type_, Primitive) or is_part:
            return [*map(literal, field.tag_values), *nulls]
        return []

    def _enum(self, enum: ir.Enum, name: str) -> None:
        members = [(m.doc, key(m.name), m.value) for m in self.names.member_rows(enum, _INDENT)]
        if isinstance(enum, ir.Bitset):
            self._define(name, self.names.doc(enum, tags=["bitset", "integer"]), ["number"])
        else:
            doc = self.names.doc(enum, tags=[] if enum.open else ["exhaustive"])
            self._define(name, doc, [value for _, _, value in members] + self.unlisted(enum))
        about = jsdoc(f"The known values of `{name}`.")
        self.views.append(("members", Definition(name, about, members=members)))

    def _union(self, union: ir.Union, name: str) -> None:
        members = [part for member in union.members for part in self.members(member)]
        tags = [*_number_tags(*union.members), *self._route_tags(union)]
        if union.tag is not None and not union.open:
            tags.append("exhaustive")
        if union.outlines:
            tags.append("nonexhaustive")
        if union.has_fallback:
            tags.append("bestFit")
        doc = self.names.doc(union, tags=tags)
        if not union.open:
            return self._define(name, doc, members)
        # An index signature would keep `"key" in value` from narrowing a union that has no tag.
        shapes = ['{ readonly "(unknown)"?: never }'] if union.outlines else []
        for switch, path in paths(union.switch):
            if isinstance(switch, ir.Switch) and switch.unknown_kinds:
                tag = " | ".join(self.marker(f"Unknown{k.title()}") for k in switch.unknown_kinds)
                outer = [_field_after(step) for step in path if step.branch != "otherwise"]
                fields = "; ".join([*outer, f"{type_key(switch.key)}: {tag}"])
                shapes.append(f"{{ {fields}; [key: string]: unknown }}")
        unknown = self.names.unknown_variants[union.name]
        self._define(name, doc, [*members, unknown])
        about = f"A variant of `{name}` that this version of the protocol does not list."
        self._define(unknown, jsdoc(about), shapes)

    def _route_tags(self, union: ir.Union) -> Iterator[str]:
        """`@chooses`, for each member that a tag leads to though its own field does not show it."""
        switches = (each for each, _ in paths(union.switch, merged=True))
        tagged = (each for each in switches if isinstance(each, ir.Switch) and each.cases)
        rules = (rule for switch in tagged for rule in self._chosen_by(switch))
        firsts: dict[tuple[str, str], str] = {}
        for name, key_, rule in rules:
            firsts.setdefault((name, key_), f"chooses {name} {rule}")
        yield from firsts.values()

    def _chosen_by(self, switch: ir.Switch) -> Iterator[tuple[str, str, str]]:
        """Each member's name, with the key and the rule for it."""
        tags: dict[ir.Type, list[ir.Scalar]] = {member: [] for member in ir.members_of(switch)}
        for tag, to in switch.cases:
            for member in ir.members_of(to):
                tags[member].append(tag.value)
        for member, values in tags.items():
            struct = self.names.protocol.declaration(member)
            field = self.names.protocol.find_field(member, switch.key)
            if not struct or (field and isinstance(field.type, ir.Literal | ir.EnumSubset)):
                continue
            if is_rest := member in ir.members_of(switch.otherwise):
                values = [tag.value for tag, to in switch.cases if member not in ir.members_of(to)]
            listed = self.names.protocol.declaration(field.type) if field else None
            if values and not (isinstance(listed, ir.Enum) and len(listed.members) == len(values)):
                rule = json.dumps({switch.key: {"not": values} if is_rest else values})
                # As escapes, these can neither end the comment nor start another tag.
                rule = rule.replace("*", "\\u002a").replace("@", "\\u0040")
                yield self.names.types[struct.name], switch.key, rule


def _number_tags(*types: ir.Type) -> list[str]:
    """`@integer`, if that is true of every number that these types write as `number`."""
    found = {leaf for each in types for leaf in ir.leaves(each)}
    return ["integer"] if found & _NUMBERS == {Primitive.INTEGER} else []


def _field_after(step: Step) -> str:
    """What a tag is known to be in an object that took this step."""
    key = type_key(step.switch.key)
    return f"{key}: {literal(step.tags[0])}" if step.tags else f"{key}?: null"
