"""From a draft to the IR. Every decision that targets must agree on is made here, once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ahpgen.diagnostics import InputError, Report
from ahpgen.draft import Draft
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.passes import facts
from ahpgen.passes.ambiguity import warn_of_ambiguous_members
from ahpgen.passes.annotations import read_annotations
from ahpgen.passes.constant_enums import fold_constants_into_enums
from ahpgen.passes.deduplicate import Duplicates
from ahpgen.passes.directions import split_by_direction
from ahpgen.passes.discriminators import mark_discriminators
from ahpgen.passes.error_objects import add_error_objects
from ahpgen.passes.flatten import Flattener
from ahpgen.passes.limits import report_expansions
from ahpgen.passes.links import Shapes
from ahpgen.passes.lone_values import LoneValues
from ahpgen.passes.methods import describe_methods
from ahpgen.passes.naming import name_everything
from ahpgen.passes.numbers import resolve_numbers
from ahpgen.passes.operations import operation
from ahpgen.passes.places import Places
from ahpgen.passes.rpc import complete_methods, describe_connection
from ahpgen.passes.secrets import mark_secrets
from ahpgen.passes.select import (
    blame,
    report_selection,
    report_unused_overrides,
    select,
    wanted_values,
)
from ahpgen.passes.tag_rules import read_chosen
from ahpgen.passes.tags import apply_configured_tags
from ahpgen.passes.unions import route_unions
from ahpgen.passes.variants import name_variants
from ahpgen.secrets import secret_rule


def build_protocol(
    draft: Draft, roots: Sequence[Path], options: ReadOptions, report: Report
) -> Protocol:
    """Run the passes. `roots` has the folder of each source."""
    draft = fold_constants_into_enums(apply_configured_tags(draft, options, report))
    report.raise_on_error()
    while True:
        selected = select(draft, options)
        attempt = Report()
        try:
            protocol = _lower(selected, Places(roots), options, attempt)
            break
        except InputError as error:
            errors = [each for each in error.diagnostics if each.severity == "error"]
            faults = blame(errors, selected) if options.skip_unsupported else {}
            if not faults:
                raise InputError(*report.diagnostics, *error.diagnostics) from None
            draft = replace(draft, unsupported=draft.unsupported | faults)
    report.extend(attempt.diagnostics)
    report_selection(selected, options, report)
    report_unused_overrides(draft, options, report)
    return protocol


def _lower(draft: Draft, places: Places, options: ReadOptions, report: Report) -> Protocol:
    definitions = read_annotations(read_chosen(draft.definitions, report), report)
    shapes = Shapes(split_by_direction(resolve_numbers(definitions, options)))
    shapes.report_chains(report)
    report.raise_on_error()

    definitions = name_variants(shapes)
    shapes = Shapes(definitions)
    tables = facts.find_tables(shapes)
    flattener = Flattener(shapes, places, report)
    flattener.declare([each for each in definitions if each.key not in tables.keys])
    method_maps = tuple(facts.method_map(each, flattener) for each in tables.method_maps)
    operations = tuple(operation(each, flattener) for each in definitions if each.operation)
    error_data = facts.error_data(tables.error_data, flattener)
    declarations = flattener.declarations()
    payloads = list(facts.payloads(method_maps, error_data, tables))
    payloads += [(type_, each.span) for each in operations for type_ in each.types]
    report_expansions(declarations, payloads, report, every=options.skip_unsupported)
    report.raise_on_error()
    lone_values = LoneValues(declarations, flattener.lone_values)
    routed = route_unions(lone_values.as_constants(), flattener.openness, flattener.tag_rules)
    types = lone_values.reopen(routed)
    for name in routed.keys() - types.keys():
        del flattener.origins[name]

    values = wanted_values(draft.values, options)
    constants = facts.constants(values, flattener)
    action_union, actions = facts.actions(types, draft.values)
    protocol = Protocol(
        types=types,
        constants=constants,
        method_maps=method_maps,
        operations=operations,
        apis=tuple(draft.apis),
        error_codes=facts.error_codes(types, flattener.origins, error_data),
        actions=actions,
        action_union=action_union,
        version=facts.version(constants) or next((each.version for each in draft.apis), None),
        left_out=tuple(draft.left_out),
        unmodelled=draft.unmodelled if options.keep_unmodelled else None,
        secrets=secret_rule(options.sensitive),
    )
    protocol = complete_methods(protocol, flattener.origins, options, report)
    protocol = describe_methods(add_error_objects(protocol, flattener.origins))
    protocol = mark_secrets(describe_connection(protocol, options, report))
    duplicates = Duplicates(protocol, flattener.origins)
    duplicates.merge_copies()
    protocol = name_everything(protocol, flattener.origins, values, duplicates, options, report)
    warn_of_ambiguous_members(protocol, report)
    return mark_discriminators(protocol)
