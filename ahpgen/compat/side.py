"""One of the two protocols, and the questions that a comparison asks of it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from ahpgen import ir
from ahpgen.compat.findings import Site
from ahpgen.diagnostics import Span
from ahpgen.ir import Kind, Primitive, Type

PAYLOAD_KEYS = ("params", "result")
_MOST_SPELLED = 4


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
        self._owners: dict[tuple[Span, ir.Field], ir.Struct] = {}

    # Types

    def chain(self, type_: Type) -> Iterator[ir.Declaration]:
        """The aliases that a type passes through, and the declaration that it ends in."""
        while isinstance(type_, ir.Ref):
            yield (found := self.types[type_.name])
            type_ = found.type if isinstance(found, ir.Alias) else Primitive.NEVER

    def struct(self, type_: Type) -> ir.Struct | None:
        found = self.protocol.declaration(type_)
        return found if isinstance(found, ir.Struct) else None

    def parts(self, type_: Type) -> tuple[Type, ...]:
        """The alternatives that a type lists directly, if it is a choice."""
        if isinstance(resolved := self.protocol.resolve(type_), ir.Nullable):
            return resolved.inner, Primitive.NULL
        found = self.protocol.declaration(resolved)
        return found.members if isinstance(found, ir.Union) else ()

    def atoms(self, type_: Type) -> tuple[Type, ...]:
        """Its alternatives at any depth, none of which is an alias or a choice."""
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
        found = self.protocol.declaration(type_)
        route = dict(found.routes).get(Kind.OBJECT) if isinstance(found, ir.Union) else None
        if isinstance(route, ir.Switch):
            return route
        return next(filter(None, map(self.switch, self.parts(type_))), None)

    def enum(self, type_: Type) -> ir.Enum | None:
        """The enum that an atom is, or is a part of."""
        name = next(ir.names_in(type_), None) if not isinstance(type_, _CONTAINERS) else None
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
        struct = self.struct(member)
        field = struct.find(key) if struct else None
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
            case ir.MapOf(value):
                return f"Record<string, {self.spell(value, depth - 1)}>"
            case ir.TupleOf(items, required, rest):
                shown = [
                    self.spell(x, depth - 1) + "?" * (i >= required) for i, x in enumerate(items)
                ]
                shown += [f"...{self.spell(ir.ArrayOf(rest), depth)}"] if rest else []
                return f"[{', '.join(shown)}]"
            case ir.Ref(name) if named and name in self.declared:
                return name
        if parts := self.parts(type_):
            return _listed(" | ", [self.spell(part, depth) for part in parts])
        if struct := self.struct(type_):
            keys = [f.name + (f": {self.spell(f.fixed)}" if f.fixed else "") for f in struct.fields]
            return f"{{{_listed(', ', keys)}}}"
        if (resolved := self.protocol.resolve(type_)) != type_:
            return self.spell(resolved, depth)
        return _listed(" | ", [spell_value(each.value) for each in self.values(type_)])

    # Who declares what

    @cached_property
    def _holders(self) -> dict[tuple[Span, ir.Field], list[ir.Struct]]:
        holders: dict[tuple[Span, ir.Field], list[ir.Struct]] = defaultdict(list)
        for struct in self.types.values():
            if isinstance(struct, ir.Struct):
                for field in struct.fields:
                    holders[field.span, field].append(struct)
        return holders

    def owner(self, struct: ir.Struct, field: ir.Field) -> ir.Struct:
        """The struct that wrote a field. An inherited field keeps its place in the source."""

        def closeness(holder: ir.Struct) -> tuple[bool, bool, int, int]:
            start = (holder.span.line, holder.span.column)
            same_file = holder.span.source == field.span.source
            encloses = same_file and start <= (field.span.line, field.span.column)
            return (encloses, not holder.synthetic, *(start if encloses else (0, 0)))

        holders = self._holders[key := (field.span, field)]
        if len(holders) == 1:
            return struct
        if key not in self._owners:
            self._owners[key] = max(holders, key=closeness)
        return self._owners[key]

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

        def claim(type_: Type, site: Site) -> None:
            match type_:
                case ir.Nullable(inner):
                    claim(inner, site)
                case ir.ArrayOf(inner) | ir.MapOf(inner):
                    claim(inner, site.at(step_into(type_)))
                case ir.TupleOf(items):
                    for index, item in enumerate(items):
                        claim(item, site.at(f"[{index}]"))
            for name in ir.names_in(type_):
                if name not in sites:
                    found = self.types[name]
                    fields = found.fields if isinstance(found, ir.Struct) else ()
                    sites[name] = replace(site, span=fields[0].span if fields else found.span)
                    claim_inside(found)

        def claim_inside(found: ir.Declaration) -> None:
            for field in found.fields if isinstance(found, ir.Struct) else ():
                assert isinstance(found, ir.Struct)
                if (owner := self.owner(found, field)) is found or owner.synthetic:
                    claim(field.type, sites[found.name].at(field.name))
            key = found.tag if isinstance(found, ir.Union) else None
            for type_ in (found.extra,) if isinstance(found, ir.Struct) else ir.types_in(found):
                site = sites[found.name]
                if key and (tags := self.tags(type_, key)):
                    values = " | ".join(spell_value(tag.value) for tag in tags)
                    site = replace(site, variant=f"{key}: {values}")
                claim(type_, site)

        # A union is smaller than any that includes it, and so claims its own members first.
        for found in sorted(self.declared.values(), key=lambda each: len(ir.types_in(each))):
            claim_inside(found)
        for (_, name), method in self.methods.items():
            for key, type_ in (("params", method.params), ("result", method.result)):
                claim(type_ or Primitive.NEVER, Site(name, method.span, (key,)))
        return {name: sites.get(name) or Site(name, each.span) for name, each in self.types.items()}

    # What uses what

    @cached_property
    def payloads(self) -> list[Type]:
        """What the methods and errors carry."""
        parts = [part for each in self.methods.values() for part in (each.params, each.result)]
        parts += (type_ for each in self.protocol.operations for type_ in each.types)
        return list(filter(None, [*parts, *(error.data for error in self.protocol.error_codes)]))

    def reach(self, types: Iterable[Type]) -> set[str]:
        """The declarations that these types use, at any depth."""
        reached: set[str] = set()
        waiting = list(types)
        while waiting:
            for name in set(ir.names_in(waiting.pop())) - reached:
                reached.add(name)
                waiting += ir.types_in(self.types[name])
        return reached

    @cached_property
    def carried(self) -> set[str]:
        return self.reach(self.payloads)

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
        for name, each in self.declared.items():
            if name not in covered:
                reached = self.reach([ir.Ref(name)])
                roots = {key: root for key, root in roots.items() if key not in reached}
                roots[name] = each
                covered |= reached
        return roots

    def is_envelope(self, member: Type) -> bool:
        """Whether an inline object only restates a method's entry as a whole JSON-RPC message."""
        struct = self.struct(member)
        if not struct or not struct.synthetic or struct.name in self.carried:
            return False
        fields = filter(None, map(struct.find, PAYLOAD_KEYS))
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


def _listed(separator: str, items: list[str]) -> str:
    return separator.join(items[:_MOST_SPELLED] + ["..."] * (len(items) > _MOST_SPELLED))
