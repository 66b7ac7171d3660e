"""A verdict as Markdown for a pull request: by class, and then by what a change reaches."""

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ahpgen.backend.markdown import code, paragraph, table
from ahpgen.comparison.findings import Endpoint, Finding
from ahpgen.comparison.folding import Row, fold
from ahpgen.comparison.markup import sentence
from ahpgen.comparison.rules import Impact
from ahpgen.diagnostics import UNENFORCED
from ahpgen.release.revisions import Revision
from ahpgen.release.verdict import Verdict
from ahpgen.report.phrases import GATE_TITLE, TITLES, of_class, summary, victims
from ahpgen.wording import count

_COLLAPSED_FROM = 10
_MOST_IN_A_HEADING = 2
_MOST_LISTED = 40


def markdown(verdict: Verdict) -> Iterator[str]:
    yield "\n\n".join(_blocks(verdict))


def _blocks(verdict: Verdict) -> Iterator[str]:
    old, new = _names(verdict.old, verdict.new)
    yield f"## Protocol changes from {code(old)} to {code(new)}"
    protected = "" if verdict.protect == "both" else f" Only old {verdict.protect} are protected."
    yield summary(verdict) + protected
    if verdict.gate:
        yield f"### {GATE_TITLE}"
        yield _table(verdict, [Row((each,)) for each in verdict.gate])
    listed: set[tuple[Endpoint, ...]] = set()
    for impact, title in TITLES.items():
        if findings := of_class(verdict, impact):
            yield f"### {title}"
            rows = fold(findings)
            body = "\n\n".join(_by_endpoint(verdict, rows, listed))
            is_long = impact is not Impact.WIRE and len(rows) >= _COLLAPSED_FROM
            is_failing = any(map(verdict.fails, findings))
            yield (
                _collapsed(count(len(findings), "change"), body)
                if is_long and not is_failing
                else body
            )
    if warnings := _warnings(verdict):
        yield "### Warnings"
        yield "\n".join(warnings)


def _names(old: Revision, new: Revision) -> tuple[str, str]:
    before, after = old.protocol.version, new.protocol.version
    if before and after and before != after:
        return before, after
    if not (os.path.isabs(old.label) and os.path.isabs(new.label)) or old.label == new.label:
        return old.label, new.label
    # A folder on the author's machine means nothing to a reader of the pull request.
    folders = zip(old.label.split("/")[:-1], new.label.split("/")[:-1], strict=False)
    shared = "".join(f"{name}/" for name, _ in takewhile(lambda two: two[0] == two[1], folders))
    return old.label.removeprefix(shared), new.label.removeprefix(shared)


def _by_endpoint(
    verdict: Verdict, rows: Sequence[Row], listed: set[tuple[Endpoint, ...]]
) -> Iterator[str]:
    """`listed` are the sets of endpoints that the report has spelled out so far."""
    groups: dict[tuple[Endpoint, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(() if row.is_about_an_endpoint else row.reaches, []).append(row)
    # What reaches none comes first, as it has no heading. Then the widest, and the rest by path.
    for endpoints in sorted(groups, key=_order):
        titles = [code(each.title) for each in endpoints]
        if len(titles) > _MOST_IN_A_HEADING:
            noun = "operation" if verdict.new.protocol.operations else "method"
            heading = f"#### {titles[0]} and {count(len(titles) - 1, f'more {noun}')}"
            if endpoints in listed:
                yield f"{heading}, as listed above"
            else:
                listed.add(endpoints)
                yield heading
                yield _collapsed(f"All {len(titles)}", _bullets(titles))
        elif titles:
            yield f"#### {' and '.join(titles)}"
        yield _table(verdict, groups[endpoints])


def _bullets(titles: Sequence[str]) -> str:
    shown = list(titles[:_MOST_LISTED])
    if rest := titles[_MOST_LISTED:]:
        shown.append(f"{len(rest)} more, which `--format json` lists")
    return "\n".join(f"- {each}" for each in shown)


def _order(endpoints: Sequence[Endpoint]) -> tuple[bool, int, list[list[str]]]:
    paths = [each.title.split(" ")[::-1] for each in endpoints]
    return bool(endpoints), -len(endpoints), paths


def _table(verdict: Verdict, rows: Sequence[Row]) -> str:
    cells = (
        (
            sentence(row.message),
            victims(verdict, row.first),
            sentence(row.first.accepted or ""),
            code(_short_place(verdict.revision(row.first), row.first)),
            code(row.first.rule.id),
        )
        for row in rows
    )
    return table(("Change", "Breaks", "Accepted", "Where", "Rule"), cells)


def _short_place(revision: Revision, finding: Finding) -> str:
    span = finding.site.span
    file = revision.file(span)
    if os.path.isabs(file):
        is_below = file.startswith(f"{revision.label}/")
        file = file.removeprefix(f"{revision.label}/") if is_below else os.path.basename(file)
    return f"{file}:{span.line}"


def _collapsed(title: str, body: str) -> str:
    return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"


def _warnings(verdict: Verdict) -> list[str]:
    """One that both sides give is told once. A constraint that only models skip is compared."""
    lines = {}
    for each in verdict.warnings:
        if not each.kind.startswith(UNENFORCED):
            line = paragraph(sentence(each.message))
            if each.span:
                line += f" ({code(f'{os.path.basename(each.span.source.path)}:{each.span.line}')})"
            if each.similar:
                line += f", and {len(each.similar)} more like it"
            lines[each.kind or each.message] = f"- {line}"
    return list(lines.values())
