"""The rest of what is known of a method: who sends it, its params' order, and how it fails."""

import re
from collections import defaultdict
from dataclasses import replace

from ahpgen import ir

# `NotFound when ...`, with the name perhaps in backticks or braces and its code in brackets.
_THROWS = re.compile(r"[`{]?(?:@link\s+)?([\w.]*)[`}]?\s*(?:\(`?-?\d+`?\))?[\s:-]*(.*)", re.DOTALL)


def describe_methods(protocol: ir.Protocol) -> ir.Protocol:
    """Some sources describe a method on its params, so those count where the method is silent."""
    errors = {each.name for each in protocol.error_codes}

    # A request and a notification may share a name.
    senders: dict[tuple[str, bool], set[ir.Peer]] = defaultdict(set)
    for table in protocol.method_maps:
        for each in table.methods:
            senders[each.name, each.result is None].update(each.direction.senders)

    def throw(note: str) -> ir.Throw:
        parts = _THROWS.match(note)
        if parts and (name := parts[1].rpartition(".")[2]) in errors:
            return ir.Throw(name, parts[2])
        return ir.Throw(None, note)

    def described(method: ir.Method) -> ir.Method:
        doc = method.doc
        if doc == ir.NO_DOC and isinstance(method.params, ir.Ref):
            doc = protocol.types[method.params.name].doc
        params = protocol.declaration(method.params) if method.params else None
        notes = method.doc.get_all("throws") or (params.doc.get_all("throws") if params else [])
        return replace(
            method,
            direction=ir.Direction.of(senders[method.name, method.result is None]),
            positions=_positions(method.params, protocol),
            either_form=doc.get("paramStructure") == "either",
            tags=tuple(filter(None, (doc.get("methodTags") or "").split("\n"))),
            read_only=doc.has("readonly"),
            deprecated=doc.get("deprecated"),
            throws=tuple(map(throw, notes)),
        )

    maps = (replace(m, methods=tuple(map(described, m.methods))) for m in protocol.method_maps)
    return replace(protocol, method_maps=tuple(maps))


def _positions(params: ir.Type | None, protocol: ir.Protocol) -> tuple[str, ...]:
    if params is None:
        return ()
    union = protocol.declaration(params)
    forms = map(protocol.resolve, union.members if isinstance(union, ir.Union) else [params])
    return next((each.labels for each in forms if isinstance(each, ir.TupleOf)), ())
