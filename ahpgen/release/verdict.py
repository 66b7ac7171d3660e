"""Judge a comparison: accepted breaks, the version gate and the line at which a run fails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ahpgen.comparison.compare import compare
from ahpgen.comparison.findings import Finding
from ahpgen.comparison.rules import GATE_RULES, Impact
from ahpgen.config.model import AcceptedBreak
from ahpgen.release.gate import allows_breaks, check_version
from ahpgen.release.revisions import Revision


@dataclass(frozen=True)
class Verdict:
    old: Revision
    new: Revision
    findings: Sequence[Finding]
    gate: Sequence[Finding] | None
    """The version gate's findings, if it ran."""
    line: Impact | None
    """The mildest class that fails the run."""
    unused: Sequence[AcceptedBreak]

    def fails(self, finding: Finding) -> bool:
        if self.line is None or finding.accepted is not None:
            return False
        is_covered = self.gate is not None and allows_breaks(self.old.protocol, self.new.protocol)
        return finding.rule.id in GATE_RULES or (
            not is_covered and finding.rule.impact.rank <= self.line.rank
        )

    @property
    def failed(self) -> bool:
        return any(map(self.fails, [*self.findings, *(self.gate or ())]))

    def revision(self, finding: Finding) -> Revision:
        return self.old if finding.site.old else self.new


def judge(
    old: Revision,
    new: Revision,
    accepted: Sequence[AcceptedBreak] = (),
    *,
    line: Impact | None = Impact.WIRE,
    gate: bool = False,
    changes: Sequence[Finding] | None = None,
) -> Verdict:
    """`changes` default to those between the two protocols alone, with no target in mind."""
    reasons = {(each.rule, each.at): " ".join(each.reason.split()) for each in accepted}

    def marked(finding: Finding) -> Finding:
        return replace(finding, accepted=reasons.get((finding.rule.id, finding.site.name)))

    findings = list(
        map(marked, compare(old.protocol, new.protocol) if changes is None else changes)
    )
    faults = list(map(marked, check_version(old.protocol, new.protocol, findings)))
    used = {(each.rule.id, each.site.name) for each in findings + faults}
    unused = [each for each in accepted if (each.rule, each.at) not in used]
    return Verdict(old, new, findings, faults if gate else None, line, unused)
