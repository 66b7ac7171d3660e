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
    return not PROSE.isdisjoint(edit.kind)
