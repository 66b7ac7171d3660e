"""The objects of a meta model, each with its place. Reading a value checks its type."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from ahpgen.diagnostics import Diagnostic, InputError, Span
from ahpgen.documents import Document
from ahpgen.frontends.typescript.jsdoc import parse_doc
from ahpgen.ir import Doc
from ahpgen.wording import did_you_mean

_T = TypeVar("_T")

_TYPE_WORDS: dict[type, str] = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_HINT = "The npm package vscode-languageserver-protocol has the format, in metaModel.schema.json."


@dataclass(frozen=True, eq=False)
class Entry:
    document: Document
    path: tuple[str | int, ...]
    raw: dict[str, Any]

    def has(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def span(self, *steps: str | int) -> Span:
        return self.document.span((*self.path, *steps))

    def fault(self, message: str, *steps: str | int, hint: str = "") -> InputError:
        return InputError(Diagnostic(message, self.span(*steps), hint or _HINT))

    def required(self, key: str, type_: type[_T]) -> _T:
        if not self.has(key):
            raise self.fault(f"this object has no `{key}`")
        value = self.raw[key]
        if type(value) is not type_:
            raise self.fault(f"`{key}` must be {_TYPE_WORDS[type_]}", key)
        return value

    def optional(self, key: str, default: _T) -> _T:
        return self.required(key, type(default)) if self.has(key) else default

    def choice(self, key: str, choices: Collection[str]) -> str:
        value = self.required(key, str)
        if value not in choices:
            message = f"`{key}` must be one of {', '.join(choices)}"
            raise self.fault(message, key, hint=did_you_mean(value, choices))
        return value

    def child(self, key: str) -> Entry:
        return Entry(self.document, (*self.path, key), self.required(key, dict))

    def children(self, key: str) -> list[Entry]:
        """The objects of a list, which may be missing."""
        found = []
        for index, item in enumerate(self.required(key, list) if self.has(key) else ()):
            if not isinstance(item, dict):
                raise self.fault(f"each item of `{key}` must be an object", key, index)
            found.append(Entry(self.document, (*self.path, key, index), item))
        return found

    def named(self, *keys: str, by: str = "name") -> dict[str, Entry]:
        """The objects of some lists, by a name that must not repeat."""
        found: dict[str, Entry] = {}
        for entry in (each for key in keys for each in self.children(key)):
            name = entry.required(by, str)
            if found.setdefault(name, entry) is not entry:
                hint = f"It is also on line {found[name].span(by).line}. Keep one."
                raise entry.fault(f"`{name}` is declared twice", by, hint=hint)
        return found

    def doc(self) -> Doc:
        """`documentation` is the text of a JSDoc comment. The keys beside it win over its tags."""
        lines = self.optional("documentation", "").splitlines()
        written = parse_doc("/**\n" + "".join(f" * {line}\n" for line in lines) + " */", False)
        stated = {tag: self.required(tag, str) for tag in ("since", "deprecated") if self.has(tag)}
        if self.optional("proposed", False):
            stated["stability"] = "proposed"
        others = [(tag, body) for tag, body in written.tags if tag not in {*stated, "proposed"}]
        return Doc(written.text, (*others, *stated.items()))
