"""One change that was made in many places, as one row of a report."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from ahpgen.comparison import rules
from ahpgen.comparison.findings import Endpoint, Finding
from ahpgen.wording import some_of

_ENDPOINT_RULES = {
    each.id
    for each in (
        *(rules.OPERATION_ADDED, rules.OPERATION_REMOVED),
        *(rules.METHOD_ADDED, rules.METHOD_REMOVED),
    )
}


@dataclass(frozen=True)
class Row:
    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def message(self) -> str:
        others = [str(each.site) for each in self.findings[1:]]
        return f"{self.first.message} Likewise {some_of(others)}." if others else self.first.message

    @property
    def reaches(self) -> tuple[Endpoint, ...]:
        """In the order of their paths, so that one set has one spelling."""
        found = {endpoint for each in self.findings for endpoint in each.reaches}
        return tuple(sorted(found, key=lambda each: (each.title.split(" ")[1:], each.title)))

    @property
    def is_about_an_endpoint(self) -> bool:
        """An operation or a method came or went."""
        return self.first.rule.id in _ENDPOINT_RULES


def fold(findings: Sequence[Finding], least: int = 2) -> list[Row]:
    """Fold what is said of at least so many places. A reader wants each endpoint by name."""
    alike: dict[Hashable, list[Finding]] = {}
    groups = []
    for each in findings:
        words = each.message.replace(str(each.site), "")
        subject = each.site.name if each.rule.id in _ENDPOINT_RULES else each.site.path[-1:]
        groups.append(alike.setdefault((each.rule, words, subject, each.breaks, each.accepted), []))
        groups[-1].append(each)
    rows = []
    for finding, group in zip(findings, groups, strict=True):
        if len(group) < least:
            rows.append(Row((finding,)))
        elif finding is group[0]:
            rows.append(Row(tuple(group)))
    return rows
