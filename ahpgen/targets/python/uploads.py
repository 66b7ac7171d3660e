"""Which fields of a model take a file."""

from ahpgen import ir
from ahpgen.ir.media_types import essence


def upload_fields(protocol: ir.Protocol) -> set[tuple[str, str]]:
    """The struct and the key of each file in a multipart body that the client sends."""
    sent = (it.body for it in protocol.operations if it.body and it.trigger is ir.Trigger.PATH)
    return {
        (struct.name, field.name)
        for body in sent
        for content in body.contents
        if essence(content.media_type).startswith("multipart/")
        for struct in structs_in(content.type, protocol)
        for field in struct.fields
        if holds_files(field.type, protocol, field.constraints)
    }


def structs_in(type_: ir.Type, protocol: ir.Protocol) -> list[ir.Struct]:
    """The struct that a type is, or those that it may be."""
    resolved = protocol.resolve(type_)
    found = protocol.declaration(resolved.inner if isinstance(resolved, ir.Nullable) else resolved)
    members = map(protocol.declaration, found.members) if isinstance(found, ir.Union) else [found]
    return [each for each in members if isinstance(each, ir.Struct)]


def holds_files(
    type_: ir.Type, protocol: ir.Protocol, constraints: ir.Constraints = ir.UNCONSTRAINED
) -> bool:
    """Whether it is a file or a list of them, which `format: binary` says."""
    stated = [constraints]
    aliases: set[str] = set()
    while True:
        if isinstance(type_, ir.Nullable | ir.ArrayOf):
            [type_] = ir.inner_types(type_)
            continue
        alias = protocol.types[type_.name] if isinstance(type_, ir.Ref) else None
        if not isinstance(alias, ir.Alias) or alias.name in aliases:
            break
        aliases.add(alias.name)
        stated.append(alias.constraints)
        type_ = alias.type
    return any(it and it.format == "binary" for each in stated for it in (each, each.items))
