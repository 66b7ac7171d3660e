"""The version gate: does the protocol's version say what its changes require?"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.compat import rules
from ahpgen.compat.facts import version_constant, with_actions
from ahpgen.compat.findings import Finding, Site
from ahpgen.wording import count

_NUMBER = "(0|[1-9][0-9]{0,17})"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str | None) -> "Version | None":
        found = _VERSION.fullmatch(text or "")
        return cls(*map(int, found.groups())) if found else None

    @property
    def next_breaking(self) -> "Version":
        return Version(self.major + 1, 0, 0) if self.major else Version(0, self.minor + 1, 0)

    def __str__(self) -> str:
        return ".".join(map(str, self))


def allows_breaks(old: ir.Protocol, new: ir.Protocol) -> bool:
    before, after = Version.parse(old.version), Version.parse(new.version)
    return bool(before and after and after >= before.next_breaking)


def check_version(
    old: ir.Protocol, new: ir.Protocol, findings: Sequence[Finding]
) -> Iterator[Finding]:
    breaks = [f for f in findings if f.rule.impact is rules.Impact.WIRE and f.accepted is None]
    old, new = with_actions(old, new), with_actions(new, old)
    known = {action.tag for action in old.actions}
    actions = [each for each in new.actions if each.tag not in known and each.structs and old.types]
    before, after = Version.parse(old.version), Version.parse(new.version)
    constant = version_constant(new)
    site = Site(constant.name, constant.span) if constant else None

    if before and after and site:
        if after < before:
            message = f"The version went down from {before} to {after}."
            yield Finding(rules.VERSION_DECREASED, site, message)
        elif breaks and not allows_breaks(old, new):
            needed = f"{before.next_breaking} or later for {count(len(breaks), 'wire break')}"
            yield Finding(
                rules.VERSION_NOT_BUMPED, site, f"{site} is {after}, but must be {needed}."
            )
    elif breaks or (site and before):
        which, text = ("old", old.version) if after else ("new", new.version)
        problem = f"has the version {code(text)}" if text else "has no `PROTOCOL_VERSION`"
        message = f"The {which} source {problem}, but the gate needs `MAJOR.MINOR.PATCH`."
        yield Finding(rules.VERSION_INVALID, site or breaks[0].site, message)

    for action in actions:
        struct = new.types[action.structs[0]]
        place, tag = Site(struct.name, struct.span), code(action.tag)
        since = Version.parse(action.since)
        if action.since is None:
            message = f"The new action {tag} has no `@since` version."
            yield Finding(rules.ACTION_SINCE_MISSING, place, message)
        elif not since or (before and since <= before) or (after and since > after):
            wanted = "a version" + (f" after {before}" if before else "")
            wanted += f" and no later than {site}, which is {after}" if after else ""
            message = (
                f"The new action {tag} has {code(f'@since {action.since}')}, but needs {wanted}."
            )
            yield Finding(rules.ACTION_SINCE_WRONG, place, message)
