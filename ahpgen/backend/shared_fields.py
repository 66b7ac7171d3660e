"""The fields that every member of a union has, so that code can read them from the union."""

from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import primitive_of
from ahpgen.ir import Primitive


class SharedField(NamedTuple):
    key: str
    type: ir.Type
    """The type that it has in every member, null aside."""
    owners: list[tuple[ir.Struct, ir.Field]]
    """Each member, with its own field."""
    may_lack: bool
    """It can be absent or null in a member, or the union has an unknown variant."""


def shared_fields(protocol: ir.Protocol, union: ir.Union) -> Iterator[SharedField]:
    declared = map(protocol.declaration, union.members)
    structs = [each for each in declared if isinstance(each, ir.Struct)]
    if not structs or len(structs) < len(union.members):
        return
    for key in (each.name for each in structs[0].fields):
        owners = [(struct, field) for struct in structs if (field := struct.find(key))]
        if len(owners) < len(structs):
            continue
        type_, *others = {_widened(field.type, protocol) for _, field in owners}
        if type_ and not others:
            may_lack = union.open or any(_may_lack(field, protocol) for _, field in owners)
            written, *differing = {field.type for _, field in owners}
            keeps_alias = not differing and protocol.resolve(written) == type_
            yield SharedField(key, written if keeps_alias else type_, owners, may_lack)


def _may_lack(field: ir.Field, protocol: ir.Protocol) -> bool:
    return not field.required or isinstance(protocol.resolve(field.type), ir.Nullable)


def _widened(type_: ir.Type, protocol: ir.Protocol) -> ir.Type | None:
    """The type without its null, and with a literal's own type in place of the literal."""
    if type_ in (Primitive.NULL, Primitive.NEVER):
        return None
    if isinstance(type_, ir.Nullable):
        return _widened(type_.inner, protocol)
    if isinstance(type_, ir.Literal | ir.EnumSubset) and type_.enum:
        return ir.Ref(type_.enum)
    if isinstance(type_, ir.Literal):
        # Languages hold a literal fraction in another type than they hold any number in.
        return None if (plain := primitive_of(type_.value)) is Primitive.NUMBER else plain
    if not isinstance(type_, ir.Ref):
        return type_
    # An alias of anything but a scalar or a named type may be a type of its own.
    target = protocol.resolve(type_)
    inner = target.inner if isinstance(target, ir.Nullable) else target
    if isinstance(inner, Primitive):
        return _widened(inner, protocol)
    if isinstance(inner, ir.Ref) and protocol.declaration(inner):
        return protocol.resolve(inner)
    return None if isinstance(target, ir.Nullable) else type_
