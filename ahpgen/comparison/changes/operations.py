"""Compare HTTP operations. A request travels from its sender, and a response back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.changes.fields import note_deprecation
from ahpgen.comparison.changes.types import Values
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Flow, Graph, Pair
from ahpgen.comparison.side import Side
from ahpgen.diagnostics import Span


class _Part(NamedTuple):
    """One piece of an exchange, as findings name it: `query parameters`, `body` or `404`."""

    name: str
    types: tuple[tuple[str, ir.Type], ...]
    """By media type, which is empty for parameters and headers."""
    required: bool
    span: Span


def _request_parts(operation: ir.Operation) -> tuple[_Part, ...]:
    parts = [
        _Part(f"{each.location} parameters", (("", each.type),), each.required, each.span)
        for each in operation.parameters
    ]
    if body := operation.body:
        parts.append(_Part("body", _by_media(body.contents), body.required, body.span))
    return tuple(parts)


def _response_parts(operation: ir.Operation) -> tuple[_Part, ...]:
    parts = []
    for each in operation.responses:
        parts.append(_Part(each.status, _by_media(each.contents), False, each.span))
        if each.headers:
            types = (("", each.headers.type),)
            parts.append(_Part(f"{each.status} headers", types, False, each.span))
    return tuple(parts)


def _by_media(contents: tuple[ir.Content, ...]) -> tuple[tuple[str, ir.Type], ...]:
    return tuple((each.media_type, each.item_type or each.type) for each in contents)


def paired_operations(old: Side, new: Side) -> list[tuple[ir.Operation, ir.Operation]]:
    """By method and path, whatever its placeholders are called, and then by name."""
    pairs = []
    olds, news = list(old.protocol.operations), list(new.protocol.operations)
    for identity in (lambda it: (it.file, it.title), _address, lambda it: (it.sender, it.name)):
        waiting = {identity(each): each for each in olds}
        found = [(it, each) for each in news if (it := waiting.pop(identity(each), None))]
        taken = {id(each) for pair in found for each in pair}
        olds, news = ([each for each in side if id(each) not in taken] for side in (olds, news))
        pairs += found
    return pairs


def _address(operation: ir.Operation) -> object:
    return re.sub(r"\{[^$].*?\}", "{}", operation.title)


def compare_operations(graph: Graph) -> None:
    pairs = paired_operations(graph.old, graph.new)
    paired = {id(each) for pair in pairs for each in pair}
    for old, new in pairs:
        _Operations(graph, old, new).compare()
    for each in (it for it in graph.new.protocol.operations if id(it) not in paired):
        site = Site(each.title, each.span)
        entry = graph.entry(site, Flow(each.sender))
        graph.note(entry, rules.OPERATION_ADDED, site, f"{site} is a new operation.")
    for each in (it for it in graph.old.protocol.operations if id(it) not in paired):
        site = Site(each.title, each.span, old=True)
        entry = graph.entry(site, Flow(each.sender))
        graph.note(entry, rules.OPERATION_REMOVED, site, f"The operation {site} was removed.")
        graph.dropped += each.types


class _Operations:
    def __init__(self, graph: Graph, old: ir.Operation, new: ir.Operation) -> None:
        self._graph, self._old, self._new = graph, old, new
        self._site = Site(new.title, new.span)
        self._call = graph.entry(self._site, Flow(new.sender, asks=True))
        self._answer = graph.entry(self._site, Flow(new.sender.other))

    def compare(self) -> None:
        old, new, site = self._old, self._new, self._site
        note_deprecation(self._graph, self._call, old.doc, new.doc, site)
        if _address(old) != _address(new):
            self._note(self._call, rules.OPERATION_MOVED, site, f"was {code(old.title)}")
        for before, after, site in self._parts(_request_parts(old), _request_parts(new)):
            self._part(self._call, before, after, site)
        for before, after, site in self._parts(_response_parts(old), _response_parts(new)):
            status = (before or after or old).name
            if (before and after) or status.endswith("headers"):
                self._part(self._answer, before, after, site)
            elif before:
                is_success = status.startswith("2")
                rule = rules.SUCCESS_RESPONSE_REMOVED if is_success else rules.RESPONSE_REMOVED
                self._note(self._call, rule, site, "is no longer a response")
            else:
                self._note(self._answer, rules.RESPONSE_ADDED, site, "is a new response")

    def _parts(
        self, olds: tuple[_Part, ...], news: tuple[_Part, ...]
    ) -> Iterator[tuple[_Part | None, _Part | None, Site]]:
        before, after = ({each.name: each for each in side} for side in (olds, news))
        for name, part in (before | after).items():
            if name not in after:
                self._graph.dropped += (type_ for _, type_ in part.types)
            site = Site(self._new.title, part.span, (name,), old=name not in after)
            yield before.get(name), after.get(name), site

    def _part(self, pair: Pair, old: _Part | None, new: _Part | None, site: Site) -> None:
        if old and new:
            self._media(pair, dict(old.types), dict(new.types), site)
            if old.required != new.required and "" not in dict(new.types):
                rule = rules.FIELD_MADE_REQUIRED if new.required else rules.FIELD_MADE_OPTIONAL
                self._note(pair, rule, site, f"is now {_presence(new.required)}")
        elif new:
            for at, required in _pieces(self._graph.new, new, site):
                rule = rules.REQUIRED_FIELD_ADDED if required else rules.OPTIONAL_FIELD_ADDED
                self._note(pair, rule, at, f"is new, and {_presence(required)}")
        elif old:
            for at, required in _pieces(self._graph.old, old, site):
                rule = rules.REQUIRED_FIELD_REMOVED if required else rules.OPTIONAL_FIELD_REMOVED
                self._note(pair, rule, at, f"was {_presence(required)}, and was removed")

    def _media(
        self, pair: Pair, olds: dict[str, ir.Type], news: dict[str, ir.Type], site: Site
    ) -> None:
        for media in olds | news:
            if media not in news:
                self._note(
                    self._call, rules.MEDIA_TYPE_REMOVED, site, f"is no longer {code(media)}"
                )
                self._graph.dropped.append(olds[media])
            elif media not in olds:
                self._note(self._call, rules.MEDIA_TYPE_ADDED, site, f"may now be {code(media)}")
            else:
                Values(self._graph, pair).compare(olds[media], news[media], site)

    def _note(self, pair: Pair, rule: rules.Rule, site: Site, words: str) -> None:
        self._graph.note(pair, rule, site, f"{site} {words}.")


def _pieces(side: Side, part: _Part, site: Site) -> list[tuple[Site, bool]]:
    """A body, or each of some parameters or headers, and whether it is required."""
    fields = dict(part.types).get("")
    if struct := side.struct(fields) if fields else None:
        return [(site.at(each.name, each.span), each.required) for each in struct.fields]
    return [(site, part.required)]


def _presence(required: bool) -> str:
    return "required" if required else "optional"
