"""Name the inline members of named unions, so that a union which includes them shares them."""

from collections.abc import Iterator
from dataclasses import replace

from ahpgen.draft import AnyOf, Array, Definition, Exact, Link, Object, Shape, Tuple
from ahpgen.ir import ANY_USAGE, Doc
from ahpgen.passes.links import Shapes, inline_members, is_struct
from ahpgen.passes.member_labels import member_labels
from ahpgen.passes.tags import stated_openness


def name_variants(shapes: Shapes) -> list[Definition]:
    return [each for found in shapes.definitions.values() for each in _split(found, shapes)]


def awaits_variants(alias: Definition, shapes: Shapes) -> bool:
    """An alias of one tagged struct is a union when more variants are plainly to come."""
    if not isinstance(alias.shape, AnyOf | Link):
        return False
    link, *others = set(inline_members(alias.shape)) or [None]
    stated = stated_openness(alias.doc)
    if others or not isinstance(link, Link) or stated is False:
        return False
    struct = shapes.definitions[link.key].shape
    for each in struct.properties if isinstance(struct, Object) else ():
        tag = shapes.resolve(each.shape)
        if isinstance(tag, Exact) and not each.optional and not isinstance(tag.value, bool):
            enum = shapes.definitions.get(tag.enum or "")
            if stated or (enum and enum.doc.has("nonexhaustive")):
                return True
    return False


def _split(union: Definition, shapes: Shapes) -> Iterator[Definition]:
    members = [union.shape]
    if isinstance(union.shape, AnyOf):
        members = list(dict.fromkeys(inline_members(union.shape)))
    if len(members) == 1:
        yield (
            replace(union, shape=AnyOf(tuple(members))) if awaits_variants(union, shapes) else union
        )
        return
    structs = [member for member in members if is_struct(member)]
    suffixes: dict[Shape, str] = dict(zip(structs, member_labels(structs, shapes), strict=True))
    for index, member in enumerate(members):
        if _needs_declaration(member):
            suffix = suffixes.get(member) or ("Map" if isinstance(member, Object) else "List")
            variant = replace(
                union,
                key=f"{union.key} variant {index}",
                name=union.name + suffix,
                shape=member,
                doc=Doc(),
                synthetic=True,
                variant_of=union.key,
                constraints=(),
                usage=ANY_USAGE,
            )
            members[index] = Link(variant.key)
            yield variant
    yield replace(union, shape=AnyOf(tuple(members)))


def _needs_declaration(shape: Shape | None) -> bool:
    match shape:
        case Object(extra=extra):
            return is_struct(shape) or _needs_declaration(shape.any_value or extra)
        case Array(item):
            return _needs_declaration(item)
        case Tuple(items, _, rest):
            return any(map(_needs_declaration, (*items, rest)))
    return isinstance(shape, AnyOf)
