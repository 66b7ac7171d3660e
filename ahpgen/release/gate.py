"""The version gate: does the protocol's version say what its changes require?"""

from collections.abc import Iterator, Sequence

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Finding, Site
from ahpgen.comparison.handlers.actions import with_actions
from ahpgen.comparison.handlers.constants import version_constant
from ahpgen.release.versions import Version, parse_version
from ahpgen.wording import count


def _version(protocol: ir.Protocol) -> Version | None:
    return parse_version(protocol.version, lenient=version_constant(protocol) is None)


def _site(protocol: ir.Protocol) -> Site | None:
    """Where the version is stated."""
    if constant := version_constant(protocol):
        return Site(constant.name, constant.span)
    stating = (each for each in protocol.apis if protocol.version and each.version)
    return next((Site("info.version", each.span) for each in stating), None)


def allows_breaks(old: ir.Protocol, new: ir.Protocol) -> bool:
    before, after = _version(old), _version(new)
    return before is not None and after is not None and after.may_break(before)


def check_version(
    old: ir.Protocol, new: ir.Protocol, findings: Sequence[Finding]
) -> Iterator[Finding]:
    breaks = [f for f in findings if f.rule.impact is rules.Impact.WIRE and f.accepted is None]
    yield from _check_bump(old, new, breaks)
    old, new = with_actions(old, new), with_actions(new, old)
    known = {action.tag for action in old.actions}
    for action in new.actions if old.types else ():
        if action.tag not in known and action.structs:
            yield from _check_since(action, old, new)


def _check_bump(old: ir.Protocol, new: ir.Protocol, breaks: Sequence[Finding]) -> Iterator[Finding]:
    before, after = _version(old), _version(new)
    site = _site(new)
    if not (before and after and site):
        if breaks or (site and before):
            which, text = ("old", old.version) if after else ("new", new.version)
            problem = "has neither a `PROTOCOL_VERSION` nor an `info.version`"
            if text:
                problem = f"has the version {code(text)}"
            message = (
                f"The {which} source {problem}, but the gate needs `MAJOR.MINOR.PATCH` or a date."
            )
            yield Finding(rules.VERSION_INVALID, site or breaks[0].site, message)
    elif type(before) is not type(after):
        if breaks:
            message = f"The gate cannot tell whether {new.version} comes after {old.version}."
            yield Finding(rules.VERSION_INVALID, site, message)
    elif before.is_after(after):
        message = f"The version went down from {old.version} to {new.version}."
        yield Finding(rules.VERSION_DECREASED, site, message)
    elif breaks and not after.may_break(before):
        needed = f"{before.needed_for_a_break} for {count(len(breaks), 'wire break')}"
        message = f"{site} is {new.version}, but must be {needed}."
        yield Finding(rules.VERSION_NOT_BUMPED, site, message)


def _check_since(action: ir.Action, old: ir.Protocol, new: ir.Protocol) -> Iterator[Finding]:
    struct = new.types[action.structs[0]]
    site = Site(struct.name, struct.span)
    tag = code(action.tag)
    if action.since is None:
        message = f"The new action {tag} has no `@since` version."
        yield Finding(rules.ACTION_SINCE_MISSING, site, message)
        return
    before, after = _version(old), _version(new)
    since = parse_version(action.since)
    is_too_early = since and before and not since.is_after(before)
    is_too_late = since and after and since.is_after(after) and not after.leads_to(since)
    if not since or is_too_early or is_too_late:
        wanted = f"a version after {old.version}" if before else "a version"
        if after:
            wanted += f" and no later than {_site(new)}, which is {new.version}"
        message = f"The new action {tag} has {code(f'@since {action.since}')}, but needs {wanted}."
        yield Finding(rules.ACTION_SINCE_WRONG, site, message)
