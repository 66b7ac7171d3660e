"""A `tsconfig.json` with all that it extends: its options, and the files that it includes."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.frontends.typescript.modules.manifests import read_settings
from ahpgen.sources import display_path

_SOURCE = re.compile(r"\.(?:[cm]?ts|tsx)$")
_NEVER_BY_WILDCARD = r"(?!\.|(?:node_modules|bower_components|jspm_packages)(?:/|$))"

# The options that decide which file is read, by the form of their values.
_PLACES = ("baseUrl", "outDir", "declarationDir", "rootDir")
_PLACE_LISTS = ("rootDirs", "typeRoots", "files", "include", "exclude")
_WORDS = ("module", "moduleResolution")
_WORD_LISTS = ("types", "customConditions", "moduleSuffixes", "extends")
_FLAGS = ("preserveSymlinks", "resolvePackageJsonExports")
_TOP_LEVEL = ("extends", "files", "include", "exclude")


@dataclass(frozen=True, eq=False)
class Project:
    """With no `folder`, the compiler's defaults. Every place in `settings` is absolute."""

    folder: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    references: tuple[str, ...] = ()
    absent_bases: tuple[Diagnostic, ...] = ()
    """Packages that it extends and that are not installed."""

    def includes(self, path: str) -> bool:
        if path in self.settings.get("files", ()):
            return True
        return bool(self._included.match(path)) and not self._excluded.match(path)

    def files(self) -> Iterator[str]:
        yield from filter(os.path.isfile, self.settings.get("files", ()))
        for pattern in self._include:
            fixed = re.split(r"[*?]", pattern)[0]
            if fixed == pattern and os.path.isfile(pattern):
                found = [pattern]
            else:
                found = list(self._walk(fixed if fixed == pattern else os.path.dirname(fixed)))
            yield from (path for path in found if _SOURCE.search(path) and self.includes(path))

    def _walk(self, root: str) -> Iterator[str]:
        for parent, folders, names in os.walk(root):
            folders[:] = sorted(
                name
                for name in folders
                if re.match(_NEVER_BY_WILDCARD, name)
                and not self._excluded.match(os.path.join(parent, name))
            )
            # A source hides the declarations that were compiled from it.
            compiled = {_SOURCE.sub(r".d\g<0>", name.removesuffix("x")) for name in names}
            yield from (os.path.join(parent, name) for name in sorted(set(names) - compiled))

    @cached_property
    def _include(self) -> list[str]:
        everything = [self.folder] if self.folder and "files" not in self.settings else []
        return list(self.settings.get("include", everything))

    @cached_property
    def _included(self) -> re.Pattern[str]:
        # A last part with no dot and no wildcard is a folder.
        return _any_glob(
            [
                each
                if re.search(r"[.*?]", os.path.basename(each)) and each != self.folder
                else f"{each}/**/*"
                for each in self._include
            ],
            "$",
        )

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        return _any_glob(self.settings.get("exclude", self.output_folders), "(?:/|$)")

    @property
    def output_folders(self) -> list[str]:
        return [self.settings[key] for key in ("declarationDir", "outDir") if key in self.settings]


def _any_glob(patterns: list[str], ending: str) -> re.Pattern[str]:
    def part(name: str) -> str:
        if name == "**":
            return f"(?:/{_NEVER_BY_WILDCARD}[^/]+)*"
        text = re.sub(r"(?:\\\*)+", "[^/]*", re.escape(name)).replace(r"\?", "[^/]")
        return "/" + (_NEVER_BY_WILDCARD if name.startswith(("*", "?")) else "") + text

    choices = [
        re.escape(drive) + "".join(map(part, names)) + ending
        for drive, *names in (pattern.split(os.sep) for pattern in patterns)
    ]
    return re.compile("|".join(choices) or "(?!)")


