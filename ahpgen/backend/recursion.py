"""Finds the types that contain themselves, which some languages must box or wrap."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from ahpgen import ir


class Recursion:
    """Each question takes one pass over the protocol, however often it is asked."""

    def __init__(self, protocol: ir.Protocol) -> None:
        self._types = protocol.types

    def needs_indirection(self, owner: str, type_: ir.Type) -> bool:
        """Whether `owner`, which has this type as a part, has no finite size if it is inline."""
        cycle = self._inline.get(owner)
        return cycle is not None and any(self._inline.get(n) == cycle for n in _held(type_, False))

    @cached_property
    def aliases(self) -> Mapping[str, int]:
        """The aliases that expand for ever, as `type Forest = Forest[]` does."""
        found = (each for each in self._types.values() if isinstance(each, ir.Alias))
        return _cycles({each.name: [*ir.names_in(each.type)] for each in found})

    @cached_property
    def endless(self) -> Mapping[str, int]:
        """The types that required fields alone lead back to."""
        return _cycles({name: [*_parts(each, True)] for name, each in self._types.items()})

    @cached_property
    def users(self) -> Mapping[str, set[str]]:
        """The types that mention each one."""
        found: dict[str, set[str]] = {name: set() for name in self._types}
        for user, each in self._types.items():
            for name in ir.names_used_by(each):
                found[name].add(user)
        return found

    @cached_property
    def _inline(self) -> Mapping[str, int]:
        return _cycles({name: [*_parts(each, False)] for name, each in self._types.items()})


def _parts(declaration: ir.Declaration, required_only: bool) -> Iterator[str]:
    types = ir.types_in(declaration)
    if isinstance(declaration, ir.Struct):
        types = tuple(f.type for f in declaration.fields if f.required or not required_only)
    if not (required_only and isinstance(declaration, ir.Union)):
        yield from (name for each in types for name in _held(each, required_only))


def _held(type_: ir.Type, required_only: bool) -> Iterator[str]:
    """The declarations that a type holds without an array or a map between."""
    if isinstance(type_, ir.Ref):
        yield type_.name
    elif isinstance(type_, ir.Nullable) and not required_only:
        yield from _held(type_.inner, required_only)
    elif isinstance(type_, ir.TupleOf):
        for item in type_.positions(type_.least) if required_only else type_.items:
            yield from _held(item, required_only)


def _cycles(edges: Mapping[str, list[str]]) -> dict[str, int]:
    """Each node on a cycle, with a number for its strongly connected component (Gabow's method)."""
    places: dict[str, int | None] = {}  # On `path`, or `None` once its component is known.
    path: list[str] = []
    starts: list[int] = []
    found: dict[str, int] = {}
    walk = [(-1, iter(edges))]
    while walk:
        place, targets = walk[-1]
        if (target := next(targets, None)) is None:
            walk.pop()
            if starts and starts[-1] == place:
                component = path[starts.pop() :]
                del path[place:]
                places.update(dict.fromkeys(component))
                if len(component) > 1 or component[0] in edges[component[0]]:
                    found.update(dict.fromkeys(component, len(found)))
        elif target in edges and target not in places:
            places[target] = len(path)
            starts.append(len(path))
            walk.append((len(path), iter(edges[target])))
            path.append(target)
        elif (earlier := places.get(target)) is not None:
            while starts[-1] > earlier:
                starts.pop()
    return found
