"""Mark the fields that hold a secret, by what the source says of them and by their names."""

from collections.abc import Iterator
from dataclasses import replace

from ahpgen import ir
from ahpgen.constraints import subschemas


def mark_secrets(protocol: ir.Protocol) -> ir.Protocol:
    types = dict(protocol.types)
    for name, struct in types.items():
        if isinstance(struct, ir.Struct):
            secret = {each.name for each in struct.fields if _is_secret(each, protocol)}
            if secret:
                fields = (replace(each, sensitive=each.name in secret) for each in struct.fields)
                types[name] = replace(struct, fields=tuple(fields))
    return replace(protocol, types=types)


def _is_secret(field: ir.Field, protocol: ir.Protocol) -> bool:
    if _is_marked(field.doc) or field.name in protocol.secrets.keys:
        return True
    if any(_is_password(each.schema) for each in field.constraints):
        return True
    if any(_is_marked(alias.doc) for alias in _aliases_in(field.type, protocol, set())):
        return True
    return protocol.secrets.matches(field.name) and not _has_listed_values(field.type, protocol)


def _is_marked(doc: ir.Doc) -> bool:
    return doc.has("sensitive") or doc.has("writeOnly") or doc.get("format") == "password"


def _is_password(schema: object) -> bool:
    """Whether a constraint gives that format to a value's items."""
    if isinstance(schema, dict) and schema.get("format") == "password":
        return True
    return any(map(_is_password, subschemas(schema)))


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
