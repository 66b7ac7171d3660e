"""For each kind of object in an API document, the keys that are read or are documentation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ahpgen.frontends.json_schema.resolve.keywords import EXPECTED, OTHER_NESTING, UNCHECKED
from ahpgen.ir import Location, SecurityKind, Style

Test: TypeAlias = Callable[[Any], bool]

DOCUMENTATION = frozenset(
    {"title", "summary", "description", "example", "examples", "externalDocs", "tags", "$comment"}
)
_DOCUMENTING_EXTENSIONS = (
    *("x-logo", "x-codesample", "x-code-sample", "x-example", "x-ms-example", "x-taggroups"),
    *("x-displayname", "x-summary", "x-description", "x-enum-description", "x-enumdescription"),
)
_READ_EXTENSIONS = frozenset(
    f"x-{name}"
    for name in (
        *("nullable", "enum-varnames", "enumNames", "enum-aliases", "member-of", "constraint"),
        *("ending", "labels", "key-templates", "nominal-integer", "null-is-absent", "wire-rule"),
        *("discriminator-value", "ms-discriminator-value", "kubernetes-int-or-string", "since"),
        *("exhaustive", "nonexhaustive", "bitset", "deprecated", "forbidden", "clientDispatchable"),
        *("actions", "methods", "method", "side", "sender", "paramStructure", "errorCodes"),
        "bestFit",
    )
)
WIRE_EXTENSIONS = frozenset(
    {"x-ms-paths", "x-ms-parameterized-host", "x-ms-skip-url-encoding", "x-unresolved"}
    | {"x-amazon-apigateway-any-method", "x-kubernetes-validations"}
)
"""Those that are known to decide what travels."""


def is_known_extension(key: str) -> bool:
    return key in _READ_EXTENSIONS or key.lower().startswith(_DOCUMENTING_EXTENSIONS)


def _anything(value: Any) -> bool:
    return True


def _flag(value: Any) -> bool:
    return isinstance(value, bool)


def _off(value: Any) -> bool:
    """For a flag that nothing reads, which says nothing while it is at its default."""
    return value is False


def _text(value: Any) -> bool:
    return isinstance(value, str)


def _texts(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(each, dict | list) for each in value)


def _security(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, dict) and all(map(_texts, each.values())) for each in value
    )


def _one_of(*values: str) -> Test:
    return values.__contains__


@dataclass(frozen=True)
class Kind:
    """A key that is in none of these, or whose value fails its test, is unmodelled."""

    read: Mapping[str, Test] = field(default_factory=dict)
    objects: Mapping[str, str] = field(default_factory=dict)
    """The kind of the object under each of these keys."""
    tables: Mapping[str, str] = field(default_factory=dict)
    lists: Mapping[str, str] = field(default_factory=dict)


def _ignored(*keys: str) -> dict[str, Test]:
    return dict.fromkeys(keys, _anything)


SCHEMA = "schema"
OPAQUE = "opaque"
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
COLLECTION_FORMATS = ("csv", "ssv", "tsv", "pipes", "multi")

UNREAD_KEYWORDS = frozenset({"xml", "contentEncoding", "contentSchema", "collectionFormat"})
"""A schema's keywords that have an effect and are not read. One that no draft knows has none."""
SCHEMA_KEYWORDS = frozenset(
    {*EXPECTED, *UNCHECKED, *OTHER_NESTING, "const", "default", "minContains", "maxContains"}
)

_SERIALIZED = {"style": _one_of(*Style), "explode": _flag, "allowReserved": _flag}
_PARAMETER = {
    **_SERIALIZED,
    "name": _text,
    "in": _one_of(*Location, "body", "formData"),
    "required": _flag,
    "deprecated": _flag,
    "allowEmptyValue": _off,
}
_SWAGGER_LISTS = {"consumes": _texts, "produces": _texts, "schemes": _texts}
_FLOW = {
    **dict.fromkeys(("authorizationUrl", "deviceAuthorizationUrl", "tokenUrl"), _text),
    "refreshUrl": _text,
    "scopes": _anything,
}
_MULTIPART = {"prefixEncoding": OPAQUE, "itemEncoding": OPAQUE}