class ProjectReader:
    """Reads one `tsconfig.json`. What is wrong with it is a warning, and the rest still counts."""

    def __init__(
        self,
        path: str,
        find_base: Callable[[str, str], str | None],
        warn: Callable[[Diagnostic], None],
    ) -> None:
        self._path = path
        self._folder = os.path.dirname(path)
        self._find_base = find_base
        self._warn = warn
        self._absent_bases: list[Diagnostic] = []
        self._references: list[str] = []
        self._merged: dict[str, dict[str, Any] | None] = {}

    def project(self) -> Project:
        merged = self._with_bases(self._path)
        settings = {key: value for key, value in merged.items() if value is not None}
        base = settings.get("baseUrl") or settings.get("pathsFolder", self._folder)
        settings["paths"] = {
            alias: [self._place(base, each) for each in targets]
            for alias, targets in settings.get("paths", {}).items()
        }
        return Project(self._folder, settings, tuple(self._references), tuple(self._absent_bases))

    def _with_bases(self, path: str) -> dict[str, Any]:
        identity = os.path.realpath(path)
        shown = display_path(Path(path))
        if identity in self._merged:
            if self._merged[identity] is None:
                self._warn(Diagnostic(f"{shown} extends itself"))
            return self._merged[identity] or {}
        self._merged[identity] = None
        own = self._own(path)
        merged: dict[str, Any] = {}
        for name in own.pop("extends", None) or ():
            if base := self._find_base(name, os.path.dirname(path)):
                merged |= self._with_bases(base)
            else:
                fault = Diagnostic(f"{shown} extends `{name}`, which cannot be found")
                (self._warn if name.startswith((".", "/")) else self._absent_bases.append)(fault)
        self._merged[identity] = merged = merged | own
        return merged

    def _own(self, path: str) -> dict[str, Any]:
        try:
            written = read_settings(path)
        except InputError as error:
            self._warn(error.diagnostics[0])
            return {}
        folder = os.path.dirname(path)
        options = written.get("compilerOptions")
        if path == self._path and isinstance(references := written.get("references"), list):
            places = [each.get("path", "") for each in references if isinstance(each, dict)]
            self._references = [self._place(folder, at) for at in places if _is_text(at)]
        if isinstance(written.get("extends"), str):
            written["extends"] = [written["extends"]]
        own: dict[str, Any] = {}
        for key in (*_PLACES, *_PLACE_LISTS, *_WORDS, *_WORD_LISTS, *_FLAGS, "paths"):
            holder = written if key in _TOP_LEVEL else options
            if isinstance(holder, dict) and key in holder:
                if expected := _expected(key, holder[key]):
                    self._warn(Diagnostic(f"`{key}` in {display_path(Path(path))} {expected}"))
                else:
                    own[key] = self._setting(key, holder[key], folder)
        return own | {"pathsFolder": folder} if "paths" in own else own

    def _setting(self, key: str, value: Any, folder: str) -> object:
        if value is None:
            return None
        if key in _PLACES:
            return self._place(folder, value)
        if key in _PLACE_LISTS:
            return [self._place(folder, each) for each in value]
        return value.lower() if key in _WORDS else value

    def _place(self, folder: str, written: str) -> str:
        path = written.replace("\\", "/").replace("${configDir}", self._folder)
        return os.path.normpath(os.path.join(folder, path))


def _is_text(value: object) -> bool:
    """No path can hold a NUL or a lone surrogate."""
    return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)


def _expected(key: str, value: object) -> str | None:
    """What is wrong with the form of an option's value, if anything is."""

    def is_texts(each: object) -> bool:
        return isinstance(each, list) and all(map(_is_text, each))

    if value is None:
        return None
    if key == "paths":
        fits = isinstance(value, dict) and all(map(is_texts, value.values()))
        return None if fits else "must give each alias a list of paths"
    if key in _FLAGS:
        return None if isinstance(value, bool) else "must be true or false"
    if key in _PLACES + _WORDS:
        return None if _is_text(value) else "must be a string"
    return None if is_texts(value) else "must be a list of strings"
