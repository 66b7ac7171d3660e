"""The operations of an OpenAPI 3 or Swagger 2 document, and a type for each thing they carry."""

import json
import re

from ahpgen.draft import Endpoint
from ahpgen.frontends.json_schema.api_parts import ApiParts, schema_of, with_role
from ahpgen.frontends.json_schema.implied import imply, notes_of, record
from ahpgen.frontends.json_schema.nodes import Node
from ahpgen.ir import Peer
from ahpgen.naming import pascal_case

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_BESIDE_METHODS = ("summary", "description", "servers", "parameters", "$ref")
_LOCATIONS = ("path", "query", "header", "cookie")
_ABOUT_A_PARAMETER = ("name", "in", "required")
_NOT_SENT, _NOT_RETURNED = "readOnly", "writeOnly"
_JSON = "application/json"
_FORM = "application/x-www-form-urlencoded"


def read_openapi(root: Node, parts: ApiParts) -> None:
    reader = _Reader(root, parts)
    reader.components()
    for path, _, item in parts.table(root, "paths"):
        if not path.startswith("x-"):
            reader.path_item(item, path, re.sub(r"\{(.*?)\}", r" by \1 ", path), Peer.CLIENT)
    for key in ("webhooks", "x-webhooks"):
        for name, _, item in parts.table(root, key):
            reader.path_item(item, f"webhook {name}", name, Peer.HOST)


