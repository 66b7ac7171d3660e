"""The JSON Schema of `ahpgen.yaml`, and a quick way to tell that a config meets it."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ahpgen.targets import TARGETS

Schema: TypeAlias = Mapping[str, Any]

CONFIG_VERSION = 1


def _section(properties: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


_TEXT: Schema = {"type": "string", "pattern": r"^[^\x00]+$"}
_TEXTS: Schema = {"type": ["array", "string"], "items": _TEXT, "pattern": _TEXT["pattern"]}
_ACCEPTED_BREAK: Schema = {
    "required": ["rule", "at", "reason"],
    **_section({"rule": _TEXT, "at": _TEXT, "reason": {"type": "string", "pattern": r"\S"}}),
}

TARGET_SETTINGS: Mapping[str, Schema] = {
    "python": _section({"formatter": {"enum": ["ruff", "black"]}}),
    "schema": _section(
        {
            "closed": {"type": "boolean"},
            "groups": {
                "type": "object",
                "additionalProperties": {**_TEXTS, "minItems": 1},
            },
        }
    ),
    "typescript": _section(
        {
            "package": {
                "type": "string",
                "pattern": r"^(@[a-z0-9][a-z0-9_.-]*/)?[a-z0-9][a-z0-9_.-]*\Z",
            }
        }
    ),
    "go": _section(
        {"module": {"type": "string", "pattern": r"^(?!/)((^|/)[A-Za-z0-9][A-Za-z0-9_.~-]*)+\Z"}}
    ),
    "kotlin": _section(
        {
            "package": {
                "type": "string",
                "pattern": r"^(?!(java|kotlin)\b)((^|\.)[a-zA-Z][a-zA-Z0-9_]*)+\Z",
            }
        }
    ),
    "csharp": _section(
        {"namespace": {"type": "string", "pattern": r"(?a)^[A-Z]\w*(\.[A-Z]\w*)*\Z"}}
    ),
}
"""A target with settings has a top-level section of its own name."""

CONFIG_SCHEMA: Schema = {
    "required": ["sources"],
    **_section(
        {
            "version": {"enum": [CONFIG_VERSION]},
            "sources": {**_TEXTS, "minItems": 1},
            "out": _TEXT,
            "package": _TEXT,
            "targets": {"type": "array", "items": {"enum": list(TARGETS)}, "minItems": 1},
            "numbers": {"enum": ["any", "integer"]},
            "exclude": _TEXTS,
            "ignore": _TEXTS,
            "drop_refs": _TEXTS,
            "tags": {"type": "object", "additionalProperties": _TEXTS},
            "templates": _TEXT,
            "diff": _section({"accept": {"type": "array", "items": _ACCEPTED_BREAK}}),
            "changelog": _section({"file": _TEXT, "fragments": _TEXT}),
            **TARGET_SETTINGS,
        }
    ),
}

_TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer"}


def surely_valid(value: Any, schema: Schema | bool) -> bool:
    """Whether jsonschema would accept the value, found without the 100 ms that it takes to import.

    A keyword that is not known here gives `False`, which leaves the verdict to jsonschema.
    """
    if isinstance(schema, bool):
        return schema
    return all(name in _KEYWORDS and _KEYWORDS[name](value, schema) for name in schema)


def _has_type(value: Any, schema: Schema) -> bool:
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    return _TYPE_NAMES.get(type(value)) in names


def _entries_valid(value: dict[str, Any], schema: Schema) -> bool:
    declared, others = schema.get("properties", {}), schema.get("additionalProperties", True)
    return all(surely_valid(child, declared.get(key, others)) for key, child in value.items())


_Check: TypeAlias = Callable[[Any, Schema], bool]


def _only_for(kind: type, check: _Check) -> _Check:
    return lambda value, schema: not isinstance(value, kind) or check(value, schema)


_KEYWORDS: Mapping[str, _Check] = {
    "type": _has_type,
    "enum": lambda value, schema: type(value) in (str, int) and _is_listed(value, schema["enum"]),
    "pattern": _only_for(str, lambda text, schema: bool(re.search(schema["pattern"], text))),
    "items": _only_for(list, lambda all_, s: all(surely_valid(one, s["items"]) for one in all_)),
    "minItems": _only_for(list, lambda items, schema: len(items) >= schema["minItems"]),
    "required": _only_for(dict, lambda keys, schema: set(schema["required"]) <= set(keys)),
    "properties": _only_for(dict, _entries_valid),
    "additionalProperties": _only_for(dict, _entries_valid),
}


def _is_listed(value: str | int, choices: list[Any]) -> bool:
    return any(type(choice) is type(value) and choice == value for choice in choices)
