"""What the members of a union are called, and the facts about its routes that languages share."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.naming import Scope, pascal_case

UNKNOWN_VARIANT = "Unknown"


class Step(NamedTuple):
    """A switch, and the way that an object takes: `case`, `absent`, `otherwise` or `unknown`."""

    switch: ir.Switch
    branch: str
    tags: list[ir.Scalar]


Path = tuple[Step, ...]


def variant_names(union: ir.Union) -> list[str]:
    """A distinct PascalCase name for each member of a union, none of them `UNKNOWN_VARIANT`."""
    prefix = pascal_case(union.name)
    scope = Scope([UNKNOWN_VARIANT], fold=str.casefold)
    names = []
    for label in map(_label, union.members):
        short = label.removeprefix(prefix)
        name = short if short[:1].isupper() else label
        names.append(scope.claim(name, label, name + "Value"))
    return names


def member_label(member: ir.Type) -> str:
    """Tells a member from the others, in any revision of its union."""
    if isinstance(member, ir.TupleOf):
        return f"[{', '.join(map(member_label, member.items))}]"
    if isinstance(member, ir.Literal):
        return repr(member.value)
    return member.name if isinstance(member, ir.Ref) else _label(member)


def _label(type_: ir.Type) -> str:
    match type_:
        case ir.Primitive():
            return "Integer" if type_ is ir.Primitive.NOMINAL_INTEGER else pascal_case(type_.value)
        case ir.Literal(value):
            label = pascal_case(value if type(value) is str else f"{value}".replace("-", "Minus"))
            return label if label[0].isalpha() else f"Value{label}"
        case ir.Ref(name) | ir.EnumSubset(name):
            label = pascal_case(name)
            return label if label[0].isalpha() else f"Type{label}"
        case ir.ArrayOf(item):
            return _label(item) + "List"
        case ir.MapOf(value):
            return _label(value) + "Map"
        case ir.TupleOf():
            return "Tuple"
        case ir.Nullable(inner):
            return _label(inner)
        case _:
            assert_never(type_)


def is_constant(member: ir.Type) -> bool:
    """Whether a member has only one value."""
    return member is ir.Primitive.NULL or isinstance(member, ir.Literal)


def text_tag(union: ir.Union) -> str | None:
    """The key that a union's objects are told apart by, if its values are all strings."""
    switch = union.switch
    return switch.key if switch and all(type(t.value) is str for t, _ in switch.cases) else None


def tags_by_member(union: ir.Union) -> Mapping[ir.Type, list[ir.Scalar]]:
    """The values of the first tag that lead to each member."""
    found: dict[ir.Type, list[ir.Scalar]] = {member: [] for member in union.members}
    for tag, to in union.switch.cases if union.switch else ():
        for member in ir.members_of(to):
            found[member].append(tag.value)
    return found


def fallbacks(switch: ir.Switch) -> list[tuple[str, ir.Dispatch]]:
    named = (("absent", switch.absent), ("otherwise", switch.otherwise))
    return [(name, dispatch) for name, dispatch in named if dispatch]


def required_keys(protocol: ir.Protocol, member: ir.Type) -> list[str]:
    """The keys without which a member of a `BestFit` need not be tried."""
    struct = protocol.declaration(member)
    return [f.name for f in struct.fields if f.required] if isinstance(struct, ir.Struct) else []


def paths(
    dispatch: ir.Dispatch | None, merged: bool = False, path: Path = ()
) -> Iterator[tuple[ir.Dispatch, Path]]:
    """A dispatch and all those below it, each with the steps that lead to it.

    A step has one tag, or if they are `merged`, all those that lead the same way.
    """
    yield from [(dispatch, path)] if dispatch else ()
    if isinstance(dispatch, ir.Switch) and dispatch.cases:
        steps: dict[object, tuple[ir.Dispatch, Step]] = {}
        for tag, to in dispatch.cases:
            _, step = steps.setdefault(to if merged else tag, (to, Step(dispatch, "case", [])))
            step.tags.append(tag.value)
        steps |= {name: (to, Step(dispatch, name, [])) for name, to in fallbacks(dispatch)}
        for to, step in steps.values():
            yield from paths(to, merged, (*path, step))


def member_paths(union: ir.Union, merged: bool = False) -> dict[ir.Type, list[Path]]:
    """Each way in which tags lead to each member."""
    found: dict[ir.Type, list[Path]] = {member: [] for member in union.members}
    for to, path in paths(union.switch, merged):
        for member in () if isinstance(to, ir.Switch) and to.cases else ir.members_of(to):
            found.setdefault(member, []).append(path)
    return found
