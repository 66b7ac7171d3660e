"""Work out, for an open union with no tag, which objects resemble a member and which are new."""

from collections.abc import Sequence

from ahpgen import ir

_FEWEST_WITH_ONE_TO_SPARE = 3
"""With fewer required keys, what is left of an object that lacks one says too little."""


def outlines(members: Sequence[ir.Type], protocol: ir.Protocol) -> tuple[ir.Outline, ...]:
    required = {member: _required_keys(member, protocol) for member in members}
    found = []
    for member, keys in required.items():
        shared = {key for other, theirs in required.items() if other != member for key in theirs}
        own = tuple(key for key in keys if key not in shared)
        if not own or len(keys) < _FEWEST_WITH_ONE_TO_SPARE:
            found.append(ir.Outline(member, keys))
        elif len(own) == 1:
            # Without its one key of its own, it has only what a new member may well share.
            found.append(ir.Outline(member, own, tuple(key for key in keys if key in shared)))
        else:
            found.append(ir.Outline(member, (), keys))
    return tuple(found)


def _required_keys(member: ir.Type, protocol: ir.Protocol) -> tuple[str, ...]:
    struct = protocol.declaration(member)
    fields = struct.fields if isinstance(struct, ir.Struct) else ()
    return tuple(field.name for field in fields if field.required)
