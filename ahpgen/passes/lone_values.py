"""A schema's `enum` of one value is a tag where a union chooses by it, and an open enum elsewhere.

Many schemas write `enum: [x]` for a constant, and as many for a list that is about to grow.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ahpgen import ir

Types = Mapping[str, ir.Declaration]


class LoneValues:
    def __init__(self, types: Types, values: Mapping[str, ir.Literal]) -> None:
        """`values` has the value of each such enum among the types."""
        self._protocol = ir.Protocol(types=types)
        self._values = values
        self._fields: dict[str, dict[str, ir.Field]] = {}
        """The fields that have one as their type, by their struct and their key."""

    def as_constants(self) -> dict[str, ir.Declaration]:
        """The types to route unions by, in which each such field has its one value."""
        types = dict(self._protocol.types)
        structs = (each for each in types.values() if isinstance(each, ir.Struct))
        for struct in [*structs] if self._values else ():
            if found := {it.name: it for it in struct.fields if self._constant(it.type)}:
                self._fields[struct.name] = found
                fields = (
                    replace(it, type=self._constant(it.type) or it.type) if it.name in found else it
                    for it in struct.fields
                )
                types[struct.name] = replace(struct, fields=tuple(fields))
        return types

    def reopen(self, routed: Types) -> dict[str, ir.Declaration]:
        """Give each field that turned out to be no tag its enum back."""
        types = dict(routed)
        if not self._fields:
            return types
        tags = set(_tag_places(ir.Protocol(types=routed)))
        for name, written in self._fields.items():
            struct = types[name]
            assert isinstance(struct, ir.Struct)
            fields = (
                self._opened(written[it.name])
                if it.name in written and (name, it.name) not in tags
                else it
                for it in struct.fields
            )
            types[name] = replace(struct, fields=tuple(fields))
        written_fields = (each for found in self._fields.values() for each in found.values())
        candidates = {name for each in written_fields for name in ir.names_in(each.type)}
        unused = candidates.difference(*map(ir.names_used_by, types.values()))
        return {
            name: each
            for name, each in types.items()
            if not (name in unused and name in self._values and each.synthetic)
        }

    def _constant(self, type_: ir.Type) -> ir.Type | None:
        if type(type_) is ir.Primitive:
            return None
        resolved = self._protocol.resolve(type_)
        if isinstance(resolved, ir.Nullable):
            inner = self._constant(resolved.inner)
            return ir.Nullable(inner) if inner else None
        return self._values.get(resolved.name) if isinstance(resolved, ir.Ref) else None

    def _opened(self, field: ir.Field) -> ir.Field:
        """There is only one value to give a required field, so the caller need not."""
        enum = self._protocol.declaration(field.type)
        if not field.required or not isinstance(enum, ir.StringEnum):
            return field
        return replace(field, implied_tag=ir.Literal(self._values[enum.name].value, enum.name))


def _tag_places(protocol: ir.Protocol) -> Iterator[tuple[str, str]]:
    """Each struct that a tag leads to, with the tag's key."""
    unions = (each for each in protocol.types.values() if isinstance(each, ir.Union))
    pending: list[ir.Dispatch | None] = [to for union in unions for _, to in union.routes]
    while pending:
        if not isinstance(switch := pending.pop(), ir.Switch):
            continue
        pending += [switch.absent, switch.otherwise]
        for _, to in switch.cases:
            pending.append(to)
            structs = map(protocol.declaration, ir.members_of(to))
            yield from ((each.name, switch.key) for each in structs if each)
