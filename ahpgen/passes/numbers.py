"""Decide what each `number` is, from the tags where it is written and the config's convention."""

from dataclasses import replace

from ahpgen.draft import AnyOf, Array, Definition, Object, Property, Shape, Tuple, parts_of
from ahpgen.ir import Doc, Primitive
from ahpgen.options import ReadOptions

_SCALARS = (Primitive.STRING, Primitive.NUMBER, Primitive.BOOLEAN)


def resolve_numbers(definitions: list[Definition], options: ReadOptions) -> list[Definition]:
    untagged = Primitive.NOMINAL_INTEGER if options.numbers == "integer" else Primitive.NUMBER

    def resolved(shape: Shape, doc: Doc) -> Shape:
        match shape:
            case Primitive.NUMBER if doc.has("integer"):
                return Primitive.INTEGER
            case Primitive.NUMBER if doc.get("format") not in ("float", "double"):
                return untagged
            case Array(item):
                return Array(resolved(item, doc))
            case AnyOf(members):
                if all(each in members for each in _SCALARS):
                    # It stands for any scalar, such as a setting, which may well be 0.7.
                    doc = Doc(tags=(("format", "float"), *doc.tags))
                return replace(shape, members=tuple(resolved(member, doc) for member in members))
            case Tuple(items, required, rest, middle, last):
                items, last = (tuple(resolved(item, doc) for item in row) for row in (items, last))
                rest, middle = (each and resolved(each, doc) for each in (rest, middle))
                return Tuple(items, required, rest, middle, last)
            case Object():
                return resolved_object(shape, doc)
        return shape

    def resolved_object(shape: Object, doc: Doc) -> Object:
        return replace(
            shape,
            properties=tuple(map(field, shape.properties)),
            extra=shape.extra and resolved(shape.extra, doc),
            keyed=tuple(replace(each, shape=resolved(each.shape, doc)) for each in shape.keyed),
            any_value=shape.any_value and resolved(shape.any_value, doc),
            variants=tuple(resolved_object(each, doc) for each in shape.variants),
        )

    def field(source: Property) -> Property:
        shape = resolved(source.shape, source.doc)
        return source if shape is source.shape else replace(source, shape=shape)

    return [
        replace(each, shape=resolved(each.shape, each.doc))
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
