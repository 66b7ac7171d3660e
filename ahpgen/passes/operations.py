"""HTTP operations, from the tables that a front end makes of them."""

from collections.abc import Iterator, Sequence

from ahpgen import ir
from ahpgen.diagnostics import Span
from ahpgen.draft import Definition, Object, Property, Shape
from ahpgen.naming import pascal_case
from ahpgen.passes.flatten import Flattener, Site


def operation(table: Definition, flattener: Flattener) -> ir.Operation:
    def part(row: Property) -> ir.Part:
        site = Site(pascal_case(f"{table.name} {row.name}"), table, row.span, ir.NO_DOC)
        types = ((it.name, flattener.type_of(it.shape, site)) for it in _rows(row.shape))
        return ir.Part(name=row.name, types=tuple(types), required=not row.optional, span=row.span)

    assert table.endpoint
    request, responses = (tuple(map(part, _rows(side.shape))) for side in _rows(table.shape))
    return ir.Operation(
        name=table.name,
        file=flattener.file(table.path),
        span=table.span,
        doc=table.doc,
        deprecated=table.doc.get("deprecated"),
        route=table.endpoint.route,
        sender=table.endpoint.sender,
        request=request,
        responses=responses,
    )


def carried_by(operations: Sequence[ir.Operation]) -> Iterator[tuple[ir.Type, Span]]:
    for part in (part for each in operations for part in (*each.request, *each.responses)):
        yield from ((type_, part.span) for _, type_ in part.types)


def _rows(shape: Shape) -> tuple[Property, ...]:
    assert isinstance(shape, Object)
    return shape.properties
