"""The JSON Schema front end, for drafts 7 and 2020-12 in JSON or YAML."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ahpgen.diagnostics import InputError, Report
from ahpgen.draft import Definition, Draft, Enumeration
from ahpgen.frontends.json_schema.catalog import Catalog
from ahpgen.frontends.json_schema.conjunctions import TooLarge
from ahpgen.frontends.json_schema.nodes import Node
from ahpgen.frontends.json_schema.references import Library
from ahpgen.frontends.json_schema.repeats import drop_forwarders, merge_repeats
from ahpgen.frontends.json_schema.shaper import Shaper
from ahpgen.options import ReadOptions

__all__ = ["read_json_schemas"]


def read_json_schemas(
    files: Sequence[Path], discovered: frozenset[Path], options: ReadOptions, report: Report
) -> Draft:
    """Read schemas and the local files that they refer to. Problems go to `report`.

    Those of `files` that are in `discovered` are passed over if they are not schemas.
    """
    library = Library(report)
    sources = [library.add_source(path, discovered=path in discovered) for path in files]
    catalog = Catalog(library, options, report)
    catalog.read(filter(None, sources))
    shaper = Shaper(catalog)
    defined: dict[Node, Definition] = {}
    for node in catalog.entries:
        try:
            defined[node] = shaper.define(node)
        except InputError as error:
            report.extend(error.diagnostics)
            if isinstance(error, TooLarge):
                break
    if len(defined) < len(catalog.entries):
        return Draft()
    for node, enum in catalog.enums.items():
        _check_membership(node, defined.get(enum), report)
    definitions = [*defined.values(), *shaper.knots.values()]
    definitions.sort(key=lambda each: (not each.exported, each.path, each.span.line))
    roots = {each.key for node, each in defined.items() if node.parent is None}
    return Draft(_favour_roots(merge_repeats(drop_forwarders(definitions)), roots))


def _favour_roots(definitions: list[Definition], roots: set[str]) -> list[Definition]:
    """A root keeps its name when one of its own definitions has the same."""
    taken = {(each.path, each.name) for each in definitions if each.key in roots}
    return [
        replace(each, exported=False)
        if each.key not in roots and (each.path, each.name) in taken
        else each
        for each in definitions
    ]


def _check_membership(node: Node, enum: Definition | None, report: Report) -> None:
    values = node.keywords.get("enum", [node.keywords.get("const")])
    members = enum.shape.members if enum and isinstance(enum.shape, Enumeration) else ()
    if not all(any(member.value == value for member in members) for value in values):
        report.error(
            "`x-member-of` must name an enum that has `x-enum-varnames` and holds this value",
            node.span("x-member-of"),
            "Add the value to that enum, or remove the keyword.",
        )
