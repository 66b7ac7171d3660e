"""A changelog in the layout of Keep a Changelog. Whatever a release does not touch is kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ahpgen.diagnostics import Diagnostic, Source, Span
from ahpgen.release.changelog_links import with_release_links
from ahpgen.release.fragments import TYPES, Fragment

_UNRELEASED = "unreleased"
_HEADING = re.compile(r" {0,3}##\s+\[?(?:v(?=\d))?([^\s\]]+)(?:\](?:\([^)]*\))?)?(.*)")
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_LINK_DEFINITION = re.compile(r"\[[^\]]+\]:\s")


@dataclass(frozen=True)
class Heading:
    index: int
    version: str
    rest: str

    @property
    def is_dated(self) -> bool:
        found = _DATE.search(self.rest)
        try:
            return bool(found and date.fromisoformat(found[0]))
        except ValueError:
            return False


class Changelog:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._headings = [
            Heading(index, found[1], found[2])
            for index, line in _outside_fences(source.lines)
            if (found := _HEADING.match(line))
        ]

    @property
    def released(self) -> list[str]:
        """The versions that have a date, from the top."""
        return [each.version for each in self._headings if each.is_dated]

    def _find(self, version: str) -> list[Heading]:
        wanted = version.casefold().removeprefix("v")
        return [each for each in self._headings if each.version.casefold() == wanted]

    def is_released(self, version: str) -> bool:
        return any(each.is_dated for each in self._find(version))

    def faults(self, version: str) -> Iterator[Diagnostic]:
        """The protocol's version needs one heading, with a date or the word Unreleased."""
        pending = f"`## [{version}] - Unreleased`"
        headings = self._find(version)
        if not headings:
            hint = f"Add {pending}, or run `ahpgen changelog release`."
            first = self._span(self._headings[0]) if self._headings else Span(self._source)
            yield Diagnostic(f"the protocol's version, {version}, has no heading", first, hint)
        for heading in headings[1:]:
            yield Diagnostic(f"{version} has a second heading", self._span(heading), "Merge them.")
        for heading in headings[:1]:
            if not heading.is_dated and _UNRELEASED not in heading.rest.casefold():
                hint = f"Write `## [{version}] - YYYY-MM-DD`, or {pending}."
                yield Diagnostic(f"{version} has no valid date", self._span(heading), hint)

    def _span(self, heading: Heading) -> Span:
        return Span(self._source, heading.index + 1)

    def with_release(self, version: str, day: date, fragments: Sequence[Fragment]) -> str:
        """The text with a dated section for the version, which takes all unreleased entries."""
        lines = list(self._source.lines)
        own = self._find(version)[:1]
        pending = self._find(_UNRELEASED)[:1]
        bodies = [lines[each.index + 1 : self._end(each)] for each in own + pending]
        section = [f"## [{version}] - {day.isoformat()}", "", *merged(bodies, fragments), ""]
        versions = (each for each in self._headings if each not in pending and _is_version(each))
        start = next((each.index for each in own or versions), self._end(None))
        edits = [(start, self._end(own[0]) if own else start, ["", *section])]
        edits += [(each.index + 1, self._end(each), [""]) for each in pending]
        for start, end, block in sorted(edits, key=lambda edit: edit[:2], reverse=True):
            before, after = _trimmed(lines[:start], head=False), _trimmed(lines[end:])
            middle = [*_trimmed(block), ""] if any(block) else []
            lines = [*before, "", *middle, *after]
        return with_release_links("\n".join(_trimmed(lines)), version) + "\n"

    def _end(self, heading: Heading | None) -> int:
        """Where a section ends: at the next heading, or at the file's closing link definitions."""
        later = (each.index for each in self._headings if heading and each.index > heading.index)
        lines = self._source.lines
        end = len(lines)
        while end and (not lines[end - 1].strip() or _LINK_DEFINITION.match(lines[end - 1])):
            end -= 1
        return next(later, end)


def merged(bodies: Sequence[Sequence[str]], fragments: Sequence[Fragment]) -> list[str]:
    """The lines of one section: what was written by hand, then the fragments, by type."""
    groups: dict[str, list[str]] = {"": [], **{kind.capitalize(): [] for kind in TYPES}}
    for body in bodies:
        titles = {i: line[4:].strip() for i, line in _outside_fences(body) if line[:4] == "### "}
        for start, end in zip([-1, *titles], [*titles, len(body)], strict=True):
            groups.setdefault(titles.get(start, ""), []).extend(_trimmed(body[start + 1 : end]))
    for fragment in fragments:
        group = groups[fragment.type.capitalize()]
        if fragment.entry not in group:
            group.append(fragment.entry)
    lines: list[str] = []
    for title, group in groups.items():
        if group:
            lines += [*([f"### {title}", ""] if title else []), *group, ""]
    return lines[:-1]


def _is_version(heading: Heading) -> bool:
    return heading.is_dated or heading.version[0].isdigit()


def _trimmed(lines: Sequence[str], *, head: bool = True) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return list(lines[filled[0] if head else 0 : filled[-1] + 1]) if filled else []


def _outside_fences(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines that are in no code block or HTML comment, where a heading is only an example."""
    fence = ""
    in_comment = False
    for index, line in enumerate(lines):
        found = _FENCE.match(line)
        if in_comment or (not fence and line.lstrip().startswith("<!--")):
            in_comment = "-->" not in line
        elif found and (not fence or found[1].startswith(fence)):
            fence = "" if fence else found[1]
        elif not fence:
            yield index, line
