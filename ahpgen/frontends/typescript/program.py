"""Loads files, follows their imports, and finds the symbol that a name stands for."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from ahpgen.diagnostics import InputError, Report, Span
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.limits import MAX_DEPTH, Problem
from ahpgen.frontends.typescript.modules import ModuleFinder, Project, is_installed, is_relative
from ahpgen.frontends.typescript.nodes import EXPORT_ASSIGNMENT, Reference
from ahpgen.frontends.typescript.parse import parse_file
from ahpgen.frontends.typescript.parse_json import parse_json_file
from ahpgen.frontends.typescript.standard_names import NODE_MODULES, PLATFORM, STANDARD_NAMES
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
from ahpgen.sources import read_source

Found = tuple[Symbol, tuple[str, ...]]
"""A symbol, and the rest of a dotted name: an enum's member, or properties of a value."""

_IMPORT_OR_EXPORT = re.compile(r"^(?:import|export)\b", re.MULTILINE)
_AMBIENT = re.compile(r"\bdeclare\s+(?:global|module|namespace)\b")


class Missing(Problem):
    """A name that is not declared, or not as the kind of thing that is needed."""


class Program:
    def __init__(self, files: Sequence[Path], report: Report) -> None:
        self.globals = Symbol()
        self.ambient_modules: dict[str, Symbol] = {}
        self._report = report
        self._finder = ModuleFinder(report)
        self._modules: dict[str, Symbol] = {}
        self._real_paths: dict[Path, str] = {}
        self._unfollowed: deque[Unit] = deque()
        self._unaccompanied: deque[Unit] = deque()
        self._augmentations: deque[tuple[nodes.Augmentation, Scope]] = deque()
        self._type_packages: dict[Path, Project] = {}
        """Packages of global types, which are large, and so wait until a name is missing."""
        self._followed: dict[tuple[int, int], Symbol | None] = {}
        self._depth = 0
        projects = {path: self._finder.project_of(path) for path in files}
        self._projects = {project: path for path, project in projects.items()}
        self.given = list(dict.fromkeys(self._load(path, projects[path]) for path in files))
        self._follow_imports()
        others = list(self._modules.values())[len(self.given) :]
        self.imported = [each for each in others if each.unit and not each.unit.in_background]
        """What relative imports lead to. A package is loaded only when a type needs it."""
        self._load_projects()

    # Loading

    def _identity(self, path: Path) -> str:
        if path not in self._real_paths:
            self._real_paths[path] = os.path.realpath(path)
        return self._real_paths[path]

    def _load(self, path: Path, project: Project, in_background: bool = False) -> Symbol:
        if module := self._modules.get(self._identity(path)):
            return module
        project = self._finder.project_of(path, project)
        return self._add(Unit(path, _parsed(path), project, in_background))

    def _add(self, unit: Unit) -> Symbol:
        module = self._modules[self._identity(unit.path)] = Symbol()
        module.unit = unit
        file = unit.file
        scope = Scope(unit, module if file.is_module else self.globals, None)
        self._augmentations += bind(file.body, scope, exports_all=not file.is_module)
        self._unaccompanied.append(unit)
        if not unit.in_background:
            self._unfollowed.append(unit)
        return module

    def _locate(self, specifier: str, unit: Unit) -> Path | None:
        mode = unit.file.modes.get(specifier)
        return self._finder.module(specifier, unit.path, unit.project, mode)

    def _follow_imports(self) -> None:
        while self._unfollowed or self._augmentations:
            if not self._unfollowed:
                self._augment(*self._augmentations.popleft())
                continue
            unit = self._unfollowed.popleft()
            for specifier in filter(is_relative, unit.file.specifiers):
                if (path := self._locate(specifier, unit)) and path.suffix != ".json":
                    self._load(path, unit.project)

    def _finish_loading(self) -> None:
        """Load what the new files import, and what they bring along for its global types."""
        while self._unaccompanied:
            while self._unaccompanied:
                unit = self._unaccompanied.popleft()
                for specifier in unit.file.companions:
                    if path := self._locate(specifier, unit):
                        self._load(path, unit.project, in_background=True)
                for name in unit.file.type_packages:
                    path = self._finder.types(name, unit.path, unit.project)
                    if path and name == "node":
                        self._type_packages[path] = unit.project
                    elif path:
                        self._load(path, unit.project, in_background=True)
            self._follow_imports()

    def _load_projects(self) -> None:
        """Add the projects' files that declare things for all others to see."""
        taken = self.globals.members.keys() | self.ambient_modules.keys()
        for project, source in self._projects.items():
            for path in map(Path, project.files()):
                if self._identity(path) not in self._modules and _may_be_ambient(path):
                    file = _parsed(path)
                    # A script with the names of a source is another version of it, as for `diff`.
                    shared = [it for it in _declared_names(file) if it[0] in taken]
                    if shared and not file.is_module:
                        self._warn_of_rival(*shared[0])
                    else:
                        self._add(Unit(path, file, project, in_background=True))
            for path in self._finder.automatic_types(source, project):
                if is_installed(path):
                    self._type_packages[path] = project
                else:
                    self._load(path, project, in_background=True)
        self._finish_loading()

    def _warn_of_rival(self, name: str | None, span: Span) -> None:
        self._report.warning(
            f"skipped this script, which declares the global `{name}` as a source does",
            span,
            "To merge the two, name it as a source. If it is another version, "
            "list it under `exclude` in tsconfig.json.",
            kind="rival script",
        )

    def load_type_packages(self) -> bool:
        """Look further for a name that is missing. Returns whether there is anything new."""
        for project in self._projects:
            self._finder.note_absent_bases(project)
        loaded = len(self._modules)
        while self._type_packages:
            path = next(iter(self._type_packages))
            self._load(path, self._type_packages.pop(path), in_background=True)
            self._finish_loading()
        return len(self._modules) > loaded

    def _augment(self, augmentation: nodes.Augmentation, scope: Scope) -> None:
        name = augmentation.module
        unit = scope.unit
        if name is None:
            owner = self.globals
        elif unit.file.is_module and (path := self._locate(name, unit)):
            owner = self._load(path, unit.project)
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
        if not is_relative(specifier) and (path is None or self._may_be_declared(specifier)):
            self.load_type_packages()
            if ambient := self.ambient_modules.get(specifier):
                return ambient
        if path:
            module = self._load(path, scope.unit.project)
            self._finish_loading()
            return module
        for pattern in sorted(self.ambient_modules, key=lambda each: -each.find("*")):
            prefix, star, suffix = pattern.partition("*")
            if star and specifier.startswith(prefix) and specifier.endswith(suffix):
                return self.ambient_modules[pattern]
        is_of_node = specifier.startswith("node:") or specifier in NODE_MODULES
        remedy = "; install `@types/node`" if is_of_node else ""
        raise Problem(f"cannot find the module `{specifier}`{remedy}", reference.span)

    def _may_be_declared(self, specifier: str) -> bool:
        """A declared module, such as Node's `buffer`, hides an installed one of that name."""
        return any(
            os.path.isfile(f"{each.parent}/{specifier}.d.ts") for each in self._type_packages
        )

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
            symbol = self.globals
            names = names[1:]
        else:
            symbol = self._lookup(names[0], scope, qualifier if names[1:] else meaning)
            if symbol is None or self._only_adds_to_library(symbol):
                kind = "type" if meaning == TYPE and not names[1:] else "name"
                raise _missing(f"cannot find the {kind} `{names[0]}`", reference, scope.unit)
            names = names[1:]
        assert symbol
        while names:
            inner = self.member(symbol, names[0], qualifier if names[1:] else meaning)
            if inner is None:
                has_properties = symbol.site_of(nodes.Variable) or symbol.site_of(nodes.Code)
                if symbol.site_of(nodes.Enum) or (meaning == VALUE and has_properties):
                    break
                kind = "type " if meaning == TYPE and not names[1:] else ""
                owner = symbol.name or reference.module or reference.parts[0]
                message = f"`{owner}` exports no {kind}`{names[0]}`"
                raise _missing(message, reference, symbol.unit or scope.unit)
            symbol = inner
            names = names[1:]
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
        if symbol and symbol.meanings & meaning:
            return symbol
        if name not in STANDARD_NAMES and self.load_type_packages():
            return self._lookup(name, innermost, meaning)
        return None

    def _only_adds_to_library(self, symbol: Symbol) -> bool:
        """Whether it is a global such as `Date`, which a script that we were given does not own."""
        if symbol.name not in STANDARD_NAMES or symbol is not self.globals.members.get(symbol.name):
            return False
        if symbol.name in PLATFORM:
            units = [scope.unit for _, scope in symbol.sites]
            return all(unit.in_background and is_installed(unit.path) for unit in units)
        return all(scope.unit.in_background or scope.parent for _, scope in symbol.sites)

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
        seen = {owner}
        pending = deque([owner])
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


def _parsed(path: Path) -> nodes.File:
    try:
        source = read_source(path)
        return parse_json_file(source) if path.suffix == ".json" else parse_file(source)
    except InputError as error:
        errors = error.diagnostics
        return nodes.File(nodes.Block(()), is_module=True, errors=errors, stray_errors=errors)


def _may_be_ambient(path: Path) -> bool:
    """A cheap test, which spares the parsing of most of a project."""
    try:
        text = read_source(path).text
    except InputError:
        return False
    is_script = not _IMPORT_OR_EXPORT.search(text)
    return is_script or "<reference " in text or ("declare" in text and bool(_AMBIENT.search(text)))


def _declared_names(file: nodes.File) -> Iterator[tuple[str | None, Span]]:
    for statement in file.body.statements:
        if isinstance(statement, nodes.Declaration):
            yield statement.name, statement.span
        elif isinstance(statement, nodes.Augmentation):
            yield statement.module, statement.span


def _missing(message: str, reference: Reference, searched: Unit) -> Missing:
    """A name that is missing from a damaged file is blamed on the damage."""
    for error in searched.file.stray_errors:
        return Missing(error.message, error.span)
    return Missing(message, reference.span)
