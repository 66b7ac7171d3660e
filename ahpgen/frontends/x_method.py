"""JSON-RPC methods from definitions that have an `x-method`, as the Agent Client Protocol's do."""

import re
from typing import Any

from ahpgen.frontends.api_parts import ApiParts
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.synthetic import notes_of, record
from ahpgen.ir import Peer

_ROLE = re.compile(r"(Request|Params|Notification|Response|Result)$")
_SERVERS = ("agent", "host", "server")
_BOTH = ("protocol", "both")


def read_marked_methods(definitions: list[Node], parts: ApiParts) -> None:
    """`x-side` names the peer that answers, and the end of a definition's name gives its role."""
    methods: dict[tuple[str, str], dict[str, Node]] = {}
    for node in definitions:
        side = node.raw.get("x-side")
        role = _ROLE.search(parts.catalog.entries[node].name)
        if not node.text("x-method") or side not in ("client", *_SERVERS, *_BOTH):
            hint = "Give it a name, and an `x-side` of client, agent, host, server or protocol."
        elif not role:
            hint = "End the type's name in Request, Params, Notification, Response or Result."
        else:
            key = {"Notification": "notice", "Response": "result", "Result": "result"}.get(role[1])
            found = methods.setdefault((node.text("x-method"), side), {})
            if found.setdefault(key or "params", node) is node:
                continue
            hint = "Another type has the same method, side and role."
        span = node.span("x-method", key=True)
        parts.catalog.report.warning("this `x-method` is not read", span, hint, kind=hint)

    server = next((side for _, side in methods if side in _SERVERS), "host")
    tables: dict[tuple[Peer, str], dict[str, Node]] = {}
    for (name, side), found in methods.items():
        senders = Peer if side in _BOTH else [Peer.HOST if side == "client" else Peer.CLIENT]
        for sender in senders:
            if notice := found.get("notice"):
                row = _marked_row(notice, {"params": notice}, parts)
                tables.setdefault((sender, "Notifications"), {})[name] = row
            if first := found.get("params") or found.get("result"):
                fields = {key: found.get(key) for key in ("params", "result")}
                row = _marked_row(first, fields, parts)
                tables.setdefault((sender, "Requests"), {})[name] = row
    for (sender, kind), rows in sorted(tables.items(), key=lambda it: it[0]):
        name = ("Client" if sender is Peer.CLIENT else server.title()) + kind
        parts.add_method_map(next(iter(rows.values())), name, rows, sender)


def _marked_row(place: Node, types: dict[str, Any], parts: ApiParts) -> Node:
    """Params that need no key may be left out."""
    params = types["params"]
    needs_a_key = params and not {"required", "allOf", "anyOf", "oneOf"}.isdisjoint(params.raw)
    fields = {key: parts.use(schema or place, schema) for key, schema in types.items()}
    required = ["params", "result"] if needs_a_key else ["result"]
    return record(place, fields, required, **notes_of(place))
