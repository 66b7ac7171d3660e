"""Refuse types that are small as written, yet too deep or too large once aliases are expanded.

Several targets write an alias out wherever it is used, and compilers limit nesting too.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ahpgen import ir
from ahpgen.diagnostics import Report, Span

# The Kotlin compiler cannot read back its own metadata for a type that is 32 deep.
MAX_CONTAINERS = 24
MAX_TUPLES = 8
MAX_EXPANDED_PARTS = 20_000

_HINT = "Put an inner part into an object type, or leave the type out with `exclude`."


class _Size(NamedTuple):
    containers: int = 0
    tuples: int = 0
    parts: int = 1


_LEAF = _Size()


class _TooLargeError(Exception):
    pass


def report_expansions(
    types: Mapping[str, ir.Declaration],
    others: Iterable[tuple[ir.Type, Span]],
    report: Report,
    *,
    every: bool,
) -> None:
    """`others` stand outside any declaration. Without `every`, the first error is the only one."""
    measure = _Measure(ir.Protocol(types=types))
    places = list(others)
    for each in types.values():
        if isinstance(each, ir.Struct):
            places += [
                (it.type, it.span) for it in each.fields if type(it.type) is not ir.Primitive
            ]
            places.append((each.extra, each.span))
            places += ((rule.type, each.span) for rule in each.keyed)
        else:
            places += [(type_, each.span) for type_ in ir.types_in(each)]
    for type_, span in places:
        try:
            measure.of(type_, 0)
        except _TooLargeError as error:
            report.error(str(error), span, _HINT)
            if not every:
                return


class _Measure:
    def __init__(self, protocol: ir.Protocol) -> None:
        self._protocol = protocol
        self._named: dict[str, _Size] = {}

    def of(self, type_: ir.Type, outer: int) -> _Size:
        """`outer` counts the containers around it, which ends a long descent early."""
        match type_:
            case ir.Ref(name):
                if name not in self._named:
                    self._named[name] = _LEAF  # Inside itself, an alias stays a name.
                    if not isinstance(resolved := self._protocol.resolve(type_), ir.Ref):
                        self._named[name] = self.of(resolved, outer)
                return self._named[name]
            case ir.Nullable(inner):
                return self.of(inner, outer)
            case ir.ArrayOf() | ir.MapOf() | ir.TupleOf():
                is_tuple = isinstance(type_, ir.TupleOf)
                return self._around(ir.inner_types(type_), outer, is_tuple=is_tuple)
        return _LEAF

    def _around(self, items: Iterable[ir.Type], outer: int, *, is_tuple: bool) -> _Size:
        sizes = [self.of(item, outer + 1) for item in items if outer < MAX_CONTAINERS] or [_LEAF]
        containers, tuples, parts = zip(*sizes, strict=True)
        nested_tuples = max(tuples) + 1 if is_tuple else max(tuples)
        size = _Size(max(containers) + 1, nested_tuples, sum(parts) + 1)
        if outer + size.containers > MAX_CONTAINERS:
            raise _TooLargeError(f"arrays and maps are nested more than {MAX_CONTAINERS} deep here")
        if size.tuples > MAX_TUPLES:
            raise _TooLargeError(f"tuples are nested more than {MAX_TUPLES} deep here")
        if size.parts > MAX_EXPANDED_PARTS:
            raise _TooLargeError(f"this type expands to more than {MAX_EXPANDED_PARTS:,} parts")
        return size
