"""What the members of a union are called, and the facts about its routes that languages share."""

from collections.abc import Iterator, Mapping
from typing import assert_never

from ahpgen import ir
from ahpgen.ir import Primitive
from ahpgen.naming import Scope, pascal_case

UNKNOWN_VARIANT = "Unknown"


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
        case Primitive():
            return "Integer" if type_ is Primitive.NOMINAL_INTEGER else pascal_case(type_.value)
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


def tag_switch(union: ir.Union) -> ir.Switch | None:
    """How a union's objects are first told apart, if that is by a tag."""
    route = dict(union.routes).get(ir.Kind.OBJECT)
    return route if isinstance(route, ir.Switch) else None


def text_tag(union: ir.Union) -> str | None:
    """The key that a union's objects are told apart by, if its values are all strings."""
    switch = tag_switch(union)
    return union.tag if switch and all(type(t.value) is str for t, _ in switch.cases) else None


def tags_by_member(union: ir.Union) -> Mapping[ir.Type, list[ir.Scalar]]:
    """The values of the first tag that lead to each member."""
    found: dict[ir.Type, list[ir.Scalar]] = {member: [] for member in union.members}
    for tag, to in switch.cases if (switch := tag_switch(union)) else ():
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


def _switches(protocol: ir.Protocol) -> Iterator[ir.Switch]:
    unions = (each for each in protocol.types.values() if isinstance(each, ir.Union))
    pending = [to for each in unions for _, to in each.routes]
    while pending:
        if isinstance(switch := pending.pop(), ir.Switch):
            yield switch
            pending += (to for _, to in (*switch.cases, *fallbacks(switch)))


def tag_fields(protocol: ir.Protocol) -> dict[tuple[str, str], list[ir.Scalar]]:
    """The tag values that lead to a struct, by its name and the key, unless any value does."""
    found: dict[tuple[str, str], list[ir.Scalar]] = {}
    catch_alls = set()
    for switch in _switches(protocol):
        for tag, to in (*switch.cases, (None, switch.otherwise)):
            for each in filter(None, map(protocol.declaration, ir.members_of(to))):
                if tag:
                    found.setdefault((each.name, switch.key), []).append(tag.value)
                else:
                    catch_alls.add((each.name, switch.key))
    return {place: values for place, values in found.items() if place not in catch_alls}
