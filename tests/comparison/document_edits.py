"""Random edits of an API document, and an account of which may go without a finding.

The account is written from the specifications, and shares nothing with the diff's own grammar.
"""

import copy
from collections import defaultdict
from typing import NamedTuple

METHODS = {"get", "put", "post", "delete", "options", "head", "patch", "trace"}
# The keys of an object under one of these are names, and no keywords.
TABLES = {"paths", "webhooks", "responses", "content", "headers", "encoding", "callbacks", "links"}
TABLES |= {"properties", "patternProperties", "schemas", "definitions", "parameters", "mapping"}
TABLES |= {"requestBodies", "securitySchemes", "securityDefinitions", "variables", "scopes"}
TABLES |= {"channels", "operations", "messages", "servers", "messageTraits", "operationTraits"}
PROSE = {"info", "description", "summary", "title", "example", "examples", "externalDocs", "tags"}
PROSE |= {"x-codeSamples", "x-code-samples", "x-logo", "x-tagGroups", "x-examples", "x-example"}
PROSE |= {"x-example-path"}
TYPE_KEYWORDS = {"minLength": "string", "maxLength": "string", "properties": "object"}
CHOICES = {
    "type": ["string", "integer", "boolean"],
    "in": ["query", "header"],
    "style": ["label", "matrix"],
    "collectionFormat": ["csv", "multi"],
}


class Edit(NamedTuple):
    verb: str
    path: tuple
    kind: tuple
    """The path's keywords, with `*` for each name and index."""
    before: object

    def __str__(self):
        return f"{self.verb} {'/'.join(map(str, self.path))}, which was {self.before!r}"[:240]


def nodes(value, path=(), kind=()):
    yield path, kind, value
    if isinstance(value, list):
        for index, each in enumerate(value):
            yield from nodes(each, (*path, index), (*kind, "*"))
    elif isinstance(value, dict):
        has_names = kind[-1:] and kind[-1] in TABLES
        has_names = has_names or kind[-2:] in (("callbacks", "*"), ("security", "*"))
        if kind[-1:] == ("headers",) and "type" in value:
            has_names = False  # AsyncAPI's are a schema.
        for key, each in value.items():
            yield from nodes(each, (*path, key), (*kind, "*" if has_names else key))


def edits_by_kind(document):
    """Every edit that can be made, by its verb and the last keywords of its path."""
    found = defaultdict(list)
    for path, kind, value in nodes(document):
        if not path or path[0] in ("openapi", "swagger", "asyncapi"):
            continue
        verbs = ["delete"] if isinstance(value, dict | list) else ["delete", "replace"]
        if kind[-1] == "*" and isinstance(path[-1], str):
            verbs.append("rename")
        prose = next((step for step in kind if step in PROSE), None)
        for verb in verbs:
            found[verb, prose or kind[-3:]].append(Edit(verb, path, kind, value))
    return found


def at(document, path):
    for step in path:
        document = document[step]
    return document


def edited(document, edit):
    document = copy.deepcopy(document)
    holder, key = at(document, edit.path[:-1]), edit.path[-1]
    if edit.verb == "replace":
        holder[key] = _another(key, edit.before)
    elif edit.verb == "rename":
        holder["418" if key.isdigit() else f"{key}z"] = holder.pop(key)
    else:
        del holder[key]
    return document


