"""One of the two protocols, and the questions that a comparison asks of it."""

import json
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from ahpgen import ir
from ahpgen.comparison.constraints.checks import KEYS, KeyRule, checks_of
from ahpgen.comparison.findings import Site
from ahpgen.constraints.rules import copy_name, reached
from ahpgen.constraints.typed import to_rules
from ahpgen.ir import Kind, Primitive, Type

PAYLOAD_KEYS = ("params", "result")
LONGEST_PATH = 40
"""An inline type that lies deeper goes by the name that ahpgen gave it."""
_MOST_SPELLED = 4
_LONGEST_VALUE = 60


class Side:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self.types = protocol.types
        self.declared = {name: each for name, each in self.types.items() if not each.synthetic}
        self.methods = {
            (table.sender, method.name): method
            for table in protocol.method_maps
            for method in table.methods
        }
        self.actions = {name: action for action in protocol.actions for name in action.structs}
        self.action_tags = {action.tag for action in protocol.actions}
        # Each of these is asked once for every member or field of a type that may be large.
        self._atoms_by_name = cache(lambda name: self._atoms(ir.Ref(name)))
        self.atom_set = cache(lambda type_: frozenset(self.atoms(type_)))
        self.atoms_of_kind = cache(lambda type_, kind: self.of_kind(self.atoms(type_), kind))
        self.tagged_union = cache(self._tagged_union)
        self.outlines = cache(self._outlines)
        self.are_actions = cache(frozenset(map(ir.Ref, self.actions)).issuperset)
        self._fields = cache(self._fields_by_name)
        self._key_rules = cache(self._closed_key_rules)

    # Types

    def chain(self, type_: Type) -> Iterator[ir.Declaration]:
        """The aliases that a type passes through, and the declaration that it ends in."""
        while isinstance(type_, ir.Ref):
            yield (found := self.types[type_.name])
            type_ = found.type if isinstance(found, ir.Alias) else Primitive.NEVER

    def struct(self, type_: Type) -> ir.Struct | None:
        found = self.protocol.declaration(type_)
        return found if isinstance(found, ir.Struct) else None

    def field(self, struct: ir.Struct | None, key: str) -> ir.Field | None:
        return self._fields(struct.name).get(key) if struct else None

    def _fields_by_name(self, name: str) -> dict[str, ir.Field]:
        struct = self.struct(ir.Ref(name))
        return {field.name: field for field in struct.fields} if struct else {}

    def usage(self, field: ir.Field) -> ir.Usage:
        """The field's own, and what the types that it names add to that."""
        usage = field.usage
        for named in (each.usage for each in self._behind(field) if each.usage != ir.ANY_USAGE):
            usage = ir.Usage(
                default=usage.default or named.default,
                read_only=usage.read_only or named.read_only,
                write_only=usage.write_only or named.write_only,
            )
        return usage

    def _behind(self, field: ir.Field) -> Iterator[ir.Declaration]:
        return self.chain(field.type.inner if isinstance(field.type, ir.Nullable) else field.type)

    @cached_property
    def field_types(self) -> set[str]:
        """The declarations that are the whole type of some field."""
        structs = (each for each in self.types.values() if isinstance(each, ir.Struct))
        return {it.name for each in structs for field in each.fields for it in self._behind(field)}

    def refuses_key(self, struct: ir.Struct, key: str) -> bool:
        """Whether its source is closed, as by `additionalProperties: false`, and lacks the key."""
        rules = self._key_rules(struct.name) if struct.constraints else ()
        return not all(rule.knows(key) for rule in rules)

    def _closed_key_rules(self, name: str) -> list[KeyRule]:
        checks = (each for each in checks_of(self.types[name]) if not each.path)
        return [each.value for each in checks if each.keyword == KEYS and each.value.closed]

    def parts(self, type_: Type) -> tuple[Type, ...]:
        """The alternatives that a type lists directly, if it is a choice."""
        if isinstance(resolved := self.protocol.resolve(type_), ir.Nullable):
            return resolved.inner, Primitive.NULL
        found = self.protocol.declaration(resolved)
        return found.members if isinstance(found, ir.Union) else ()

    def atoms(self, type_: Type) -> tuple[Type, ...]:
        """Its alternatives at any depth, none of which is an alias or a choice."""
        # Only by name: tuples with different labels are equal, and a cache would mix them up.
        return self._atoms_by_name(type_.name) if isinstance(type_, ir.Ref) else self._atoms(type_)

    def _atoms(self, type_: Type) -> tuple[Type, ...]:
        if parts := self.parts(type_):
            return tuple(dict.fromkeys(atom for part in parts for atom in self.atoms(part)))
        resolved = self.protocol.resolve(type_)
        if resolved is Primitive.OBJECT:
            return (ir.MapOf(Primitive.ANY),)
        return () if resolved is Primitive.NEVER else (resolved,)

    def of_kind(self, atoms: Iterable[Type], kind: Kind) -> list[Type]:
        return [atom for atom in atoms if kind in self.protocol.kinds(atom)]

    def switch(self, type_: Type) -> ir.Switch | None:
        """How a type tells its objects apart, if it does so by a tag."""
        union = self.tagged_union(type_)
        return union.switch if union else None

    def _tagged_union(self, type_: Type) -> ir.Union | None:
        found = self.protocol.declaration(type_)
        if isinstance(found, ir.Union) and found.switch:
            return found
        return next(filter(None, map(self.tagged_union, self.parts(type_))), None)

    def _outlines(self, type_: Type) -> tuple[ir.Outline, ...]:
        """How a type tells known objects from unknown ones, if it is open and has no tag."""
        if isinstance(found := self.protocol.declaration(type_), ir.Union) and found.outlines:
            return found.outlines
        return next(filter(None, map(self._outlines, self.parts(type_))), ())

    def enum(self, type_: Type) -> ir.Enum | None:
        """The enum that an atom is, or is a part of."""
        name = next(iter(ir.names_in(type_)), None) if not isinstance(type_, _CONTAINERS) else None
        found = self.types[name] if name else None
        return found if isinstance(found, ir.Enum) else None

    def values(self, atom: Type) -> list[ir.Literal]:
        """The values that an atom lists."""
        if atom is Primitive.BOOLEAN:
            return [ir.Literal(True), ir.Literal(False)]
        if isinstance(atom, ir.Literal):
            return [ir.Literal(atom.value)]
        if isinstance(atom, ir.EnumSubset):
            return [ir.Literal(value) for value in atom.values]
        enum = self.enum(atom)
        return [ir.Literal(member.value) for member in enum.members] if enum else []

    def tags(self, member: Type, key: str) -> list[ir.Literal]:
        """The values that a member of a union lists for a key."""
        field = self.field(self.struct(member), key)
        return (
            [tag for atom in self.atoms(field.type) for tag in self.values(atom)] if field else []
        )

    def spell(self, type_: Type, depth: int = 3, *, named: bool = True) -> str:
        """A type as its source might write it, without the names that ahpgen made up."""
        if not depth:
            return "..."
        match type_:
            case Primitive():
                return "integer" if type_ is Primitive.NOMINAL_INTEGER else type_.value
            case ir.ArrayOf(item):
                inner = self.spell(item, depth - 1)
                return f"({inner})[]" if " | " in inner else f"{inner}[]"
            case ir.MapOf(value, keyed) if keyed:
                shown = [f"[{it.written}]: {self.spell(it.type, depth - 1)}" for it in keyed]
                if value is not Primitive.ANY:
                    shown.append(f"[string]: {self.spell(value, depth - 1)}")
                return f"{{{'; '.join(shown)}}}"
            case ir.MapOf(value):
                return f"Record<string, {self.spell(value, depth - 1)}>"
            case ir.TupleOf(items, required, rest, middle, last):
                shown = [self.spell(each, depth - 1) for each in items[:required]]
                shown += (f"{self.spell(each, depth - 1)}?" for each in items[required:])
                shown += [f"...{self.spell(ir.ArrayOf(middle or rest), depth)}"] if rest else []
                shown += (self.spell(each, depth - 1) for each in last)
                return f"[{', '.join(shown)}]"
            case ir.Ref(name) if named and name in self.declared:
                return name
        if parts := self.parts(type_):
            return _listed(" | ", [self.spell(part, depth) for part in parts[: _MOST_SPELLED + 1]])
        if struct := self.struct(type_):
            keys = [f.name + (f": {self.spell(f.fixed)}" if f.fixed else "") for f in struct.fields]
            return f"{{{_listed(', ', keys)}}}"
        if (resolved := self.protocol.resolve(type_)) != type_:
            return self.spell(resolved, depth)
        return _listed(" | ", [spell_value(each.value) for each in self.values(type_)])

    # Constraints

    @cached_property
    def _holders(self) -> list[ir.Field | ir.Declaration]:
        structs = (each for each in self.types.values() if isinstance(each, ir.Struct))
        return [*self.types.values(), *(field for each in structs for field in each.fields)]

    @cached_property
    def is_constrained(self) -> bool:
        """Whether any declaration has a constraint or a bound."""
        return any(map(checks_of, self.types.values()))

    @cached_property
    def referenced(self) -> dict[str, Any]:
        """The schemas that constraints refer to, by name."""
        return reached(each for holder in self._holders for each in to_rules(holder.constraints))

    @cached_property
    def copied_types(self) -> dict[str, str]:
        """The declared type that each of those is a copy of, where there is one."""
        return {copy_name(name): name for name in self.declared}

    # Who declares what

    def owner(self, struct: ir.Struct, field: ir.Field) -> ir.Struct:
        """The struct that wrote a field."""
        found = self.types.get(field.declared_in)
        return found if isinstance(found, ir.Struct) else struct

    @cached_property
    def bases(self) -> set[str]:
        """The structs that others inherit fields from."""
        return {
            owner.name
            for struct in self.types.values()
            if isinstance(struct, ir.Struct)
            for field in struct.fields
            if (owner := self.owner(struct, field)) is not struct
        }

    @cached_property
    def sites(self) -> dict[str, Site]:
        """Where each type is declared. An inline one is a path in the type that wrote it."""
        sites = {name: Site(name, each.span) for name, each in self.declared.items()}
        # A union is smaller than any that includes it, and so claims its own members first.
        by_size = sorted(self.declared.values(), key=lambda each: len(ir.types_in(each)))
        places = [place for each in by_size for place in self._places(each, sites[each.name])]
        for (_, name), method in self.methods.items():
            for key, type_ in (("params", method.params), ("result", method.result)):
                places.append((type_ or Primitive.NEVER, Site(name, method.span, (key,))))
        places.reverse()
        while places:
            type_, site = places.pop()
            inner: list[tuple[Type, Site]] = []
            match type_:
                case ir.Nullable(value):
                    inner = [(value, site)]
                case ir.ArrayOf() | ir.MapOf():
                    inner = [(each, site.at(step_into(type_))) for each in ir.inner_types(type_)]
                case ir.TupleOf(items):
                    inner = [(item, site.at(f"[{index}]")) for index, item in enumerate(items)]
                    inner += ((each, site) for each in ir.inner_types(type_)[len(items) :])
                case ir.Ref(name) | ir.EnumSubset(name) | ir.Literal(enum=str(name)):
                    if name not in sites:
                        found = self.types[name]
                        fields = found.fields if isinstance(found, ir.Struct) else ()
                        site = site if len(site.path) < LONGEST_PATH else Site(name, found.span)
                        sites[name] = replace(site, span=fields[0].span if fields else found.span)
                        inner = list(self._places(found, sites[name]))
            places += reversed(inner)
        return {name: sites.get(name) or Site(name, each.span) for name, each in self.types.items()}

    def _places(self, found: ir.Declaration, site: Site) -> Iterator[tuple[Type, Site]]:
        """The types that a declaration writes, which leaves out those of inherited fields."""
        if isinstance(found, ir.Struct):
            for field in found.fields:
                if (owner := self.owner(found, field)) is found or owner.synthetic:
                    yield field.type, site.at(field.name)
            yield found.extra, site
            yield from ((each.type, site) for each in found.keyed)
            return
        key = found.tag if isinstance(found, ir.Union) else None
        for type_ in ir.types_in(found):
            tags = self.tags(type_, key) if key else ()
            values = " | ".join(spell_value(tag.value) for tag in tags)
            yield type_, replace(site, variant=f"{key}: {values}") if tags else site

    # What uses what

    @cached_property
    def payloads(self) -> list[Type]:
        """What the methods and errors carry."""
        parts = [part for each in self.methods.values() for part in (each.params, each.result)]
        parts += (type_ for each in self.protocol.operations for type_ in each.types)
        return list(filter(None, [*parts, *(error.data for error in self.protocol.error_codes)]))

    @cached_property
    def call_names(self) -> set[ir.Scalar]:
        """The names of the methods, and the error codes."""
        return {*(name for _, name in self.methods), *(it.code for it in self.protocol.error_codes)}

    def is_index(self, holder: Type) -> bool:
        """Whether nothing carries a type, so that it may only list methods, errors or actions."""
        return isinstance(holder, ir.Ref) and holder.name not in self.carried

    def reach(self, types: Iterable[Type], known: Container[str] = ()) -> set[str]:
        """The declarations that these types use, at any depth, short of those `known`."""
        found: set[str] = set()
        waiting = list(types)
        while waiting:
            for name in ir.names_in(waiting.pop()):
                if name not in found and name not in known:
                    found.add(name)
                    waiting += ir.types_in(self.types[name])
        return found

    @cached_property
    def carried(self) -> set[str]:
        return self.reach(self.payloads)

    @cached_property
    def in_operations(self) -> set[str]:
        return self.reach(type_ for each in self.protocol.operations for type_ in each.types)

    @cached_property
    def used_whole(self) -> set[str]:
        """The declarations that are used by more than a lone literal."""
        types = [*self.payloads, *(t for each in self.types.values() for t in ir.types_in(each))]
        return {name for t in types if not isinstance(t, ir.Literal) for name in ir.names_in(t)}

    @cached_property
    def roots(self) -> dict[str, ir.Declaration]:
        """The declared types that nothing else uses. One stands for each cycle of such types."""
        used = self.carried | {
            name
            for each in self.types.values()
            for type_ in ir.types_in(each)
            for name in ir.names_in(type_)
        }
        roots = {name: each for name, each in self.declared.items() if name not in used}
        covered = self.carried | self.reach(map(ir.Ref, roots))
        starts = []
        seen = set(covered)
        for name in (each for each in self.declared if each not in seen):
            starts.append(name)
            seen |= self.reach([ir.Ref(name)], seen)
        # A later start may lead to an earlier one, and never the reverse.
        for name in (each for each in reversed(starts) if each not in covered):
            covered |= self.reach([ir.Ref(name)], covered)
            roots[name] = self.declared[name]
        return roots

    def is_envelope(self, member: Type) -> bool:
        """Whether an inline object only restates a method's entry as a whole JSON-RPC message."""
        struct = self.struct(member)
        if not struct or not struct.synthetic or struct.name in self.carried:
            return False
        fields = filter(None, (self.field(struct, key) for key in PAYLOAD_KEYS))
        return any(self.spell(field.type) in self._spelled_payloads for field in fields)

    @cached_property
    def _spelled_payloads(self) -> set[str]:
        return set(map(self.spell, self.payloads))


_CONTAINERS = (ir.ArrayOf, ir.MapOf, ir.TupleOf, ir.Nullable)


def step_into(container: Type) -> str:
    """How a path names the items of an array, or the values of a map."""
    return "[]" if isinstance(container, ir.ArrayOf) else "[*]"


def spell_value(value: ir.Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def is_same_value(one: ir.Json, two: ir.Json) -> bool:
    """As in JSON, `1.0` is `1` and `true` is not."""
    if isinstance(one, dict) and isinstance(two, dict):
        return one.keys() == two.keys() and all(is_same_value(one[key], two[key]) for key in one)
    if isinstance(one, list) and isinstance(two, list):
        return len(one) == len(two) and all(map(is_same_value, one, two))
    return one == two and isinstance(one, bool) == isinstance(two, bool)


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _listed(separator: str, items: list[str]) -> str:
    return separator.join(items if len(items) <= _MOST_SPELLED else [*items[:_MOST_SPELLED], "..."])
