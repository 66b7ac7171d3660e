"""The contents of each page, as the pieces of Markdown that its template lays out."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ahpgen import ir
from ahpgen.backend.markdown import code, table, text
from ahpgen.targets.docs.descriptions import annotated, describe, with_notes
from ahpgen.targets.docs.diagram import Diagram, state_diagram
from ahpgen.targets.docs.examples import json_block
from ahpgen.targets.docs.links import Links
from ahpgen.targets.docs.operations import OperationWriter, route
from ahpgen.targets.docs.outline import INDEX, Call, Entry, Moved, Page, params_by_name

_MOST_LINKS = 24


@dataclass
class EntryView:
    heading: str
    facts: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    diagram: Diagram | None = None
    used_by: str = ""


class SectionView:
    def __init__(self, title: str, page: Page, writer: "PageWriter") -> None:
        entries = page.sections[title]
        self.title = title
        self.anchor = page.anchors[title]
        self.contents = writer.contents(entries)
        self.entries = [*map(writer.entry, entries)]
        self.folded = title in ("Types", "Constants") and len(entries) > _MOST_LINKS


def channel_of(page: Page) -> str:
    address = page.state and page.state.doc.get("channel")
    return code(address) if address else ""


def listed(links: Iterable[str]) -> str:
    every = list(links)
    more = len(every) - _MOST_LINKS
    return ", ".join(every) if more < 2 else f"{', '.join(every[:_MOST_LINKS])} and {more} more"


class PageWriter(Links):
    def contents(self, entries: list[Entry]) -> str:
        """A table or a list of links to the entries."""
        if entries and isinstance(entries[0].subject, Moved):
            return self._pages_of(entries)
        rows = []
        routes = []
        for entry in entries:
            subject = entry.subject
            link = self.to_entry(entry)
            if isinstance(subject, ir.Action):
                texts = (self.protocol.types[name].doc.text for name in subject.structs)
                summary = "<br>".join(filter(None, map(self.prose.summary, texts)))
                rows.append((link, _dispatchers(subject), text(subject.since or ""), summary))
            elif isinstance(subject, Call):
                summary = self.prose.summary(self._method_doc(subject.method).text)
                rows.append((link, _senders(subject), "", summary))
            elif isinstance(subject, ir.Operation):
                routes.append((link, route(subject), self.prose.summary(subject.doc.text)))
        if routes:
            return table(("Operation", "Request", "Summary"), routes)
        if rows:
            acts = isinstance(entries[0].subject, ir.Action)
            heads = ("Action", "Dispatched by") if acts else ("Method", "Sent by")
            return table((*heads, "Since", "Summary"), rows)
        ordered = sorted(entries, key=lambda entry: entry.title.casefold())
        return " · ".join(map(self.to_entry, ordered)) if len(entries) > 3 else ""

    def _pages_of(self, entries: list[Entry]) -> str:
        moved = (each.subject for each in entries if isinstance(each.subject, Moved))
        pages = {each.entry.page for each in moved}
        ordered = (page for page in self.reference.pages if page in pages)
        return " · ".join(f"[{text(page.title)}]({page.file})" for page in ordered)

    def entry(self, entry: Entry) -> EntryView:
        view = EntryView(code(entry.title))
        if isinstance(subject := entry.subject, ir.Action):
            self._action(view, subject, entry)
        elif isinstance(subject, Call):
            self._call(view, subject, entry)
        elif isinstance(subject, ir.Operation):
            writer = OperationWriter(subject, entry, self)
            view.facts = list(writer.facts())
            view.blocks = list(writer.blocks())
        elif isinstance(subject, Moved):
            view.heading = f"[{view.heading}]({self.address(subject.entry)})"
        elif isinstance(subject, ir.Constant):
            view.blocks = [self._description(subject.doc), json_block(subject.value)]
        else:
            view.blocks = self._type(subject)
            if subject is entry.page.state:
                view.diagram = state_diagram(self.protocol, subject)
        users = self.reference.users
        others = {user: None for name in entry.shows for user in users.get(name, ())}
        view.used_by = listed(self.to_entry(user) for user in others if user is not entry)
        view.blocks = [block.strip() for block in view.blocks if block]
        view.examples = [*filter(None, view.examples)]
        return view

    def _description(self, doc: ir.Doc, skip: str = "") -> str:
        return self.prose.blocks(with_notes(doc, skip=skip))

    def _type(self, declared: ir.Declaration, skip: str = "") -> list[str]:
        return [self._description(annotated(declared), skip), *describe(declared, self)]

    def _action(self, view: EntryView, action: ir.Action, entry: Entry) -> None:
        view.facts = [f"Dispatched by: {_dispatchers(action)}"]
        view.facts += [f"Since {text(action.since)}"] if action.since else []
        for name in action.structs:
            label = self._name(ir.Ref(name), entry)
            if len(action.structs) == 1:
                view.facts.insert(0, label)
            else:
                view.blocks.append(f"**Variant:** {label}")
            if name in entry.shows:
                view.blocks += self._type(self.protocol.types[name], skip="since")
            view.examples.append(self.reference.examples.of_action(name, action.tag))

    def _call(self, view: EntryView, call: Call, entry: Entry) -> None:
        method = call.method
        doc = self._method_doc(method)
        view.facts = [f"Sent by: {_senders(call)}"]
        view.facts += ["Read-only"] if method.read_only else []
        view.facts += [f"Since {text(since)}"] if (since := doc.get("since")) else []
        view.blocks = [self._description(doc, skip="since")]
        params = "Params" if method.params_required else "Params (optional)"
        by_name = params_by_name(method, self.protocol)
        for title, type_ in ((params, by_name), ("Result", method.result)):
            if type_:
                order = _order(method) if title == params else ""
                view.blocks.append(f"**{title}:** {self._name(type_, entry)}{order}")
            if isinstance(type_, ir.Ref) and type_.name in entry.shows:
                declared = self.protocol.types[type_.name]
                if declared.doc is not doc:
                    view.blocks.append(self._description(annotated(declared)))
                view.blocks += describe(declared, self)
        if errors := [*map(self._error, method.throws)]:
            view.blocks += ["**Errors:**", table(("Name", "Code", "Raised"), errors)]
        examples = self.reference.examples
        view.examples = [examples.of_call(method), examples.of_response(method)]

    def _error(self, throw: ir.Throw) -> tuple[str, str, str]:
        if not (error := self.reference.codes.get(throw.error or "")):
            return "", "", self.prose.cell(throw.when)
        when = self.prose.cell(throw.when[:1].upper() + throw.when[1:])
        return f"[{code(error.name)}]({INDEX}#error-codes)", str(error.code), when

    def _name(self, type_: ir.Type, entry: Entry) -> str:
        """A type that is described right here needs no link."""
        if isinstance(type_, ir.Ref) and type_.name in entry.shows:
            return code(type_.name)
        return self.spell(type_)

    def _method_doc(self, method: ir.Method) -> ir.Doc:
        """Some sources describe a method on its params."""
        if method.doc == ir.NO_DOC and isinstance(method.params, ir.Ref):
            return self.protocol.types[method.params.name].doc
        return method.doc


def _dispatchers(action: ir.Action) -> str:
    return "client or host" if action.client_dispatchable else "host"


def _order(method: ir.Method) -> str:
    if not method.positions:
        return ""
    lead = ", or as a list" if method.either_form else ", as a list"
    return f"{lead} of {', '.join(map(code, method.positions))}"


def _senders(call: Call) -> str:
    return " or ".join(sorted(call.senders))
