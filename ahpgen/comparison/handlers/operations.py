"""HTTP operations. A request travels from the operation's sender, and a response back."""

from collections.abc import Sequence
from dataclasses import replace

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Endpoint, Site
from ahpgen.comparison.flows import Flow, Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.handlers.addresses import address_changed
from ahpgen.comparison.handlers.fields import whole_request_removed
from ahpgen.comparison.handlers.parameters import ParameterGroups, encodings_changed
from ahpgen.comparison.handlers.security import Security
from ahpgen.comparison.handlers.types import deprecated
from ahpgen.comparison.handlers.unmodelled import compare_unmodelled
from ahpgen.comparison.match.operations import (
    MediaType,
    pair_contents,
    pair_responses,
    parameter_groups,
    path_positions,
)
from ahpgen.comparison.rules import Rule
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import Location, Primitive


def handle_operations(graph: Graph) -> None:
    security = Security(graph)
    for old, new in graph.operations.pairs:
        operations = _Operations(graph, old, new)
        operations.compare()
        security.requirements_changed(operations.request, old, new)
    security.schemes_changed()
    for each in graph.operations.found:
        site = Site(each.title, each.span)
        entry = graph.entry(site, Flow(each.sender), endpoint=_endpoint(each))
        graph.report(entry, rules.OPERATION_ADDED, site, f"{site} is a new operation.")
    for each in graph.operations.lost:
        site = Site(each.title, each.span, old=True)
        entry = graph.entry(site, Flow(each.sender), endpoint=_endpoint(each))
        graph.report(entry, rules.OPERATION_REMOVED, site, f"The operation {site} was removed.")
        graph.dropped += each.types


def _endpoint(operation: ir.Operation) -> Endpoint:
    return Endpoint(operation.title, operation.name)


