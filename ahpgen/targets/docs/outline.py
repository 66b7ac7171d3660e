"""Which page and heading everything goes under. Links are made from this alone."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypeAlias

from ahpgen import ir
from ahpgen.backend.markdown import Anchors, slug
from ahpgen.naming import WINDOWS_DEVICES, Scope, words

INDEX = "README.md"
TYPE_LIST = "all-types.md"
MOST_TYPES_ON_A_PAGE = 300
"""GitHub stops rendering a file at about half a megabyte."""

_Types: TypeAlias = list[ir.Declaration]
_LONGEST_FILE_NAME = 50


@dataclass(frozen=True, eq=False)
class Call:
    """A method with all its senders: two maps may list the same one."""

    method: ir.Method
    senders: set[ir.Peer]
    table: ir.MethodMap


Subject: TypeAlias = ir.Declaration | ir.Constant | ir.Action | Call


@dataclass(eq=False)
class Entry:
    title: str
    subject: Subject
    page: "Page"
    shows: list[str] = field(default_factory=list)
    """The types that are described here, and that links therefore lead here for."""
    anchor: str = ""


@dataclass(eq=False)
class Page:
    title: str
    file: str
    state: ir.Struct | None = None
    sections: dict[str, list[Entry]] = field(default_factory=dict)
    anchors: dict[str, str] = field(default_factory=dict)
    """Of the sections."""


class Outline:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self._actions = [action for action in protocol.actions if action.structs]
        self.pages: list[Page] = []
        self.of_type: dict[str, Entry] = {}
        self.by_title: dict[str, Entry] = {}
        """Actions, methods and constants."""
        self._type_pages: dict[str, Page] = {}
        self._module_pages: dict[str, Page] = {}
        self._lay_out_pages()
        self._place_entries()
        for page in self.pages:
            _number_headings(page)
        self.entries = [x for page in self.pages for each in page.sections.values() for x in each]

    def _lay_out_pages(self) -> None:
        protocol = self.protocol
        modules = _group(list(protocol.types.values()), lambda each: each.module)
        for other in (*protocol.constants, *protocol.method_maps):
            modules.setdefault(other.module, [])
        acting = {protocol.types[action.structs[0]].module for action in self._actions}
        files = Scope(("readme", TYPE_LIST.removesuffix(".md"), *WINDOWS_DEVICES), str.casefold)
        for module, types in sorted(modules.items()):
            for title, part in _parts(module, types):
                title = title or "reference"
                stem = "-".join(words(title)).lower()[:_LONGEST_FILE_NAME]
                name = files.claim(stem, f"{stem}-types", separator="-")
                page = Page(_title(title), f"{name}.md", _state(part, module in acting))
                self.pages.append(page)
                self._module_pages.setdefault(module, page)
                self._type_pages.update((each.name, page) for each in part)

    def _place_entries(self) -> None:
        protocol = self.protocol
        for page in self.pages:
            if page.state:
                self._add(page, "State", page.state.name, page.state, [page.state.name])
        for action in self._actions:
            page = self._type_pages[action.structs[0]]
            self._add(page, "Actions", action.tag, action, action.structs)
        calls = _calls(protocol)
        uses = Counter(name for call in calls for name in _carried(call))
        for call in sorted(calls, key=lambda each: each.method.result is None):
            pages = [self._type_pages[name] for name in _carried(call)]
            page = pages[0] if pages else self._module_pages[call.table.module]
            alone = (name for name in _carried(call) if uses[name] == 1)
            own = [name for name in alone if isinstance(protocol.types[name], ir.Struct)]
            section = "Commands" if call.method.result else "Notifications"
            self._add(page, section, call.method.name, call, own)
        for name, declared in protocol.types.items():
            if name not in self.of_type:
                self._add(self._type_pages[name], "Types", name, declared, [name])
        for constant in protocol.constants:
            self._add(self._module_pages[constant.module], "Constants", constant.name, constant, [])
        self.pages = [page for page in self.pages if page.sections]

    def _add(
        self, page: Page, section: str, name: str, subject: Subject, shows: Sequence[str]
    ) -> None:
        entry = Entry(_title(name), subject, page, [n for n in shows if n not in self.of_type])
        page.sections.setdefault(section, []).append(entry)
        self.of_type.update(dict.fromkeys(entry.shows, entry))
        if not isinstance(subject, ir.NamedType):
            self.by_title.setdefault(name, entry)


def _number_headings(page: Page) -> None:
    anchors = Anchors()
    anchors.add(page.title)
    for section, entries in page.sections.items():
        page.anchors[section] = anchors.add(section)
        for entry in entries:
            entry.anchor = anchors.add(entry.title)


def _title(name: str) -> str:
    """The text of a heading, which has to leave something to make an anchor of."""
    if not name.isprintable() or name != " ".join(name.split()):
        name = json.dumps(name)
    return name if slug(name) else f"{name} ({' '.join(words(name))})".strip()


def _group(types: _Types, key: Callable[[ir.Declaration], str]) -> dict[str, _Types]:
    return {name: [*group] for name, group in groupby(sorted(types, key=key), key)}


def _parts(title: str, types: _Types) -> Iterator[tuple[str, _Types]]:
    """Split a long page by file, or else by namespace, or else by the alphabet."""
    if len(types) <= MOST_TYPES_ON_A_PAGE:
        yield title, types
        return
    for groups in (_group(types, _file_stem), _by_namespace(types)):
        if 1 < len(groups) < len(types) / 3:
            for name, group in groups.items():
                yield from _parts("/".join(filter(None, (title, name))), group)
            return
    ordered = sorted(types, key=lambda each: each.name.casefold())
    pages = -(-len(ordered) // MOST_TYPES_ON_A_PAGE)
    for n in range(pages):
        part = ordered[n * len(ordered) // pages : (n + 1) * len(ordered) // pages]
        yield f"{title or 'reference'} {n + 1} of {pages}", part


def _file_stem(declared: ir.Declaration) -> str:
    return declared.file.rpartition("/")[2].partition(".")[0]


def _by_namespace(types: _Types) -> dict[str, _Types]:
    """A type that the source wrote inline goes with the one that holds it."""
    spaces = {x.name: max(x.source_names, key=len, default="").rpartition(".")[0] for x in types}
    inline = {each.name: each for each in types if each.synthetic}
    pending = [each for each in types if not each.synthetic]
    for holder in pending:
        for name in ir.names_used_by(holder):
            if name in inline:
                spaces[name] = spaces[holder.name]
                pending.append(inline.pop(name))
    return _group(types, lambda each: spaces[each.name].rpartition(".")[2])


def _state(types: _Types, has_actions: bool) -> ir.Struct | None:
    """The type tagged `@channel`, or in a folder of actions, the one named after the folder."""
    structs = [each for each in types if isinstance(each, ir.Struct)]
    found = [each for each in structs if each.doc.has("channel")]
    for each in structs if has_actions else ():
        name, folder = words(each.name), "-".join(("", *words(each.module), "state"))
        if len(name) > 1 and folder.lower().endswith("-".join(("", *name)).lower()):
            found.append(each)
    return next(iter(found), None)


def _calls(protocol: ir.Protocol) -> list[Call]:
    calls: dict[object, Call] = {}
    for table in protocol.method_maps:
        for method in table.methods:
            key = method.name, method.params, method.result
            calls.setdefault(key, Call(method, set(), table)).senders.add(table.sender)
    return list(calls.values())


def _carried(call: Call) -> list[str]:
    parts = (call.method.params, call.method.result)
    return [part.name for part in parts if isinstance(part, ir.Ref)]
