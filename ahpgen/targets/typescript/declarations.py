"""The views of the files under `src/types/`: interfaces, aliases, enums and constants."""

import json
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeAlias, assert_never

from ahpgen import ir
from ahpgen.ir import Kind, Presence, Primitive
from ahpgen.targets.typescript.expressions import Spelling
from ahpgen.targets.typescript.syntax import alternatives, jsdoc, key, literal, type_key

_INDENT = "  "
_INHERITED_KEYS = (
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"),
    *("toLocaleString", "toString", "valueOf"),
)
_NUMBERS = {Primitive.NUMBER, Primitive.INTEGER, Primitive.NOMINAL_INTEGER}
_UNKNOWN_TAGS = {Kind.STRING: "UnknownString", Kind.NUMBER: "UnknownNumber"}


class Block(NamedTuple):
    """An interface, or the object that holds an enum's members."""

    name: str
    doc: str
    members: list[tuple[str, str, str]]
    """The doc, the key, and the type or value of each."""


class Definition(NamedTuple):
    """A `type` or a `const`."""

    name: str
    doc: str
    value: str
    """With the space or line break that follows the `=`."""


View: TypeAlias = tuple[str, Block | Definition]
"""The shape that the template gives a view, and the view."""


def views(
    each: ir.Constant | ir.Declaration, spelling: Spelling, tags: Container[tuple[str, str]]
) -> list[View]:
    names = spelling.names
    match each:
        case ir.Constant(value=value):
            text = f" {literal(value)}" + " as const" * isinstance(value, list | dict)
            return [("const", Definition(names.constants[each.name], names.doc(each), text))]
        case ir.Struct():
            members = _interface_members(each, spelling, tags)
            return [("interface", Block(names.types[each.name], names.doc(each), members))]
        case ir.Alias():
            doc = names.doc(each, tags=_number_tags(each.type))
            return [_alias(names.types[each.name], doc, spelling.members(each.type))]
        case ir.Union():
            return _union(names.types[each.name], each, spelling)
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            return _enum(names.types[each.name], each, spelling)
        case _:
            assert_never(each)


def _alias(name: str, doc: str, members: list[str]) -> View:
    return "type", Definition(name, doc, alternatives(name, list(dict.fromkeys(members))))


def _number_tags(*types: ir.Type) -> list[str]:
    """`@integer`, if that is true of every number that these types write as `number`."""
    found = {leaf for each in types for leaf in ir.leaves(each)}
    return ["integer"] * (found & _NUMBERS == {Primitive.INTEGER})


def _interface_members(
    struct: ir.Struct, spelling: Spelling, tags: Container[tuple[str, str]]
) -> list[tuple[str, str, str]]:
    members = []
    field_types = []
    for field in struct.fields:
        if isinstance(field.type, ir.EnumSubset) and (struct.name, field.name) in tags:
            # Its union files any other value under the unknown variant.
            types = [*map(literal, field.type.values)]
        else:
            types = spelling.members(field.type)
        if not field.required and field.type is not Primitive.ANY:
            is_optional = field.presence is Presence.OPTIONAL
            types.append(spelling.marker("Absent") if is_optional else "undefined")
            if field.name in _INHERITED_KEYS:
                # What reading it gives when it is absent. Without this, it could not be left out.
                types.append(f"{{}}[{literal(field.name)}]")
        notes = _number_tags(field.type) + ["sensitive"] * field.sensitive
        doc = spelling.names.doc(field, _INDENT, notes)
        members.append((doc, type_key(field.name) + "?" * (not field.required), " | ".join(types)))
        field_types += types
    if not members or struct.extra not in (Primitive.ANY, Primitive.NEVER):
        # TypeScript holds the declared fields to the index signature too.
        extra = dict.fromkeys([*spelling.members(struct.extra), *field_types])
        members.append(("", "[key: string]", " | ".join(extra)))
    return members


def _enum(name: str, enum: ir.Enum, spelling: Spelling) -> list[View]:
    members = [(m.doc, key(m.name), m.value) for m in spelling.names.member_rows(enum, _INDENT)]
    if isinstance(enum, ir.Bitset):
        tags, types = ["bitset", "integer"], ["number"]
    else:
        tags = [] if enum.open else ["exhaustive"]
        types = [value for _, _, value in members] + spelling.unlisted(enum)
    return [
        _alias(name, spelling.names.doc(enum, tags=tags), types),
        ("members", Block(name, jsdoc(f"The known values of `{name}`."), members)),
    ]


def _union(name: str, union: ir.Union, spelling: Spelling) -> list[View]:
    members = [part for member in union.members for part in spelling.members(member)]
    tags = [*_number_tags(*union.members), *_route_tags(union, spelling)]
    if not union.open:
        tags += ["exhaustive"] * (union.tag is not None)
        return [_alias(name, spelling.names.doc(union, tags=tags), members)]
    # An index signature would keep `"key" in value` from narrowing a union that has no tag.
    shapes = ['{ readonly "(unknown)"?: never }'] if union.outlines else []
    tags += ["nonexhaustive"] * bool(union.outlines)
    for switch, outer in _switches(dict(union.routes).get(Kind.OBJECT)):
        if switch.unknown_kinds:
            tag = " | ".join(spelling.marker(_UNKNOWN_TAGS[kind]) for kind in switch.unknown_kinds)
            fields = "; ".join([*outer, f"{type_key(switch.key)}: {tag}"])
            shapes.append(f"{{ {fields}; [key: string]: unknown }}")
    unknown = spelling.names.unknown_variants[union.name]
    about = jsdoc(f"A variant of `{name}` that this version of the protocol does not list.")
    return [
        _alias(name, spelling.names.doc(union, tags=tags), [*members, unknown]),
        _alias(unknown, about, shapes),
    ]


def _route_tags(union: ir.Union, spelling: Spelling) -> Iterator[str]:
    """`@chooses`, for each member that a tag leads to though its own field does not show it."""
    switch, protocol = dict(union.routes).get(Kind.OBJECT), spelling.names.protocol
    if not isinstance(switch, ir.Switch):
        return
    for member in union.members:
        struct = protocol.declaration(member)
        field = struct.find(switch.key) if isinstance(struct, ir.Struct) else None
        if not struct or (field and isinstance(field.type, ir.Literal | ir.EnumSubset)):
            continue
        is_rest = member in ir.members_of(switch.otherwise)
        values = [tag.value for tag, to in switch.cases if (member in ir.members_of(to)) != is_rest]
        listed = protocol.declaration(field.type) if field else None
        if values and not (isinstance(listed, ir.Enum) and len(listed.members) == len(values)):
            rule = json.dumps({switch.key: {"not": values} if is_rest else values})
            # As escapes, these can neither end the comment nor start another tag.
            rule = rule.replace("*", "\\u002a").replace("@", "\\u0040")
            yield f"chooses {spelling.names.types[struct.name]} {rule}"


def _switches(
    dispatch: ir.Dispatch | None, outer: tuple[str, ...] = ()
) -> Iterator[tuple[ir.Switch, tuple[str, ...]]]:
    """Each switch, with the fields that an object has if it gets that far."""
    if isinstance(dispatch, ir.Switch):
        yield dispatch, outer
        tag = type_key(dispatch.key)
        for value, branch in dispatch.cases:
            if isinstance(branch, ir.Switch):
                yield from _switches(branch, (*outer, f"{tag}: {literal(value.value)}"))
        yield from _switches(dispatch.absent, (*outer, f"{tag}?: null"))
        yield from _switches(dispatch.otherwise, outer)
