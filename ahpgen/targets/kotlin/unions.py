"""The view of a union: a sealed interface, which its structs and unions implement themselves."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.unions import (
    UNKNOWN_VARIANT,
    fallbacks,
    member_label,
    variant_names,
)
from ahpgen.ir import Kind, Primitive, Type
from ahpgen.naming import Scope
from ahpgen.targets.kotlin.expressions import Expressions
from ahpgen.targets.kotlin.syntax import call, kdoc, list_of, literal, string

BASE = "WireValue"
_RAW = "raw"


@dataclass(slots=True)
class Holder:
    """A class around one value, or an object that stands for a `constant` if it has no `type`."""

    name: str
    label: str
    supertype: str
    reader: str
    type: str = ""
    constant: str = ""
    property: str = "value"
    doc: str = ""
    tag: str = ""


@dataclass(slots=True)
class Union:
    name: str
    label: str
    doc: str
    supertypes: str
    tag: str
    variants: list[Holder]
    route: str


class _Tag(NamedTuple):
    key: str
    name: str
    type: str


class Hierarchy:
    """Which class stands for each member of each union, and what that asks of the class."""

    def __init__(self, spelling: Expressions) -> None:
        self._spelling = spelling
        self._names = spelling.names
        self._protocol = spelling.protocol
        self._parents: dict[str, list[str]] = defaultdict(list)
        self._tags: dict[str, _Tag] = {}
        self.overrides: dict[str, set[str]] = defaultdict(set)
        """The keys of each struct that one of its unions declares too."""
        self.classes: dict[str, list[str]] = {}
        """For each union, the class of each member, qualified if it is nested in the union."""
        for each in self._protocol.types.values():
            if isinstance(each, ir.Union):
                self._place_members(each)
                self._share_tag(each)

    def supertypes(self, name: str) -> str:
        return ", ".join(self._parents.get(name) or [BASE])

    def _place_members(self, union: ir.Union) -> None:
        owner = self._names.types[union.name]
        scope = Scope(["Companion", UNKNOWN_VARIANT], fold=str.casefold)
        classes = self.classes[union.name] = []
        for member, variant in zip(union.members, variant_names(union), strict=True):
            found = self._protocol.declaration(member)
            if isinstance(found, ir.Struct | ir.Union) and owner not in self._parents[found.name]:
                self._parents[found.name].append(owner)
                classes.append(self._names.types[found.name])
            else:
                suffix = "" if _is_constant(member) else "Value"
                name = self._names.nested(union, member_label(member), scope, variant + suffix)
                classes.append(f"{owner}.{name}")

    def _share_tag(self, union: ir.Union) -> None:
        """Declare the tag on the interface, if it is the same property in every member."""
        switch = dict(union.routes).get(Kind.OBJECT)
        structs = [self._protocol.declaration(member) for member in union.members]
        if not isinstance(switch, ir.Switch) or any("." in c for c in self.classes[union.name]):
            return
        tags = {self._tag_of(each, switch) for each in structs}
        tag = tags.pop() if len(tags) == 1 else None
        if tag and tag.name != _RAW:
            self._tags[union.name] = tag
            for each in filter(None, structs):
                self.overrides[each.name].add(tag.key)

    def _tag_of(self, struct: ir.Declaration | None, switch: ir.Switch) -> _Tag | None:
        field = struct.find(switch.key) if isinstance(struct, ir.Struct) else None
        if not isinstance(struct, ir.Struct) or field is None or not field.required:
            return None
        type_ = self._protocol.resolve(field.type)
        enum = self._protocol.declaration(type_)
        if isinstance(type_, ir.Literal | ir.EnumSubset) and type_.enum:
            enum = self._protocol.types[type_.enum]
        spelled = self._spelling.spell(type_).type
        holds_any_tag = isinstance(enum, ir.StringEnum) and (enum.open or not switch.unknown_kinds)
        if not holds_any_tag and spelled != "String":
            return None
        return _Tag(switch.key, self._names.fields(struct.name)[switch.key], spelled)

    def view(self, union: ir.Union) -> Union:
        owner = self._names.types[union.name]
        readers = dict(zip(union.members, self.classes[union.name], strict=True))
        variants = []
        for member, qualified in readers.items():
            if name := qualified.partition(".")[2]:
                variants.append(self._variant(union, name, member))
                readers[member] = f"{name}.Serializer" if _is_constant(member) else name
        if union.open:
            variants.append(self._unknown(union))
        routes = {kind: _route(each, readers, owner) for kind, each in union.routes}
        if union.outlines:
            outlines = [
                f"like({readers[each.member]}, {_keys(each.keys)}, {_keys(each.most)})"
                for each in union.outlines
            ]
            arguments = [call("listOf", outlines), routes[Kind.OBJECT], UNKNOWN_VARIANT]
            routes[Kind.OBJECT] = call("byKeys", arguments)
        route = call("byKind", [f"case(JsonKind.{k.name}, {to})" for k, to in routes.items()])
        tag = self._tags.get(union.name)
        return Union(
            name=owner,
            label=string(union.name),
            doc=self._names.doc(union),
            supertypes=self.supertypes(union.name),
            tag=f"{tag.name}: {tag.type}" if tag else "",
            variants=variants,
            route=next(iter(routes.values())) if len(routes) == 1 else route,
        )

    def _variant(self, union: ir.Union, name: str, member: Type) -> Holder:
        type_, reader = self._spelling.spell(member)
        holder = Holder(name, string(f"{union.name}.{name}"), self._names.types[union.name], reader)
        if _is_constant(member):
            holder.constant = literal(member.value) if isinstance(member, ir.Literal) else "null"
        else:
            holder.type = type_
        return holder

    def _unknown(self, union: ir.Union) -> Holder:
        holder = self._variant(union, UNKNOWN_VARIANT, Primitive.OBJECT)
        holder.property = _RAW
        holder.doc = kdoc("A variant that this version of the protocol does not declare.")
        if tag := self._tags.get(union.name):
            reader = "Read.string" if tag.type == "String" else tag.type
            value = f"{reader}.readDocument({_RAW}[{string(tag.key)}] ?: JsonNull)"
            holder.tag = f"{tag.name}: {tag.type} get() = {value}"
        return holder


def _is_constant(member: Type) -> bool:
    return member is Primitive.NULL or isinstance(member, ir.Literal)


def _keys(keys: tuple[str, ...]) -> str:
    return f"setOf({', '.join(map(string, keys))})"


def _route(dispatch: ir.Dispatch, readers: dict[Type, str], owner: str) -> str:
    if isinstance(dispatch, ir.Pick):
        return readers[dispatch.member]
    if isinstance(dispatch, ir.BestFit):
        candidates = [readers[member] for member in dispatch.members]
        return f"bestFit({list_of(candidates, f'WireSerializer<out {owner}>')})"
    cases = [f"case({literal(t.value)}, {_route(to, readers, owner)})" for t, to in dispatch.cases]
    arguments = [string(dispatch.key), list_of(cases, f"Case<{owner}>")]
    arguments += (f"{name} = {_route(to, readers, owner)}" for name, to in fallbacks(dispatch))
    if dispatch.unknown_kinds:
        kinds = ", ".join(f"JsonKind.{kind.name}" for kind in dispatch.unknown_kinds)
        arguments += [f"unknown = {UNKNOWN_VARIANT}", f"unknownTags = setOf({kinds})"]
    return call("byTag", arguments)