class _Operations:
    def __init__(self, graph: Graph, old: ir.Operation, new: ir.Operation) -> None:
        self._graph = graph
        self._old = old
        self._new = new
        self._site = Site(new.title, new.span, in_operation=True)
        asking = Flow(new.sender, is_request=True, is_validated=True)
        self.request = graph.entry(self._site, asking, endpoint=_endpoint(new))
        self._response = graph.entry(self._site, Flow(new.sender.other), endpoint=_endpoint(new))

    def compare(self) -> None:
        graph = self._graph
        old, new = self._old, self._new
        deprecated(graph, [self.request], old.deprecated, new.deprecated, self._site)
        address_changed(graph, self.request, old, new)
        if old.name != new.name:
            words = f"is now called {code(new.name)}, and was {code(old.name)}"
            self._report(self.request, rules.OPERATION_RENAMED, self._site, words)
        for location, before, after in parameter_groups(old, new):
            if location is Location.QUERYSTRING:
                self._query_string_changed(before, after)
            else:
                groups = ParameterGroups(graph, self.request, before, after)
                groups.compare(self._site.at(f"{location} parameters"), *path_positions(old, new))
        self._body_changed(old.body, new.body)
        self._responses_changed()
        keys = ("operation", old.title), ("operation", new.title)
        compare_unmodelled(graph, self.request, *keys)

    def _report(self, pair: Pair, rule: Rule, site: Site, words: str) -> None:
        self._graph.report(pair, rule, site, f"{site} {words}.")

    # The request

    def _query_string_changed(self, old: ir.Parameters | None, new: ir.Parameters | None) -> None:
        def as_body(group: ir.Parameters | None) -> ir.RequestBody | None:
            if group is None:
                return None
            content = ir.Content(media_type=group.each[0].media_type or "*/*", type=group.type)
            return ir.RequestBody(contents=(content,), required=group.required, span=group.span)

        self._body_changed(as_body(old), as_body(new), "querystring")

    def _body_changed(
        self, old: ir.RequestBody | None, new: ir.RequestBody | None, name: str = "body"
    ) -> None:
        if old and new:
            site = self._site.at(name, new.span)
            self._contents_changed(self.request, old.contents, new.contents, site)
            if old.required != new.required:
                rule = rules.FIELD_MADE_REQUIRED if new.required else rules.FIELD_MADE_OPTIONAL
                self._report(self.request, rule, site, f"is now {_presence(new)}")
        elif new:
            rule = rules.REQUIRED_FIELD_ADDED if new.required else rules.OPTIONAL_FIELD_ADDED
            site = self._site.at(name, new.span)
            self._report(self.request, rule, site, f"is new, and {_presence(new)}")
        elif old:
            site = replace(self._site.at(name, old.span), old=True)
            [flow] = self.request.flows
            rule, breaks = whole_request_removed(flow, was_required=old.required)
            message = f"{site} was {_presence(old)}, and was removed."
            self._graph.report(self.request, rule, site, message, breaks)
            self._drop(old.contents)

    # The responses

    def _responses_changed(self) -> None:
        responses = pair_responses(self._old.responses, self._new.responses)
        listed = {each.status.upper() for each in self._old.responses}
        for old, new in responses.pairs:
            status = min(old.status, new.status)  # A code sorts before its range, and `default`.
            site = self._site.at(status, new.span)
            self._contents_changed(self._response, old.contents, new.contents, site)
            headers = ParameterGroups(self._graph, self._response, old.headers, new.headers)
            headers.compare(self._site.at(f"{status} headers", new.span))
        for each in self._new.responses:
            if each.status.upper() not in listed:
                site = self._site.at(each.status, each.span)
                self._report(self._response, rules.RESPONSE_ADDED, site, "is a new response")
        kept = {each.status.upper() for each in self._new.responses}
        paired = {id(old) for old, _ in responses.pairs}
        for each in self._old.responses:
            if each.status.upper() not in kept:
                self._response_removed(each, is_covered=id(each) in paired)

    def _response_removed(self, old: ir.Response, *, is_covered: bool) -> None:
        """It `is_covered` if a range stands for it now, or it is a range with a part left."""
        is_break = old.status.startswith("2") and not is_covered
        rule = rules.SUCCESS_RESPONSE_REMOVED if is_break else rules.RESPONSE_REMOVED
        site = replace(self._site.at(old.status, old.span), old=True)
        self._report(self.request, rule, site, "is no longer listed as a response")
        self._drop(old.contents)
        if old.headers:
            self._graph.dropped.append(old.headers.type)

    # Bodies

    def _contents_changed(
        self, pair: Pair, olds: Sequence[ir.Content], news: Sequence[ir.Content], site: Site
    ) -> None:
        contents = pair_contents(olds, news)
        for old, new in contents.pairs:
            self._content_changed(pair, old, new, site)
        # A response may narrow a range, as its readers were ready for all of that.
        narrowed = {id(old) for old, _ in contents.pairs} if pair is self._response else set()
        for each in contents.lost:
            if id(each) not in narrowed:
                words = f"is no longer {code(each.media_type)}"
                self._report(self.request, rules.MEDIA_TYPE_REMOVED, site, words)
                self._drop([each])
        listed = {MediaType.parse(each.media_type) for each in olds}
        for each in news:
            if MediaType.parse(each.media_type) not in listed:
                words = f"may now be {code(each.media_type)}"
                self._report(self.request, rules.MEDIA_TYPE_ADDED, site, words)

    def _content_changed(self, pair: Pair, old: ir.Content, new: ir.Content, site: Site) -> None:
        graph = self._graph
        values = Values(graph, pair)
        values.compare(old.type, new.type, site)
        # Most streams have no `schema`, and then the type above is the list of their items.
        are_listed = [
            each.item_type is None or side.protocol.resolve(each.type) == ir.ArrayOf(each.item_type)
            for side, each in ((graph.old, old), (graph.new, new))
        ]
        if not all(are_listed):
            items = old.item_type or Primitive.ANY, new.item_type or Primitive.ANY
            values.compare(*items, site.at("[]"))
        events = {each.name: each.type for each in old.event_data}
        for each in (it for it in new.event_data if it.name in events):
            # Data that is plain text has no type.
            before, after = events[each.name] or Primitive.ANY, each.type or Primitive.ANY
            values.compare(before, after, site.at("[]").at("data"))
        if old.encodings or new.encodings:
            encodings_changed(graph, pair, old, new, site)

    def _drop(self, contents: Sequence[ir.Content]) -> None:
        for each in contents:
            data = (event.type for event in each.event_data)
            self._graph.dropped += filter(None, (each.type, each.item_type, *data))


def _presence(body: ir.RequestBody) -> str:
    return "required" if body.required else "optional"
