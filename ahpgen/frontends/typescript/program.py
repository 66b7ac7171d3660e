"""Loads files, follows their imports, and finds the symbol that a name stands for."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from ahpgen.diagnostics import InputError, Source
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.limits import MAX_DEPTH, Problem
from ahpgen.frontends.typescript.nodes import EXPORT_ASSIGNMENT, Reference
from ahpgen.frontends.typescript.parse import parse_file
from ahpgen.frontends.typescript.specifiers import find_module, is_relative
from ahpgen.frontends.typescript.symbols import (
    NAMESPACE,
    TYPE,
    VALUE,
    Forward,
    Scope,
    Symbol,
    Unit,
    bind,
)
from ahpgen.sources import display_path, read_source

Found = tuple[Symbol, tuple[str, ...]]
"""A symbol, and the rest of a dotted name: an enum's member, or properties of a value."""


class Missing(Problem):
    """A name that is not declared, or not as the kind of thing that is needed."""


class Program:
    def __init__(self, files: Sequence[Path]) -> None:
        self.globals = Symbol()
        self.ambient_modules: dict[str, Symbol] = {}
        self._modules: dict[str, Symbol] = {}
        self._real_paths: dict[Path, str] = {}
        self._located: dict[tuple[str, str], Path | None] = {}
        self._unfollowed: deque[Unit] = deque()
        self._augmentations: deque[tuple[nodes.Augmentation, Scope]] = deque()
        self._followed: dict[tuple[int, int], Symbol | None] = {}
        self._depth = 0
        self.given = list(dict.fromkeys(map(self._load, files)))
        self._follow_imports()
        self.imported = list(self._modules.values())[len(self.given) :]
        """What relative imports lead to. A package is loaded only when a type needs it."""

    # Loading

    def _load(self, path: Path) -> Symbol:
        if path not in self._real_paths:
            self._real_paths[path] = os.path.realpath(path)
        identity = self._real_paths[path]
        if module := self._modules.get(identity):
            return module
        try:
            file = parse_file(read_source(path))
        except InputError as error:
            empty = parse_file(Source(display_path(path), "export {}"))
            file = empty._replace(errors=error.diagnostics, stray_errors=error.diagnostics)
        module = self._modules[identity] = Symbol()
        module.unit = unit = Unit(path, file)
        scope = Scope(unit, module if file.is_module else self.globals, None)
        self._augmentations += bind(file.body, scope, exports_all=not file.is_module)
        self._unfollowed.append(unit)
        return module

    def _locate(self, specifier: str, unit: Unit) -> Path | None:
        key = (os.path.dirname(unit.path), specifier)
        if key not in self._located:
            self._located[key] = find_module(specifier, unit.path)
        return self._located[key]

    def _follow_imports(self) -> None:
        while self._unfollowed or self._augmentations:
            if not self._unfollowed:
                self._augment(*self._augmentations.popleft())
                continue
            unit = self._unfollowed.popleft()
            for specifier in filter(is_relative, unit.file.specifiers):
                if path := self._locate(specifier, unit):
                    self._load(path)

    def _augment(self, augmentation: nodes.Augmentation, scope: Scope) -> None:
        name = augmentation.module
        if name is None:
            owner = self.globals
        elif scope.unit.file.is_module and (path := self._locate(name, scope.unit)):
            owner = self._load(path)
        else:
            owner = self.ambient_modules.setdefault(name, Symbol())
        # An interface that the module only re-exports is extended where it was declared.
        for statement in augmentation.body.statements:
            if isinstance(statement, nodes.Declaration) and statement.name not in owner.members:
                try:
                    original = self.member(owner, statement.name, TYPE | NAMESPACE)
                except Problem:
                    continue
                if original:
                    owner.members[statement.name] = original
        self._augmentations += bind(augmentation.body, Scope(scope.unit, owner, scope))

    def module(self, reference: Reference, scope: Scope) -> Symbol:
        specifier = reference.module
        assert specifier is not None
        if ambient := self.ambient_modules.get(specifier):
            return ambient
        path = self._locate(specifier, scope.unit)
        if path is None:
            raise Problem(f"cannot find the module `{specifier}`", reference.span)
        module = self._load(path)
        self._follow_imports()
        return module

    # Lookup

    def resolve(self, reference: Reference, scope: Scope, meaning: int) -> Found:
        """Raises `Missing`, or another `Problem` if an import on the way is broken."""
        names = reference.parts
        qualifier = NAMESPACE | (meaning & VALUE)
        if reference.module is not None:
            symbol: Symbol | None = self.module(reference, scope)
            if not names and symbol and (assigned := self._assigned(symbol, meaning)):
                return assigned, ()
        elif names[0] == "globalThis" and names[1:]:
            symbol, names = self.globals, names[1:]
        else:
            symbol = self._lookup(names[0], scope, qualifier if names[1:] else meaning)
            if symbol is None:
                kind = "type" if meaning == TYPE and not names[1:] else "name"
                raise _missing(f"cannot find the {kind} `{names[0]}`", reference, scope.unit)
            names = names[1:]
        assert symbol
        while names:
            inner = self.member(symbol, names[0], qualifier if names[1:] else meaning)
            if inner is None:
                if symbol.site_of(nodes.Enum) or (
                    meaning == VALUE and symbol.site_of(nodes.Variable)
                ):
                    break
                kind = "type " if meaning == TYPE and not names[1:] else ""
                owner = symbol.name or reference.module or reference.parts[0]
                message = f"`{owner}` exports no {kind}`{names[0]}`"
                raise _missing(message, reference, symbol.unit or scope.unit)
            symbol, names = inner, names[1:]
        return symbol, names

    def _lookup(self, name: str, innermost: Scope, meaning: int) -> Symbol | None:
        scope: Scope | None = innermost
        while scope:
            for symbol in (scope.locals.get(name), scope.owner.members.get(name)):
                if symbol and symbol.meanings & meaning:
                    return symbol
            if (forward := scope.imports.get(name)) and (symbol := self.follow(forward, meaning)):
                return symbol
            scope = scope.parent
        symbol = self.globals.members.get(name)
        return symbol if symbol and symbol.meanings & meaning else None

    def follow(self, forward: Forward, meaning: int) -> Symbol | None:
        """What an import or export stands for. `None` if it leads back to itself."""
        key = (id(forward), meaning)
        if key in self._followed:
            return self._followed[key]
        if self._depth >= MAX_DEPTH:
            raise Problem(f"this is re-exported more than {MAX_DEPTH} times", forward.target.span)
        self._followed[key] = None
        self._depth += 1
        try:
            symbol, rest = self.resolve(forward.target, forward.scope, meaning)
        finally:
            self._depth -= 1
            del self._followed[key]
        self._followed[key] = symbol if symbol.meanings & meaning and not rest else None
        return self._followed[key]

    def member(self, owner: Symbol, name: str, meaning: int) -> Symbol | None:
        """What a module or namespace exports under a name."""
        broken: list[Problem] = []
        for module in self.with_stars(owner, broken) if name != "default" else [owner]:
            symbol = module.members.get(name)
            if symbol and symbol.meanings & meaning:
                return symbol
            if (forward := module.forwards.get(name)) and (symbol := self.follow(forward, meaning)):
                return symbol
        if name == "default":
            return self._assigned(owner, meaning)
        if broken:
            raise broken[0]
        return None

    def with_stars(self, owner: Symbol, broken: list[Problem]) -> Iterator[Symbol]:
        """A module, then all that it includes through `export *` and `export =`."""
        seen, pending = {owner}, deque([owner])
        while pending:
            yield (module := pending.popleft())
            assigned = module.forwards.get(EXPORT_ASSIGNMENT)
            for forward in [*module.stars, assigned] if assigned else module.stars:
                try:
                    included = self.follow(forward, NAMESPACE)
                except Missing:
                    continue
                except Problem as problem:
                    broken.append(problem)
                    continue
                if included and included not in seen:
                    seen.add(included)
                    pending.append(included)

    def _assigned(self, module: Symbol, meaning: int) -> Symbol | None:
        forward = module.forwards.get(EXPORT_ASSIGNMENT)
        return self.follow(forward, meaning) if forward else module.members.get(EXPORT_ASSIGNMENT)


def _missing(message: str, reference: Reference, searched: Unit) -> Missing:
    """A name that is missing from a damaged file is blamed on the damage."""
    for error in searched.file.stray_errors:
        return Missing(error.message, error.span)
    return Missing(message, reference.span)
