"""Finds a schema as its author wrote it, with no need for it to have a model."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError, Report, Span
from ahpgen.documents.original import Original
from ahpgen.frontends.json_schema.resolve.catalog import Entry
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile
from ahpgen.frontends.json_schema.resolve.references import Unresolved
from ahpgen.frontends.schemas import read_catalog
from ahpgen.options import ReadOptions, spellings
from ahpgen.wording import did_you_mean

_BY_POINTER = "Name any schema by its place, as in `#` or `file.json#/$defs/Name`."


class Originals:
    """Those of `files` that are in `discovered` are passed over if they are not schemas."""

    def __init__(
        self, files: Sequence[Path], discovered: frozenset[Path], options: ReadOptions
    ) -> None:
        self._report = Report()
        as_written = replace(options, exclude=(), include=(), overrides={})
        catalog = read_catalog(files, discovered, as_written, self._report)
        self._library, self._files = catalog.library, catalog.sources
        if not self._files or set(files) - discovered - {each.path for each in self._files}:
            self._report.raise_on_error()
        self._entries = {node: it for node, it in catalog.entries.items() if not it.table}

    def find(self, name: str, declared_at: Callable[[str], Span | None]) -> Original:
        """By pointer or by name. `declared_at` knows the names that only the models have."""
        node = self._by_pointer(name) if "#" in name else self._by_name(name, declared_at)
        root, schema = node.file.root, node.as_schema()
        if not node.synthetic:
            # By way of the root's `$id`, which is the base of the references inside.
            schema = {"$ref": f"{root.base}#{schema['$ref'].partition('#')[2]}"}
        homes = dict.fromkeys([node.file, *self._files])
        return Original(
            schema,
            node.file.document,
            root.base,
            node.file.format,
            find=lambda uri: self._document(uri, homes),
            problems=self._report.diagnostics,
        )

    def _document(self, uri: str, homes: dict[SchemaFile, None]) -> object:
        for file in list(homes):
            with suppress(Unresolved):
                found = self._library.resolve(file.root, uri)
                homes[found.file] = None
                return found.value
        return None

    def _by_pointer(self, name: str) -> Node:
        path, _, fragment = name.partition("#")
        files = [each for each in self._files if not path or _is_named(each.path, path)]
        if len(files) != 1:
            message = f"`{name}` must start with the name of exactly one source file"
            raise InputError(Diagnostic(message, hint=_BY_POINTER))
        try:
            return self._library.resolve(files[0].root, f"#{fragment}")
        except Unresolved as reason:
            raise InputError(Diagnostic(f"no schema is at `{name}`: {reason}")) from None

    def _by_name(self, name: str, declared_at: Callable[[str], Span | None]) -> Node:
        entries = self._entries.items()
        found = [node for node, entry in entries if name in _names(entry)] or [
            node for node, entry in entries if _letters(name) in map(_letters, _names(entry))
        ]
        if len(found) != 1 and (span := declared_at(name)):
            found = [node for node, _ in entries if node.span(key=bool(node.path)) == span] or found
        found = found or [it.root for it in self._files if _letters(name) in _root_names(it)]
        # An operation's type may be no more than a component of the same name.
        if len({node.span() for node in found}) == 1:
            return found[0]
        if found:
            places = ", ".join(str(node.span(key=bool(node.path))) for node in found[:5])
            message = f"more than one schema is named `{name}`: {places}"
            raise InputError(Diagnostic(message, hint=_BY_POINTER))
        hint = f"{did_you_mean(name, (entry.name for _, entry in entries), 3)} {_BY_POINTER}"
        raise InputError(Diagnostic(f"no schema is named `{name}`", hint=hint.lstrip()))


def _names(entry: Entry) -> list[str]:
    return spellings(entry.name, entry.namespace)


def _root_names(file: SchemaFile) -> list[str]:
    """For a root that makes no type, such as one that is only a condition."""
    return [_letters(each) for each in (file.root.text("title"), file.path.name.split(".")[0])]


def _letters(name: str) -> str:
    """The same for `pull-request` and for `PullRequest`, which is what the models call it."""
    return re.sub(r"[\W_]", "", name).casefold()


def _is_named(file: Path, written: str) -> bool:
    steps = Path(written).parts
    return file.parts[-len(steps) :] == steps or file.resolve() == Path(written).resolve()
