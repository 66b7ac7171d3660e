"""What one operation sends and gets back."""

from collections.abc import Mapping, Sequence

from ahpgen import ir
from ahpgen.frontends.api_parts import ApiParts, doc_of, texts
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import synthesize
from ahpgen.frontends.openapi.events import event_data
from ahpgen.frontends.openapi.payloads import (
    FORM,
    JSON,
    NOT_RETURNED,
    NOT_SENT,
    Listed,
    Payloads,
    json_first,
)
from ahpgen.frontends.openapi.serialization import encodings, is_required, parameter, serialization
from ahpgen.ir import Location
from ahpgen.ir.media_types import EVENT_STREAM, essence
from ahpgen.naming import pascal_case

_MULTIPART = "multipart/form-data"
# Swagger lists a body, and each field of a form, among the parameters.
_PLACES = (*Location, "body", "formData")


class Exchange:
    def __init__(
        self, owners: Sequence[Node], stem: str, payloads: Payloads, parts: ApiParts
    ) -> None:
        """`owners` are the operation, its path item and the document. Names start with `stem`."""
        self._operation, self._item, self._root = owners
        self._stem = stem
        self._payloads = payloads
        self._parts = parts
        self.slots: dict[str, Node] = {}
        """The schema behind each `Ref` that stands in for a type until the passes make it."""

    def request(self) -> tuple[tuple[ir.Parameters, ...], ir.RequestBody | None]:
        groups = []
        body = None
        for where, listed in self._listed_parameters().items():
            if where == "body":
                body = self._body(*next(iter(listed.values())))
            elif where == "formData":
                body = self._form(listed)
            else:
                groups.append(self._group(Location(where), listed))
        if node := self._parts.part(self._operation, "requestBody"):
            body = self._body(self._operation.child("requestBody"), node)
        return tuple(groups), body

    def responses(self) -> tuple[ir.Response, ...]:
        listed = {
            status: Listed(place, node)
            for status, place, node in self._parts.table(self._operation, "responses")
            if not status.startswith("x-")
        }
        filled = {status for status, each in listed.items() if self._payloads.media(each.node)}
        successes = [status for status in listed if status.startswith("2")]
        main = min(filled.intersection(successes or ["default"]), default=None)
        return tuple(self._response(status, it, status == main) for status, it in listed.items())

    def _listed_parameters(self) -> dict[str, dict[str, Listed]]:
        """By place and name. An operation's own replaces its path's."""
        found: dict[str, dict[str, Listed]] = {}
        for owner in (self._item, self._operation):
            for place, node in self._parts.items(owner, "parameters"):
                where = node.text("in")
                name = node.text("name")
                if name and where in _PLACES:
                    found.setdefault(where, {})[name] = Listed(place, node)
                else:
                    self._parts.skip(place, "parameter lacks a `name` or a known `in`")
        return found

    def _group(self, location: Location, listed: Mapping[str, Listed]) -> ir.Parameters:
        place, first = next(iter(listed.values()))
        if location is Location.QUERYSTRING:
            whole = self._payloads.value(first) or synthesize(place, {})
            schema = self._parts.name(whole, f"{self._stem}QueryString", first)
        else:
            name = f"{self._stem}{location.title()}Params"
            schema = self._payloads.fields(self._operation, listed, name)
        type_ = self._slot(f"{location} parameters", place, schema)
        return self._parameters(location, listed, type_, place)

    def _parameters(
        self, location: Location, listed: Mapping[str, Listed], type_: ir.Type, place: Node
    ) -> ir.Parameters:
        each = tuple(parameter(name, it.node, location, self._parts) for name, it in listed.items())
        return ir.Parameters(location=location, each=each, type=type_, span=place.span(key=True))

    def _body(self, place: Node, node: Node) -> ir.RequestBody:
        schemas = self._payloads.body(node, f"{self._stem}RequestBody", NOT_SENT, alias=True)
        return ir.RequestBody(
            contents=self._contents("body", Listed(place, node), schemas, "consumes"),
            required=is_required(node),
            span=place.span(key=True),
            doc=doc_of(node),
        )

    def _form(self, listed: Mapping[str, Listed]) -> ir.RequestBody:
        place = next(iter(listed.values())).place
        schema = self._payloads.fields(self._operation, listed, f"{self._stem}RequestBody")
        type_ = self._slot("body", place, schema)
        lists = tuple(
            ir.Encoding(name=name, serialization=serialization(node, Location.QUERY, self._parts))
            for name, (_, node) in listed.items()
            if node.text("type") == "array"
        )
        has_file = any(each.node.text("type") == "file" for each in listed.values())
        stated = [it for it in self._media_types("consumes") if it.startswith((FORM, _MULTIPART))]
        media_types = stated or [_MULTIPART if has_file else FORM]
        return ir.RequestBody(
            contents=tuple(
                ir.Content(media_type=it, type=type_, encodings=lists) for it in media_types
            ),
            required=any(is_required(each.node) for each in listed.values()),
            span=place.span(key=True),
        )

    def _response(self, status: str, listed: Listed, is_main: bool) -> ir.Response:
        place, node = listed
        stem = f"{self._stem}Response" if is_main else f"{self._stem}{pascal_case(status)}Response"
        schemas = self._payloads.body(node, stem, NOT_RETURNED, alias=is_main)
        contents = self._contents(status, listed, schemas, "produces")
        headers = None
        if schema := self._payloads.headers(node, stem):
            type_ = self._slot(f"{status} headers", place, schema)
            names = self._payloads.listed_headers(node)
            headers = self._parameters(Location.HEADER, names, type_, place)
        return ir.Response(
            status=status,
            contents=contents,
            headers=headers,
            span=place.span(key=True),
            doc=doc_of(node),
        )

    def _contents(
        self, label: str, listed: Listed, schemas: Mapping[str, Node], swagger_key: str
    ) -> tuple[ir.Content, ...]:
        place, holder = listed
        if self._root.file.format == "swagger" and schemas:
            type_ = self._slot(label, place, schemas[JSON])
            media_types = self._media_types(swagger_key) or [JSON]
            return tuple(ir.Content(media_type=each, type=type_) for each in media_types)
        contents = []
        for media_type, media in self._payloads.media(holder).items():
            item = self._payloads.item(media)
            is_events = essence(media_type) == EVENT_STREAM
            content = ir.Content(
                media_type=media_type,
                type=self._slot(label, place, schemas[media_type]),
                item_type=self._slot(f"{label} item", place, item) if item else None,
                event_data=self._event_data(label, place, item) if is_events and item else (),
                encodings=tuple(encodings(media, self._parts)),
            )
            contents.append(content)
        return tuple(contents)

    def _event_data(self, label: str, place: Node, item: Node) -> tuple[ir.EventData, ...]:
        found = []
        for name, schema in event_data(item, self._parts).items():
            type_ = self._slot(f"{label} {name or ''} data", place, schema) if schema else None
            found.append(ir.EventData(name, type_))
        return tuple(found)

    def _media_types(self, key: str) -> list[str]:
        """Swagger's `consumes` or `produces`. An operation's own replace the document's."""
        owner = self._operation if key in self._operation.raw else self._root
        return json_first(list(dict.fromkeys(texts(owner, key))))

    def _slot(self, label: str, place: Node, schema: Node) -> ir.Ref:
        while label in self.slots:
            label += " "  # An inline type is named after the label's words, which stay the same.
        self.slots[label] = self._parts.use(place, schema)
        return ir.Ref(label)
