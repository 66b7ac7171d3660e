"""Questions about draft shapes that need links followed."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import TypeGuard

from ahpgen.diagnostics import Report
from ahpgen.draft import (
    AnyOf,
    Array,
    Definition,
    Enumeration,
    Exact,
    Link,
    Object,
    Shape,
    Tuple,
    parts_of,
)
from ahpgen.ir import PRIMITIVE_KINDS, Kind, Primitive, kind_of

MAX_CHAIN = 100


class Shapes:
    def __init__(self, definitions: Iterable[Definition]) -> None:
        self.definitions = {definition.key: definition for definition in definitions}
        self._kinds: dict[str, frozenset[Kind]] = {}

    def report_chains(self, report: Report) -> None:
        """Refuse aliases and unions that lead to each other for too long, or for ever."""
        graph = {
            key: [member.key for member in inline_members(each.shape) if isinstance(member, Link)]
            for key, each in self.definitions.items()
        }
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            cycle = [self.definitions[key] for key in reversed(error.args[1])]
            report.error(
                f"{cycle[0].name} is defined as itself: {' -> '.join(d.name for d in cycle)}",
                cycle[0].span,
                "A type may refer to itself only inside an object or an array.",
            )
            return
        lengths: dict[str, int] = {}
        for key in order:
            lengths[key] = 1 + max(map(lengths.__getitem__, graph[key])) if graph[key] else 0
            if lengths[key] == MAX_CHAIN + 1:
                found = self.definitions[key]
                message = f"{found.name} leads through more than {MAX_CHAIN} aliases and unions"
                report.error(message, found.span, "Name the types at the end of the chain.")

    def target(self, link: Link) -> Definition:
        """The definition at the end of a chain of aliases."""
        definition = self.definitions[link.key]
        while isinstance(definition.shape, Link):
            definition = self.definitions[definition.shape.key]
        return definition

    def resolve(self, shape: Shape) -> Shape:
        return self.target(shape).shape if isinstance(shape, Link) else shape

    def kinds(self, shape: Shape) -> frozenset[Kind]:
        """The types of JSON value that a shape accepts."""
        match shape:
            case Link(key):
                if key not in self._kinds:
                    self._kinds[key] = self.kinds(self.target(shape).shape)
                return self._kinds[key]
            case Primitive():
                return PRIMITIVE_KINDS[shape]
            case AnyOf(members) | Enumeration(members):
                return frozenset().union(*map(self.kinds, members))
            case Exact(value):
                return frozenset({kind_of(value)})
            case Array() | Tuple():
                return frozenset({Kind.ARRAY})
            case Object():
                return frozenset({Kind.OBJECT})


def inline_members(shape: Shape) -> Iterator[Shape]:
    for member in shape.members if isinstance(shape, AnyOf) else (shape,):
        if isinstance(member, AnyOf):
            yield from inline_members(member)
        else:
            yield member


def is_struct(shape: object) -> TypeGuard[Object]:
    """Whether a shape is an object that is more than a map."""
    return isinstance(shape, Object) and (bool(shape.properties) or shape.extra is None)


def links_in(shape: Shape | None) -> Iterator[str]:
    """The key of every definition that a shape uses."""
    return (part.key for part in parts_of(shape) if isinstance(part, Link))
