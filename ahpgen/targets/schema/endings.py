"""The items that end a tuple. JSON Schema counts only from the start, so lengths are listed."""

from collections.abc import Callable

from ahpgen import ir
from ahpgen.targets.schema.routing import Schema, wire_rule

MOST_MIDDLE_ITEMS = 16


def ending(tuple_: ir.TupleOf, schema_of: Callable[[ir.Type], Schema]) -> Schema:
    """Exact up to `MOST_MIDDLE_ITEMS`. In a longer array, the last items are only looked for."""
    start = len(tuple_.items)
    longest = tuple_.least + MOST_MIDDLE_ITEMS

    def placed(types: list[ir.Type]) -> list[Schema | bool]:
        return [*[True] * start, *map(schema_of, types[start:])]

    exact = [
        {"minItems": length, "maxItems": length, "prefixItems": placed(tuple_.positions(length))}
        for length in range(tuple_.least, longest + 1)
    ]
    longer = {
        "minItems": longest + 1,
        "prefixItems": placed(tuple_.positions(longest + 1)[: -len(tuple_.last)]),
        "allOf": [{"contains": schema_of(each)} for each in tuple_.last],
    }
    return {
        "x-ending": [schema_of(each) for each in (tuple_.middle, *tuple_.last) if each],
        "allOf": [wire_rule({"anyOf": [*exact, longer, {"not": {"type": "array"}}]})],
    }
