"""The JSON Schema of `ahpgen.yaml`."""

from collections.abc import Mapping
from typing import Any, TypeAlias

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
_DIFF = _section(
    {
        "protect": {"enum": ["clients", "hosts", "both"]},
        "rules": {
            "type": "object",
            "additionalProperties": {"enum": ["wire", "code", "compatible"]},
        },
        "accept": {"type": "array", "items": _ACCEPTED_BREAK},
    }
)
_METADATA = _section(
    {**dict.fromkeys(["version", "description", "license", "url"], _TEXT), "authors": _TEXTS}
)
_STATED_METHOD = _section(
    {
        "result": {**_TEXT, "type": ["string", "null"]},
        "direction": {"enum": ["client-to-server", "server-to-client", "both"]},
    }
)
_CANCELLATION: Schema = {
    **_section({"method": _TEXT, "key": _TEXT, "code": {"type": ["integer", "null"]}}),
    "type": ["string", "object", "null"],
    "pattern": _TEXT["pattern"],
    "required": ["method"],
}
_RPC = _section(
    {
        "framing": {"enum": ["content-length", "lines"]},
        "cancellation": _CANCELLATION,
        "methods": {"type": ["object", "null"], "additionalProperties": _STATED_METHOD},
    }
)

TARGET_SETTINGS: Mapping[str, Schema] = {
    "python": _section({"formatter": {"enum": ["ruff", "black"]}, "formats": {"type": "boolean"}}),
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
        {
            "namespace": {"type": "string", "pattern": r"(?a)^[A-Z]\w*(\.[A-Z]\w*)*\Z"},
            "records": {"type": "boolean"},
        }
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
            "targets": {"type": "array", "items": _TEXT, "minItems": 1},
            "numbers": {"enum": ["any", "integer"]},
            # It has no effect, but stored configs have it.
            "names": {"enum": ["full", "short"]},
            "include": _TEXTS,
            "exclude": _TEXTS,
            "skip_unsupported": {"type": "boolean"},
            "overrides": {"type": "object", "additionalProperties": _TEXT},
            "rename": {"type": "object", "additionalProperties": _TEXT},
            "ignore": _TEXTS,
            "drop_refs": _TEXTS,
            "tags": {"type": "object", "additionalProperties": _TEXTS},
            "sensitive": _TEXTS,
            "rpc": _RPC,
            "templates": _TEXT,
            "metadata": _METADATA,
            "diff": _DIFF,
            "changelog": _section({"file": _TEXT, "fragments": _TEXT}),
            **TARGET_SETTINGS,
        }
    ),
}
