"""A protocol's tables as typed rows. A language spells the cells, and picks its own container."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ahpgen import ir

_Speller = Callable[[Any], str]


class Lookup(NamedTuple):
    """A set if it has one column, and a mapping if it has two."""

    name: str
    about: str
    columns: tuple[type, ...]
    """`int`, `str`, or `type` for a column of the IR's types."""
    rows: list[tuple[Any, ...]]

    @property
    def is_set(self) -> bool:
        return len(self.columns) == 1

    def spelled(self, pair: str, literal: _Speller, type_: _Speller = str) -> list[str]:
        """Each row: a set's one cell, or a mapping's two in the format `pair`."""
        if self.is_set:
            return [literal(key) for (key,) in self.rows]
        value = type_ if type in self.columns else literal
        return [pair.format(literal(key), value(item)) for key, item in self.rows]

    def typed(self, names: Mapping[type, str], separator: str = ", ") -> str:
        return separator.join(names[each] for each in self.columns)


class MethodTable(NamedTuple):
    name: str
    source: ir.MethodMap
    about: str
    methods: list[tuple[str, ir.Method]]
    """Each with its identifier."""
    sets: list[Lookup]


def method_sets(table: ir.MethodMap) -> Iterator[Lookup]:
    about = "The methods that change nothing, and are safe to repeat."
    yield Lookup("readOnly", about, (str,), [(m.name,) for m in table.methods if m.read_only])
    rows = [(each.name,) for each in table.methods if each.params and not each.params_required]
    yield Lookup("optionalParams", "The methods whose params may be left out.", (str,), rows)


def error_lookups(protocol: ir.Protocol) -> Iterator[Lookup]:
    if codes := protocol.error_codes:
        about = "The name of every known error code."
        yield Lookup("ERROR_CODES", about, (int, str), [(each.code, each.name) for each in codes])
        about = "The type of an error's `data`, for the codes that define one."
        yield Lookup("ERROR_DATA", about, (int, type), [(c.code, c.data) for c in codes if c.data])


def action_lookups(protocol: ir.Protocol) -> Iterator[Lookup]:
    if actions := protocol.actions:
        about = "The actions that a client may dispatch. Only the host sends the others."
        tags = [(each.tag,) for each in actions if each.client_dispatchable]
        yield Lookup("CLIENT_DISPATCHABLE", about, (str,), tags)
        about = "The protocol version that added each action, where the source says."
        versions = [(each.tag, each.since) for each in actions if each.since]
        yield Lookup("INTRODUCED_IN", about, (str, str), versions)


def lookups(protocol: ir.Protocol) -> list[Lookup]:
    return [*error_lookups(protocol), *action_lookups(protocol)]
