"""The way in for JSON and YAML sources: schemas, and the API documents that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from ahpgen.diagnostics import InputError, Report, Source
from ahpgen.draft import Definition, Draft, Enumeration
from ahpgen.frontends.api_documents import read_api_parts
from ahpgen.frontends.json_schema.lower.forwarders import drop_forwarders
from ahpgen.frontends.json_schema.lower.shaper import Shaper
from ahpgen.frontends.json_schema.lower.subtypes import (
    find_families,
    widen_uses,
)
from ahpgen.frontends.json_schema.merge.conjunctions import Flattener, TooLarge
from ahpgen.frontends.json_schema.merge.emptiness import warn_of_empty_schemas
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.checks import warn_unenforced
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.overrides import Overrides
from ahpgen.frontends.json_schema.resolve.references import Library
from ahpgen.frontends.json_schema.resolve.selection import Selection
from ahpgen.frontends.unmodelled.reader import read_unmodelled
from ahpgen.ir import Api, Primitive
from ahpgen.options import ReadOptions
from ahpgen.sources import display_path

__all__ = ["read_json_schemas"]


def read_json_schemas(
    files: Sequence[Path],
    discovered: frozenset[Path],
    options: ReadOptions,
    report: Report,
    texts: Mapping[Path, Source] | None = None,
) -> Draft:
    """Read schemas and the local files that they refer to. Problems go to `report`.

    Those of `files` that are in `discovered` are skipped, with a warning, if they are data.
    `texts` has the files that were read already.
    """
    overrides = Overrides(options, report)
    found = Report() if options.include or options.skip_unsupported else report
    catalog, apis = _read_catalog(
        files, discovered, options, Library(found, overrides.apply, texts)
    )
    flatten = Flattener(catalog).flatten
    shaper = Shaper(catalog, flatten)
    selection = None if found is report else Selection(catalog)
    if selection:
        selection.leave_out_faulty(found)
    defined = _define_all(catalog, shaper, found, selection)
    for node, keyword in catalog.unenforced if defined else ():
        warn_unenforced(node, keyword, found)
    if defined:
        warn_of_empty_schemas(
            filter(selection.wants if selection else None, catalog.seen), flatten, found
        )
    for node, enum in catalog.enums.items():
        if defined and (not selection or selection.wants(node)):
            _check_membership(node, defined.get(enum), found)
    if selection:
        selection.leave_out_faulty(found)
        report.extend(selection.relevant(found, set(map(display_path, files))))
        kept = selection.kept()
        defined = defined and {node: each for node, each in defined.items() if node in kept}
    if defined is None:
        return Draft()

    families = find_families(defined, dict(shaper.discriminators.families(defined)))
    unions = [family.union for family in families.values()]
    definitions = [*defined.values(), *shaper.recursive.values(), *unions]
    if families:
        sources = zip_longest(defined, definitions)
        definitions = [widen_uses(node, each, families) for node, each in sources]
    definitions.sort(key=lambda it: (it.added, not it.exported, it.path.parts, it.span.order))
    roots = {each.key for node, each in defined.items() if node.parent is None and not each.added}
    return Draft(
        _favour_roots(drop_forwarders(definitions), roots),
        apis=apis,
        extras={each.key for each in (*defined.values(), *unions)},
        left_out=selection.left_out if selection else [],
        unread=selection.names if selection and options.include else set(),
        unread_stems=set(catalog.unread.values()),
        overridden=overrides.used,
        unmodelled=read_unmodelled(catalog) if options.keep_unmodelled else {},
    )


def _read_catalog(
    files: Sequence[Path], discovered: frozenset[Path], options: ReadOptions, library: Library
) -> tuple[Catalog, list[Api]]:
    sources = [library.add_source(path, discovered=path in discovered) for path in files]
    schemas = [each for each in sources if each]
    catalog = Catalog(library, options, library.report)
    catalog.read(schemas)
    apis = read_api_parts(schemas, catalog)
    library.name_data_files()
    return catalog, apis


def _define_all(
    catalog: Catalog, shaper: Shaper, report: Report, selection: Selection | None
) -> dict[Node, Definition] | None:
    """`None` after an error. An added type that has no shape only takes any value."""
    defined: dict[Node, Definition] = {}
    is_sound = True
    for node, entry in catalog.entries.items():
        if selection and not selection.wants(node):
            continue
        try:
            defined[node] = shaper.define(node)
        except InputError as error:
            if entry.added:
                report.extend(replace(each, severity="warning") for each in error.diagnostics)
                if not entry.table:
                    defined[node] = shaper.declare(node, Primitive.ANY)
                continue
            if selection and catalog.options.skip_unsupported:
                selection.leave_out(node, error.diagnostics[0])
                continue
            report.extend(error.diagnostics)
            is_sound = False
            if isinstance(error, TooLarge):
                break
    return defined if is_sound else None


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
