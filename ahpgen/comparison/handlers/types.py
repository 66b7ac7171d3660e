"""Types that were replaced as a whole, and declarations that came, went or were renamed."""

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.elements import Replacement
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Flow, Pair, flows_of
from ahpgen.comparison.graph import Graph, victims
from ahpgen.comparison.side import is_same_value, shortened


def handle_types(graph: Graph) -> None:
    # An inherited field is replaced in each subtype, and together they say who sends it.
    by_place: dict[tuple[Site, ir.Type, ir.Type], list[Replacement]] = {}
    for each in graph.elements.replacements:
        by_place.setdefault((each.site, each.old, each.new), []).append(each)
    for replacements in by_place.values():
        _type_replaced(graph, replacements[0], [each.holder for each in replacements])
    for old, new in graph.successors.items():
        _type_kept(graph, old, new)
    _types_added(graph)
    _types_removed(graph)


def _type_replaced(graph: Graph, found: Replacement, holders: list[Pair]) -> None:
    old, new = found.old, found.new
    site = found.site

    def is_wider(flow: Flow) -> bool:
        return not graph.reader(graph.old, strict=flow.is_validated).reads(old, new)

    def is_narrower(flow: Flow) -> bool:
        # Even where a value that is no longer listed gets through, it asks for nothing.
        return not graph.reader(graph.new, strict=flow.is_request).reads(new, old)

    wider = list(filter(is_wider, flows_of(holders)))
    narrower = list(filter(is_narrower, flows_of(holders)))
    if wider and narrower:
        rule = rules.TYPE_CHANGED
        verb = "changed"
    elif wider:
        rule = rules.TYPE_WIDENED
        verb = "widened"
    elif narrower:
        rule = rules.TYPE_NARROWED
        verb = "narrowed"
    else:
        rule = rules.TYPE_RESTATED
        verb = "changed in code only,"
    # A declaration's own name would say nothing of how it changed.
    named = (old, new) != (found.holder.old, found.holder.new)
    before = code(graph.old.spell(old, named=named))
    after = code(graph.new.spell(new, named=named))
    message = f"{site} {verb} from {before} to {after}."
    graph.report(holders, rule, site, message, victims(rule, wider + narrower))


def _type_kept(graph: Graph, old: str, new: str) -> None:
    site = Site(new, graph.new.types[new].span)
    holders = graph.visited.get((old, new), [])
    deprecated(
        graph, holders, graph.old.types[old].deprecated, graph.new.types[new].deprecated, site
    )
    # A field's handler knows better what its type's default means.
    message = default_change(graph.old.types[old].usage, graph.new.types[new].usage, site)
    if message and new not in graph.new.field_types:
        graph.report(holders, rules.DEFAULT_CHANGED, site, message)
    if old != new:
        graph.report(holders, rules.TYPE_RENAMED, site, f"{code(old)} is now called {site}.")


def _types_added(graph: Graph) -> None:
    errors = {each.enum for each in graph.new.protocol.error_codes}
    for name, found in graph.new.roots.items():
        if name not in graph.predecessors and name not in graph.new.bases and name not in errors:
            site = Site(name, found.span)
            graph.report([], rules.TYPE_ADDED, site, f"{site} is a new type.")


def _types_removed(graph: Graph) -> None:
    old = graph.old
    gone = [name for name in old.declared if name not in graph.successors]
    inside = (each for name in gone if name in old.roots for each in ir.types_in(old.types[name]))
    explained = old.reach([*graph.dropped, *inside])
    for name in gone:
        if name not in explained or name in old.roots:
            site = Site(name, old.types[name].span, old=True)
            graph.report([], rules.TYPE_REMOVED, site, f"The type {site} was removed.")


def deprecated(
    graph: Graph, holders: list[Pair], old: str | None, new: str | None, site: Site
) -> None:
    """`old` and `new` are the reasons, where there are any."""
    if old is None and new is not None:
        graph.report(holders, rules.DEPRECATED, site, f"{site} is deprecated.")
    elif old is not None and new is None:
        graph.report(holders, rules.DEPRECATION_WITHDRAWN, site, f"{site} is no longer deprecated.")


def default_change(old: ir.Usage, new: ir.Usage, site: Site) -> str | None:
    """The message, if the default changed."""
    before, after = old.default, new.default
    if is_same_value(before.value, after.value) if before and after else before is after:
        return None
    was, now = (code(shortened(each.text)) if each else "none" for each in (before, after))
    return f"The default of {site} changed from {was} to {now}."
