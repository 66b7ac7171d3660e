"""The version gate: does the protocol's version say what its changes require?"""

from collections.abc import Iterator, Sequence

from semver import Version

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.facts import version_constant, with_actions
from ahpgen.comparison.findings import Finding, Site
from ahpgen.wording import count


def _parse(text: str | None) -> Version | None:
    return Version.parse(text) if text and Version.is_valid(text) else None


def _next_breaking(version: Version) -> Version:
    """The first release that may break this one, which for `2.0.0-beta.1` is `2.0.0` itself."""
    base = Version(version.major) if version.major else Version(0, version.minor)
    if version.prerelease and version.finalize_version() == base:
        return base
    return base.bump_major() if base.major else base.bump_minor()


def allows_breaks(old: ir.Protocol, new: ir.Protocol) -> bool:
    before, after = _parse(old.version), _parse(new.version)
    if before is None or after is None:
        return False
    return after > before and after.finalize_version() >= _next_breaking(before)


def check_version(
    old: ir.Protocol, new: ir.Protocol, findings: Sequence[Finding]
) -> Iterator[Finding]:
    breaks = [f for f in findings if f.rule.impact is rules.Impact.WIRE and f.accepted is None]
    old, new = with_actions(old, new), with_actions(new, old)
    known = {action.tag for action in old.actions}
    actions = [each for each in new.actions if each.tag not in known and each.structs and old.types]
    before, after = _parse(old.version), _parse(new.version)
    constant = version_constant(new)
    site = Site(constant.name, constant.span) if constant else None
    if site is None and new.apis and new.version:
        site = Site("info.version", new.apis[0].span)

    if before and after and site:
        if after < before:
            message = f"The version went down from {before} to {after}."
            yield Finding(rules.VERSION_DECREASED, site, message)
        elif breaks and not allows_breaks(old, new):
            first = _next_breaking(before)
            needed = (
                f"later than {before}"
                if first == before.finalize_version()
                else f"{first} or later"
            )
            needed += f" for {count(len(breaks), 'wire break')}"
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
        since = _parse(action.since)
        if action.since is None:
            message = f"The new action {tag} has no `@since` version."
            yield Finding(rules.ACTION_SINCE_MISSING, place, message)
        elif not since or (before and since <= before) or (after and _is_later(since, after)):
            wanted = "a version" + (f" after {before}" if before else "")
            wanted += f" and no later than {site}, which is {after}" if after else ""
            message = (
                f"The new action {tag} has {code(f'@since {action.since}')}, but needs {wanted}."
            )
            yield Finding(rules.ACTION_SINCE_WRONG, place, message)


def _is_later(since: Version, current: Version) -> bool:
    """A pre-release may already name the release that it leads to."""
    return since > current and since != current.finalize_version()
