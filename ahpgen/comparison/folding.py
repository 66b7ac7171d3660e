"""One change that was made in many places, as one row of a report."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from ahpgen.comparison import rules
from ahpgen.comparison.findings import Endpoint, Finding
from ahpgen.wording import some_of

_MOST_ITEMS = 20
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
        message = self.first.message
        items = list(dict.fromkeys(each.item for each in self.findings))
        if len(items) > 1:
            noun = self.first.item.partition(" ")[0]
            labels = [each.partition(" ")[2] for each in items]
            start, _, end = message.rpartition(self.first.item)
            message = f"{start}{noun}s {some_of(labels, _MOST_ITEMS)}{end}"
        _, *others = dict.fromkeys(str(each.site) for each in self.findings)
        return f"{message} Likewise {some_of(others)}." if others else message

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
    """Fold what is said of at least so many places, and then of so many values or members."""
    rows = [Row((each,)) for each in findings]
    return _merged(_merged(rows, _beside_the_site, least), _beside_the_item, least)


def _beside_the_site(row: Row) -> Hashable:
    finding = row.first
    # A reader wants each endpoint that came or went by name.
    subject = finding.site.name if row.is_about_an_endpoint else finding.site.path[-1:]
    return finding.message.replace(str(finding.site), ""), subject


def _beside_the_item(row: Row) -> Hashable:
    sites = tuple(each.site.name for each in row.findings)
    return row.first.message.replace(row.first.item, ""), sites


def _merged(rows: Sequence[Row], words: Callable[[Row], Hashable], least: int) -> list[Row]:
    """Rows of one verdict that have the same `words` become one, in the place of the first."""
    keys = [(row.first.rule, row.first.breaks, row.first.accepted, words(row)) for row in rows]
    alike: dict[Hashable, list[Row]] = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        alike[key].append(row)
    merged = []
    for key, row in zip(keys, rows, strict=True):
        if len(alike[key]) < least:
            merged.append(row)
        elif row is alike[key][0]:
            merged.append(Row(tuple(found for each in alike[key] for found in each.findings)))
    return merged
