"""Words and places for what jsonschema finds wrong with a config."""

import json
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from ahpgen.config.schema import TARGET_SETTINGS, Schema
from ahpgen.diagnostics import Diagnostic
from ahpgen.documents import Document
from ahpgen.wording import did_you_mean

_TYPE_WORDS = {
    "object": "a mapping of keys to values",
    "array": "a list",
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
}


def schema_faults(settings: Any, schema: Schema, document: Document) -> Iterator[Diagnostic]:
    for error in Draft202012Validator(dict(schema)).iter_errors(settings):
        yield from _explain(error, document)


def _explain(error: ValidationError, document: Document) -> Iterator[Diagnostic]:
    path = list(error.absolute_path)
    keys = ".".join(step for step in path if isinstance(step, str))
    subject = f"`{keys}`" if keys else "the config"
    if path and isinstance(path[-1], int):
        subject = f"each item of {subject}"
    span = document.span(path)
    value: Any = error.instance
    rule: Any = error.validator_value
    schema: Any = error.schema
    keyword: Any = error.validator
    match keyword:
        case "additionalProperties":
            known = schema["properties"]
            for key in (key for key in value if key not in known):
                hint = did_you_mean(key, known) or f"The keys here are {', '.join(known)}."
                yield Diagnostic(
                    f"unknown key `{key}`", document.span([*path, key], key=True), hint
                )
        case "required":
            unknown = [key for key in value if key not in schema["properties"]]
            for key in (key for key in rule if key not in value):
                # A misspelling of it is reported already.
                if not any(did_you_mean(other, [key]) for other in unknown):
                    yield Diagnostic(f"{subject} has no `{key}`", span, "Add that key.")
        case "enum":
            choices = [str(choice) for choice in rule]
            hint = did_you_mean(value, choices) if isinstance(value, str) else ""
            if value in choices:
                hint = "Take away the quotes."
            wanted = choices[0] if len(choices) == 1 else f"one of {', '.join(choices)}"
            yield Diagnostic(f"{subject} must be {wanted}, not {_describe(value)}", span, hint)
        case "type":
            names = [rule] if isinstance(rule, str) else rule
            wanted = " or ".join(_TYPE_WORDS.get(name, name) for name in names)
            message = f"{subject} must be {wanted}, not {_describe(value)}"
            yield Diagnostic(message, span, _type_hint(value, names))
        case "minItems" | "pattern" if not value:
            yield Diagnostic(f"{subject} must not be empty", span)
        case "pattern":
            hint = f"It must match {rule}" if keys.partition(".")[0] in TARGET_SETTINGS else ""
            yield Diagnostic(f"{subject} cannot be {_describe(value)}", span, hint)
        case _:
            yield Diagnostic(f"{subject}: {error.message}", span)


def _type_hint(value: Any, wanted: list[str]) -> str:
    if "string" in wanted and isinstance(value, int | float):
        return "Put it in quotes."
    return f"Write [{value}]." if "array" in wanted and isinstance(value, str) else ""


def _describe(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return "empty" if value is None else json.dumps(value, ensure_ascii=False)[:80]
