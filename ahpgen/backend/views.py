"""What templates get. The walks over the IR are here, and a language writes each step of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar, assert_never

from ahpgen import ir
from ahpgen.backend.symbols import Symbols
from ahpgen.backend.unions import fallbacks

S = TypeVar("S")
V = TypeVar("V")
Cases: TypeAlias = Sequence[tuple[ir.Scalar, str]]
"""Each value of a tag, with the route that it leads to."""


class View:
    """A declaration. A language's subclass adds what its template needs."""

    def __init__(self, source: ir.Declaration, names: Symbols) -> None:
        self.name = names.types.get(source.name, "")
        self.doc = names.doc(source)


class Entry(NamedTuple):
    doc: str
    declaration: str
    rows: Sequence[str] = ()
    """Its items, if the template lays them out."""


class Namespace(NamedTuple):
    """Holds tables and constants in a language where those cannot stand alone."""

    name: str
    doc: str
    entries: list[Entry]
    kind: str = "namespace"


def view_of(
    source: ir.Declaration,
    names: S,
    struct: Callable[[ir.Struct, S], V],
    union: Callable[[ir.Union, S], V],
    alias: Callable[[ir.Alias, S], V],
    enum: Callable[[ir.Enum, S], V],
) -> V:
    match source:
        case ir.Struct():
            return struct(source, names)
        case ir.Union():
            return union(source, names)
        case ir.Alias():
            return alias(source, names)
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            return enum(source, names)
        case _:
            assert_never(source)


class Router(ABC):
    """Writes the code that chooses a union's member, so that every language picks the same."""

    picks: Mapping[ir.Type, str]
    """The route that ends in each member."""

    @abstractmethod
    def best_fit(self, members: Sequence[ir.Type]) -> str: ...

    @abstractmethod
    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        """`others` has the routes `absent` and `otherwise`, where there are such."""

    @abstractmethod
    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        """`several` is the route for an object that fits more than one outline."""

    def routes(self, union: ir.Union) -> dict[ir.Kind, str]:
        routes = {kind: self._route(to) for kind, to in union.routes}
        if union.outlines:
            routes[ir.Kind.OBJECT] = self.by_keys(union.outlines, routes[ir.Kind.OBJECT])
        return routes

    def _route(self, dispatch: ir.Dispatch) -> str:
        match dispatch:
            case ir.Pick(member):
                return self.picks[member]
            case ir.BestFit(members):
                return self.best_fit(members)
            case ir.Switch():
                cases = [(tag.value, self._route(to)) for tag, to in dispatch.cases]
                others = {name: self._route(to) for name, to in fallbacks(dispatch)}
                return self.by_tag(dispatch, cases, others)
            case _:
                assert_never(dispatch)


def tuple_parts(shape: ir.TupleOf) -> list[tuple[str, ir.Type]]:
    """Each item as `required` or `optional`, and then the type of the `rest` if there is one."""
    parts = [
        ("required" if n < shape.required else "optional", t) for n, t in enumerate(shape.items)
    ]
    return [*parts, ("rest", shape.rest)] if shape.rest else parts
