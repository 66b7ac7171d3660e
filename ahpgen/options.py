"""The settings that front ends and targets read. `config` fills them from a file or from flags."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from types import EllipsisType
from typing import Any, Literal

from ahpgen.diagnostics import Span

DEFAULT_TARGETS = ("python", "schema", "docs")


@dataclass(frozen=True, kw_only=True)
class StatedMethod:
    """What the config says of a method, in place of what its source says or leaves open."""

    result: str | None = None
    direction: Literal["client-to-server", "server-to-client", "both"] | None = None


@dataclass(frozen=True, kw_only=True)
class StatedCancellation:
    method: str | None
    """`None` if requests are never withdrawn."""
    key: str | None = None
    code: int | EllipsisType | None = ...
    """`...` if it is not stated, and `None` for no answer."""


@dataclass(frozen=True, kw_only=True)
class RpcOptions:
    framing: Literal["content-length", "lines"] | None = None
    cancellation: StatedCancellation | None = None
    methods: Mapping[str, StatedMethod] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How sources become a protocol."""

    numbers: Literal["any", "integer"] = "any"
    exclude: tuple[str, ...] = ()
    """Patterns for names of types to leave out. A use of one that remains is any JSON value."""
    ignore: tuple[str, ...] = ()
    """Patterns for files to skip in a source folder, relative to that folder."""
    drop_refs: tuple[str, ...] = ()
    """JSON Schema references to treat as if they were not there."""
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Tags to add to a `Type` or `Type.field` in a source that the user does not own."""
    sensitive: tuple[str, ...] | None = None
    """More keys that hold a secret wherever they appear. If it is empty, no name is a secret's."""
    tags_may_miss: bool = False
    """An entry here may name nothing, as in a revision from before its type was added."""
    keep_unmodelled: bool = False
    """Also collect what documents say beside the models, so that `diff` can see it change."""
    include: tuple[str, ...] = ()
    """Patterns for names of types. If there are any, only those and what they use are kept."""
    skip_unsupported: bool = False
    """Leave out what cannot be modelled, and whatever needs it, rather than stop."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Another type for a `Type` or `Type.field`, written in TypeScript."""
    rename: Mapping[str, str] = field(default_factory=dict)
    """What code calls a `Type`, `Type.field` or `Enum.member`."""
    rpc: RpcOptions = field(default_factory=RpcOptions)
    places: Mapping[tuple[str, str], Span] = field(default_factory=dict, compare=False)
    """Where the config has each entry of `overrides`, `rename` and `rpc`, by section and key."""

    def includes(self, name: str, namespace: tuple[str, ...] = ()) -> bool:
        return not self.include or matches(self.include, name, namespace)

    def may_include_from(self, stem: str) -> bool:
        """Whether some name that starts with `stem` could be included."""
        starts = (re.split(r"[*?[]", pattern)[0] for pattern in self.include)
        return not self.include or any(stem.startswith(it) or it.startswith(stem) for it in starts)

    def excludes(self, name: str, namespace: tuple[str, ...] = ()) -> bool:
        return matches(self.exclude, name, namespace)


def spellings(name: str, namespace: tuple[str, ...]) -> list[str]:
    """The name behind each tail of its namespace, longest first, and then bare."""
    parts = (*namespace, name)
    return [".".join(parts[start:]) for start in range(len(parts))]


def matches(patterns: Iterable[str], name: str, namespace: tuple[str, ...] = ()) -> bool:
    """Whether a pattern matches any spelling of the name."""
    found = spellings(name, namespace)
    return any(fnmatchcase(each, pattern) for pattern in patterns for each in found)


@dataclass(frozen=True)
class Author:
    name: str
    email: str | None = None

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.email else self.name


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """What a package's manifest says of it."""

    version: str | None = None
    """Takes the place of the protocol's version."""
    description: str | None = None
    license: str | None = None
    authors: tuple[Author, ...] = ()
    url: str | None = None


@dataclass(frozen=True, kw_only=True)
class TargetOptions:
    """How one target writes a protocol."""

    package: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The target's own section of the config."""
    templates: Path | None = None
    """A folder laid out like `templates/`, whose files take the place of the built-in ones."""
    metadata: Metadata = field(default_factory=Metadata)