KINDS: Mapping[str, Kind] = {
    # Operations and named schemas are entered one by one. Other components count where used.
    "openapi": Kind(
        {**_ignored("openapi", "info", "paths", "webhooks", "x-webhooks"), "security": _security},
        objects={"components": "components"},
        lists={"servers": "server"},
    ),
    "swagger": Kind(
        {
            **_ignored("swagger", "info", "paths", "x-webhooks"),
            **_ignored("definitions", "parameters", "responses"),
            **_SWAGGER_LISTS,
            "host": _text,
            "basePath": _text,
            "security": _security,
        },
        tables={"securityDefinitions": "security scheme"},
    ),
    "components": Kind(
        {
            **_ignored("schemas", "responses", "parameters", "requestBodies", "headers", "links"),
            **_ignored("callbacks", "pathItems", "mediaTypes"),
        },
        tables={"securitySchemes": "security scheme"},
    ),
    "server": Kind({"url": _text, "name": _text}, tables={"variables": "variable"}),
    "variable": Kind({"default": _anything, "enum": _texts}),
    "security scheme": Kind(
        {
            **_FLOW,
            **_ignored("bearerFormat", "deprecated"),
            **dict.fromkeys(("name", "scheme", "flow", "openIdConnectUrl"), _text),
            "oauth2MetadataUrl": _text,
            "type": _one_of(*SecurityKind, "basic"),
            "in": _one_of(*Location),
        },
        tables={"flows": "flow"},
    ),
    "flow": Kind(_FLOW),
    "path item": Kind(
        _ignored(*METHODS, "additionalOperations", "parameters"), lists={"servers": "server"}
    ),
    "operation": Kind(
        {
            **_ignored("operationId", "parameters", "callbacks"),
            **_SWAGGER_LISTS,
            "deprecated": _flag,
            "security": _security,
        },
        objects={"requestBody": "request body"},
        tables={"responses": "response"},
        lists={"servers": "server"},
    ),
    "parameter": Kind(_PARAMETER, objects={"schema": SCHEMA}, tables={"content": "media type"}),
    # It is its own schema.
    "swagger parameter": Kind(
        {
            **_ignored(*SCHEMA_KEYWORDS),
            **_PARAMETER,
            "collectionFormat": _one_of(*COLLECTION_FORMATS),
        },
        objects={"schema": SCHEMA, "items": SCHEMA},
    ),
    "request body": Kind({"required": _flag}, tables={"content": "media type"}),
    # A link tells a person or a tool which operation may come next.
    "response": Kind(_ignored("links"), tables={"headers": "parameter", "content": "media type"}),
    "swagger response": Kind(objects={"schema": SCHEMA}, tables={"headers": "parameter"}),
    "media type": Kind(
        objects={"schema": SCHEMA, "itemSchema": SCHEMA, **_MULTIPART},
        tables={"encoding": "encoding"},
    ),
    "encoding": Kind(
        {**_SERIALIZED, "contentType": _text},
        objects={"headers": OPAQUE, "encoding": OPAQUE, **_MULTIPART},
    ),
    "openrpc": Kind(
        _ignored("openrpc", "$schema", "info", "methods", "components"), objects={"servers": OPAQUE}
    ),
    "method": Kind(
        {
            **_ignored("links", "errors"),
            "name": _text,
            "deprecated": _flag,
            "paramStructure": _one_of("by-name", "by-position", "either"),
        },
        objects={"result": "content descriptor", "servers": OPAQUE},
        lists={"params": "content descriptor"},
    ),
    "content descriptor": Kind(
        {"name": _text, "required": _flag, "deprecated": _flag}, objects={"schema": SCHEMA}
    ),
}

NAME_TABLES = frozenset(
    {"channels", "operations", "servers", "messages", "parameters", "variables", "headers"}
    | {"properties", "patternProperties", "definitions", "$defs", "scopes", "availableScopes"}
    | {"securitySchemes", "messageTraits", "operationTraits", "correlationIds", "replies"}
    | {"schemas"}
)
"""Inside what is opaque, an object under one of these has names for keys."""
DATA_KEYS = frozenset({"const", "default", "enum"})
UNORDERED_KEYS = frozenset({"required", "enum", "type"})
