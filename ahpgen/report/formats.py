"""A verdict as text, as JSON, as Markdown for a pull request, or as GitHub's annotations."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ahpgen.backend.markdown import code, table, visible
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.markup import sentence
from ahpgen.comparison.rules import GATE_RULES, RULES, Impact
from ahpgen.release.revisions import Revision
from ahpgen.release.verdict import Verdict
from ahpgen.wording import count

JSON_VERSION = 1

_TITLES = {
    Impact.WIRE: "Breaks the wire",
    Impact.CODE: "Breaks only generated code",
    Impact.COMPATIBLE: "Compatible",
}
_GATE_TITLE = "Version gate"
_FOLDED_FROM = 10


def _of(verdict: Verdict, impact: Impact) -> list[Finding]:
    return [each for each in verdict.findings if each.rule.impact is impact]


def _sections(verdict: Verdict) -> list[tuple[str, Sequence[Finding]]]:
    classes = [(title, _of(verdict, impact)) for impact, title in _TITLES.items()]
    return [(title, found) for title, found in [(_GATE_TITLE, verdict.gate), *classes] if found]


def _summary(verdict: Verdict) -> str:
    wire, in_code, compatible = (len(_of(verdict, impact)) for impact in Impact)
    parts = [count(wire, "wire break"), count(in_code, "code break")]
    text = f"{', '.join(parts)}, {count(compatible, 'compatible change')}"
    if accepted := sum(each.accepted is not None for each in verdict.findings):
        text += f" ({accepted} accepted)"
    text = f"{text}." if verdict.findings else "No changes."
    if verdict.gate is None:
        return text
    passes = all(each.accepted is not None for each in verdict.gate)
    return f"{text} The version gate {'passes' if passes else 'fails'}."


def _remarks(finding: Finding) -> str:
    victims = f" Breaks {finding.victims}." if finding.breaks else ""
    return victims + ("" if finding.accepted is None else f" Accepted: {finding.accepted}")


def _place(verdict: Verdict, finding: Finding) -> str:
    span = finding.site.span
    return f"{verdict.revision(finding).file(span)}:{span.line}:{span.column}"


def _class(finding: Finding) -> str:
    return "gate" if finding.rule.id in GATE_RULES else finding.rule.impact.value


def _text(verdict: Verdict) -> Iterator[str]:
    for each in [*verdict.findings, *(verdict.gate or ())]:
        line = f"{_place(verdict, each)}: {_class(each)}: {each.message}{_remarks(each)}"
        yield visible(f"{line} [{each.rule.id}]").replace("\n", "\\n")
    yield _summary(verdict)


def _json(verdict: Verdict) -> Iterator[str]:
    def entry(finding: Finding) -> dict[str, Any]:
        site, revision = finding.site, verdict.revision(finding)
        return {
            "rule": finding.rule.id,
            "class": _class(finding),
            "breaks": [f"old {peer}s" for peer in sorted(finding.breaks)],
            "type": site.type,
            "field": site.field or None,
            "message": finding.message,
            "location": {
                "side": "old" if site.old else "new",
                "path": revision.path(site.span),
                "line": site.span.line,
                "column": site.span.column,
            },
            "accepted": finding.accepted,
        }

    document = {
        "version": JSON_VERSION,
        "old": {"source": verdict.old.label, "version": verdict.old.protocol.version},
        "new": {"source": verdict.new.label, "version": verdict.new.protocol.version},
        "failed": verdict.failed,
        "counts": {impact.value: len(_of(verdict, impact)) for impact in Impact},
        "findings": list(map(entry, [*verdict.findings, *(verdict.gate or ())])),
    }
    yield json.dumps(document, indent=2)


def _markdown(verdict: Verdict) -> Iterator[str]:
    old, new = verdict.old, verdict.new
    versions = (old.protocol.version, new.protocol.version)
    names = versions if all(versions) and len(set(versions)) > 1 else (old.label, new.label)
    yield f"## Protocol changes from {code(names[0] or '')} to {code(names[1] or '')}\n"
    yield _summary(verdict)
    for title, findings in _sections(verdict):
        rows = [
            (
                sentence(each.message),
                each.victims,
                sentence(each.accepted or ""),
                code(_short_place(verdict.revision(each), each)),
                code(each.rule.id),
            )
            for each in findings
        ]
        body = table(("Change", "Breaks", "Accepted", "Where", "Rule"), rows)
        if title == _TITLES[Impact.COMPATIBLE] and len(rows) >= _FOLDED_FROM:
            summary = f"<summary>{count(len(rows), 'change')}</summary>"
            body = f"<details>\n{summary}\n\n{body}\n\n</details>"
        yield f"\n### {title}\n\n{body}"


def _short_place(revision: Revision, finding: Finding) -> str:
    """A folder on the author's machine means nothing to a reader of the pull request."""
    span = finding.site.span
    file = revision.file(span)
    file = file.removeprefix(f"{revision.label}/") if os.path.isabs(file) else file
    return f"{file}:{span.line}"


def _github(verdict: Verdict) -> Iterator[str]:
    for each in [*(verdict.gate or ()), *verdict.findings]:
        span, message = each.site.span, each.message + _remarks(each)
        is_mild = each.rule.impact is Impact.COMPATIBLE or each.accepted is not None
        level = "error" if verdict.fails(each) else "notice" if is_mild else "warning"
        properties: dict[str, object] = {}
        if each.site.old:
            message += f" It was at {_place(verdict, each)}."
        else:
            file = _from_workspace(verdict.new.path(span))
            properties = {"file": file, "line": span.line, "col": span.column}
        properties["title"] = each.rule.id
        listed = ",".join(f"{key}={_escape(str(on), ':,')}" for key, on in properties.items())
        yield f"::{level} {listed}::{_escape(message)}"
    yield _summary(verdict)


def _from_workspace(file: str) -> str:
    """Annotations name files from the checkout's root, wherever the step runs."""
    path, workspace = Path(os.path.abspath(file)), os.environ.get("GITHUB_WORKSPACE")
    is_inside = workspace and path.is_relative_to(workspace)
    return path.relative_to(workspace or "").as_posix() if is_inside else file


def _escape(text: str, also: str = "") -> str:
    return "".join(f"%{ord(each):02X}" if each in f"%\r\n{also}" else each for each in text)


FORMATS: Mapping[str, Callable[[Verdict], Iterator[str]]] = {
    "text": _text,
    "json": _json,
    "markdown": _markdown,
    "github": _github,
}


def rule_reference() -> str:
    """The page `docs/diff-rules.md`."""
    introduction = (
        "This page is the output of `ahpgen diff --rules`. [The diff's manual](diff.md) says how\n"
        "old senders and old readers become old clients and old hosts."
    )
    parts = ["# Diff rules", introduction]
    groups = [
        (title, [rule for rule in RULES.values() if rule.impact is impact])
        for impact, title in _TITLES.items()
    ]
    for title, rules in [*groups, (_GATE_TITLE, list(GATE_RULES.values()))]:
        rows = [(code(rule.id), rule.hurts.value, rule.purpose) for rule in rules]
        parts += [f"## {title}", table(("Rule", "Breaks", "Meaning"), rows)]
    return "\n\n".join(parts)
