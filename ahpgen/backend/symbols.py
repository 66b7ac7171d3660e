"""The one table of names: what a language calls each part of a protocol."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import ClassVar, NamedTuple, TypeAlias

from ahpgen import ir
from ahpgen.backend.comments import comment_text, doc_of
from ahpgen.backend.language import Language, Naming
from ahpgen.backend.recursion import Recursion
from ahpgen.backend.tables import MethodTable, method_sets
from ahpgen.backend.unions import UNKNOWN_VARIANT, member_label, variant_names
from ahpgen.diagnostics import Span
from ahpgen.naming import WINDOWS_DEVICES, Scope

Subject: TypeAlias = ir.Named | ir.Field | ir.Member | ir.Method


class Meaning(NamedTuple):
    """What a name stands for, in terms that hold in every language and revision."""

    kind: str
    """`type`, `field`, `member`, `variant`, `constant`, `table`, `method` or `helper`."""
    owner: str
    """The IR's name for the type, constant or method map."""
    key: str = ""
    """A field's key, a member's value as JSON, a method's name, or a variant's or helper's role."""


class Symbol(NamedTuple):
    name: str
    """Behind its owner's name, where code has to write that."""
    module: str
    """Empty in a language that has one namespace for the whole package."""
    meaning: Meaning
    span: Span | None


class MemberRow(NamedTuple):
    name: str
    value: str
    doc: str
    same_as: str
    """An earlier member with the same value."""


