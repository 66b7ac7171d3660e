"""Which page and heading everything goes under. Links are made from this alone."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from ahpgen import ir
from ahpgen.backend.markdown import Anchors, slug
from ahpgen.naming import WINDOWS_DEVICES, Scope, words
from ahpgen.targets.docs.partition import Types, grouped, own_types, parts, topic_of, worth_listing

INDEX = "README.md"
TYPE_LIST = "all-types.md"
MOVED = "On other pages"

_LONGEST_FILE_NAME = 50


@dataclass(frozen=True, eq=False)
class Call:
    """A method with all its senders: two maps may list the same one."""

    method: ir.Method
    senders: set[ir.Peer]
    table: ir.MethodMap


@dataclass(frozen=True)
class Moved:
    """An entry that was on a page before that grew too long. Old links still find its heading."""

    entry: "Entry"


Subject: TypeAlias = ir.Declaration | ir.Constant | ir.Action | ir.Operation | Call | Moved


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
    doc: ir.Doc = ir.NO_DOC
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
        """Actions, methods, operations and constants."""
        self._type_pages: dict[str, Page] = {}
        self._module_pages: dict[str, Page] = {}
        self._topic_pages: dict[str, Page] = {}
        self._call_pages: dict[str, Page] = {}
        """Where the methods go that carry a type. They are not divided by the alphabet."""
        self._divided: list[tuple[Page, Types]] = []
        self._files = Scope(
            ("readme", TYPE_LIST.removesuffix(".md"), *WINDOWS_DEVICES), str.casefold
        )
        self._own_types = own_types(protocol)
        self._lay_out_modules()
        self._lay_out_topics()
        self._place_entries()
        for page in self.pages:
            _number_headings(page)
        self.entries = [x for page in self.pages for each in page.sections.values() for x in each]

    def _lay_out_modules(self) -> None:
        protocol = self.protocol
        owned = {name for names in self._own_types for name in names}
        shared = [each for name, each in protocol.types.items() if name not in owned]
        modules = grouped(shared, lambda each: each.module)
        for other in (*protocol.constants, *protocol.method_maps):
            modules.setdefault(other.module, [])
        acting = {protocol.types[action.structs[0]].module for action in self._actions}
        for module, types in sorted(modules.items()):
            for part in parts(module, types):
                title = part.title or "reference"
                page = self._new_page(f"{title}: {part.beginning}".removesuffix(": "), "types")
                self._module_pages.setdefault(module, page)
                self._type_pages.update((each.name, page) for each in part.types)
                if not part.beginning:
                    self._call_pages.update((each.name, page) for each in part.types)
                if part.is_divided:
                    self._divided.append((page, part.types))
                else:
                    page.state = _state(part.types, module in acting)

    def _lay_out_topics(self) -> None:
        protocol = self.protocol
        methods = (each for table in protocol.method_maps for each in table.methods)
        topics = {*map(topic_of, protocol.operations), *(it.tags[0] for it in methods if it.tags)}
        docs = {tag.name: tag.doc for api in protocol.apis for tag in api.tags}
        for topic in sorted(topics, key=lambda each: (each.casefold(), each)):
            page = self._topic_pages[topic] = self._new_page(topic, "operations")
            page.doc = docs.get(topic, ir.NO_DOC)

    def _new_page(self, title: str, suffix: str) -> Page:
        """`suffix` goes behind a file name that is taken."""
        stem = "-".join(words(title)).lower()[:_LONGEST_FILE_NAME]
        name = self._files.claim(stem, f"{stem}-{suffix}", separator="-")
        page = Page(_title(title), f"{name}.md")
        self.pages.append(page)
        return page

    def _place_entries(self) -> None:
        protocol = self.protocol
        for page in self.pages:
            if page.state:
                self._add(page, "State", page.state.name, page.state, [page.state.name])
        for operation, own in zip(protocol.operations, self._own_types, strict=True):
            page = self._topic_pages[topic_of(operation)]
            self._type_pages.update(dict.fromkeys(own, page))
            shows = [name for name in own if _is_part_of(operation, protocol.types[name])]
            self._add(page, "Operations", operation.name, operation, shows)
        for action in self._actions:
            page = self._type_pages[action.structs[0]]
            self._add(page, "Actions", action.tag, action, action.structs)
        calls = self._place_calls()
        for name, declared in protocol.types.items():
            if name not in self.of_type:
                self._add(self._type_pages[name], "Types", name, declared, [name])
        for constant in protocol.constants:
            self._add(self._module_pages[constant.module], "Constants", constant.name, constant, [])
        for page, types in self._divided:
            moved = [self.of_type[each.name] for each in worth_listing(types)]
            moved += (entry for each in types for entry in calls.get(each.name, ()))
            for entry in dict.fromkeys(each for each in moved if each.page is not page):
                self._add(page, MOVED, entry.title, Moved(entry), [])
        self.pages = [page for page in self.pages if page.sections]

    def _place_calls(self) -> dict[str, list[Entry]]:
        """Returns the entries by the type that chose their page."""
        entries: dict[str, list[Entry]] = {}
        calls = _calls(self.protocol)
        uses = Counter(name for call in calls for name in self._carried(call))
        for call in sorted(calls, key=lambda each: each.method.result is None):
            alone = (name for name in self._carried(call) if uses[name] == 1)
            own = [name for name in alone if isinstance(self.protocol.types[name], ir.Struct)]
            section = "Commands" if call.method.result else "Notifications"
            entry = self._add(self._page_of(call), section, call.method.name, call, own)
            for name in self._carried(call)[:1]:
                entries.setdefault(name, []).append(entry)
        return entries

    def _page_of(self, call: Call) -> Page:
        """That of its tag, or else that of its types."""
        if call.method.tags:
            return self._topic_pages[call.method.tags[0]]
        pages = (self._call_pages.get(name) for name in self._carried(call))
        return next(pages, None) or self._module_pages[call.table.module]

    def _carried(self, call: Call) -> list[str]:
        types = (params_by_name(call.method, self.protocol), call.method.result)
        return [each.name for each in types if isinstance(each, ir.Ref)]

    def _add(
        self, page: Page, section: str, name: str, subject: Subject, shows: Sequence[str]
    ) -> Entry:
        entry = Entry(_title(name), subject, page, [n for n in shows if n not in self.of_type])
        page.sections.setdefault(section, []).append(entry)
        self.of_type.update(dict.fromkeys(entry.shows, entry))
        if not isinstance(subject, ir.NamedType | Moved):
            self.by_title.setdefault(name, entry)
        return entry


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


def params_by_name(method: ir.Method, protocol: ir.Protocol) -> ir.Type | None:
    """Where they may also be a list, the object says more than the union of the two."""
    union = protocol.declaration(method.params) if method.params else None
    return union.members[0] if method.either_form and isinstance(union, ir.Union) else method.params


def _is_part_of(operation: ir.Operation, declared: ir.Declaration) -> bool:
    """Whether the operation's own tables say all there is to say of the type."""
    sent = [each.type for each in operation.parameters if each.location != ir.Location.QUERYSTRING]
    sent += (each.type for each in (operation.body.contents if operation.body else ()))
    received = [each.type for response in operation.responses for each in response.contents]
    type_ = ir.Ref(declared.name)
    return type_ in sent or (isinstance(declared, ir.Alias) and type_ in received)


def _state(types: Types, has_actions: bool) -> ir.Struct | None:
    """The type tagged `@channel`, or in a folder of actions, the one named after the folder."""
    structs = [each for each in types if isinstance(each, ir.Struct)]
    found = [each for each in structs if each.doc.has("channel")]
    for each in structs if has_actions else ():
        name = words(each.name)
        folder = "-".join(("", *words(each.module), "state"))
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
