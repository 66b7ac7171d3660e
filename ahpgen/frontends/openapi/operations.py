"""The operations of a document: under `paths`, `webhooks` and `callbacks`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ahpgen import ir
from ahpgen.frontends.api_parts import ApiParts, doc_of, read_info, texts
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import notes_of
from ahpgen.frontends.openapi.exchanges import Exchange
from ahpgen.frontends.openapi.payloads import Payloads
from ahpgen.frontends.openapi.security import Security
from ahpgen.frontends.openapi.servers import servers_of, url_schemes_of
from ahpgen.ir import Peer, Trigger
from ahpgen.naming import pascal_case

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_BESIDE_METHODS = (
    "summary",
    "description",
    "servers",
    "parameters",
    "additionalOperations",
    "$ref",
)


class _Address(NamedTuple):
    """Where a path item stands."""

    path: str
    words: str
    """What its operations are named after, if they have no `operationId`."""
    trigger: Trigger = Trigger.PATH
    sender: Peer = Peer.CLIENT
    callback: tuple[str, str] | None = None


def read_openapi(root: Node, parts: ApiParts) -> ir.Api:
    """Add each operation to the catalog, and return what the document says of itself."""
    reader = _Reader(root, parts)
    for path, place, item in parts.table(root, "paths"):
        if not path.startswith("x-"):
            for key in (
                it for it in (*_METHODS, "parameters") if place is not item and it in place.raw
            ):
                parts.skip(place.child(key), "stands beside a `$ref`")
            reader.path_item(item, _Address(path, re.sub(r"\{(.*?)\}", r" by \1 ", path)))
    for key in ("webhooks", "x-webhooks"):
        for name, _, item in parts.table(root, key):
            reader.path_item(item, _Address(name, name, Trigger.WEBHOOK, Peer.HOST))
    tags = (each for _, each in parts.items(root, "tags"))
    return replace(
        read_info(root),
        servers=servers_of([root], parts),
        security_schemes=tuple(reader.security.schemes.values()),
        tags=tuple(ir.Tag(name=each.text("name"), doc=doc_of(each)) for each in tags),
    )


class _Reader:
    def __init__(self, root: Node, parts: ApiParts) -> None:
        self._root = root
        self._parts = parts
        self._open_items: set[Node] = set()
        self._payloads = Payloads(root, parts)
        self._payloads.name_components()
        self.security = Security(root, parts)

    def path_item(self, item: Node, address: _Address) -> None:
        if item in self._open_items:
            return  # A callback may be called back in turn, for ever.
        self._open_items.add(item)
        for method, node in self._methods(item):
            self._operation(method, node, item, address)
        self._open_items.remove(item)

    def _methods(self, item: Node) -> Iterator[tuple[str, Node]]:
        for key in item.raw:
            if key in _METHODS and (node := self._parts.part(item, key)):
                yield key.upper(), node
            elif key not in (*_METHODS, *_BESIDE_METHODS) and not key.startswith("x-"):
                self._parts.skip(item.child(key), "is not an HTTP method")
        for method, _, node in self._parts.table(item, "additionalOperations"):
            yield method, node

    def _operation(self, method: str, node: Node, item: Node, address: _Address) -> None:
        stem = pascal_case(node.text("operationId") or f"{method.lower()} {address.words}")
        catalog = self._parts.catalog
        name = node.text("operationId") or stem
        is_wanted = catalog.options.includes(name) or catalog.options.may_include_from(stem)
        if not is_wanted and "callbacks" not in node.raw:
            catalog.unread[name] = stem
            return
        exchange = Exchange([node, item, self._root], stem, self._payloads, self._parts)
        parameters, body = exchange.request()
        operation = ir.Operation(
            name=name,
            file="",
            span=node.span(key=True),
            method=method,
            path=address.path,
            sender=address.sender,
            trigger=address.trigger,
            callback=address.callback,
            tags=texts(node, "tags"),
            servers=servers_of([node, item, self._root], self._parts),
            url_schemes=url_schemes_of([node, self._root]),
            security=self.security.of(node),
            parameters=parameters,
            body=body,
            responses=exchange.responses(),
        )
        self._parts.add_table(node, operation.name, exchange.slots, notes_of(node), operation)
        for label, _, callback in self._parts.table(node, "callbacks"):
            for url in (key for key in callback.raw if not key.startswith("x-")):
                if called := self._parts.part(callback, url):
                    owner = (label, operation.title)
                    sender = address.sender.other
                    self.path_item(
                        called, _Address(url, f"{stem} {label}", Trigger.CALLBACK, sender, owner)
                    )
