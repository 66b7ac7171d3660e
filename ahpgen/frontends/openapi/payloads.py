"""Gives a type, and a name, to each body, group of parameters and set of headers."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ahpgen.frontends.api_parts import ApiParts, schema_of, with_role
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import notes_of, record, synthesize
from ahpgen.frontends.openapi.serialization import is_required
from ahpgen.naming import pascal_case

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
NOT_SENT = "readOnly"
NOT_RETURNED = "writeOnly"

_ABOUT_A_PARAMETER = ("name", "in", "required")


class Listed(NamedTuple):
    """A parameter or a header."""

    place: Node
    """Where it is listed, which may be a reference to it."""
    node: Node


class Payloads:
    def __init__(self, root: Node, parts: ApiParts) -> None:
        self._root = root
        self._parts = parts
        self._is_swagger = root.file.format == "swagger"
        self._bodies: dict[Node, dict[str, Node]] = {}
        self._named: dict[Node, Node] = {}
        """The schema of each parameter, table of headers and stream's item that has a type."""

    def name_components(self) -> None:
        """These go first, so that they are named by their keys and not by their first user."""
        parts = self._parts
        components = self._root if self._is_swagger else parts.part(self._root, "components")
        for key, role in (("parameters", "Parameter"), ("headers", "Header")):
            for name, _, parameter in parts.table(components, key):
                if parameter.raw.get("in") == "body":
                    self.body(parameter, with_role(name, "Body"), NOT_SENT)
                elif parameter not in self._named and (schema := self.value(parameter)):
                    self._named[parameter] = parts.name(schema, with_role(name, role), parameter)
        for name, _, body in parts.table(components, "requestBodies"):
            role = "Body" if "Request" in name else "RequestBody"
            self.body(body, with_role(name, role), NOT_SENT)
        for name, _, response in parts.table(components, "responses"):
            self.body(response, with_role(name, "Response"), NOT_RETURNED)
            self.headers(response, with_role(name, "Response"))

    def fields(self, owner: Node, parameters: Mapping[str, Listed], name: str) -> Node:
        """An object with a field for each parameter."""
        fields = {
            key: self._parts.use(place, self.value(node), **notes_of(node))
            for key, (place, node) in parameters.items()
        }
        required = [key for key, each in parameters.items() if is_required(each.node)]
        return self._parts.name(record(owner, fields, required), name)

    def value(self, parameter: Node) -> Node | None:
        """The schema of a parameter or a header."""
        if parameter in self._named:
            return self._named[parameter]
        if self._is_swagger:
            own = {key: it for key, it in parameter.raw.items() if key not in _ABOUT_A_PARAMETER}
            return synthesize(parameter, own)
        holders = [parameter, *(media for _, _, media in self._parts.table(parameter, "content"))]
        return next(filter(None, map(schema_of, holders)), None)

    def listed_headers(self, response: Node) -> dict[str, Listed]:
        return {key: Listed(at, node) for key, at, node in self._parts.table(response, "headers")}

    def headers(self, response: Node, stem: str) -> Node | None:
        table = self._parts.part(response, "headers")
        if table is None:
            return None
        if table not in self._named and (listed := self.listed_headers(response)):
            self._named[table] = self.fields(table, listed, f"{stem}Headers")
        return self._named.get(table)

    def media(self, holder: Node) -> dict[str, Node]:
        """What holds the schema for each media type, with JSON first."""
        if self._is_swagger:
            return {JSON: holder} if "schema" in holder.raw else {}
        found = {media: each for media, _, each in self._parts.table(holder, "content")}
        return {media: found[media] for media in json_first(list(found))}

    def item(self, media: Node) -> Node | None:
        """The schema of a stream's items, once `body` has seen the stream."""
        return self._named.get(media)

    def body(self, holder: Node, name: str, waives: str, *, alias: bool = False) -> dict[str, Node]:
        """Name a body's schemas. With `alias`, a type that is named elsewhere gets `name` too."""
        if holder in self._bodies:
            known = self._bodies[holder]
            if not alias or not (main := next(iter(known.values()), None)):
                return known
            named = self._parts.name(main, name, holder, waives)
            return {media: named if each is main else each for media, each in known.items()}
        depth = 2 if self._is_swagger else 3
        is_component = len(holder.path) == depth and holder.path[0] != "paths"
        schemas = self._bodies[holder] = {}
        by_text: dict[str, Node] = {}
        contents = self.media(holder)
        for media, each in contents.items():
            is_main = not by_text
            own_name = name if is_main else name + _media_word(media)
            item = self._name_item(each, own_name, waives)
            whole = {"type": "array", "items": item} if item else {}
            schema = schema_of(each) or synthesize(each, whole)
            text = json.dumps(schema.value) if len(contents) > 1 else ""
            if text not in by_text:
                if "$ref" not in schema.raw or (is_main and (alias or is_component)):
                    schema = self._parts.name(schema, own_name, holder, waives)
                by_text[text] = schema
            schemas[media] = by_text[text]
        return schemas

    def _name_item(self, media: Node, name: str, waives: str) -> Node | None:
        if "itemSchema" in media.raw and media not in self._named:
            schema = media.child("itemSchema")
            if "$ref" not in schema.raw:
                schema = self._parts.name(schema, f"{name}Item", waives=waives)
            self._named[media] = schema
        return self.item(media)


def json_first(media_types: list[str]) -> list[str]:
    return sorted(media_types, key=lambda media: (media != JSON, "json" not in media))


def _media_word(media: str) -> str:
    subtype = media.partition(";")[0].rpartition("/")[2]
    return "Form" if media == FORM else pascal_case(subtype.replace("*", "any"))
