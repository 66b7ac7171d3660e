"""The words that set an inline type apart, and ways to fit them into a name of limited length."""

from collections.abc import Iterator, Sequence
from itertools import combinations, dropwhile

from ahpgen import ir
from ahpgen.naming import pascal_case, words

MAX_LENGTH = 60

_JOINTS = ("Of", "And", "Or", "With", "Without")
_MOST_DETAILS = 4


def container_label(type_: ir.Type) -> str:
    if isinstance(type_, ir.Nullable):
        return container_label(type_.inner)
    if isinstance(type_, ir.MapOf):
        return "Value"
    return "Item" if isinstance(type_, ir.ArrayOf | ir.TupleOf) else ""


def member_label(union: ir.Declaration, member: ir.Type, protocol: ir.Protocol) -> str:
    """A member's tag, or else a key that only it has."""
    struct = protocol.declaration(member)
    if not isinstance(union, ir.Union) or not isinstance(struct, ir.Struct):
        return "Value"
    if (field := struct.find(union.tag or "")) and (tag := field.fixed):
        enum = protocol.types.get(tag.enum or "")
        members = enum.members if isinstance(enum, ir.Enum) else ()
        names = (each.name for each in members if each.value == tag.value)
        return pascal_case(next(names, str(tag.value)))
    return own_key_label(union, struct, protocol) or "Object"


def own_key_label(union: ir.Union, member: ir.Declaration, protocol: ir.Protocol) -> str:
    """For a key that only this member has, or else that only it requires."""
    found = [_keys(protocol.declaration(each)) for each in union.members]
    for is_required in (False, True):
        for key, required in _keys(member).items():
            uses = sum(key in each and each[key] >= is_required for each in found)
            if uses == 1 and required >= is_required:
                return f"With{pascal_case(key)}"
    return ""


def differences(own: ir.Declaration, rival: ir.Declaration) -> list[str]:
    """Labels for the keys that a struct has or requires and its rival does not, or the reverse."""
    mine = _keys(own)
    theirs = _keys(rival)
    more = [key for key, required in mine.items() if required > theirs.get(key, -1)]
    labels = [f"With{pascal_case(key)}" for key in more[:_MOST_DETAILS]]
    pairs = [first + second.replace("With", "And", 1) for first, second in combinations(labels, 2)]
    fewer = [f"Without{pascal_case(key)}" for key in theirs if mine and key not in mine]
    return [*labels, *pairs, *fewer[:_MOST_DETAILS]]


def _keys(found: ir.Declaration | None) -> dict[str, bool]:
    """The keys that a struct can have, and whether it must."""
    fields = found.fields if isinstance(found, ir.Struct) else ()
    return {each.name: each.required for each in fields if each.type is not ir.Primitive.NEVER}


def joined(name: str, label: str) -> str:
    """`Package` and `PackageVersion` give `PackageVersion`."""
    before = words(name)
    after = words(label)
    for size in range(min(len(before), len(after) - 1), 0, -1):
        if before[-size:] == after[:size]:
            return name + "".join(after[size:])
    return name + label


def shortenings(trail: Sequence[str], room: int) -> Iterator[str]:
    """Names from a type's name and the labels that lead from it, best first. There is always one.

    What a label repeats goes first, then the labels in the middle, then the start of the name.
    Rather than lose half of that, the last label loses its own start.
    """
    root, *labels = trail
    routes = [(root, *labels[start:]) for start in range(len(labels))] or [(root,)]
    for route in routes:
        if len(name := "".join(route)) <= room:
            yield name
        if len(name := "".join(_without_echoes(route))) <= room:
            yield name
    trimmed = [_trimmed(_without_echoes(route), room) for route in reversed(routes)]
    if len("".join(_without_echoes(routes[-1]))) - len(trimmed[0]) <= len(root) // 2:
        yield trimmed[0]
    last = words(labels[-1]) if any(labels[-1:]) else ()
    for start in range(1, len(last) // 2 + 1):
        if len(name := root + "".join(last[start:])) <= room and len(last) - start > 1:
            yield name
    yield from trimmed


def _trimmed(found: list[str], room: int) -> str:
    while found[1:] and (len("".join(found)) > room or not _can_start(found[0])):
        del found[0]
    return "".join(found)


def _can_start(word: str) -> bool:
    return word[0].isupper() and word not in _JOINTS


def _without_echoes(route: Sequence[str]) -> list[str]:
    """The words, less those at the start of a label that were said before. The last word stays."""
    said = list(words(route[0]))
    for number, label in enumerate(route[1:], 2):
        found = words(label) if label else ()
        joint = found[:1] if found[1:] and found[0] in _JOINTS else ()
        rest = list(dropwhile(said.__contains__, found[len(joint) :]))
        if rest or number == len(route):
            said += [*joint, *(rest or found[-1:])]
    return said
