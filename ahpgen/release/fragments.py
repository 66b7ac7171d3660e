"""Change fragments: one small JSON file for each entry that the next release's changelog gets."""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from ahpgen.backend.markdown import paragraph
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.markup import sentence
from ahpgen.comparison.rules import Impact
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents import Document, load_json
from ahpgen.sources import display_path, in_order, read_source
from ahpgen.wording import did_you_mean

TYPES = ("added", "changed", "deprecated", "removed", "fixed", "security")
_KEYS = ("type", "message", "targets", "issues")
_LONGEST_SLUG = 80
_DATED = re.compile(r"^\d{8}-")


@dataclass(frozen=True)
class Fragment:
    path: Path
    type: str
    message: str
    targets: tuple[str, ...] = ()
    issues: tuple[int, ...] = ()

    @property
    def entry(self) -> str:
        """Its line in the changelog."""
        scope = f"{', '.join(self.targets)}: " if self.targets else ""
        issues = f" ({', '.join(f'#{each}' for each in self.issues)})" if self.issues else ""
        return f"- {paragraph(sentence(scope + self.message))}{issues}"

    @property
    def content(self) -> bytes:
        text = json.dumps(
            {"type": self.type, "message": self.message}, indent=2, ensure_ascii=False
        )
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
            lists = (tuple(value.get(key, ())) for key in ("targets", "issues"))
            fragments.append(Fragment(path, value["type"], value["message"].strip(), *lists))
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
    kind, message = value.get("type"), value.get("message")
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


def draft_fragments(
    findings: Sequence[Finding], existing: Sequence[Fragment], folder: Path, today: date
) -> Iterator[Fragment]:
    """One for each finding that has none. An edited draft is still known by its file's name."""
    drafted = {_DATED.sub("", each.path.stem) for each in existing}
    messages = {each.message for each in existing}
    slugs: set[str] = set()
    for finding in findings:
        stem = _slug(f"{finding.site.name} {finding.rule.id} {_subject(finding)}")
        slug, number = stem, 1
        while slug in slugs:
            number += 1
            slug = f"{stem}-{number}"
        slugs.add(slug)
        message = finding.message
        if finding.rule.impact is Impact.WIRE:
            message = f"Breaks {finding.victims}: {message}"
        if slug not in drafted and message not in messages:
            yield Fragment(folder / f"{today:%Y%m%d}-{slug}.json", finding.rule.section, message)


def _subject(finding: Finding) -> str:
    """Tells apart the findings of one rule at one place, such as two new values of an enum."""
    return f"{zlib.crc32(finding.message.encode(errors='replace')) % 16**4:04x}"


def _slug(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return "-".join(re.findall("[a-z0-9]+", spaced.lower()))[-_LONGEST_SLUG:].lstrip("-")
