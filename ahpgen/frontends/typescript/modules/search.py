"""The files that the compiler tries for a specifier, in its order. The first that exists wins."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ahpgen.frontends.typescript.modules.manifests import (
    Manifest,
    Manifests,
    Version,
    ancestors,
    in_range,
    mapped_targets,
    substitutions,
)
from ahpgen.frontends.typescript.modules.tsconfig import Project

_PLAIN = (".ts", ".tsx", ".d.ts")
_SOURCES_FOR = {
    **dict.fromkeys([".js", ".ts", ".d.ts"], _PLAIN),
    **dict.fromkeys([".jsx", ".tsx"], (".tsx", ".ts", ".d.ts")),
    **dict.fromkeys([".mjs", ".mts", ".d.mts"], (".mts", ".d.mts")),
    **dict.fromkeys([".cjs", ".cts", ".d.cts"], (".cts", ".d.cts")),
    ".json": (".d.json.ts", ".json"),
}
_SUFFIX = re.compile(r"(?:\.d(?=\.[cm]?ts$))?\.[^./]*$")
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../", "/"))


@dataclass(frozen=True)
class Search:
    project: Project
    manifests: Manifests
    compiler: Callable[[], Version]
    conditions: frozenset[str] | None
    """Those that hold in `exports` and `imports`. With `None`, the two fields are not read."""
    in_imports: bool = False

    def module(self, specifier: str, folder: str) -> Iterator[str]:
        settings = self.project.settings
        if is_relative(specifier):
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            for base in self._in_root_folders(_join(folder, specifier)):
                yield from self._folder(base) if is_folder else self._file_or_folder(base)
            return
        aliased = substitutions(settings.get("paths"), specifier)
        for base in aliased:
            yield from _itself(base)
            yield from self._file_or_folder(base)
        if "baseUrl" in settings and not aliased:
            yield from self._file_or_folder(_join(settings["baseUrl"], specifier))
        if self.conditions is not None:
            yield from self._in_own_package(specifier, folder)
        yield from self._in_packages(specifier, folder)
        for root in settings.get("typeRoots", ()):
            yield from self._file_or_folder(_join(root, specifier))

    def types(self, name: str, folder: str) -> Iterator[str]:
        """For `/// <reference types>`, and for `types` in a tsconfig.json."""
        if is_relative(name):
            yield from self._file_or_folder(_join(folder, name))
            return
        for root in type_roots(self.project, folder):
            is_shared = root.endswith("@types")
            yield from self._file_or_folder(_join(root, _unscoped(name) if is_shared else name))
        yield from self._in_packages(name, folder)

    def base_config(self, name: str, folder: str) -> Iterator[str]:
        """For `extends` in a tsconfig.json."""
        if is_relative(name := name.replace("\\", "/")):
            yield from (_join(folder, name + suffix) for suffix in ("", ".json"))
            return
        package, inner = _split(name)
        for root in (_join(each, "node_modules", package) for each in ancestors(folder)):
            manifest = self.manifests.at(root)
            for target in mapped_targets(manifest.get("exports"), _subpath(inner), self._holds):
                if target.endswith(".json"):
                    yield _join(root, target)
            if inner:
                yield from (_join(root, inner + suffix) for suffix in ("", ".json"))
            elif isinstance(entry := manifest.get("tsconfig"), str):
                yield _join(root, entry)
            yield _join(root, inner, "tsconfig.json")

    # Files and folders

    def _in_root_folders(self, path: str) -> Iterator[str]:
        """`rootDirs` lays several folders over each other."""
        yield path
        roots = self.project.settings.get("rootDirs", ())
        if homes := [root for root in roots if _is_inside(path, root)]:
            inner = os.path.relpath(path, max(homes, key=len))
            yield from (_join(root, inner) for root in roots)

    def _with_suffixes(self, stem: str, suffixes: Iterable[str]) -> Iterator[str]:
        variants = self.project.settings.get("moduleSuffixes") or [""]
        return (stem + variant + suffix for suffix in suffixes for variant in variants)

    def _sources_of(self, path: str) -> Iterator[str]:
        if suffix := _SUFFIX.search(path):
            sources = _SOURCES_FOR.get(suffix[0], [f".d{suffix[0]}.ts"])
            yield from self._with_suffixes(path[: suffix.start()], sources)

    def _file(self, base: str) -> Iterator[str]:
        yield from self._sources_of(base)
        yield from self._with_suffixes(base, _PLAIN)

    def _file_or_folder(self, base: str) -> Iterator[str]:
        yield from self._file(base)
        yield from self._folder(base)

    def _folder(self, folder: str) -> Iterator[str]:
        manifest = self.manifests.at(folder)
        fields = [manifest.get(key) for key in ("typings", "types", "main")]
        entries = [os.path.normpath(each) for each in fields if each and isinstance(each, str)]
        versioned = self._for_this_compiler(manifest, entries[0] if entries else "index")
        for base in (_join(folder, each) for each in [*versioned, *entries[:1], "index", *entries]):
            yield from _itself(base)
            yield from self._file(base)
            yield from self._file(_join(base, "index"))

    # Packages

    def _for_this_compiler(self, manifest: Manifest, name: str) -> list[str]:
        versions = manifest.get("typesVersions")
        for ranges, table in versions.items() if isinstance(versions, dict) else ():
            if in_range(self.compiler(), ranges):
                return substitutions(table, name)
        return []

    def _holds(self, condition: str) -> bool:
        if condition.startswith("types@"):
            return in_range(self.compiler(), condition.removeprefix("types@"))
        return condition in ("types", "default") or condition in (self.conditions or ())

    def _in_own_package(self, specifier: str, folder: str) -> Iterator[str]:
        root, manifest = self.manifests.nearest(folder)
        name, inner = _split(specifier)
        if specifier.startswith("#") and not self.in_imports:
            for target in mapped_targets(manifest.get("imports"), specifier, self._holds):
                if is_relative(target):
                    yield from self._target(root, target)
                else:
                    yield from replace(self, in_imports=True).module(target, root)
        elif name == manifest.get("name"):
            yield from self._exported(root, inner)

    def _in_packages(self, specifier: str, folder: str) -> Iterator[str]:
        name, inner = _split(specifier)
        for installed in (_join(each, "node_modules") for each in ancestors(folder)):
            if not os.path.isdir(installed):
                continue
            for root in (_join(installed, name), _join(installed, "@types", _unscoped(name))):
                manifest = self.manifests.at(root)
                if manifest.get("exports") and self.conditions is not None:
                    yield from self._exported(root, inner)
                    continue
                for versioned in self._for_this_compiler(manifest, inner) if inner else ():
                    yield from _itself(_join(root, versioned))
                    yield from self._file_or_folder(_join(root, versioned))
                yield from self._file_or_folder(_join(root, inner))

    def _exported(self, root: str, inner: str) -> Iterator[str]:
        exports = self.manifests.at(root).get("exports")
        for target in mapped_targets(exports, _subpath(inner), self._holds):
            yield from self._target(root, target)

    def _target(self, root: str, target: str) -> Iterator[str]:
        path = _join(root, target)
        project = self.project
        # A project's own package names its output, which stands for the source of that output.
        if project.folder and _is_inside(_join(project.folder, "tsconfig.json"), root):
            for output in project.output_folders:
                if _is_inside(path, output):
                    sources = project.settings.get("rootDir", project.folder)
                    yield from self._sources_of(_join(sources, os.path.relpath(path, output)))
        yield from _itself(path)
        yield from self._sources_of(path)


def type_roots(project: Project, folder: str) -> list[str]:
    shared = [_join(each, "node_modules", "@types") for each in ancestors(project.folder or folder)]
    return list(project.settings.get("typeRoots", shared))


def _itself(path: str) -> list[str]:
    """A TypeScript file that a setting names is meant, whatever lies beside it."""
    return [path] if path.endswith(_TYPESCRIPT) else []


def _join(*parts: str) -> str:
    return os.path.normpath(os.path.join(*parts))


def _is_inside(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _subpath(inner: str) -> str:
    return f"./{inner}" if inner else "."


def _unscoped(name: str) -> str:
    """A package's name under `@types`."""
    return name[1:].replace("/", "__", 1) if name.startswith("@") else name
