"""Symbols and scopes: which declarations share a name, and where each name can be seen."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.modules import Project

# One name can stand for a type, a value and a namespace at once.
TYPE = 1
VALUE = 2
NAMESPACE = 4
ANYTHING = TYPE | VALUE | NAMESPACE

_MEANINGS: dict[type, int] = {
    nodes.Interface: TYPE,
    nodes.Alias: TYPE,
    nodes.Enum: ANYTHING,
    nodes.Variable: VALUE,
    nodes.Code: VALUE,
    nodes.Block: VALUE | NAMESPACE,
}


class Unit(NamedTuple):
    """A parsed file."""

    path: Path
    file: nodes.File
    project: Project
    in_background: bool
    """Nothing imports it. The project includes it, or it is a package of global types."""


class Site(NamedTuple):
    """A declaration, and the scope that its names are looked up in."""

    declaration: nodes.Declaration
    scope: Scope


class Forward(NamedTuple):
    """An import or export that stands for something declared elsewhere."""

    target: nodes.Reference
    scope: Scope


class Symbol:
    """A module, or everything that is declared under one name in one place."""

    def __init__(self, name: str = "", namespace: tuple[str, ...] = ()) -> None:
        self.name = name
        self.namespace = namespace
        self.meanings = 0 if name else VALUE | NAMESPACE
        self.sites: list[Site] = []
        self.type_sites: list[Site] = []
        self.members: dict[str, Symbol] = {}
        self.forwards: dict[str, Forward] = {}
        self.stars: list[Forward] = []
        self.unit: Unit | None = None
        """The file, if this is its module."""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.namespace, self.name) if self.name else ()

    def add(self, site: Site) -> None:
        body = site.declaration.body
        meanings = _MEANINGS[type(body)]
        if isinstance(body, nodes.Code) and body.is_class:
            meanings |= TYPE
        self.meanings |= meanings
        self.sites.append(site)
        if meanings & TYPE:
            self.type_sites.append(site)

    def site_of(self, kind: type) -> Site | None:
        return next((site for site in self.sites if type(site.declaration.body) is kind), None)

    @property
    def parameters(self) -> tuple[nodes.Parameter, ...]:
        body = nodes.as_type(self.type_sites[0].declaration.body)
        return body.parameters if isinstance(body, nodes.Interface | nodes.Alias) else ()


class Scope:
    """One block. Its exported declarations live in `owner`, which other blocks may add to."""

    def __init__(self, unit: Unit, owner: Symbol, parent: Scope | None) -> None:
        self.unit = unit
        self.owner = owner
        self.parent = parent
        self.locals: dict[str, Symbol] = {}
        self.imports: dict[str, Forward] = {}


def bind(
    block: nodes.Block, scope: Scope, exports_all: bool = False
) -> Iterator[tuple[nodes.Augmentation, Scope]]:
    """Enter a block's names. Yields its augmentations, which must wait for their modules."""
    owner = scope.owner
    exports_all = exports_all or block.exports_all
    for statement in block.statements:
        match statement:
            case nodes.Import(name, target):
                scope.imports[name] = Forward(target, scope)
            case nodes.Declaration(name, body, exported):
                table = owner.members if exported or exports_all else scope.locals
                symbol = table.get(name) or table.setdefault(name, Symbol(name, owner.path))
                symbol.add(Site(statement, scope))
                if isinstance(body, nodes.Block):
                    yield from bind(body, Scope(scope.unit, symbol, scope))
            case nodes.Export(None, target):
                owner.stars.append(Forward(target, scope))
            case nodes.Export(str(name), target):
                owner.forwards[name] = Forward(target, scope)
            case nodes.Augmentation():
                yield statement, scope
