"""Put new names in place, wherever the IR has the old ones."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache
from operator import is_
from typing import Any, TypeVar, cast

from ahpgen import ir
from ahpgen.diagnostics import Span

T = TypeVar("T")

# The attributes that hold names of types as text.
_NAME_ATTRIBUTES: dict[type, tuple[str, ...]] = {
    ir.Ref: ("name",),
    ir.EnumSubset: ("enum",),
    ir.Literal: ("enum",),
    ir.Field: ("declared_in",),
    ir.ErrorCode: ("enum",),
    ir.Action: ("structs",),
}
_WITHOUT_NAMES = (ir.Doc, ir.Constraints, ir.Usage)


@dataclass
class Renames:
    """Everything here goes by the default names."""

    types: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    """Types that go, each with the one that takes its place."""
    unused: set[str] = field(default_factory=set)
    """Types that go because nothing uses them."""
    parts: dict[tuple[str, str], str] = field(default_factory=dict)
    """For a field or an enum's member, by the type's name and its own."""
    constants: dict[str, str] = field(default_factory=dict)

    def keeps(self, old: str) -> bool:
        return old not in self.merged and old not in self.unused

    def name(self, old: str) -> str:
        kept = self.merged.get(old, old)
        return self.types.get(kept, kept)


def find_unused(protocol: ir.Protocol, roots: Iterable[str], merged: Mapping[str, str]) -> set[str]:
    """The types that neither a root nor one of the protocol's tables leads to."""
    pending = [*roots, *blanked(replace(protocol, types={}))[1]]
    used: set[str] = set()
    for name in pending:
        if (kept := merged.get(name, name)) not in used:
            used.add(kept)
            found = protocol.types[kept]
            pending += ir.names_used_by(found)
            if isinstance(found, ir.Struct):
                pending += (
                    it.declared_in for it in found.fields if it.declared_in in protocol.types
                )
    return protocol.types.keys() - used


def apply_renames(protocol: ir.Protocol, renames: Renames, written: Container[str]) -> ir.Protocol:
    """`written` holds the default names that are the source's own. Those still find their types."""
    kept = [each for each in protocol.types.values() if renames.keeps(each.name)]
    taken = {renames.name(each.name) for each in kept}
    spellings: dict[str, list[str]] = defaultdict(list)
    for name, each in protocol.types.items():
        own = [name] if name in written else []
        spellings[renames.merged.get(name, name)] += (*own, *each.source_names)

    def renamed(declared: ir.Declaration) -> ir.Declaration:
        old = declared.name
        declared = map_names(_with_parts(declared, renames), renames.name)
        if isinstance(declared, ir.Union):
            declared = replace(declared, members=tuple(dict.fromkeys(declared.members)))
        source_names = tuple(each for each in dict.fromkeys(spellings[old]) if each not in taken)
        return replace(declared, name=renames.name(old), source_names=source_names)

    facts = map_names(replace(protocol, types={}), renames.name)
    return replace(
        facts,
        types={each.name: each for each in map(renamed, kept)},
        constants=tuple(
            replace(each, name=renames.constants.get(each.name, each.name))
            for each in protocol.constants
        ),
        action_union=protocol.action_union and renames.name(protocol.action_union),
    )


def _with_parts(declared: ir.Declaration, renames: Renames) -> ir.Declaration:
    def part(source: T, name: str, *holders: str) -> T:
        found = (renames.parts.get((each, name)) for each in (declared.name, *holders))
        new = next(filter(None, found), None)
        return replace(cast(Any, source), rename=new) if new else source

    if not renames.parts:
        return declared
    if isinstance(declared, ir.Struct):
        found = tuple(part(each, each.name, each.declared_in) for each in declared.fields)
        return replace(declared, fields=found)
    if isinstance(declared, ir.Enum):
        return replace(declared, members=tuple(part(each, each.name) for each in declared.members))
    return declared


def blanked(value: T) -> tuple[T, list[str]]:
    """Part of the IR with a blank for each type that it mentions, and those types in order."""
    names: list[str] = []

    def blank(name: str) -> str:
        names.append(name)
        return "_"

    return map_names(value, blank), names


def map_names(value: T, change: Callable[[str], str]) -> T:
    """Any part of the IR, with each name of a type that it mentions changed."""
    if isinstance(value, tuple) and not isinstance(value, Span):
        items = tuple([map_names(each, change) for each in value])
        return cast(T, value if all(map(is_, items, value)) else items)
    changes: dict[str, Any] = {}
    for attribute, holds_name in _attributes(cast(type, type(value))):
        if not (old := getattr(value, attribute)):
            continue
        if not holds_name:
            if (new := map_names(old, change)) is not old:
                changes[attribute] = new
        elif (name := change(old) if isinstance(old, str) else tuple(map(change, old))) != old:
            changes[attribute] = name
    return replace(cast(Any, value), **changes) if changes else value


@cache
def _attributes(kind: type) -> list[tuple[str, bool]]:
    if not is_dataclass(kind) or kind in _WITHOUT_NAMES:
        return []
    names = _NAME_ATTRIBUTES.get(kind, ())
    return [(each.name, each.name in names) for each in fields(kind) if each.init]
