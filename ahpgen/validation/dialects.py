"""jsonschema's validators, with the few keywords that we need to behave differently.

They read more regular expressions, divide decimals exactly, and give each error its own key.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from jsonschema import Draft3Validator, ValidationError, validators

_Errors: TypeAlias = Iterator[ValidationError]
_Schema: TypeAlias = dict[str, Any]

_NEVER: _Schema = {"not": {}}


class UnreadablePattern(Exception):
    def __init__(self, pattern: object, reason: str) -> None:
        super().__init__(f"the pattern `{pattern}` cannot be read: {reason}")


def matches(pattern: str, text: str) -> bool:
    return _searcher(pattern)(text) is not None


@cache
def _searcher(pattern: str) -> Callable[[str], object]:
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns of `[[` and of `--`.
            return re.compile(pattern).search
    except (re.error, OverflowError):
        # It has what JavaScript has and `re` lacks, such as `\p{L}` and `(?<name>...)`.
        import regex

        try:
            return regex.compile(pattern).search
        except regex.error as error:
            raise UnreadablePattern(pattern, str(error)) from None


@cache
def dialect(draft: Any, *, nullable: bool = False, dropped: frozenset[str] = frozenset()) -> Any:
    """A draft's validator class. With `nullable`, it knows OpenAPI 3.0's keyword of that name.

    The references that are `dropped` count as absent.
    """
    keywords: dict[str, Callable[..., _Errors]] = {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
    }
    if draft is not Draft3Validator:
        keywords |= {"properties": _properties, "multipleOf": _multiple_of}

    def nullable_type(validator: Any, types: Any, value: Any, schema: _Schema) -> _Errors:
        if value is not None or True not in (schema.get("nullable"), schema.get("x-nullable")):
            yield from draft.VALIDATORS["type"](validator, types, value, schema)

    def reference(validator: Any, to: str, value: Any, schema: _Schema) -> _Errors:
        if to not in dropped:
            yield from draft.VALIDATORS["$ref"](validator, to, value, schema)

    if dropped:
        keywords["$ref"] = reference
    if nullable:
        keywords["type"] = nullable_type
    return validators.extend(draft, keywords)  # type: ignore[no-untyped-call]


def _pattern(_validator: Any, pattern: str, value: Any, _: _Schema) -> _Errors:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("")


def _multiple_of(_validator: Any, step: float, value: Any, _: _Schema) -> _Errors:
    # In binary, 19.99 is no multiple of 0.01.
    if type(value) in (int, float) and Fraction(repr(value)) % Fraction(repr(step)):
        yield ValidationError("")


def _properties(validator: Any, properties: _Schema, value: Any, _: _Schema) -> _Errors:
    for key in value if isinstance(value, dict) else ():
        if key in properties:
            yield from _descend(validator, value, key, properties[key])


def _pattern_properties(validator: Any, patterns: _Schema, value: Any, _: _Schema) -> _Errors:
    for key in value if isinstance(value, dict) else ():
        for pattern, schema in patterns.items():
            if matches(pattern, key):
                yield from _descend(validator, value, key, schema)


def _additional_properties(validator: Any, rule: Any, value: Any, owner: _Schema) -> _Errors:
    keys = undeclared(value, owner) if isinstance(value, dict) else []
    if rule is False and keys:
        yield ValidationError("")
    elif isinstance(rule, dict):
        for key in keys:
            yield from _descend(validator, value, key, rule)


def undeclared(value: dict[str, Any], schema: _Schema) -> list[str]:
    declared, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    others = (key for key in value if key not in declared)
    return [key for key in others if not any(matches(pattern, key) for pattern in patterns)]


def _descend(validator: Any, value: dict[str, Any], key: str, schema: Any) -> _Errors:
    # jsonschema gives the error of a `false` schema no path.
    errors: _Errors = validator.descend(value[key], _NEVER if schema is False else schema, path=key)
    return errors
