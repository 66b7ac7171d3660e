"""Loads schema files and resolves references among them. Nothing here touches the network."""

import difflib
import json
import os
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from ahpgen.diagnostics import InputError, Report, Source
from ahpgen.documents import Document, load_document
from ahpgen.documents.free_form import is_free_form
from ahpgen.frontends.json_schema.resolve.keywords import (
    could_be_schema,
    is_schema,
    looks_like_schema,
)
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile, join_uri
from ahpgen.naming import pascal_case
from ahpgen.sources import display_path, in_order, read_source

_SUFFIXES = (".json", ".yaml", ".yml")
_ID_OR_ANCHOR = re.compile(r"\$(?:id|anchor|dynamicAnchor|recursiveAnchor)\b")
_OLD_ID = re.compile(r"""id(?<![\w$]id)["']?\s*:\s*[^\s{]""")
"""Draft 4's `id`. A property of that name has an object as its value."""
_ESCAPE_IN_ID = re.compile(r"\\u00(24|6[49])")
_META_SCHEMA = re.compile(r"https?://json-schema\.org/(draft[-/].+)")


class Unresolved(Exception):
    """Why a reference leads nowhere."""


class Library:
    """Every schema file that has been read, by path and by URI."""

    def __init__(
        self,
        report: Report,
        amend: Callable[[SchemaFile], SchemaFile],
        texts: Mapping[Path, Source] | None = None,
    ) -> None:
        """`amend` sees each file before it is used. `texts` has those that were read already."""
        self.report = report
        self._amend = amend
        self.dynamic_anchors: dict[Node, dict[str, list[Node]]] = {}
        """By the schema whose URI they are under."""
        self._files: dict[Path, SchemaFile | None] = {}
        self._texts = texts or {}
        self._resources: dict[str, Node] = {}
        self._anchors: dict[tuple[Node, str], Node] = {}
        self._follow = cache(_follow)
        self._searched: set[Path] = set()
        self._data_files: list[Path] = []

    def add_source(self, path: Path, *, discovered: bool) -> SchemaFile | None:
        """Read a source. A file that was only found in a folder may turn out to be data."""
        if discovered:
            return self._add_if_schema(path, named=True)
        file = self._add(path, named=True)
        if file and not (
            file.format or could_be_schema(file.root.value) or any(file.root.definitions())
        ):
            self.report.error(
                "this is not a JSON Schema",
                file.root.span(),
                "A schema is an object with keywords such as `type`, `properties` or `$defs`.",
            )
            return None
        return file

    def name_data_files(self) -> None:
        """Warn of each source that was taken for data, unless a reference has since led there."""
        for path in self._data_files:
            if path not in self._files:
                self.report.warning(
                    f"skipped {display_path(path)}, which looks like data and not a schema",
                    hint="If it is one, give it a `$schema`. If not, list it under `ignore`.",
                )

    def resolve(self, node: Node, reference: str) -> Node:
        """The schema that a reference written in `node` points at."""
        address, _, fragment = reference.partition("#")
        resource = self._resource(node, address) if address else node.resource.original
        fragment = unquote(fragment)
        if not fragment or fragment.startswith("/"):
            return self._follow(resource, fragment)
        if found := self._anchors.get((resource, fragment)):
            return found
        raise Unresolved(f'no schema has the anchor "{fragment}"')

    def _resource(self, node: Node, address: str) -> Node:
        uri = join_uri(node.base, address)
        known = self._resources.get(uri)
        if known and known.file is node.file:
            return known
        # Copies of a file share an `$id`, so the copy beside the referring file comes first.
        path = _local_path(node, address, uri)
        if path and os.path.isfile(path):
            if file := self._add(path, named=False):
                return file.root
            raise Unresolved(f"{display_path(path)} cannot be read")
        if not known:
            self._search(node.file.path.parent)
        if found := self._resources.get(uri):
            return found
        if found := self._meta_schema(uri, node.file.path.parent):
            return found
        if path and "://" not in address:
            raise Unresolved(f"there is no file {display_path(path)}")
        raise Unresolved("no local schema has that `$id`, and nothing is fetched from the network")

    def _meta_schema(self, uri: str, folder: Path) -> Node | None:
        """One of the specification's own schemas, read as if it lay in `folder`."""
        if not (match := _META_SCHEMA.fullmatch(uri)):
            return None
        # Imported here: it is slow to load, and few schemas need it.
        from jsonschema_specifications import REGISTRY  # type: ignore[import-untyped]

        spellings = (f"{scheme}://json-schema.org/{match[1]}" for scheme in ("http", "https"))
        if not (known := next(filter(REGISTRY.__contains__, spellings), None)):
            return None
        if known not in self._resources:
            vocabulary = match[1].partition("/meta/")[2]
            schema = {**REGISTRY.contents(known), "title": pascal_case(f"json schema {vocabulary}")}
            path = folder / f"{match[1].removesuffix('/schema').replace('/', '-')}.json"
            document = load_document(Source(f"{known}.json", json.dumps(schema, indent=2)))
            self._index(SchemaFile(path, document, named=False, built_in=True))
        return self._resources[known]

    def _search(self, folder: Path) -> None:
        """Learn the `$id` of each schema in a folder."""
        if folder not in self._searched:
            self._searched.add(folder)
            for path in in_order(folder.glob("*")):
                if path.suffix in _SUFFIXES and path not in self._files and os.path.isfile(path):
                    self._add_if_schema(path, named=False)

    def _add(self, path: Path, *, named: bool) -> SchemaFile | None:
        if path not in self._files:
            try:
                file = SchemaFile(path, self._load(path), named)
                self._files[path] = file = self._amend(file)
                self._index(file)
            except InputError as error:
                self.report.extend(error.diagnostics)
                self._files[path] = None
        return self._files[path]

    def _add_if_schema(self, path: Path, *, named: bool) -> SchemaFile | None:
        try:
            file = SchemaFile(path, self._load(path), named)
        except InputError as error:
            # A file that is only searched for an `$id` is no source.
            for each in error.diagnostics if named else ():
                hint = (
                    f"{each.hint} If the file is no schema, list it under `ignore` in the config."
                )
                self.report.extend([replace(each, hint=hint.lstrip())])
            return None
        value = file.document.value
        is_named_so = ".schema." in path.name and could_be_schema(value)
        if not (file.format or is_named_so or looks_like_schema(value)):
            if named:
                self._data_files.append(path)
            return None
        self._files[path] = file = self._amend(file)
        self._index(file)
        return file

    def _load(self, path: Path) -> Document:
        return load_document(self._texts.get(path) or read_source(path), is_free_form)

    def _index(self, file: SchemaFile) -> None:
        self._resources.setdefault(file.root.base, file.root)
        pending = [file.root] if _may_have_ids_or_anchors(file) else []
        while pending:
            node = pending.pop()
            if node.resource is node:
                self._resources.setdefault(node.base, node)
            elif node.ignored_uri:
                self._resources.setdefault(node.ignored_uri, node)
            anchors = [node.keywords.get(keyword) for keyword in ("$anchor", "$dynamicAnchor")]
            for anchor in filter(None, (*anchors, node.identifier.partition("#")[2])):
                self._anchors.setdefault((node.resource, anchor), node)
            if (name := node.dynamic_anchor) is not None:
                self.dynamic_anchors.setdefault(node.resource, {}).setdefault(name, []).append(node)
            pending += (*node.definitions(), *node.subschemas(), *node.other_subschemas())


