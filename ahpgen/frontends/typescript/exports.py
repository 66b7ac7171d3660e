"""Lists what files export."""

from collections.abc import Iterator
from typing import NamedTuple

from ahpgen.diagnostics import Span
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.nodes import EXPORT_ASSIGNMENT
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.symbols import ANYTHING, Forward, Symbol, Unit

UNNAMED = ("default", EXPORT_ASSIGNMENT)


class Renaming(NamedTuple):
    """`export { symbol as name }`."""

    name: str
    namespace: tuple[str, ...]
    symbol: Symbol
    unit: Unit
    span: Span


class Exports:
    """The symbols that some modules export, through namespaces and re-exports."""

    def __init__(self, program: Program, modules: list[Symbol]) -> None:
        self._program = program
        self.symbols: dict[Symbol, None] = {}
        """Those exported under the name that they were declared with."""
        self.renamings: list[Renaming] = []
        self.broken_stars: list[Problem] = []
        self.broken_names: list[Problem] = []
        units = {id(module.unit) for module in modules}

        def is_declared_here(symbol: Symbol) -> bool:
            scopes = [site.scope for site in symbol.sites]
            return any(
                id(scope.unit) in units and not scope.unit.file.is_module for scope in scopes
            )

        pending = list(modules)
        for shared in (program.globals, *program.ambient_modules.values()):
            pending += filter(is_declared_here, shared.members.values())
        self.symbols.update(dict.fromkeys(symbol for symbol in pending if symbol.name))
        seen = set(pending)
        for owner in pending:
            for inner in self._inside(owner):
                if inner not in seen and (inner.members or inner.forwards or inner.stars):
                    seen.add(inner)
                    pending.append(inner)

    def _inside(self, owner: Symbol) -> Iterator[Symbol]:
        self.symbols.update(dict.fromkeys(owner.members.values()))
        yield from owner.members.values()
        for star in owner.stars:
            try:
                yield self._program.module(star.target, star.scope)
            except Problem as problem:
                self.broken_stars.append(problem)
        for name, forward in owner.forwards.items():
            if symbol := self._follow(name, forward):
                yield symbol
                if name == symbol.name or name in UNNAMED:
                    self.symbols[symbol] = None
                else:
                    unit = forward.scope.unit
                    span = forward.target.span
                    self.renamings.append(Renaming(name, owner.path, symbol, unit, span))

    def _follow(self, name: str, forward: Forward) -> Symbol | None:
        try:
            return self._program.follow(forward, ANYTHING)
        except Problem as problem:
            if name not in UNNAMED:
                self.broken_names.append(Problem(problem.message, problem.span, name))
            return None
