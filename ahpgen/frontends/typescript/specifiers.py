"""Finds the file that an import's specifier names, as `tsc` would."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from ahpgen.diagnostics import InputError
from ahpgen.sources import read_source

_SUFFIXES = (".ts", ".d.ts", ".tsx")
_COMPILED_FROM = {
    ".js": _SUFFIXES,
    ".jsx": _SUFFIXES,
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
    ".ts": _SUFFIXES,
    ".mts": (".mts", ".d.mts"),
    ".cts": (".cts", ".d.cts"),
    ".tsx": (".tsx",),
}
_CONDITIONS = ("types", "import", "node", "default", "require")


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../", "/"))


def find_module(specifier: str, importer: Path) -> Path | None:
    if is_relative(specifier):
        candidates = _file_or_folder(os.path.join(importer.parent, specifier))
    else:
        candidates = _in_packages(specifier, importer)
    found = next(filter(os.path.isfile, map(os.path.normpath, candidates)), None)
    return Path(found) if found else None


def _files(base: str) -> Iterator[str]:
    stem, suffix = os.path.splitext(base)
    yield from (stem + source for source in _COMPILED_FROM.get(suffix, ()))
    yield from (base + source for source in _SUFFIXES)


def _file_or_folder(base: str) -> Iterator[str]:
    yield from _files(base)
    manifest = _manifest(base)
    for key in ("types", "typings", "main"):
        if isinstance(entry := manifest.get(key), str):
            yield from _files(os.path.join(base, entry))
            yield from _files(os.path.join(base, entry, "index"))
    yield from _files(os.path.join(base, "index"))


def _in_packages(specifier: str, importer: Path) -> Iterator[str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    name, inner = "/".join(parts[:length]), parts[length:]
    typings = "@types/" + name.removeprefix("@").replace("/", "__")
    # pnpm keeps a package's dependencies beside its real folder.
    for folder in dict.fromkeys([*importer.parents, *importer.resolve().parents]):
        for package in (name, typings):
            root = os.path.join(folder, "node_modules", package)
            if os.path.isdir(root):
                for entry in _exported(_manifest(root).get("exports"), "/".join([".", *inner])):
                    yield from _files(os.path.join(root, entry))
                yield from _file_or_folder(os.path.join(root, *inner))


def _exported(exports: object, subpath: str) -> Iterator[str]:
    """The files that a manifest's `exports` offers for a subpath."""
    if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
        exports = {".": exports}
    yield from _targets(exports.get(subpath))
    for pattern in sorted(exports, key=len, reverse=True):
        prefix, star, suffix = pattern.partition("*")
        if star and subpath.startswith(prefix) and subpath.endswith(suffix):
            middle = subpath[len(prefix) : len(subpath) - len(suffix)]
            yield from (target.replace("*", middle) for target in _targets(exports[pattern]))


def _targets(entry: object) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict | list):
        for choice in map(entry.get, _CONDITIONS) if isinstance(entry, dict) else entry:
            yield from _targets(choice)


def _manifest(folder: str) -> dict[str, object]:
    try:
        manifest = json.loads(read_source(Path(folder, "package.json")).text)
    except (InputError, ValueError, RecursionError):
        return {}
    return manifest if isinstance(manifest, dict) else {}
