"""Building and taking apart schema rules, each of which is a small JSON Schema of its own."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ahpgen.ir import Kind, SchemaRule, SchemaRules

BOUND_KEYWORDS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)

KEYWORD_KINDS: Mapping[str, Kind] = {
    keyword: kind
    for kind, keywords in {
        Kind.NUMBER: "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
        Kind.STRING: "minLength maxLength pattern",
        Kind.ARRAY: "minItems maxItems uniqueItems contains minContains maxContains items "
        "prefixItems unevaluatedItems",
        Kind.OBJECT: "minProperties maxProperties propertyNames dependentRequired dependentSchemas "
        "required properties patternProperties additionalProperties unevaluatedProperties",
    }.items()
    for keyword in keywords.split()
}
"""The one type of JSON value that a keyword says anything about. Others apply to every value."""

# These three stand for the fields of `Constraints` with the same names.
ONE_OF = "x-one-of"
UNTYPED = "x-untyped"
UNLISTED = "x-unlisted"
UNCHECKED = "x-unchecked"
"""Holds a constraint that cannot be applied here, as when a reference in it leads nowhere."""
EXACT = "x-exact"
"""Holds a rule of `Constraints.exact`."""
NOTES = frozenset({"format", ONE_OF, UNTYPED, UNLISTED, UNCHECKED, EXACT})
"""Keywords that refuse nothing here, though a change to one may matter to a peer."""

HOLDS_ONE = frozenset(
    {"items", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "contains"}
    | {"propertyNames", "not", "if", "then", "else", UNCHECKED, EXACT}
)
HOLDS_LIST = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
HOLDS_TABLE = frozenset({"properties", "patternProperties", "dependentSchemas"})

DEFS = "#/$defs/"
"""What a `$ref` has before the name of an entry of `SchemaRule.referenced`."""
COPY_SUFFIX = ".exact"


def copy_name(name: str) -> str:
    """The entry that is a copy of the source of the type of this name, if there is one."""
    return re.sub(r"[^\w.-]", "_", name.removesuffix(COPY_SUFFIX), flags=re.ASCII) + COPY_SUFFIX


def of_items(inner: Iterable[SchemaRule], after: int = 0) -> SchemaRules:
    """Rules on an array's items, less the first `after`, as constraints on the array."""
    skipped = {"prefixItems": [True] * after} if after else {}
    return tuple(replace(each, schema={"items": each.schema, **skipped}) for each in inner)


def of_position(inner: Iterable[SchemaRule], index: int) -> SchemaRules:
    skipped = [True] * index
    return tuple(replace(each, schema={"prefixItems": [*skipped, each.schema]}) for each in inner)


def of_values(
    inner: Iterable[SchemaRule], keys: Iterable[str] = (), patterns: Iterable[str] = ()
) -> SchemaRules:
    """Rules on an object's values, but for those of these keys, as ones on the object."""
    skipped = known_keys(keys, patterns)
    return tuple(
        replace(each, schema={"additionalProperties": each.schema, **skipped}) for each in inner
    )


def known_keys(keys: Iterable[str], patterns: Iterable[str] = ()) -> dict[str, Any]:
    """The keywords that exempt keys from `additionalProperties`, and say nothing else."""
    tables = {"properties": keys, "patternProperties": patterns}
    found = {keyword: dict.fromkeys(names, True) for keyword, names in tables.items()}
    return {keyword: table for keyword, table in found.items() if table}


def or_null(constraints: Iterable[SchemaRule]) -> SchemaRules:
    """The same constraints, with null passing each."""
    return tuple(map(_or_null, constraints))


def _or_null(rule: SchemaRule) -> SchemaRule:
    if rule.keyword == EXACT:
        return replace(rule, schema={EXACT: {"anyOf": [rule.schema[EXACT], {"type": "null"}]}})
    if passes_null(rule):
        return rule
    return replace(rule, schema={"anyOf": [rule.schema, {"type": "null"}]})


def passes_null(constraint: SchemaRule) -> bool:
    return constraint.keyword in KEYWORD_KINDS or constraint.keyword in NOTES


def either(options: Sequence[SchemaRules]) -> SchemaRules:
    """What holds of a value that meets all the constraints of at least one option."""
    shared = tuple(each for each in options[0] if all(each in option for option in options))
    rests = [[each for each in option if each not in shared] for option in options]
    others = [each for rest in rests for each in rest]
    if not others:
        return shared
    referenced = max((each.referenced for each in others), key=len)
    branches = [all_of([each.schema for each in rest]) for rest in rests]
    return (*shared, SchemaRule({"anyOf": branches}, others[0].span, referenced))


def all_of(schemas: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {"allOf": list(schemas)} if len(schemas) > 1 else next(iter(schemas), {})


def subschemas(schema: Any) -> Iterator[Any]:
    """The schemas directly inside one."""
    for keyword, value in schema.items() if isinstance(schema, dict) else ():
        if keyword in HOLDS_ONE:
            yield value
        elif keyword in HOLDS_LIST:
            yield from value
        elif keyword in HOLDS_TABLE:
            yield from value.values()


def reached(constraints: Iterable[SchemaRule]) -> dict[str, Any]:
    """The `$defs` that these constraints need."""
    found: dict[str, Any] = {}
    pending = [(each.schema, each.referenced) for each in constraints if each.referenced]
    while pending:
        schema, referenced = pending.pop()
        name = schema.get("$ref", "").removeprefix(DEFS) if isinstance(schema, dict) else ""
        if name and name not in found:
            found[name] = referenced[name]
            pending.append((found[name], referenced))
        pending += ((inner, referenced) for inner in subschemas(schema))
    return found


def standalone(constraint: SchemaRule) -> dict[str, Any]:
    """A whole schema in draft 2020-12, for a validator."""
    definitions = reached([constraint])
    return {**constraint.schema, "$defs": definitions} if definitions else constraint.schema
