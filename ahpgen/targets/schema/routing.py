"""What a union's `anyOf` needs beyond its members, so that it follows tags as the decoders do."""

from typing import Any, TypeAlias

from ahpgen import ir
from ahpgen.backend.unions import Path, Step, paths

Schema: TypeAlias = dict[str, Any]


def wire_rule(schema: Schema) -> Schema:
    """Mark a branch as ours and not the source's, so that reading it back adds no type."""
    return {**schema, "x-wire-rule": True}


def unknown_variants(union: ir.Union) -> list[Schema]:
    """A branch for each tag that may have a value which no member knows, or one for no tag."""
    branches = []
    if union.outlines:
        alike = [{"required": keys} for each in union.outlines for keys in each.key_sets()]
        note = "A variant that resembles no member known here."
        branches.append(wire_rule({"description": note, "type": "object", "not": {"anyOf": alike}}))
    for end, path in paths(union.switch, merged=True):
        if isinstance(end, ir.Switch) and end.unknown_kinds:
            tests = _passing((*path, Step(end, "unknown", [])))
            note = f"A variant whose `{end.key}` is not known here."
            branches.append(wire_rule({"description": note, "type": "object", **tests}))
    return branches


def guards(union: ir.Union, protocol: ir.Protocol) -> dict[ir.Type, Schema]:
    """The tags that lead to each member, for those whose own schema would also take others.

    Without them, a known tag with a bad body could pass as a member that has no tag.
    """
    found = {}
    for member, every in _ways(union).items():
        fields = (protocol.find_field(member, step.switch.key) for path in every for step in path)
        if not all(each and isinstance(each.type, ir.Literal) for each in fields):
            options = [*map(_passing, every)]
            found[member] = wire_rule({"anyOf": options} if len(options) > 1 else options[0])
    return found


def _ways(union: ir.Union) -> dict[ir.Type, list[Path]]:
    found: dict[ir.Type, list[Path]] = {member: [] for member in union.members}
    for end, path in paths(dict(union.routes).get(ir.Kind.OBJECT), merged=True):
        if not (isinstance(end, ir.Switch) and end.cases):
            for member in ir.members_of(end):
                found[member] += ((*path, *more) for more in _past_keys(end, member))
    return found


def _past_keys(dispatch: ir.Dispatch | None, member: ir.Type) -> list[Path]:
    """The ways to a member past the keys that rule it out. Its schema has those that it needs."""
    if not isinstance(dispatch, ir.Switch) or member not in ir.members_of(dispatch.absent):
        return [()]
    later = _past_keys(dispatch.absent, member)
    without = [(Step(dispatch, "absent", []), *each) for each in later]
    if member not in ir.members_of(dispatch.otherwise):
        return without
    return later if later == [()] else [(Step(dispatch, "otherwise", []),), *without]


def _passing(path: Path) -> Schema:
    required = [step.switch.key for step in path if step.branch != "absent"]
    properties = {step.switch.key: _test(step) for step in path}
    return {"properties": properties, **({"required": required} if required else {})}


def _test(step: Step) -> Schema:
    if step.branch in ("case", "absent"):
        return {"enum": step.tags} if step.tags else {"type": "null"}
    known = [tag.value for tag, _ in step.switch.cases]
    if step.branch == "otherwise":
        return {"not": {"enum": [*known, None]}}
    kinds = [kind.value for kind in step.switch.unknown_kinds]
    return {"type": kinds if len(kinds) > 1 else kinds[0], "not": {"enum": known}}
