"""A meta model's declarations as definitions, and its messages as method maps."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents import Document
from ahpgen.draft import (
    Definition,
    Draft,
    Enumeration,
    Exact,
    Link,
    Object,
    Property,
    Shape,
    Tuple,
    parts_of,
)
from ahpgen.frontends.lsp_meta_model.entries import Entry
from ahpgen.frontends.lsp_meta_model.shapes import Translator, bounds
from ahpgen.graphs import closure
from ahpgen.ir import Api, Doc, Omission, Primitive, SchemaRules
from ahpgen.options import ReadOptions

_SENDERS = {
    "clientToServer": ("client",),
    "serverToClient": ("server",),
    "both": ("client", "server"),
}
# The format spells "any JSON value" as a recursive union of this name.
_ANY = "LSPAny"


class Reader:
    def __init__(
        self, path: Path, document: Document, options: ReadOptions, report: Report
    ) -> None:
        self._path = path
        self._root = Entry(document, (), document.value)
        self._options = options
        self._report = report
        self._declared = self._root.named("structures", "enumerations", "typeAliases")
        self._types = Translator(f"{path}#", self._declared, options)
        self._faults: dict[str, Diagnostic] = {}
        self._left_out: list[Omission] = []

    def draft(self) -> Draft:
        names = [name for name in self._declared if not self._options.excludes(name)]
        definitions = [*map(self._definition, names), *self._method_maps()]
        # A leading underscore marks the part of a structure that its subtype is made from.
        private = {name for name in names if name.startswith("_")} - self._types.linked
        about = self._root.child("metaData")
        version = about.optional("version", "") or None
        if not self._options.skip_unsupported:
            self._report_faults(definitions)
        return Draft(
            definitions=[each for each in definitions if each.name not in private],
            apis=[Api(title="", version=version, span=about.span("version"))],
            unsupported=self._faults if self._options.skip_unsupported else {},
            left_out=self._left_out,
            unread=set(self._declared) if self._options.include else set(),
            overridden=self._types.overridden,
        )

    def _report_faults(self, definitions: list[Definition]) -> None:
        """A type that `include` does not lead to can cause no error."""
        shapes = {each.key: each.shape for each in definitions}

        def uses(key: str) -> list[str]:
            return [part.key for part in parts_of(shapes[key]) if isinstance(part, Link)]

        wanted = closure([it.key for it in definitions if self._options.includes(it.name)], uses)
        self._report.extend(fault for key, fault in self._faults.items() if key in wanted)

    def _definition(self, name: str) -> Definition:
        entry = self._declared[name]
        key = self._types.key(name)
        blank = Definition(
            key=key, name=name, shape=Primitive.ANY, path=self._path, span=entry.span("name")
        )
        try:
            shape, constraints = self._shape(name, entry)
            return replace(blank, shape=shape, doc=entry.doc(), constraints=constraints)
        except InputError as error:
            self._faults[key] = error.diagnostics[0]
            return blank

    def _shape(self, name: str, entry: Entry) -> tuple[Shape, SchemaRules]:
        if override := self._types.override(name, entry.span("name")):
            return override, ()
        if entry.path[0] == "structures":
            return Object(tuple(self._types.structure(name).values())), ()
        if entry.path[0] == "enumerations":
            return self._enumeration(name, entry), ()
        if name == _ANY:
            return Primitive.ANY, ()
        return self._types.shape(entry.child("type")), bounds(entry.child("type"))

    def _enumeration(self, name: str, entry: Entry) -> Enumeration:
        base = entry.child("type").choice("name", ("string", "integer", "uinteger"))
        value_type: type[str | int] = str if base == "string" else int
        members = tuple(
            Exact(each.required("value", value_type), self._types.key(name), label, each.doc())
            for label, each in entry.named("values").items()
        )
        return Enumeration(members)

    def _method_maps(self) -> Iterator[Definition]:
        tables: dict[tuple[str, str], list[Property]] = {}
        for section in ("requests", "notifications"):
            for name, entry in self._root.named(section, by="method").items():
                try:
                    senders = _SENDERS[entry.choice("messageDirection", _SENDERS)]
                    row = self._method(name, entry, has_result=section == "requests")
                except InputError as error:
                    self._skip(name, entry, error.diagnostics[0])
                    continue
                for sender in senders:
                    tables.setdefault((sender, section), []).append(row)
        for (sender, section), rows in sorted(tables.items(), key=lambda table: table[0][0]):
            name = sender.title() + section.title()
            tags = (("methods", ""), ("sender", sender), ("framing", "content-length"))
            if not self._options.excludes(name):
                yield Definition(
                    key=self._types.key(f"{sender} {section}"),
                    name=name,
                    shape=Object(tuple(rows)),
                    path=self._path,
                    span=self._root.span(section),
                    doc=Doc("", tags),
                )

    def _method(self, name: str, entry: Entry, *, has_result: bool) -> Property:
        parts: dict[str, Shape] = {}
        if isinstance(entry.raw.get("params"), list):
            items = self._types.shapes(entry, "params")
            parts["params"] = Tuple(items, len(items))
        elif entry.has("params"):
            parts["params"] = self._types.shape(entry.child("params"))
        if has_result:
            parts["result"] = self._types.shape(entry.child("result"))
        fields = (Property(key, shape, False, entry.span(key)) for key, shape in parts.items())
        return Property(name, Object(tuple(fields)), False, entry.span("method"), entry.doc())

    def _skip(self, name: str, entry: Entry, fault: Diagnostic) -> None:
        if self._options.skip_unsupported:
            span = fault.span or entry.span()
            self._left_out.append(Omission(name=name, reason=fault.message, span=span))
        else:
            self._report.extend([fault])
