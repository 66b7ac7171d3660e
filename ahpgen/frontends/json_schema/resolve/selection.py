"""`include` and `skip_unsupported`: which named schemas get a shape, and whose faults count.

A type takes in the schemas that it extends, so what it needs is found among schemas, not types.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from ahpgen.diagnostics import Diagnostic, Report, Span
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.nodes import Node, Step
from ahpgen.graphs import closure
from ahpgen.ir import Omission
from ahpgen.options import matches, spellings


class Selection:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._roots = list(self._find_roots())
        self._subtypes: dict[Node, list[Node]] = defaultdict(list)
        for node, target in catalog.targets.items() if catalog.discriminators else ():
            if subtype := node.all_of_owner:
                self._subtypes[target].append(subtype)
        self._users: dict[Node, list[Node]] = defaultdict(list)
        self._reached = closure(self._roots, self._needs)
        for node in self._reached:
            for each in self._needs(node):
                self._users[each].append(node)
        files = {node.file for node in catalog.seen}
        self._files = {file.root.span().source: file for file in files}
        self._synthetic = {
            (node.file, node.path): node
            for node in sorted(catalog.entries, key=self._reached.__contains__)
            if node.synthetic
        }
        self._gone: set[Node] = set()
        self.left_out: list[Omission] = []

    @property
    def names(self) -> set[str]:
        declared = (each for each in self._catalog.entries.values() if not each.synthetic)
        names = {name for each in declared for name in spellings(each.name, each.namespace)}
        return names.union(self._catalog.unread)

    def _find_roots(self) -> Iterator[Node]:
        entries = {node: it for node, it in self._catalog.entries.items() if not it.synthetic}
        if not self._catalog.options.include:
            yield from (node for node, each in entries.items() if each.exported)
        for pattern in self._catalog.options.include:
            found = [
                node for node, it in entries.items() if matches([pattern], it.name, it.namespace)
            ]
            yield from [node for node in found if entries[node].exported] or found

    def _needs(self, node: Node) -> Iterator[Node]:
        catalog = self._catalog
        yield from (*node.subschemas(), *node.other_subschemas())
        yield from filter(None, (catalog.targets.get(node), catalog.enums.get(node)))
        if node.original is not node:
            yield node.original
        if found := catalog.discriminators.get(node):
            # Where a base stands, any of its subtypes may.
            yield from filter(None, (*found.mapping.values(), found.default))
            yield from closure(
                [node.all_of_owner or node], lambda base: self._subtypes.get(base, ())
            )

    def wants(self, node: Node) -> bool:
        return node in self._reached and node not in self._gone

    def kept(self) -> dict[Node, None]:
        """What the roots that are left still need."""
        return closure(filter(self.wants, self._roots), self._needs)

    def leave_out(self, faulty: Node, error: Diagnostic) -> None:
        """Drop a schema and all that needs it. The nearest type to the fault takes the blame."""
        entries = self._catalog.entries
        culprit = None
        for node in closure([faulty], lambda each: self._users.get(each, ())):
            entry = entries.get(node)
            if node not in self._gone and entry and not entry.synthetic:
                name = ".".join((*entry.namespace, entry.name))
                span = error.span or faulty.span()
                self.left_out.append(
                    Omission(name=name, reason=error.message, span=span, needs=culprit)
                )
                culprit = culprit or name
            self._gone.add(node)

    def leave_out_faulty(self, found: Report) -> None:
        for each in found.diagnostics if self._catalog.options.skip_unsupported else ():
            if each.severity == "error" and (node := self._holder(each.span)) and self.wants(node):
                self.leave_out(node, each)

    def relevant(self, found: Report, sources: Collection[str]) -> list[Diagnostic]:
        """The diagnostics that count, of those that reading all of the `sources` gave."""
        kept = self.kept()
        counted = [
            each
            for first in found.diagnostics
            for each in first.unfolded()
            if (node := self._holder(each.span)) is None or node in kept
        ]

        def is_in_unread_file(each: Diagnostic) -> bool:
            source = each.span and each.span.source
            return bool(source and source not in self._files and source.path not in sources)

        # A file that cannot be read matters only if the reference to it does.
        if any(each.severity == "error" and not is_in_unread_file(each) for each in counted):
            return counted
        return [each for each in counted if not is_in_unread_file(each)]

    def _holder(self, span: Span | None) -> Node | None:
        """The innermost schema that was read around a place. With none, a whole file is meant."""
        if span is None or span.source not in self._files:
            return None
        node = self._files[span.source].root
        found = None
        while True:
            is_read = node in self._catalog.seen
            found = node if is_read else self._synthetic.get((node.file, node.path), found)
            steps: Sequence[Step] = (
                range(len(node.value)) if isinstance(node.value, list) else [*node.raw]
            )
            index = bisect_right(steps, (span.line, span.column), key=partial(_start, node))
            if not index:
                return found if found and (found.parent or found in self._catalog.entries) else None
            node = node.child(steps[index - 1])


def _start(node: Node, step: Step) -> tuple[int, int]:
    span = node.span(step, key=True)
    return span.line, span.column
