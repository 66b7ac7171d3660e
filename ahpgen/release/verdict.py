"""Judge a comparison: whom to protect, accepted breaks, the version gate, and when a run fails."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ahpgen.comparison.findings import Finding, worst_first
from ahpgen.comparison.rules import GATE_RULES, Impact
from ahpgen.config.model import AcceptedBreak, Config
from ahpgen.diagnostics import Diagnostic
from ahpgen.ir import Peer
from ahpgen.release.gate import allows_breaks, check_version
from ahpgen.release.revisions import Revision

PROTECTED: Mapping[str, frozenset[Peer]] = {
    "clients": frozenset({Peer.CLIENT}),
    "hosts": frozenset({Peer.HOST}),
    "both": frozenset(Peer),
}


@dataclass(frozen=True)
class Verdict:
    old: Revision
    new: Revision
    findings: Sequence[Finding]
    gate: Sequence[Finding] | None
    """The version gate's findings, if it ran."""
    line: Impact | None
    """The mildest class that fails the run."""
    protect: str
    is_announced: bool
    """The gate ran, and the new version allows breaks."""
    warnings: tuple[Diagnostic, ...]

    def fails(self, finding: Finding) -> bool:
        if self.line is None or finding.accepted is not None:
            return False
        return finding.rule.id in GATE_RULES or (
            not self.is_announced and finding.rule.impact.rank <= self.line.rank
        )

    @property
    def failed(self) -> bool:
        return any(map(self.fails, [*self.findings, *(self.gate or ())]))

    def revision(self, finding: Finding) -> Revision:
        return self.old if finding.site.old else self.new

    def spares(self, finding: Finding) -> bool:
        """Whether it breaks only those who are not protected."""
        return _spares(finding, self.protect)


def judge(
    old: Revision,
    new: Revision,
    changes: Sequence[Finding],
    config: Config,
    *,
    line: Impact | None = Impact.WIRE,
    gate: bool = False,
) -> Verdict:
    used: set[AcceptedBreak] = set()

    def marked(finding: Finding) -> Finding:
        entries = _accepting(finding, config.accepted)
        used.update(entries)
        reasons = dict.fromkeys(" ".join(each.reason.split()) for each in entries)
        return replace(finding, accepted=" ".join(reasons)) if entries else finding

    findings = worst_first(marked(_classed(each, config)) for each in changes)
    faults = [marked(each) for each in check_version(old.protocol, new.protocol, findings)]
    unused = (_unused(each) for each in config.accepted if each not in used)
    return Verdict(
        old=old,
        new=new,
        findings=findings,
        gate=faults if gate else None,
        line=line,
        protect=config.protect,
        is_announced=gate and allows_breaks(old.protocol, new.protocol),
        warnings=tuple(dict.fromkeys([*old.warnings, *new.warnings, *unused])),
    )


def _spares(finding: Finding, protect: str) -> bool:
    return bool(finding.breaks) and finding.breaks.isdisjoint(PROTECTED[protect])


def _classed(finding: Finding, config: Config) -> Finding:
    rule = finding.rule
    impact = Impact(config.rule_classes.get(rule.id, rule.impact))
    if impact is Impact.WIRE and _spares(finding, config.protect):
        # What is gone from the wire is gone from the models, whoever is protected.
        impact = Impact.CODE if rule.section == "removed" else Impact.COMPATIBLE
    return finding if impact is rule.impact else replace(finding, rule=replace(rule, impact=impact))


def _accepting(finding: Finding, accepted: Sequence[AcceptedBreak]) -> list[AcceptedBreak]:
    """An entry for the finding's site, or else entries for all the endpoints that it reaches."""
    entries = [each for each in accepted if each.has_rule(finding.rule.id)]
    if own := [each for each in entries if each.is_at(finding.site.name)]:
        return own
    found: dict[AcceptedBreak, None] = {}
    for endpoint in finding.reaches if entries else ():
        naming = [each for each in entries if any(map(each.is_at, endpoint))]
        if not naming:
            return []
        found.update(dict.fromkeys(naming))
    return list(found)


def _unused(entry: AcceptedBreak) -> Diagnostic:
    return Diagnostic(
        f"nothing matches the accepted `{entry.rule}` at `{entry.at}`",
        hint="Take it out of `diff.accept` once the break is released.",
        severity="warning",
    )
