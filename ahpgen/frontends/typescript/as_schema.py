"""A type as a JSON Schema, for an override of one. It has no source to evaluate operators in."""

from collections.abc import Callable
from typing import Any

from ahpgen.diagnostics import Diagnostic, InputError, Span
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.overrides import parse_override
from ahpgen.options import ReadOptions

_TYPES = ("string", "number", "boolean", "null", "object")
_HINT = "Use scalars, literals, unions, arrays, tuples, objects, `Record` and the file's own names."


def override_as_schema(key: str, options: ReadOptions, find: Callable[[str], Any]) -> Any:
    """`find` gives the schema that a name stands for, or `None`. Raises `InputError`."""
    node, place = parse_override(key, options)

    def refuse(message: str, span: Span = place) -> InputError:
        return InputError(Diagnostic(message, span, _HINT))

    def schema(part: nodes.TypeNode) -> Any:
        match part:
            case nodes.Keyword(name) if name in _TYPES:
                return {"type": name}
            case nodes.Keyword("any" | "unknown"):
                return {}
            case nodes.Keyword("never"):
                return {"not": {}}
            case nodes.Constant(value):
                return {"const": value}
            case nodes.UnionNode(members):
                return {"anyOf": list(map(schema, members))}
            case nodes.IntersectionNode(members):
                return {"allOf": list(map(schema, members))}
            case nodes.ArrayNode(item) | nodes.Reference(("Array",), _, (item,)):
                return {"type": "array", "items": schema(item)}
            case nodes.Reference(("Record",), _, (nodes.Keyword("string"), item)):
                return {"type": "object", "additionalProperties": schema(item)}
            case nodes.Reference(parts, span, (), None):
                if (found := find(".".join(parts))) is None:
                    raise refuse(f"cannot find the type `{'.'.join(parts)}`", span)
                return found
            case nodes.TupleNode(elements) if not any(each.spread for each in elements):
                return {
                    "type": "array",
                    "prefixItems": [schema(each.type) for each in elements],
                    "minItems": sum(not each.optional for each in elements),
                    "items": False,
                }
            case nodes.ObjectNode(members):
                return record(members)
            case nodes.Invalid(message):
                raise refuse(message)
        raise refuse(f"the override of `{key}` has a type that a schema cannot take")

    def record(members: tuple[nodes.Member, ...]) -> Any:
        found: dict[str, Any] = {"type": "object", "properties": {}, "required": []}
        for member in members:
            match member:
                case nodes.Field(nodes.Constant(name), type_, optional):
                    found["properties"][str(name)] = schema(type_)
                    found["required"] += [] if optional else [str(name)]
                case nodes.IndexSignature(nodes.Keyword("string"), value):
                    found["additionalProperties"] = schema(value)
                case _:
                    raise refuse(f"the override of `{key}` has a member that is not JSON")
        return found

    return schema(node)
