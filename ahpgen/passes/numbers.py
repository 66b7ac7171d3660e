"""Decide what each `number` is, from the tags where it is written and the config's convention."""

from dataclasses import replace
from typing import cast

from ahpgen.draft import AnyOf, Definition, Object, Property, Shape, map_parts, parts_of
from ahpgen.ir import Primitive
from ahpgen.options import ReadOptions

_FRACTIONAL = ("float", "double")
_SCALARS = (Primitive.STRING, Primitive.NUMBER, Primitive.BOOLEAN)


def resolve_numbers(definitions: list[Definition], options: ReadOptions) -> list[Definition]:
    untagged = Primitive.NOMINAL_INTEGER if options.numbers == "integer" else Primitive.NUMBER

    def meaning_in(holder: Definition | Property) -> Primitive:
        if holder.doc.has("integer"):
            return Primitive.INTEGER
        formats = (each.schema.get("format") for each in holder.constraints)
        return Primitive.NUMBER if any(each in _FRACTIONAL for each in formats) else untagged

    def resolved(shape: Shape, number: Primitive) -> Shape:
        if shape is Primitive.NUMBER:
            return number
        is_any_scalar = isinstance(shape, AnyOf) and all(it in shape.members for it in _SCALARS)
        if is_any_scalar and number is Primitive.NOMINAL_INTEGER:
            number = Primitive.NUMBER  # It stands for a setting or the like, which may be 0.7.
        if not isinstance(shape, Object):
            return map_parts(shape, lambda inner: resolved(inner, number))
        properties = tuple(
            replace(each, shape=resolved(each.shape, meaning_in(each))) for each in shape.properties
        )
        others = map_parts(replace(shape, properties=()), lambda inner: resolved(inner, number))
        return replace(cast(Object, others), properties=properties)

    return [
        replace(each, shape=resolved(each.shape, meaning_in(each)))
        if options.numbers == "integer" or _has_integer_tag(each)
        else each
        for each in definitions
    ]


def _has_integer_tag(definition: Definition) -> bool:
    return definition.doc.has("integer") or any(
        each.doc.has("integer")
        for part in parts_of(definition.shape)
        if isinstance(part, Object)
        for each in part.properties
        if each.doc.tags
    )
