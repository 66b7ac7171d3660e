"""The keywords of draft 3, Swagger 2, OpenAPI and Kubernetes, in the spelling that is read."""

from typing import Any

from ahpgen.ir.media_types import is_json


def from_draft_3(schema: dict[str, Any]) -> dict[str, Any]:
    later = {key: value for key, value in schema.items() if key not in _RESPELLED}
    if isinstance(schema.get("required"), list):
        later["required"] = schema["required"]
    elif isinstance(fields := schema.get("properties"), dict):
        flags = {name: it.get("required") for name, it in fields.items() if isinstance(it, dict)}
        later["required"] = [name for name, flag in flags.items() if flag is True]
    if "extends" in schema:
        bases = (each for each in _listed(schema["extends"]))
        later["allOf"] = [{"$ref": each} if isinstance(each, str) else each for each in bases]
    if "divisibleBy" in schema:
        later["multipleOf"] = schema["divisibleBy"]
    if "disallow" in schema:
        later["not"] = {"anyOf": _as_schemas(schema["disallow"])}
    types = _listed(schema.get("type", "any"))
    if any(isinstance(each, dict) for each in types):
        later["anyOf"] = _as_schemas(types)
    elif "any" not in types:
        later["type"] = schema["type"]
    return later


def from_swagger(schema: dict[str, Any]) -> dict[str, Any]:
    return (
        {**schema, "type": "string", "format": "binary"} if schema.get("type") == "file" else schema
    )


def from_openapi(schema: dict[str, Any]) -> dict[str, Any]:
    """3.1 says with `contentMediaType` alone what 3.0 said with `format: binary`."""
    media_type = str(schema["contentMediaType"])
    is_text = is_json(media_type) or media_type.startswith("text/") or "contentEncoding" in schema
    return schema if is_text else {"format": "binary", **schema}


def is_int_or_string(schema: dict[str, Any]) -> bool:
    is_flagged = schema.get("x-kubernetes-int-or-string") is True
    return is_flagged or schema.get("format") == "int-or-string"


def from_kubernetes(schema: dict[str, Any]) -> dict[str, Any]:
    """Swagger has no unions, so an integer or a string is written as `type: string`."""
    return (
        {**schema, "type": ["integer", "string"]}
        if schema.get("type") in ("string", None)
        else schema
    )


_RESPELLED = ("required", "type", "extends", "divisibleBy", "disallow")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_schemas(types: Any) -> list[Any]:
    return [each if isinstance(each, dict) else {"type": each} for each in _listed(types)]
