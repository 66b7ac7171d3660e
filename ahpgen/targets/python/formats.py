"""The string formats that have a class in Python."""

from ahpgen import ir

CLASSES = {
    "date-time": ("import datetime as _dt", "_dt.datetime"),
    "date": ("import datetime as _dt", "_dt.date"),
    "uuid": ("import uuid as _uuid", "_uuid.UUID"),
    "byte": (None, "bytes"),
}
"""The import and the annotation of each. A field may well be called `date` or `uuid`."""


def format_of(protocol: ir.Protocol, type_: ir.Type, constraints: ir.Constraints) -> str | None:
    """The format that these constraints give to a type's strings, if it has a class."""
    if constraints.format not in CLASSES or not holds_text(protocol, type_):
        return None
    return constraints.format


def holds_text(protocol: ir.Protocol, type_: ir.Type) -> bool:
    """Whether it takes every string, and has no format of its own."""
    if isinstance(type_, ir.Nullable):
        return holds_text(protocol, type_.inner)
    if not isinstance(type_, ir.Ref):
        return type_ is ir.Primitive.STRING
    found = protocol.types[type_.name]
    if found.constraints.format in CLASSES:
        return False
    return takes_text(protocol, found)


def takes_text(protocol: ir.Protocol, declaration: ir.Declaration) -> bool:
    if isinstance(declaration, ir.Alias):
        return holds_text(protocol, declaration.type)
    if isinstance(declaration, ir.Union):
        route = dict(declaration.routes).get(ir.Kind.STRING)
        return isinstance(route, ir.Pick) and holds_text(protocol, route.member)
    return False
