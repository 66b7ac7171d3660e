"""Mark the fields that hold a secret, by what the source says of them and by their names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ahpgen import ir


def mark_secrets(protocol: ir.Protocol) -> ir.Protocol:
    types = dict(protocol.types)
    has_secret_name = cache(protocol.secrets.matches)
    for name, struct in types.items():
        if isinstance(struct, ir.Struct):
            secret = {
                it.name
                for it in struct.fields
                if _is_secret(it, has_secret_name(it.name), protocol)
            }
            if secret:
                fields = (replace(each, sensitive=each.name in secret) for each in struct.fields)
                types[name] = replace(struct, fields=tuple(fields))
    return replace(protocol, types=types)


def _is_secret(field: ir.Field, has_secret_name: bool, protocol: ir.Protocol) -> bool:
    if _is_marked(field) or field.name in protocol.secrets.keys:
        return True
    if any(map(_is_marked, _aliases_in(field.type, protocol, set()))):
        return True
    return has_secret_name and not _has_listed_values(field.type, protocol)


def _is_marked(described: ir.Field | ir.Alias) -> bool:
    is_tagged = described.doc.has("sensitive")
    return is_tagged or described.usage.write_only or _is_password(described.constraints)


def _is_password(constraints: ir.Constraints) -> bool:
    if constraints is ir.UNCONSTRAINED:
        return False
    inner = filter(None, (constraints.items, constraints.values))
    return constraints.format == "password" or any(map(_is_password, inner))


def _aliases_in(type_: ir.Type, protocol: ir.Protocol, seen: set[str]) -> Iterator[ir.Alias]:
    """The aliases that a value is made of. A struct masks its own fields, so it ends the search."""
    for name in ir.names_in(type_):
        declaration = protocol.types[name]
        if name in seen or not isinstance(declaration, ir.Alias | ir.Union):
            continue
        seen.add(name)
        if isinstance(declaration, ir.Alias):
            yield declaration
        for inner in ir.types_in(declaration):
            yield from _aliases_in(inner, protocol, seen)


def _has_listed_values(type_: ir.Type, protocol: ir.Protocol) -> bool:
    """A flag such as `hasPassword`, or an enum, gives nothing away."""
    resolved = protocol.resolve(type_)
    if isinstance(resolved, ir.Nullable):
        return _has_listed_values(resolved.inner, protocol)
    if resolved is ir.Primitive.BOOLEAN or isinstance(resolved, ir.Literal | ir.EnumSubset):
        return True
    return isinstance(protocol.declaration(resolved), ir.Enum)
