"""Tell each tag field which values lead a union to its struct, and which one to write for it."""

from collections.abc import Iterator
from dataclasses import replace

from ahpgen import ir

_Place = tuple[str, str]
"""A struct's name, and one of its keys."""


def mark_discriminators(protocol: ir.Protocol) -> ir.Protocol:
    tags = _tags_by_place(protocol)
    types = dict(protocol.types)
    for name in dict.fromkeys(name for name, _ in tags):
        struct = types[name]
        assert isinstance(struct, ir.Struct)
        fields = (_marked(each, tags.get((name, each.name)), protocol) for each in struct.fields)
        types[name] = replace(struct, fields=tuple(fields))
    return replace(protocol, types=types)


def _tags_by_place(protocol: ir.Protocol) -> dict[_Place, list[ir.Literal]]:
    """The tags that lead to each place in any union. One that takes any other tag is left out."""
    found: dict[_Place, dict[ir.Literal, None]] = {}
    catch_alls: set[_Place] = set()

    def places(to: ir.Dispatch | None, key: str) -> Iterator[_Place]:
        for member in ir.members_of(to):
            if isinstance(struct := protocol.declaration(member), ir.Struct):
                yield struct.name, key

    def visit(switch: ir.Dispatch | None) -> None:
        if not isinstance(switch, ir.Switch):
            return
        for tag, to in switch.cases:
            for place in places(to, switch.key):
                found.setdefault(place, {})[ir.Literal(tag.value)] = None
            visit(to)
        catch_alls.update(places(switch.otherwise, switch.key))
        visit(switch.otherwise)
        visit(switch.absent)

    for each in protocol.types.values():
        if isinstance(each, ir.Union):
            visit(each.switch)
    return {place: [*tags] for place, tags in found.items() if place not in catch_alls}


def _marked(field: ir.Field, tags: list[ir.Literal] | None, protocol: ir.Protocol) -> ir.Field:
    if not tags or field.fixed:
        return field
    # Several tags mean different things, so only the caller can choose among them.
    implied = _as_value_of(field.type, tags[0].value, protocol) if len(tags) == 1 else None
    return replace(field, tag_values=tuple(each.value for each in tags), implied_tag=implied)


def _as_value_of(type_: ir.Type, tag: ir.Scalar, protocol: ir.Protocol) -> ir.Literal | None:
    """The tag as a value of this type, if that is a string or an enum of strings."""
    resolved = protocol.resolve(type_)
    if isinstance(resolved, ir.Nullable):
        return _as_value_of(resolved.inner, tag, protocol)
    if resolved is ir.Primitive.STRING and isinstance(tag, str):
        return ir.Literal(tag)
    if isinstance(resolved, ir.EnumSubset) and tag in resolved.values:
        resolved = ir.Ref(resolved.enum)
    enum = protocol.declaration(resolved)
    if isinstance(enum, ir.StringEnum) and any(each.value == tag for each in enum.members):
        return ir.Literal(tag, enum.name)
    return None
