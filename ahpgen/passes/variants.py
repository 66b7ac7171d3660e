"""Name the inline members of named unions, so that a union which includes them shares them."""

from collections.abc import Iterator
from dataclasses import replace

from ahpgen.draft import AnyOf, Array, Definition, Link, Object, Shape, Tuple
from ahpgen.ir import Doc
from ahpgen.passes.names import variant_suffixes
from ahpgen.passes.shapes import Shapes, inline_members, is_struct


def name_variants(shapes: Shapes) -> list[Definition]:
    return [each for found in shapes.definitions.values() for each in _split(found, shapes)]


def _split(union: Definition, shapes: Shapes) -> Iterator[Definition]:
    members = list(dict.fromkeys(inline_members(union.shape)))
    if not isinstance(union.shape, AnyOf) or len(members) == 1:
        yield union
        return
    structs = [member for member in members if is_struct(member)]
    suffixes: dict[Shape, str] = dict(zip(structs, variant_suffixes(structs, shapes), strict=True))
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
            )
            members[index] = Link(variant.key)
            yield variant
    yield replace(union, shape=AnyOf(tuple(members)))


def _needs_declaration(shape: Shape | None) -> bool:
    match shape:
        case Object(extra=extra):
            return is_struct(shape) or _needs_declaration(extra)
        case Array(item):
            return _needs_declaration(item)
        case Tuple(items, _, rest):
            return any(map(_needs_declaration, (*items, rest)))
    return isinstance(shape, AnyOf)
