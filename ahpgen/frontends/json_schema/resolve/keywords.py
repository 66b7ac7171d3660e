"""The JSON Schema vocabulary: what each keyword's value must be, and what is done with it."""

from collections.abc import Callable
from typing import Any, NamedTuple

TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")

DEFINITIONS = ("$defs", "definitions")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
CHOICES = ("oneOf", "anyOf")
OBJECT_KEYWORDS = frozenset({"properties", "required", "additionalProperties", "patternProperties"})
ARRAY_KEYWORDS = frozenset({"items", "prefixItems"})
STRUCTURE = OBJECT_KEYWORDS | ARRAY_KEYWORDS | {"const", "enum", "x-nominal-integer"}
"""With `type`, the keywords that say something about a value's shape by themselves."""

ANY_KEY = ("", ".*", "^.*", "^.*$", ".+", "^.+$")
"""The patterns that are read as matching every key."""

LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
BOUNDS = frozenset({*LOWER_BOUNDS, "maximum", "exclusiveMaximum", "maxLength", "maxItems"})

UNCHECKED = frozenset(
    {
        *("pattern", "multipleOf", "uniqueItems", "contains", "minProperties", "maxProperties"),
        *("propertyNames", "dependencies", "dependentRequired", "dependentSchemas", "if", "not"),
        *("unevaluatedProperties", "unevaluatedItems", "patternProperties"),
    }
)
"""Checks that no shape holds, as a rule. They travel beside it, as constraints."""

ASSERTIONS = STRUCTURE | BOUNDS | UNCHECKED | {"type", *CHOICES}
"""The keywords that can refuse a value, but for `allOf` and the references."""

NESTING = OBJECT_KEYWORDS | ARRAY_KEYWORDS | {"allOf", *CHOICES}
CONDITIONS = frozenset({"if", "dependentSchemas", "dependencies"})
OTHER_NESTING = CONDITIONS | {
    *(
        "then",
        "else",
        "not",
        "contains",
        "propertyNames",
        "unevaluatedProperties",
        "unevaluatedItems",
    )
}

MAY_BE_BLANK = frozenset({"title", "description", "format", "properties", "required", *DEFINITIONS})
"""With nothing after it, which YAML reads as null, such a keyword plainly says nothing."""

_NOTES = frozenset(
    {"$schema", "$comment", "examples", "default", "deprecated", "readOnly", "writeOnly"}
    | {"example", "nullable", "discriminator", "externalDocs", "xml", "then", "else"}
    | {"contentEncoding", "contentMediaType"}
)


class Expectation(NamedTuple):
    holds: Callable[[Any], bool]
    description: str


def is_schema(value: object) -> bool:
    return isinstance(value, dict | bool)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_list_of(value: object, holds: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(holds, value))


def _is_type(value: object) -> bool:
    return value in TYPES or (bool(value) and _is_list_of(value, TYPES.__contains__))


_TEXT = Expectation(lambda value: isinstance(value, str), "a string")
_TEXTS = Expectation(lambda value: _is_list_of(value, _TEXT.holds), "a list of strings")
_SCHEMA = Expectation(is_schema, "a schema")
_SCHEMAS = Expectation(lambda value: isinstance(value, list) and bool(value), "a list of schemas")
_TABLE = Expectation(lambda value: isinstance(value, dict), "an object")
_COUNT = Expectation(
    lambda value: is_number(value) and value >= 0 and value == int(value), "a whole number"
)
# Draft 4 wrote an exclusive bound as a flag beside the inclusive one.
_EXCLUSIVE = Expectation(lambda value: isinstance(value, int | float), "a number")

ENUM_NAMES = ("x-enum-varnames", "x-enumNames")
"""As OpenAPI Generator and NSwag spell the names of an enum's values."""

EXPECTED: dict[str, Expectation] = {
    "type": Expectation(_is_type, f"one or more of {', '.join(TYPES)}"),
    "enum": Expectation(lambda value: isinstance(value, list), "a list of values"),
    "items": Expectation(lambda value: isinstance(value, dict | bool | list), "a schema"),
    **dict.fromkeys((*REFERENCES, "$id", "$anchor", "$dynamicAnchor", "x-member-of"), _TEXT),
    **dict.fromkeys(("title", "description", "format"), _TEXT),
    **dict.fromkeys(("required", *ENUM_NAMES, "x-enum-descriptions"), _TEXTS),
    **dict.fromkeys(("x-key-templates", "x-labels"), _TEXTS),
    "x-ending": _SCHEMAS,
    **dict.fromkeys(("additionalProperties", "additionalItems", "not"), _SCHEMA),
    **dict.fromkeys(("allOf", *CHOICES, "prefixItems"), _SCHEMAS),
    **dict.fromkeys((*DEFINITIONS, "properties", "patternProperties", "x-enum-aliases"), _TABLE),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), _COUNT),
    **dict.fromkeys(("minimum", "maximum"), Expectation(is_number, "a number")),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum"), _EXCLUSIVE),
}

_KNOWN = EXPECTED.keys() | UNCHECKED | STRUCTURE | _NOTES


def looks_like_schema(value: object) -> bool:
    """Whether a document that nobody named is a schema, rather than data or a config."""
    if not isinstance(value, dict):
        return False
    if isinstance(dialect := value.get("$schema"), str) and "json-schema.org/" in dialect:
        return True
    for keyword in (*DEFINITIONS, "properties"):
        table = value.get(keyword)
        entries = table.values() if isinstance(table, dict) else ()
        if any(map(_says_something, entries)):
            return True
    if not _says_something(value):
        return False
    if "type" in value and "enum" in value and _is_type(value["type"]):
        return True
    # Tools add keywords of their own, but data has mostly its own keys.
    unknown = [key for key in value if key not in _KNOWN and not key.startswith("x-")]
    known = value.keys() - unknown
    return len(known) >= len(unknown) and (known != {"type"} or not unknown)


def could_be_schema(value: object) -> bool:
    """Whether a document that the user named uses the vocabulary at all."""
    if isinstance(value, dict):
        return not value or not _KNOWN.isdisjoint(value)
    return isinstance(value, bool)


def _says_something(value: object) -> bool:
    telling = ("type", "enum", "allOf", "$ref", "properties", *CHOICES)
    if not isinstance(value, dict):
        return False
    if isinstance(table := value.get("properties"), dict) and not all(
        map(is_schema, table.values())
    ):
        return False
    return "const" in value or any(
        key in value and EXPECTED[key].holds(value[key]) for key in telling
    )
