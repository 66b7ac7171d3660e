"""The view of an enum or a bitset."""

from dataclasses import dataclass

from ahpgen import ir
from ahpgen.targets.kotlin.names import Names
from ahpgen.targets.kotlin.syntax import list_of, literal, string

# An `enum class` makes all of its entries in one JVM method, which holds 64 KB of code.
_MAX_ENTRIES = 2000


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    value: str
    doc: str
    same_as: str
    """An earlier member with the same value."""


@dataclass(frozen=True, slots=True)
class Enum:
    name: str
    label: str
    doc: str
    base: str
    reader: str
    open: bool
    members: list[Member]
    entries: str


def enum_view(enum: ir.Enum, names: Names) -> tuple[str, Enum]:
    """The shape of the declaration, and its view."""
    is_open = isinstance(enum, ir.Bitset) or enum.open
    is_enum_class = not is_open and len(enum.members) <= _MAX_ENTRIES
    first: dict[str | int, str] = {}
    members = []
    for member, name in zip(enum.members, names.members(enum), strict=True):
        same_as = first.get(member.value, "")
        first.setdefault(member.value, name)
        doc = names.doc(member.doc, 4 if is_enum_class and not same_as else 8)
        members.append(Member(name, literal(member.value), doc, same_as))
    base = "String" if isinstance(enum, ir.StringEnum) else "Long"
    shape = "bitset" if isinstance(enum, ir.Bitset) else "closed enum" if is_enum_class else "enum"
    return shape, Enum(
        name=names.types[enum.name],
        label=string(enum.name),
        doc=names.doc(enum.doc),
        base=base,
        reader=f"Read.{base.lower()}",
        open=is_open,
        members=members,
        entries=list_of(list(first.values()), names.types[enum.name]),
    )
