"""The view of an enum or a bitset."""

from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.symbols import MemberRow
from ahpgen.targets.kotlin.names import Names
from ahpgen.targets.kotlin.syntax import list_of, string

# An `enum class` makes all of its entries in one JVM method, which holds 64 KB of code.
_MAX_ENTRIES = 2000


class Enum(NamedTuple):
    name: str
    label: str
    doc: str
    base: str
    reader: str
    open: bool
    members: list[MemberRow]
    entries: str


def enum_view(enum: ir.Enum, names: Names) -> tuple[str, Enum]:
    """The shape of the declaration, and its view."""
    is_open = isinstance(enum, ir.Bitset) or enum.open
    is_enum_class = not is_open and len(enum.members) <= _MAX_ENTRIES
    members = [*names.member_rows(enum, " " * 8)]
    if is_enum_class:
        entries = names.member_rows(enum, " " * 4)
        members = [
            each if each.same_as else entry for each, entry in zip(members, entries, strict=True)
        ]
    base = "String" if isinstance(enum, ir.StringEnum) else "Long"
    shape = "bitset" if isinstance(enum, ir.Bitset) else "closed enum" if is_enum_class else "enum"
    return shape, Enum(
        name=names.types[enum.name],
        label=string(enum.name),
        doc=names.doc(enum),
        base=base,
        reader=f"Read.{base.lower()}",
        open=is_open,
        members=members,
        entries=list_of(
            [each.name for each in members if not each.same_as], names.types[enum.name]
        ),
    )
