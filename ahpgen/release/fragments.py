"""Change fragments: one small JSON file for each entry that the next release's changelog gets."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ahpgen.backend.markdown import paragraph
from ahpgen.comparison.markup import sentence
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents import Document, load_json
from ahpgen.sources import display_path, in_order, read_source
from ahpgen.wording import did_you_mean

TYPES = ("added", "changed", "deprecated", "removed", "fixed", "security")
_KEYS = ("type", "message", "targets", "issues", "details", "covers")


@dataclass(frozen=True)
class Fragment:
    path: Path
    type: str
    message: str
    targets: tuple[str, ...] = ()
    issues: tuple[int, ...] = ()
    details: tuple[str, ...] = ()
    """The items of a list below the message."""
    covers: tuple[str, ...] = ()
    """The ids of the findings that it was drafted for, if there were several."""

    @property
    def entry(self) -> str:
        """Its item in the changelog."""
        scope = f"{', '.join(self.targets)}: " if self.targets else ""
        issues = f" ({', '.join(f'#{each}' for each in self.issues)})" if self.issues else ""
        details = "".join(f"\n  - {paragraph(sentence(each))}" for each in self.details)
        return f"- {paragraph(sentence(scope + self.message))}{issues}{details}"

    @property
    def content(self) -> bytes:
        value: dict[str, object] = {"type": self.type, "message": self.message}
        if self.details:
            value["details"] = self.details
        if self.covers:
            value["covers"] = " ".join(self.covers)
        text = json.dumps(value, indent=2, ensure_ascii=False)
        return f"{text}\n".encode(errors="backslashreplace")


def read_fragments(folder: Path) -> list[Fragment]:
    """All of them by name, or an `InputError` with all that is wrong in any."""
    report = Report()
    fragments = []
    for path in in_order(folder.iterdir()) if os.path.lexists(folder) else ():
        if path.name[0] == "." or path.stem.upper() == "README":
            continue
        if path.suffix.lower() != ".json":
            hint = "A fragment is a file that ends in .json. Rename it, or move it away."
            report.error(f"{display_path(path)} is not a fragment", hint=hint)
            continue
        try:
            document = load_json(read_source(path))
        except InputError as error:
            report.extend(error.diagnostics)
            continue
        faults = list(_faults(document))
        report.extend(faults)
        if not faults:
            value: Any = document.value
            fragment = Fragment(
                path,
                value["type"],
                value["message"].strip(),
                targets=tuple(value.get("targets", ())),
                issues=tuple(value.get("issues", ())),
                details=tuple(value.get("details", ())),
                covers=tuple(value.get("covers", "").split()),
            )
            fragments.append(fragment)
    report.raise_on_error()
    return fragments


def _faults(document: Document) -> Iterator[Diagnostic]:
    value = document.value
    if not isinstance(value, dict):
        hint = 'Write {"type": "added", "message": "..."}.'
        yield Diagnostic("a fragment must be an object", document.span([]), hint)
        return
    for key in (key for key in value if key not in _KEYS):
        hint = did_you_mean(key, _KEYS) or f"The keys are {', '.join(_KEYS)}."
        yield Diagnostic(f"unknown key `{key}`", document.span([key], key=True), hint)
    kind = value.get("type")
    message = value.get("message")
    if kind not in TYPES:
        hint = did_you_mean(kind, TYPES) if isinstance(kind, str) else ""
        yield Diagnostic(f"`type` must be one of {', '.join(TYPES)}", document.span(["type"]), hint)
    span = document.span(["message"])
    if not _is_line(message):
        yield Diagnostic("`message` must be one line of text", span)
    elif message and message.lstrip().startswith("- "):
        yield Diagnostic("`message` starts with a bullet", span, "The changelog adds that.")
    yield from _list_faults(document, "targets", "names", _is_line)
    yield from _list_faults(document, "issues", "whole numbers from 1", _is_issue)
    yield from _list_faults(document, "details", "lines of text", _is_line)
    if not isinstance(value.get("covers", ""), str):
        yield Diagnostic("`covers` must be text, as `draft` wrote it", document.span(["covers"]))


def _is_line(value: object) -> bool:
    return isinstance(value, str) and len(value.strip().splitlines()) == 1


def _is_issue(value: object) -> bool:
    return type(value) is int and value > 0


def _list_faults(
    document: Document, key: str, wanted: str, is_valid: Callable[[object], bool]
) -> Iterator[Diagnostic]:
    items = document.value.get(key, [])
    message = f"`{key}` must be a list of {wanted}"
    if not isinstance(items, list):
        yield Diagnostic(message, document.span([key]))
        return
    for index, item in enumerate(items):
        if not is_valid(item):
            yield Diagnostic(message, document.span([key, index]))
        elif item in items[:index]:
            yield Diagnostic(f"`{key}` lists {item} twice", document.span([key, index]))
