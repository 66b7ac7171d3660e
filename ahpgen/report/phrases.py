"""What every format of the report says in the same words."""

from ahpgen.comparison.findings import Finding
from ahpgen.comparison.rules import Impact
from ahpgen.release.verdict import Verdict
from ahpgen.wording import count

TITLES = {
    Impact.WIRE: "Breaks the wire",
    Impact.CODE: "Breaks only generated code",
    Impact.COMPATIBLE: "Compatible",
}
GATE_TITLE = "Version gate"


def of_class(verdict: Verdict, impact: Impact) -> list[Finding]:
    return [each for each in verdict.findings if each.rule.impact is impact]


def summary(verdict: Verdict) -> str:
    wire, in_code, compatible = (len(of_class(verdict, impact)) for impact in Impact)
    parts = [count(wire, "wire break"), count(in_code, "code break")]
    text = f"{', '.join(parts)}, {count(compatible, 'compatible change')}"
    if accepted := sum(each.accepted is not None for each in verdict.findings):
        text += f" ({accepted} accepted)"
    text = f"{text}." if verdict.findings else "No changes."
    if verdict.gate is None:
        return text
    passes = all(each.accepted is not None for each in verdict.gate)
    return f"{text} The version gate {'passes' if passes else 'fails'}."


def victims(verdict: Verdict, finding: Finding) -> str:
    return f"{finding.victims} (not protected)" if verdict.spares(finding) else finding.victims