def _may_have_ids_or_anchors(file: SchemaFile) -> bool:
    """Whether a file may hold an identifier or an anchor. Most do not, and need no walk."""
    text = file.root.span().source.text
    expected = 1 if "$id" in file.root.raw else 0
    if len(_ID_OR_ANCHOR.findall(text)) > expected or "#" in file.root.identifier:
        return True
    return bool(_ESCAPE_IN_ID.search(text) or (file.old_draft and _OLD_ID.search(text)))


def _local_path(node: Node, address: str, uri: str) -> Path | None:
    """Where a URI would be if the files lay as their `$id`s do."""
    if uri.startswith("file:///"):
        # Imported here: it is slow to load, and most schemas never leave their file.
        from urllib.request import url2pathname

        return Path(url2pathname(uri.removeprefix("file://")))
    home = node.file.root.base
    if uri.split("/")[:3] == home.split("/")[:3] and "://" in home:
        address = posixpath.relpath(f"/{uri}", f"/{posixpath.dirname(home)}")
    elif ":" in address or address.startswith("/"):
        return None
    return Path(os.path.normpath(node.file.path.parent / unquote(address)))


def _follow(node: Node, pointer: str) -> Node:
    for escaped in pointer.split("/")[1:]:
        step = escaped.replace("~1", "/").replace("~0", "~")
        if step in node.raw:
            node = node.child(step)
        elif isinstance(node.value, list) and step in map(str, range(len(node.value))):
            node = node.child(int(step))
        else:
            place = "/".join(map(str, ("#", *node.path)))
            close = difflib.get_close_matches(step, node.raw, 1)
            guess = f' (the closest is "{close[0]}")' if close else ""
            raise Unresolved(f'{place} has no "{step}"{guess}')
    if not is_schema(node.value):
        raise Unresolved("what it points at is not a schema")
    return node
