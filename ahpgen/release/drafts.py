"""Fragments for the findings that have none yet."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from ahpgen.comparison.findings import Finding
from ahpgen.comparison.folding import Row, fold
from ahpgen.comparison.rules import Impact
from ahpgen.release.fragments import Fragment
from ahpgen.wording import count

MOST_FILES = 8
"""More changes than this are drafted as a few lists, and not as a file each."""
_LONGEST_SLUG = 80
_DATED = re.compile(r"^\d{8}-")
_NOUNS = {
    "added": "addition",
    "changed": "change",
    "deprecated": "deprecation",
    "removed": "removal",
}


def draft_fragments(
    findings: Sequence[Finding], existing: Sequence[Fragment], folder: Path, today: date
) -> list[Fragment]:
    """An edited draft is still known by its file's name, or by what it `covers`."""
    slugs = {_DATED.sub("", each.path.stem) for each in existing}
    known = {text for each in existing for text in (each.message, *each.details, *each.covers)}
    undrafted = [
        each
        for each in findings
        if _slug(each) not in slugs and known.isdisjoint([_id(each), _line(Row((each,)))])
    ]
    rows = fold(undrafted)
    drafts = []
    for slug, fragment in _one_each(rows) if len(rows) <= MOST_FILES else _lists(rows):
        name = slug
        number = 1
        while name in slugs:
            number += 1
            name = f"{slug}-{number}"
        slugs.add(name)
        drafts.append(replace(fragment, path=folder / f"{today:%Y%m%d}-{name}.json"))
    return drafts


def _one_each(rows: Sequence[Row]) -> Iterator[tuple[str, Fragment]]:
    for row in rows:
        covers = tuple(map(_id, row.findings)) if len(row.findings) > 1 else ()
        yield _slug(row.first), Fragment(Path(), row.first.rule.section, _line(row), covers=covers)


def _lists(rows: Sequence[Row]) -> Iterator[tuple[str, Fragment]]:
    """For each section of the changelog, a list of the wire breaks and a list of the rest."""
    groups: dict[tuple[str, bool], list[Row]] = {}
    for row in rows:
        rule = row.first.rule
        groups.setdefault((rule.section, rule.impact is Impact.WIRE), []).append(row)
    for (section, is_break), listed in groups.items():
        noun = _NOUNS[section]
        if is_break:
            noun = f"breaking {noun}"
        elif (section, True) in groups:
            noun = f"other {noun}"
        fragment = Fragment(
            Path(),
            section,
            f"{count(len(listed), noun)}:",
            details=tuple(dict.fromkeys(map(_line, listed))),
            covers=tuple(_id(each) for row in listed for each in row.findings),
        )
        yield f"{noun.replace(' ', '-')}s", fragment


def _line(row: Row) -> str:
    if row.first.rule.impact is Impact.WIRE and row.first.breaks:
        return f"Breaks {row.first.victims}: {row.message}"
    return row.message


def _checksum(finding: Finding) -> int:
    return zlib.crc32(finding.message.encode(errors="replace"))


def _id(finding: Finding) -> str:
    return f"{_checksum(finding):08x}"


def _slug(finding: Finding) -> str:
    # The number tells apart the findings of one rule at one place, such as two new enum values.
    text = f"{finding.site.name} {finding.rule.id} {_checksum(finding) % 16**4:04x}"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return "-".join(re.findall("[a-z0-9]+", spaced.lower()))[-_LONGEST_SLUG:].lstrip("-")
