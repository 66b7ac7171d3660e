"""Which keywords of a schema are in force under its draft, and which of those cannot be applied.

A schema that names no draft may use the keywords of any.
"""

from collections.abc import Iterator
from typing import Any

from ahpgen.diagnostics import Report, Span
from ahpgen.frontends.json_schema.resolve.keywords import (
    ASSERTIONS,
    EXPECTED,
    REFERENCES,
    Expectation,
    is_number,
    is_schema,
)
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile

_AFTER_DRAFT_7 = (
    *("dependentRequired", "dependentSchemas", "minContains", "maxContains", "prefixItems"),
    *("unevaluatedItems", "unevaluatedProperties", "$dynamicRef", "$recursiveRef"),
)
_FIRST_DRAFT = {
    **dict.fromkeys(("const", "contains", "propertyNames"), 6),
    "if": 7,
    **dict.fromkeys(_AFTER_DRAFT_7, 2019),
}
REFUSING = ASSERTIONS | {"allOf", "additionalItems", *REFERENCES}


def _is_table_of_rules(table: object) -> bool:
    if not isinstance(table, dict):
        return False
    lists = (rule for rule in table.values() if isinstance(rule, list))
    return all(map(EXPECTED["required"].holds, lists))


# What the front end leaves unchecked, since no shape depends on it.
_ALSO_EXPECTED = {
    "pattern": EXPECTED["title"],
    "multipleOf": Expectation(lambda step: is_number(step) and step > 0, "a number above 0"),
    "uniqueItems": Expectation(lambda flag: isinstance(flag, bool), "true or false"),
    **dict.fromkeys(("then", "else"), EXPECTED["not"]),
    **dict.fromkeys(
        ("minProperties", "maxProperties", "minContains", "maxContains"), EXPECTED["minItems"]
    ),
    **dict.fromkeys(
        ("dependencies", "dependentRequired", "dependentSchemas"),
        Expectation(_is_table_of_rules, "an object of schemas or of lists of keys"),
    ),
}


def in_force(node: Node, report: Report) -> dict[str, Any]:
    """What its draft leaves without effect gets a warning, as its author meant something by it."""
    keywords = node.keywords
    ignored: dict[str, str] = {}
    if "$ref" in keywords and _reference_stands_alone(node.file):
        beside = (keywords.keys() | node.hidden) & REFUSING - {"$ref", "type"}
        ignored = dict.fromkeys(sorted(beside), "beside `$ref` in this draft")
        keywords = {"$ref": keywords["$ref"]}
    elif draft := node.file.old_draft:
        later = (each for each in keywords if _FIRST_DRAFT.get(each, 0) > draft)
        ignored = dict.fromkeys(later, f"in draft {draft}")
        keywords = {key: value for key, value in keywords.items() if key not in ignored}
    for keyword, where in ignored.items():
        span = node.span(keyword, key=True)
        report.warning(f"`{keyword}` has no effect {where}", span, kind=where)
    return keywords


def malformed(node: Node, keywords: dict[str, Any]) -> Iterator[tuple[str, Span]]:
    if not is_schema(node.value):
        yield "this is not a schema", node.span()
    wrong = {key: EXPECTED[key] for key in node.malformed if key in REFUSING}
    for keyword, value in keywords.items():
        if keyword in _ALSO_EXPECTED and not _ALSO_EXPECTED[keyword].holds(value):
            wrong[keyword] = _ALSO_EXPECTED[keyword]
    for keyword, expectation in wrong.items():
        yield f"`{keyword}` must be {expectation.description}", node.span(keyword)


def warn_of_own_meta_schema(file: SchemaFile, report: Report) -> None:
    stated = "" if file.format else file.root.text("$schema")
    if stated and "//json-schema.org/" not in stated:
        message = "`$schema` names no draft, so the vocabularies that it sets are not followed"
        report.warning(message, file.root.span("$schema"))


def _reference_stands_alone(file: SchemaFile) -> bool:
    if file.format == "openapi":
        return str(file.root.raw["openapi"]).startswith("3.0")
    return bool(file.format or file.old_draft)
