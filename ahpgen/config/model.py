"""The settings of one run, and the rules for package names."""

import glob
import keyword
import os
import re
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ahpgen.options import DEFAULT_TARGETS, Metadata, ReadOptions, TargetOptions

DEFAULT_OUT = "generated"
DEFAULT_CHANGELOG = "CHANGELOG.md"
DEFAULT_FRAGMENTS = ".changes"
_FALLBACK_PACKAGE = "protocol_types"


@dataclass(frozen=True)
class AcceptedBreak:
    """Findings of `ahpgen diff` that are let pass. `rule` and `at` are patterns."""

    rule: str
    at: str
    reason: str

    def has_rule(self, rule: str) -> bool:
        return _matches(self.rule, rule)

    def is_at(self, name: str) -> bool:
        return _matches(self.at, name)


def _matches(pattern: str, name: str) -> bool:
    """Only `*` is special, as sites have brackets and URLs have `?`. `[*]` is a map's values."""
    return fnmatchcase(name, re.sub(r"\[\*\]|[\[?]", lambda found: glob.escape(found[0]), pattern))


@dataclass(frozen=True, kw_only=True)
class Config:
    sources: tuple[Path, ...]
    package: str
    out: Path | None = None
    targets: tuple[str, ...] = DEFAULT_TARGETS
    read: ReadOptions = field(default_factory=ReadOptions)
    templates: Path | None = None
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Each target's own section, by target."""
    metadata: Metadata = field(default_factory=Metadata)
    accepted: tuple[AcceptedBreak, ...] = ()
    protect: str = "both"
    """Whose old versions `diff` must not see broken: `clients`, `hosts` or `both`."""
    rule_classes: Mapping[str, str] = field(default_factory=dict)
    """Another class for some of its rules, by id."""
    changelog: Path = Path(DEFAULT_CHANGELOG)
    fragments: Path = Path(DEFAULT_FRAGMENTS)
    file: Path | None = None
    """The config file, unless the sources were named on the command line."""
    file_from_out: str = ""
    """The path to that file from the `out` that it names, by which manifests know it."""

    def target_options(self, target: str) -> TargetOptions:
        return TargetOptions(
            package=self.package,
            settings=self.settings.get(target, {}),
            templates=self.templates,
            metadata=self.metadata,
        )


def package_problem(name: str) -> str | None:
    """Why a package cannot have this name, if it cannot."""
    if not re.fullmatch(r"[A-Za-z](\w{0,98}[A-Za-z0-9])?", name, re.ASCII):
        return "it must be ASCII letters, digits and inner underscores, and start with a letter"
    if keyword.iskeyword(name):
        return "it is a Python keyword"
    if name in sys.stdlib_module_names:
        return "Python's standard library has a module of that name"
    return None


def usable_package(wish: str) -> str:
    """The nearest valid package name."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", wish))
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unaccented)
    name = "_".join(re.findall(r"[a-z0-9]+", spaced.lower()))
    return _FALLBACK_PACKAGE if package_problem(name) else name


def default_package(source: Path) -> str:
    """A package name from a source's own: `debugProtocol.d.ts` gives `debug_protocol`."""
    name = os.path.basename(os.path.abspath(source))
    return usable_package(re.sub(r"(\.d|\.schema)?\.([mc]?ts|json|ya?ml)$", "", name))
