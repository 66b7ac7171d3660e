"""A verdict as text, as JSON, as Markdown for a pull request, or as GitHub's annotations."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ahpgen.backend.markdown import code, table, visible
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.folding import Row, fold
from ahpgen.comparison.rules import GATE_RULES, RULES, Impact
from ahpgen.release.verdict import Verdict
from ahpgen.report.markdown import markdown
from ahpgen.report.phrases import GATE_TITLE, TITLES, of_class, summary, victims
from ahpgen.wording import some_of

JSON_VERSION = 1

_FOLDED_FROM = 5
"""Up to here, a line for each place is still short, and an editor can jump to each."""


def _remarks(verdict: Verdict, row: Row) -> str:
    finding = row.first
    remarks = f" Breaks {victims(verdict, finding)}." if finding.breaks else ""
    titles = [each.title for each in row.reaches]
    if titles and set(titles) != {each.site.type for each in row.findings}:
        remarks += f" Reaches {some_of([code(each) for each in titles], 2)}."
    return remarks if finding.accepted is None else f"{remarks} Accepted: {finding.accepted}"


def _place(verdict: Verdict, finding: Finding) -> str:
    span = finding.site.span
    return f"{verdict.revision(finding).file(span)}:{span.line}:{span.column}"


def _class(finding: Finding) -> str:
    return "gate" if finding.rule.id in GATE_RULES else finding.rule.impact.value


def _text(verdict: Verdict) -> Iterator[str]:
    for row in fold([*verdict.findings, *(verdict.gate or ())], _FOLDED_FROM):
        each = row.first
        line = f"{_place(verdict, each)}: {_class(each)}: {row.message}{_remarks(verdict, row)}"
        yield visible(f"{line} [{each.rule.id}]").replace("\n", "\\n")
    yield summary(verdict)


def _json(verdict: Verdict) -> Iterator[str]:
    def entry(finding: Finding) -> dict[str, Any]:
        site = finding.site
        revision = verdict.revision(finding)
        reaches = [{"endpoint": each.title, "name": each.name} for each in finding.reaches]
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
            **({"reaches": reaches} if reaches else {}),
        }

    document = {
        "version": JSON_VERSION,
        "old": {"source": verdict.old.label, "version": verdict.old.protocol.version},
        "new": {"source": verdict.new.label, "version": verdict.new.protocol.version},
        "protect": verdict.protect,
        "failed": verdict.failed,
        "counts": {impact.value: len(of_class(verdict, impact)) for impact in Impact},
        "findings": list(map(entry, [*verdict.findings, *(verdict.gate or ())])),
        "warnings": [each.message for each in verdict.warnings],
    }
    yield json.dumps(document, indent=2)


def _github(verdict: Verdict) -> Iterator[str]:
    for each in [*(verdict.gate or ()), *verdict.findings]:
        span = each.site.span
        message = each.message + _remarks(verdict, Row((each,)))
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
    yield summary(verdict)


def _from_workspace(file: str) -> str:
    """Annotations name files from the checkout's root, wherever the step runs."""
    path = Path(os.path.abspath(file))
    workspace = os.environ.get("GITHUB_WORKSPACE")
    is_inside = workspace and path.is_relative_to(workspace)
    return path.relative_to(workspace or "").as_posix() if is_inside else file


def _escape(text: str, also: str = "") -> str:
    return "".join(f"%{ord(each):02X}" if each in f"%\r\n{also}" else each for each in text)


FORMATS: Mapping[str, Callable[[Verdict], Iterator[str]]] = {
    "text": _text,
    "json": _json,
    "markdown": markdown,
    "github": _github,
}


def rule_reference() -> str:
    """The page `docs/diff-rules.md`."""
    introduction = (
        "Each finding of [`ahpgen diff`](diff.md) ends in the id of one of these rules. Use it to\n"
        "[accept a break](diff.md#accepting-a-break), or to change the rule's class. Whether old\n"
        "senders are clients or hosts depends on [where a type is used](diff.md#reading-a-finding)."
        "\n`ahpgen diff --rules` prints this page."
    )
    parts = ["# Diff rules", introduction]
    groups = [
        (title, [rule for rule in RULES.values() if rule.impact is impact])
        for impact, title in TITLES.items()
    ]
    for title, rules in [*groups, (GATE_TITLE, list(GATE_RULES.values()))]:
        rows = [(code(rule.id), rule.hurts.value, rule.purpose) for rule in rules]
        parts += [f"## {title}", table(("Rule", "Breaks", "Meaning"), rows)]
    return "\n\n".join(parts)