class Symbols:
    """A language subclasses this, sets `language`, and overrides what is peculiar to it."""

    language: ClassVar[Language]

    def __init__(self, protocol: ir.Protocol) -> None:
        language = self.language
        self.protocol = protocol
        self.fields = cache(self._fields)
        self.members = cache(self._members)
        self.recursion = Recursion(protocol)
        self._helpers: list[Symbol] = []
        placed = (*protocol.constants, *protocol.types.values())
        folders = sorted({each.module for each in (*placed, *protocol.method_maps)})
        files = Scope([*language.files.reserved.split(), *WINDOWS_DEVICES], str.casefold)
        self.files = dict(zip(folders, language.files.assign(folders, files), strict=True))
        """The name of each source folder's file, without an extension."""
        self.contents: dict[str, list[ir.Constant | ir.Declaration]] = {}
        """What each file holds."""
        for each in sorted(placed, key=lambda each: each.module):
            self.contents.setdefault(self.file(each), []).append(each)

        fold = str.casefold if language.types_are_files else str
        self.scope = Scope([*language.types.reserved.split(), *self.taken_in(None)], fold)
        named = [each for each in protocol.types.values() if self.takes_name(each)]
        types = language.types.assign([*map(self.label, named)], self.scope)
        self.types = dict(zip([each.name for each in named], types, strict=True))
        self.constants = self.name_constants()
        self.method_maps = self.name(language.method_maps, protocol.method_maps)
        self.unknown_variants = {
            each.name: self.claim(each, "unknown variant", stem, stem + "Variant")
            for each in named
            if language.names_unknown_variants and isinstance(each, ir.Union) and each.open
            for stem in [UNKNOWN_VARIANT + self.types[each.name]]
        }

    # What a language may override

    def takes_name(self, declaration: ir.Declaration) -> bool:
        return True

    def is_declared(self, declaration: ir.Declaration) -> bool:
        return declaration.name in self.types

    def label(self, subject: Subject) -> str:
        """The text that an identifier is made from."""
        return getattr(subject, "rename", None) or subject.name

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        """Names that this protocol rules out for an owner's parts, or at the top level."""
        return ()

    def name_constants(self) -> dict[str, str]:
        return self.by_name(self.language.constants, self.protocol.constants)

    def name_members(self, enum: ir.Enum) -> list[str]:
        return self.name(self.language.members, enum.members, self.taken_in(enum))

    def name_methods(self, table: ir.MethodMap) -> dict[str, str]:
        return self.by_name(self.language.methods, table.methods, self.taken_in(table))

    def home_of_methods(self, table: MethodTable) -> str:
        return table.name

    # Naming

    def name(
        self, naming: Naming | None, subjects: Sequence[Subject], taken: Iterable[str] = ()
    ) -> list[str]:
        if naming is None:
            return [each.name for each in subjects]
        scope = self.scope if naming.top_level else Scope()
        scope.reserve([*naming.reserved.split(), *taken])
        chosen = {i for i, each in enumerate(subjects) if getattr(each, "rename", None)}
        return naming.assign([*map(self.label, subjects)], scope, chosen)

    def by_name(
        self, naming: Naming | None, subjects: Sequence[Subject], taken: Iterable[str] = ()
    ) -> dict[str, str]:
        names = self.name(naming, subjects, taken)
        return {each.name: name for each, name in zip(subjects, names, strict=True)}

    def claim(self, owner: ir.Named | None, role: str, *choices: str, separator: str = "") -> str:
        """A top-level name for something that the language needs and the source does not have."""
        return self.note(owner, role, self.scope.claim(*choices, separator=separator))

    def note(self, owner: ir.Named | None, role: str, name: str, span: Span | None = None) -> str:
        """Enter such a name in the table."""
        self._helpers.append(self._symbol(name, owner, "helper", role, span))
        return name

    def _fields(self, name: str) -> dict[str, str]:
        """A struct's identifiers by wire key."""
        struct = self.protocol.types[name]
        assert isinstance(struct, ir.Struct)
        stored = struct.fields if self.language.stores_tags else struct.stored
        return self.by_name(self.language.fields, stored, self.taken_in(struct))

    def _members(self, name: str) -> list[tuple[str, ir.Member]]:
        enum = self.protocol.types[name]
        assert isinstance(enum, ir.Enum)
        return list(zip(self.name_members(enum), enum.members, strict=True))

    def member(self, literal: ir.Literal) -> str | None:
        """The member of its enum that a literal is, if any."""
        members = self.members(literal.enum) if literal.enum else []
        return next((name for name, each in members if each.value == literal.value), None)

    def member_rows(self, enum: ir.Enum, indent: str = "    ") -> Iterator[MemberRow]:
        first: dict[str | int, str] = {}
        for name, each in self.members(enum.name):
            value = self.language.literal(each.value)
            doc = self.doc(each, indent)
            yield MemberRow(name, value, doc, first.get(each.value, ""))
            first.setdefault(each.value, name)

    def variants(self, union: ir.Union) -> list[str]:
        return self.language.variants.each(variant_names(union)) if self.language.variants else []

    def file(self, named: ir.Named) -> str:
        return self.files[named.module]

    @cached_property
    def method_tables(self) -> list[MethodTable]:
        tables = []
        naming = self.language.method_sets
        for name, source in zip(self.method_maps, self.protocol.method_maps, strict=True):
            methods = self.name_methods(source)
            sets = []
            for each in method_sets(source):
                if naming is None:
                    break
                if naming.top_level:
                    wanted = naming.spell(f"{name} {each.name}")
                    label = self.claim(source, each.name, wanted, wanted + naming.suffix)
                else:
                    [label] = naming.each([each.name], [name, *methods.values()])
                    self.note(source, each.name, self._behind(name, naming, label))
                sets.append(each._replace(name=label))
            about = self.describe(source.doc) or f"The methods that the {source.sender} sends."
            rows = [(methods[each.name], each) for each in source.methods if each.name in methods]
            tables.append(MethodTable(name, source, about, rows, sets))
        return tables

    # Doc comments

    def doc(self, subject: Subject, indent: str = "") -> str:
        doc = doc_of(subject)
        return self.language.comment(self.describe(doc), indent) if doc.text or doc.tags else ""

    def describe(self, doc: ir.Doc) -> str:
        """A doc comment as Markdown, with its links spelled as this language names them."""
        return comment_text(doc, lambda target: self._link(target).replace("`", ""))

    def _link(self, target: str) -> str:
        if found := self.protocol.find(target):
            return self.types.get(found.name, target)
        if target in self.constants:
            return self._behind(self.language.constants_in, None, self.constants[target])
        path, _, part = target.replace("#", ".").rpartition(".")
        found = self.protocol.find(path)
        owner = found and self.protocol.declaration(ir.Ref(found.name))
        if owner is None:
            return target
        members = self.members(owner.name) if isinstance(owner, ir.Enum) else []
        for label, member in members:
            if member.name == part and self.language.members:
                return self._behind(self.types[owner.name], self.language.members, label)
            if member.name == part:
                return self.language.literal(member.value)
        fields = self.fields(owner.name) if isinstance(owner, ir.Struct) else {}
        return self._behind(self.types[owner.name], None, fields.get(part, part))

    def _behind(self, owner: str, naming: Naming | None, name: str) -> str:
        stands_alone = not owner or (naming and naming.top_level)
        return name if stands_alone else owner + self.language.path_separator + name

    # The whole table

    def __iter__(self) -> Iterator[Symbol]:
        language = self.language
        for constant in self.protocol.constants if language.constants else ():
            name = self._behind(language.constants_in, None, self.constants[constant.name])
            yield self._symbol(name, constant, "constant")
        for each in filter(self.is_declared, self.protocol.types.values()):
            yield self._symbol(self.types[each.name], each, "type")
            for kind, naming, name, key, span in self._parts(each):
                name = self._behind(self.types[each.name], naming, name)
                yield self._symbol(name, each, kind, key, span)
        for table in self.method_tables if language.method_maps else ():
            yield self._symbol(table.name, table.source, "table")
            for name, method in table.methods:
                name = self._behind(self.home_of_methods(table), language.methods, name)
                yield self._symbol(name, table.source, "method", method.name, method.span)
        yield from self._helpers

    def _parts(self, owner: ir.Declaration) -> Iterator[tuple[str, Naming | None, str, str, Span]]:
        if isinstance(owner, ir.Struct):
            names = self.fields(owner.name)
            for field in (each for each in owner.fields if each.name in names):
                yield "field", None, names[field.name], field.name, field.span
        elif isinstance(owner, ir.Union):
            for name, member in zip(self.variants(owner), owner.members, strict=False):
                yield "variant", None, name, member_label(member), owner.span
        elif isinstance(owner, ir.Enum) and self.language.members:
            for name, each in self.members(owner.name):
                yield "member", self.language.members, name, json.dumps(each.value), owner.span

    def _symbol(
        self, name: str, owner: ir.Named | None, kind: str, key: str = "", span: Span | None = None
    ) -> Symbol:
        if owner is None:
            return Symbol(name, "", Meaning(kind, "", key), span)
        module = "tables" if isinstance(owner, ir.MethodMap) else self.file(owner)
        meaning = Meaning(kind, owner.name, key)
        return Symbol(
            name, module if self.language.has_modules else "", meaning, span or owner.span
        )
