"""A protocol's tables as typed rows. A language spells the cells, and picks its own container."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ahpgen import ir


class Lookup(NamedTuple):
    """A set if it has one column, and a mapping if it has two."""

    name: str
    about: str
    columns: tuple[type, ...]
    """`int`, `str`, or `type` for a column of the IR's types."""
    rows: list[tuple[Any, ...]]

    def spelled(
        self, literal: Callable[[Any], str], type_: Callable[[ir.Type], str] = str
    ) -> list[list[str]]:
        spellers = [type_ if column is type else literal for column in self.columns]
        return [[f(cell) for f, cell in zip(spellers, row, strict=True)] for row in self.rows]


class MethodTable(NamedTuple):
    name: str
    source: ir.MethodMap
    about: str
    methods: list[tuple[str, ir.Method]]
    """Each with its identifier."""
    sets: list[Lookup]


def method_sets(table: ir.MethodMap) -> Iterator[Lookup]:
    rows = [(each.name,) for each in table.methods if each.read_only]
    yield Lookup(
        "readOnly", "The methods that change nothing, and are safe to repeat.", (str,), rows
    )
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
        yield Lookup(
            "INTRODUCED_IN", about, (str, str), [(a.tag, a.since) for a in actions if a.since]
        )


def lookups(protocol: ir.Protocol) -> list[Lookup]:
    return [*error_lookups(protocol), *action_lookups(protocol)]
