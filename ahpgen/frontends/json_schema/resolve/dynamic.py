"""`$dynamicRef` and `$recursiveRef`, whose target depends on the way that led to them.

A schema that is reached with other bindings than its own is a template that was filled in. It is
read again as a copy, so that everything after this sees plain references.
"""

from collections.abc import Iterator
from contextlib import suppress

from ahpgen.frontends.json_schema.resolve.keywords import REFERENCES
from ahpgen.frontends.json_schema.resolve.nodes import Bindings, Node
from ahpgen.frontends.json_schema.resolve.references import Library, Unresolved


class DynamicScopes:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._copies: dict[tuple[Node, frozenset[tuple[str, Node]]], Node] = {}
        self._needs: dict[Node, set[tuple[str, Node]]] = {}

    def target(self, node: Node, keyword: str, written: Node) -> Node:
        """Where a reference leads, given the schema that it names by itself."""
        if not self._library.dynamic_anchors:
            return written
        bindings = self._in_force(node)
        if (name := _dynamic_name(node, keyword, written)) is not None:
            written = bindings.get(name, written)
        changed = {
            name: bindings[name]
            for name, own in self._needed(written)
            if bindings.get(name, own) is not own
        }
        if not changed:
            return written
        key = written, frozenset(changed.items())
        if key not in self._copies:
            self._copies[key] = written.copy(changed)
        return self._copies[key]

    def _in_force(self, node: Node) -> Bindings:
        """The outermost schema that has an anchor decides what it means."""
        around = [node]
        while around[-1].parent and not around[-1].is_definition:
            around.append(around[-1].parent)
        found: Bindings = {}
        near: Bindings = {}
        for each in around:
            # An OpenAPI document may fill in a template many times, with no `$id` for any of them.
            for it in (each, *each.under("$defs")):
                if (name := it.dynamic_anchor) is not None and it.resource is each.resource:
                    near.setdefault(name, it.original)
            if each.resource is each or each is around[-1]:
                anchors = self._library.dynamic_anchors.get(each.resource.original, {})
                found |= {
                    name: first for name, (first, *more) in anchors.items() if not more
                } | near
                near = {}
        return found | node.bindings

    def _needed(self, start: Node) -> set[tuple[str, Node]]:
        """The dynamic anchors that a schema comes to use, each with what it would mean alone."""
        if start not in self._needs:
            own = self._in_force(start)
            self._needs[start] = {
                (name, own.get(name, written)) for name, written in self._dynamic_uses(start)
            }
        return self._needs[start]

    def _dynamic_uses(self, start: Node) -> Iterator[tuple[str, Node]]:
        waiting = [start]
        seen = {start}
        for node in waiting:
            inner = [*node.subschemas(), *node.other_subschemas()]
            for keyword in filter(node.keywords.__contains__, REFERENCES):
                with suppress(Unresolved):  # It is reported when the walk comes to it.
                    written = self._library.resolve(node, node.keywords[keyword])
                    inner.append(written)
                    if (name := _dynamic_name(node, keyword, written)) is not None:
                        yield name, written
            waiting += (each for each in dict.fromkeys(inner) if each not in seen)
            seen.update(inner)


def _dynamic_name(node: Node, keyword: str, written: Node) -> str | None:
    """A reference is dynamic only if the schema that it names has the matching anchor."""
    if keyword == "$ref":
        return None
    name: str = node.keywords[keyword].partition("#")[2]
    return name if written.dynamic_anchor == name else None
