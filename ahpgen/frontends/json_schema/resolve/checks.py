"""What is wrong with one schema's keywords, and which of them the models do not enforce."""

import json
from collections.abc import Iterator

from ahpgen.diagnostics import UNENFORCED, Diagnostic, Report
from ahpgen.frontends.json_schema.resolve.keywords import EXPECTED, UNCHECKED, is_schema
from ahpgen.frontends.json_schema.resolve.nodes import Node

_NO_DEMAND: dict[str, tuple[object, ...]] = {
    "propertyNames": (True, {}, {"type": "string"}),
    "uniqueItems": (False,),
    "minProperties": (0,),
    "not": (True, False, {}),  # The shape is "no value", or all values pass.
    **dict.fromkeys(("unevaluatedProperties", "unevaluatedItems"), (True, {})),
    **dict.fromkeys(("patternProperties", "dependencies"), ({},)),
    **dict.fromkeys(("dependentRequired", "dependentSchemas"), ({},)),
}


def faults(node: Node) -> Iterator[Diagnostic]:
    if not is_schema(node.value):
        yield Diagnostic(
            f"expected a schema, found {_brief(node.value)}",
            node.span(),
            'A schema is an object such as {"type": "string"}, or true or false.',
        )
    for keyword, value in node.malformed.items():
        message = f"`{keyword}` must be {EXPECTED[keyword].description}, not {_brief(value)}"
        yield Diagnostic(message, node.span(keyword), _hint(keyword, value), kind=f"`{keyword}`")
    if hidden := [keyword for keyword in node.hidden if keyword != "type" and keyword in node.raw]:
        since = "draft 2019-09" if node.file.old_draft else "OpenAPI 3.1"
        yield Diagnostic(
            f"`{hidden[0]}` has no effect beside `$ref` before {since}",
            node.span(hidden[0], key=True),
            "To apply both, put the reference in an `allOf`.",
            "warning",
            kind="beside `$ref`",
        )


def unenforced(node: Node) -> list[str]:
    return [
        keyword
        for keyword, value in node.keywords.items()
        if keyword in UNCHECKED and value not in _NO_DEMAND.get(keyword, ())
    ]


def warn_unenforced(node: Node, keyword: str, report: Report) -> None:
    report.warning(
        f"`{keyword}` is not checked by the generated models by default",
        node.span(keyword, key=True),
        "It is applied by `strict=True` in Python, the bundles, `validate` and `diff`.",
        kind=UNENFORCED + keyword,
    )


def _hint(keyword: str, value: object) -> str:
    if keyword == "required" and isinstance(value, bool):
        return "List the property's name in the `required` of the object that has it."
    if keyword == "type" and (value is None or (isinstance(value, list) and None in value)):
        return 'Write "null" in quotes.'
    return "Correct it, or leave the type out with `exclude` in the config."


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:37]}..."
