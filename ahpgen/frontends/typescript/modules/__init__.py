"""Finds files as `tsc` does, through `tsconfig.json`, `package.json` and `node_modules`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, Report
from ahpgen.frontends.typescript.modules.manifests import (
    Manifests,
    Version,
    ancestors,
    parse_version,
)
from ahpgen.frontends.typescript.modules.search import Search, is_relative, type_roots
from ahpgen.frontends.typescript.modules.tsconfig import Project, ProjectReader

__all__ = ["ModuleFinder", "Project", "is_installed", "is_relative"]

ASSUMED_COMPILER = (7, 1, 0)
"""The version that packages choose their types by, unless TypeScript is installed."""

_DEFAULTS = Project()
_EVERY_CONDITION = frozenset({"import", "require", "node"})
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")


def is_installed(path: Path) -> bool:
    return "node_modules" in path.parts


class ModuleFinder:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._manifests = Manifests(self._warn)
        self._projects: dict[str, Project] = {}
        self._nearest: dict[str, Project] = {}
        self._found: dict[tuple[str, str, Project, str], Path | None] = {}

    def _warn(self, fault: Diagnostic) -> None:
        hint = "Until that is fixed, imports may lead to other files than the compiler reads."
        self._report.warning(fault.message, fault.span, hint)

    # Projects

    def project_of(self, path: Path, importer: Project | None = None) -> Project:
        """The project whose options apply to a file: its importer's, or else the nearest."""
        project = importer or self._nearest_project(path)
        if project.references and not project.includes(str(path)):
            for place in project.references:
                config = place if place.endswith(".json") else os.path.join(place, "tsconfig.json")
                if os.path.isfile(config) and self._project(config).includes(str(path)):
                    return self._project(config)
        return project

    def _nearest_project(self, path: Path) -> Project:
        start = str(path.parent)
        if is_installed(path) and path.name.endswith(_DECLARATIONS):
            # A package's own tsconfig.json says how it was built, not how it is used.
            start = str(Path(*path.parts[: path.parts.index("node_modules")]))
        if start not in self._nearest:
            config = _first(os.path.join(each, "tsconfig.json") for each in ancestors(start))
            self._nearest[start] = self._project(config) if config else _DEFAULTS
        return self._nearest[start]

    def _project(self, config: str) -> Project:
        def find_base(name: str, folder: str) -> str | None:
            search = self._search(_DEFAULTS, folder, _EVERY_CONDITION)
            found = _first(search.base_config(name, folder))
            return found if found is None or is_relative(name) else os.path.realpath(found)

        if config not in self._projects:
            self._projects[config] = ProjectReader(config, find_base, self._warn).project()
        return self._projects[config]

    def note_absent_bases(self, project: Project) -> None:
        """Warn of them once an answer depends on the options. Many projects need no install."""
        for fault in project.absent_bases:
            self._warn(fault)

    # Modules

    def module(
        self, specifier: str, importer: Path, project: Project, mode: str | None = None
    ) -> Path | None:
        """`mode` is `import` or `require`, where the import itself says which."""
        if is_relative(specifier):
            mode = "import"
        else:
            self.note_absent_bases(project)
        mode = mode or self._mode(importer, project)
        key = (specifier, str(importer.parent), project, mode)
        if key not in self._found:
            found = self._across_links(specifier, importer, project, mode)
            if found is None and (own := self.project_of(importer)) is not project:
                found = self._across_links(specifier, importer, own, mode)
            self._found[key] = Path(found) if found else None
        return self._found[key]

    def _across_links(
        self, specifier: str, importer: Path, project: Project, mode: str
    ) -> str | None:
        """A linked package is read from its real folder, but named by the link where it can be."""
        folder = str(importer.parent)
        linked = self._from(specifier, folder, project, mode)
        is_package = is_installed(importer) and not project.settings.get("preserveSymlinks")
        if linked and not is_package:
            return linked
        real_folder = os.path.dirname(os.path.realpath(importer))
        real = None if real_folder == folder else self._from(specifier, real_folder, project, mode)
        return linked if real is None or (linked and os.path.samefile(linked, real)) else real

    def _from(self, specifier: str, folder: str, project: Project, mode: str) -> str | None:
        search = self._search(project, folder, _conditions(project, mode))
        # Where the compiler would give up, a file that other options lead to is better than none.
        searches = [
            search,
            *(replace(search, conditions=each) for each in (_EVERY_CONDITION, None)),
        ]
        return _first(chain.from_iterable(each.module(specifier, folder) for each in searches))

    def _mode(self, importer: Path, project: Project) -> str:
        """Whether a file's imports count as `import` or as `require` in a package's conditions."""
        if importer.suffix in (".mts", ".cts"):
            return "import" if importer.suffix == ".mts" else "require"
        module = project.settings.get("module", "")
        follows_package = module.startswith("node") or _resolution(project) == "node"
        if follows_package or is_installed(importer):
            kind = self._manifests.nearest(str(importer.parent))[1].get("type")
            if follows_package or kind in ("module", "commonjs"):
                return "import" if kind == "module" else "require"
        return "require" if module == "commonjs" else "import"

    def _search(self, project: Project, folder: str, conditions: frozenset[str] | None) -> Search:
        compiler = partial(self._compiler, project.folder or folder)
        return Search(project, self._manifests, compiler, conditions)

    def _compiler(self, folder: str) -> Version:
        for each in ancestors(folder):
            manifest = self._manifests.at(os.path.join(each, "node_modules", "typescript"))
            if version := parse_version(str(manifest.get("version"))):
                return version
        return ASSUMED_COMPILER

    # Packages of global types

    def types(self, name: str, importer: Path, project: Project) -> Path | None:
        """The file that `/// <reference types="name" />` stands for."""
        conditions = _conditions(project, self._mode(importer, project))
        for folder in dict.fromkeys([str(importer.parent), str(importer.resolve().parent)]):
            if found := _first(self._search(project, folder, conditions).types(name, folder)):
                return Path(found)
        return None

    def automatic_types(self, source: Path, project: Project) -> Iterator[Path]:
        """Those that the project lists under `types`, or else all that are installed."""
        anchor = Path(project.folder, "tsconfig.json") if project.folder else source
        names = list(project.settings.get("types", ["*"]))
        for root in type_roots(project, str(anchor.parent)) if "*" in names else ():
            names += sorted(next(os.walk(root), ("", [], []))[1])
        return filter(None, (self.types(name, anchor, project) for name in names if name != "*"))


def _resolution(project: Project) -> str:
    """The family of the project's `moduleResolution`: `bundler`, `node` or `legacy`."""
    written = project.settings.get("moduleResolution")
    if written in ("node", "node10", "classic"):
        return "legacy"
    return (
        "node" if (written or project.settings.get("module", "")).startswith("node") else "bundler"
    )


def _conditions(project: Project, mode: str) -> frozenset[str] | None:
    resolution = _resolution(project)
    settings = project.settings
    if resolution == "legacy" or settings.get("resolvePackageJsonExports") is False:
        return None
    return frozenset({mode, *settings.get("customConditions", ()), *{"node"} & {resolution}})


def _first(candidates: Iterable[str]) -> str | None:
    return next(filter(os.path.isfile, candidates), None)