def _another(key, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return next(each for each in [*CHOICES.get(key, ()), f"{value}z"] if each != value)


def is_prose(edit):
    """What the keys inside another tool's extension mean is unknown."""
    first = next((each for each in edit.kind if each in PROSE or _is_extension(each)), None)
    return first in PROSE


def _is_extension(key):
    return key.startswith("x-") and key != "x-webhooks"


def changes_nothing(document, edit):
    """Whether the specification gives the document the same meaning after the edit."""
    kind, holder = edit.kind, at(document, edit.path[:-1])
    if "links" in kind or kind[-1] == "bearerFormat" or _is_unused(document, edit.path):
        return True
    if kind[-2:] == ("scopes", "*") and edit.verb == "replace":
        return True  # The value describes the scope.
    if kind[-1] == "required" and holder.get("in") == "path":
        return True
    is_server = "servers" in kind[:4] and "asyncapi" not in document
    if is_server and _servers(document) == _servers(edited(document, edit)):
        return True
    if kind[-2:] == ("callbacks", "*") and edit.verb == "rename":
        return True  # The key is only a label.
    if kind[-4:] == ("variables", "*", "enum", "*") and edit.verb == "delete":
        return edit.before == at(document, edit.path[:-2])["default"]
    if kind[:1] == ("paths",) and "parameters" in kind[2:4]:
        before, after = (
            _parameters(at(it, edit.path[:2])) for it in (document, edited(document, edit))
        )
        if before == after:
            return True
    if "encoding" in kind:
        media = edit.path[: kind.index("encoding")]
        return _encodings(at(document, media)) == _encodings(at(edited(document, edit), media))
    for index, keyword in enumerate(kind):
        if keyword in TYPE_KEYWORDS:
            type_ = at(document, edit.path[:index]).get("type")
            if isinstance(type_, str) and type_ != TYPE_KEYWORDS[keyword]:
                return True
    if "produces" in kind or "consumes" in kind:
        return _media_types(document) == _media_types(edited(document, edit))
    if kind[-1] in ("style", "explode"):
        return _spelling(holder) == _spelling(at(edited(document, edit), edit.path[:-1]))
    return edit.verb == "delete" and _is_implied(document, edit, holder)


def _is_implied(document, edit, holder):
    key, value = edit.kind[-1], edit.before
    if key == "$ref" and value.startswith("#/"):
        value = at(document, value.split("/")[1:])
    if isinstance(value, dict) and key != "*" and value.keys() <= PROSE:
        return True
    if key == "type":
        return "enum" in holder or "const" in holder or "allOf" in holder
    if key == "collectionFormat":
        return value == "csv"
    if key == "additionalProperties":
        return value is True
    return value is False or (value == [] and key != "security")


def _is_unused(document, path):
    if path[0] == "components" and path[1:2] != ("schemas",) and "asyncapi" not in document:
        name = path[2] if path[2:] else None
    elif path[0] == "securityDefinitions":
        name = path[1] if path[1:] else None
    else:
        return False
    mentions = (
        step if kind[-3:-2] == ("security",) else str(value).rpartition("/")[2]
        for (*_, step), kind, value in list(nodes(document))[1:]
        if kind[-3:-2] == ("security",) or step == "$ref"
    )
    return name is not None and name not in mentions


def _servers(document):
    return [
        item[method].get("servers") or item.get("servers") or document.get("servers")
        for item in document.get("paths", {}).values()
        for method in sorted(METHODS & item.keys())
    ]


def _parameters(item):
    """Each operation's, where its own replace those of the path."""
    return {
        (method, each.get("in"), each.get("name"), each.get("$ref")): {
            key: value for key, value in each.items() if key not in PROSE
        }
        for method in METHODS & item.keys()
        for each in (*item.get("parameters", ()), *item[method].get("parameters", ()))
    }


def _encodings(media):
    found = {}
    for name, schema in media["schema"].get("properties", {}).items():
        encoding = media.get("encoding", {}).get(name, {})
        is_json = schema.get("type") == "object" and not encoding
        spelling = _spelling({**encoding, "schema": schema})
        found[name] = "json" if is_json else (spelling, encoding.get("contentType"))
    return found


def _media_types(swagger):
    """Those of each body that a Swagger document has."""
    found = []
    for item in swagger["paths"].values():
        for operation in (each for method, each in item.items() if method in METHODS):
            parameters = operation.get("parameters", ())
            places = {each.get("in") for each in parameters}
            consumes = operation.get("consumes", swagger.get("consumes"))
            if "formData" in places:
                has_file = any(each.get("type") == "file" for each in parameters)
                form = "multipart/form-data" if has_file else "application/x-www-form-urlencoded"
                found.append(consumes or [form])
            elif "body" in places:
                found.append(consumes or ["application/json"])
            if any("schema" in each for each in operation["responses"].values()):
                produces = operation.get("produces", swagger.get("produces"))
                found.append(produces or ["application/json"])
    return found


def _spelling(parameter):
    """How a parameter or a form's field is written, by the table in OpenAPI 3.1."""
    style = parameter.get(
        "style", "simple" if parameter.get("in") in ("path", "header") else "form"
    )
    explode = parameter.get("explode", style == "form")
    type_ = parameter.get("schema", {}).get("type")
    if style == "deepObject":
        return style if type_ in ("object", "array") else "form"
    if type_ is None or type_ == "object":
        return style, explode
    if type_ == "array" and style != "simple":
        return "form" if explode and style.endswith("Delimited") else style, explode
    return "form" if style.endswith("Delimited") else style