class _Reader:
    def __init__(self, root: Node, parts: ApiParts) -> None:
        self._root = root
        self._parts = parts
        self._is_swagger = "swagger" in root.raw
        self._types: dict[Node, dict[str, Node]] = {}
        """For each body, response, parameter and header that was read: its schemas by media."""
        self._open_items: set[Node] = set()

    def components(self) -> None:
        """These go first, so that they are named by their keys and not by their first user."""
        parts = self._parts
        components = self._root if self._is_swagger else parts.part(self._root, "components")
        for key, role in (("parameters", "Parameter"), ("headers", "Header")):
            for name, _, parameter in parts.table(components, key):
                if parameter.raw.get("in") == "body":
                    self._content(parameter, with_role(name, "Body"), _NOT_SENT)
                elif parameter not in self._types and (schema := self._value(parameter)):
                    named = parts.name(schema, with_role(name, role), parameter)
                    self._types[parameter] = {"": named}
        for name, _, body in parts.table(components, "requestBodies"):
            self._content(
                body, with_role(name, "Body" if "Request" in name else "RequestBody"), _NOT_SENT
            )
        for name, _, response in parts.table(components, "responses"):
            self._content(response, with_role(name, "Response"), _NOT_RETURNED)
            self._headers(response, with_role(name, "Response"))

    def path_item(self, item: Node, address: str, words: str, sender: Peer) -> None:
        if item in self._open_items:
            return  # A callback may be called back in turn, for ever.
        self._open_items.add(item)
        for key in item.raw:
            if key in _METHODS and (operation := self._parts.part(item, key)):
                name = pascal_case(operation.text("operationId") or f"{key} {words}")
                self._operation(operation, item, name, Endpoint(f"{key.upper()} {address}", sender))
            elif key not in (*_METHODS, *_BESIDE_METHODS) and not key.startswith("x-"):
                self._parts.pass_over(item.child(key), "is not an HTTP method")
        self._open_items.remove(item)

    def _operation(self, operation: Node, item: Node, name: str, endpoint: Endpoint) -> None:
        rows = {
            "request": self._request(operation, item, name),
            "responses": self._responses(operation, name),
        }
        title = operation.text("operationId") or name
        self._parts.add_table(operation, title, rows, notes_of(operation), endpoint)
        for label, _, callback in self._parts.table(operation, "callbacks"):
            for url in (key for key in callback.raw if not key.startswith("x-")):
                if called := self._parts.part(callback, url):
                    address = f"{url} (callback {label} of {endpoint.route})"
                    sender = Peer.HOST if endpoint.sender is Peer.CLIENT else Peer.CLIENT
                    self.path_item(called, address, f"{name} {label}", sender)

    # Requests

    def _request(self, operation: Node, item: Node, name: str) -> Node:
        located: dict[str, dict[str, tuple[Node, Node]]] = {}
        for owner in (item, operation):
            for place, parameter in self._parts.items(owner, "parameters"):
                where, key = parameter.text("in"), parameter.text("name")
                if key and where in (*_LOCATIONS, "body", "formData"):
                    located.setdefault(where, {})[key] = place, parameter
                else:
                    self._parts.pass_over(place, "parameter lacks a `name` or a known `in`")

        rows: dict[str, Node] = {}
        required: set[str] = set()

        def add(part: str, place: Node, schemas: dict[str, Node], is_required: bool) -> None:
            rows[part] = self._by_media(place, schemas)
            required.update([part] if is_required else ())

        for where, parameters in located.items():
            place, first = next(iter(parameters.values()))
            if where == "body":
                schemas = self._content(first, f"{name}RequestBody", _NOT_SENT, alias=True)
                add("body", place, schemas, _is_required(first))
                continue
            part, media, role = f"{where} parameters", "", f"{where.title()}Params"
            if where == "formData":
                part, media, role = "body", _FORM, "RequestBody"
            fields = self._fields(operation, parameters, name + role)
            add(
                part, place, {media: fields}, any(_is_required(it) for _, it in parameters.values())
            )
        if body := self._parts.part(operation, "requestBody"):
            schemas = self._content(body, f"{name}RequestBody", _NOT_SENT, alias=True)
            add("body", operation.child("requestBody"), schemas, _is_required(body))
        return record(operation, rows, required)

    def _fields(self, owner: Node, parameters: dict[str, tuple[Node, Node]], name: str) -> Node:
        fields = {
            key: self._parts.use(place, self._value(parameter), **notes_of(parameter))
            for key, (place, parameter) in parameters.items()
        }
        required = [key for key, (_, parameter) in parameters.items() if _is_required(parameter)]
        return self._parts.name(record(owner, fields, required), name)

    def _value(self, parameter: Node) -> Node | None:
        """The schema of a parameter or a header."""
        if parameter in self._types:
            return next(iter(self._types[parameter].values()), None)
        if self._is_swagger:
            own = {k: v for k, v in parameter.raw.items() if k not in _ABOUT_A_PARAMETER}
            return imply(parameter, own)
        holders = [parameter, *(media for _, _, media in self._parts.table(parameter, "content"))]
        return next(filter(None, map(schema_of, holders)), None)

    # Responses

    def _responses(self, operation: Node, name: str) -> Node:
        responses = {
            status: (place, response)
            for status, place, response in self._parts.table(operation, "responses")
            if not status.startswith("x-")
        }
        filled = [status for status, (_, each) in responses.items() if self._media(each)]
        successes = [status for status in responses if status.startswith("2")]
        main = min(set(filled).intersection(successes or ["default"]), default=None)
        rows = {}
        for status, (place, response) in responses.items():
            stem = f"{name}{'' if status == main else pascal_case(status)}Response"
            rows[status] = self._by_media(
                place, self._content(response, stem, _NOT_RETURNED, alias=status == main)
            )
            if headers := self._headers(response, stem):
                rows[f"{status} headers"] = self._by_media(place, {"": headers})
        return record(operation, rows)

    def _headers(self, response: Node, stem: str) -> Node | None:
        table = self._parts.part(response, "headers")
        if table and table not in self._types:
            found = {
                key: (at, header) for key, at, header in self._parts.table(response, "headers")
            }
            self._types[table] = {"": self._fields(table, found, f"{stem}Headers")} if found else {}
        return self._types[table].get("") if table else None

    # Bodies

    def _media(self, holder: Node) -> dict[str, Node]:
        """What holds the schema for each media type, with JSON first."""
        if self._is_swagger:
            return {_JSON: holder} if "schema" in holder.raw else {}
        found = {media: each for media, _, each in self._parts.table(holder, "content")}
        return dict(sorted(found.items(), key=lambda it: (it[0] != _JSON, "json" not in it[0])))

    def _content(
        self, holder: Node, name: str, waives: str, *, alias: bool = False
    ) -> dict[str, Node]:
        """Name a body's schemas. With `alias`, a type that is named elsewhere gets `name` too."""
        is_component = len(holder.path) == 3 - self._is_swagger and holder.path[0] != "paths"
        if holder in self._types:
            known = self._types[holder]
            if not alias or not (main := next(iter(known.values()), None)):
                return known
            named = self._parts.name(main, name, holder, waives)
            return {media: named if each is main else each for media, each in known.items()}
        schemas = self._types[holder] = {}
        alike: dict[str, Node] = {}
        for media, each in self._media(holder).items():
            schema = schema_of(each) or imply(each, {})
            if (text := json.dumps(schema.value)) not in alike:
                is_main = not alike
                if "$ref" not in schema.raw or (is_main and (alias or is_component)):
                    suffix = "" if is_main else _media_word(media)
                    schema = self._parts.name(schema, name + suffix, holder, waives)
                alike[text] = schema
            schemas[media] = alike[text]
        return schemas

    def _by_media(self, place: Node, schemas: dict[str, Node]) -> Node:
        uses = {media: self._parts.use(place, each) for media, each in schemas.items()}
        return record(place, uses, uses)


def _is_required(part: Node) -> bool:
    return part.raw.get("required") is True or part.raw.get("in") == "path"


def _media_word(media: str) -> str:
    subtype = media.partition(";")[0].rpartition("/")[2]
    return "Form" if media == _FORM else pascal_case(subtype.replace("*", "any"))
