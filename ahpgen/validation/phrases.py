"""jsonschema's errors in our own words. Its messages quote whole values, secrets included."""

import json
from collections.abc import Sequence
from typing import Any

from jsonschema import ValidationError

from ahpgen import ir
from ahpgen.validation.checker import Fault
from ahpgen.validation.quick import KINDS
from ahpgen.wording import count, did_you_mean

_LONGEST_SHOWN = 48
_MOST_LISTED = 6
_NUMBER_LIMITS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "more than",
    "exclusiveMaximum": "less than",
}
_SIZE_LIMITS = {
    "minLength": ("at least", "character"),
    "maxLength": ("at most", "character"),
    "minItems": ("at least", "item"),
    "maxItems": ("at most", "item"),
}


class Phrases:
    def __init__(self, protocol: ir.Protocol) -> None:
        structs = (each for each in protocol.types.values() if isinstance(each, ir.Struct))
        # By name alone, so that a secret stays hidden in an object of the wrong shape too.
        self._secret_keys = {f.name for struct in structs for f in struct.fields if f.sensitive}

    def fault(self, error: ValidationError) -> Fault:
        path = tuple(error.absolute_path)
        expected: Any = error.validator_value
        value: Any = error.instance
        match keyword := str(error.validator):
            case "required":
                keys = "key" if len(expected) == 1 else "keys"
                return Fault(path, f"missing required {keys} {', '.join(map(_json, expected))}")
            case "misspelt":
                return Fault(path, f"expected the key {_json(expected)}", at_key=True)
            case "unknown key":
                hint = f"Did you mean `{expected}`?" if expected else ""
                return Fault(path, "unknown key", hint, at_key=True)
            case "type":
                names = [expected] if isinstance(expected, str) else expected
                is_fraction = "integer" in names and type(value) is float
                got = "a fraction" if is_fraction else _kind(value)
                return Fault(path, f"expected {_either([*map(_with_article, names)])}, got {got}")
            case "items":
                schema: Any = error.schema
                most = count(len(schema.get("prefixItems", ())), "item")
                return Fault(path, f"expected at most {most}, got {len(value)}")
            case "not":
                return Fault(path, "no value is allowed here")
        if keyword in _SIZE_LIMITS:
            limit, unit = _SIZE_LIMITS[keyword]
            return Fault(path, f"expected {limit} {count(expected, unit)}, got {len(value)}")
        return self._wrong_value(path, keyword, expected, value)

    def _wrong_value(
        self, path: tuple[str | int, ...], keyword: str, expected: Any, value: Any
    ) -> Fault:
        """The only faults that quote a value: a short scalar where a tag or a number belongs."""
        hidden = (
            not self._secret_keys.isdisjoint(path)
            or isinstance(value, dict | list)
            or len(_json(value)) > _LONGEST_SHOWN
        )
        got = "another value" if hidden else _json(value)
        if keyword in _NUMBER_LIMITS:
            return Fault(path, f"expected {_NUMBER_LIMITS[keyword]} {expected}, got {got}")
        if keyword == "bits":
            return Fault(path, f"expected only the flags of {expected}, got {got}")
        choices = [expected] if keyword == "const" else expected
        if len(choices) <= _MOST_LISTED:
            return Fault(path, f"expected {_either([*map(_json, choices)])}, got {got}")
        hint = "" if hidden else did_you_mean(str(value), map(str, choices))
        return Fault(path, f"expected one of {len(choices)} known values, got {got}", hint)


def _kind(value: Any) -> str:
    return _with_article(KINDS[type(value)])


def _with_article(kind: str) -> str:
    return "null" if kind == "null" else f"{'an' if kind[0] in 'aio' else 'a'} {kind}"


def _either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(choices[:-1]), *choices[-1:]))) or "no value"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
