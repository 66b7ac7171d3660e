"""HTTP operations, each with the types that the flattener makes of its shapes."""

from dataclasses import replace

from ahpgen import ir
from ahpgen.draft import Definition, Object
from ahpgen.naming import pascal_case
from ahpgen.passes.flatten import Flattener, Site


def operation(definition: Definition, flattener: Flattener) -> ir.Operation:
    assert definition.operation and isinstance(definition.shape, Object)
    types: dict[ir.Type, ir.Type] = {}
    for slot in definition.shape.properties:
        site = Site(pascal_case(f"{definition.name} {slot.name}"), definition, slot.span, ir.NO_DOC)
        types[ir.Ref(slot.name)] = flattener.type_of(slot.shape, site)
    return replace(
        definition.operation.map_types(types.__getitem__),
        file=flattener.places.file(definition.path),
        module=flattener.places.module(definition.path),
        doc=definition.doc,
        deprecated=definition.doc.get("deprecated"),
    )
