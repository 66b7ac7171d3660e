"""Exported constants, but for the protocol's version, which is the version gate's."""

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.constraints.checks import text_of
from ahpgen.comparison.findings import Site
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.pairing import pair_off
from ahpgen.comparison.side import is_same_value, shortened, spell_value
from ahpgen.passes.facts import VERSION_NAME


def handle_constants(graph: Graph) -> None:
    olds, news = (
        {each.name: each for each in protocol.constants if each is not version}
        for protocol in (graph.old.protocol, graph.new.protocol)
        for version in [version_constant(protocol)]
    )
    lost = [each for name, each in olds.items() if name not in news]
    found = [each for name, each in news.items() if name not in olds]

    def report(rule: rules.Rule, constant: ir.Constant, words: str) -> None:
        site = Site(constant.name, constant.span, old=rule is rules.CONSTANT_REMOVED)
        graph.report([], rule, site, f"The constant {site} {words}.")

    renamed = pair_off(
        lost, found, lambda a, b: is_same_value(a.value, b.value), lambda it: [text_of(it.value)]
    )
    for old, new in renamed.pairs:
        report(rules.CONSTANT_RENAMED, new, f"used to be called {code(old.name)}")
    for old, new in ((olds[name], news[name]) for name in news if name in olds):
        if not is_same_value(old.value, new.value):
            if _extends(new.value, old.value):
                report(rules.CONSTANT_EXTENDED, new, "has new entries")
            else:
                report(rules.CONSTANT_CHANGED, new, f"changed from {_shown(old)} to {_shown(new)}")
    for constant in renamed.found:
        report(rules.CONSTANT_ADDED, constant, "is new")
    for constant in renamed.lost:
        report(rules.CONSTANT_REMOVED, constant, "was removed")


def version_constant(protocol: ir.Protocol) -> ir.Constant | None:
    named = (each for each in protocol.constants if each.name.endswith(VERSION_NAME))
    holders = [each for each in named if protocol.version and each.value == protocol.version]
    return min(holders, key=lambda each: len(each.name), default=None)


def _extends(new: ir.Json, old: ir.Json) -> bool:
    if isinstance(new, dict) and isinstance(old, dict):
        return all(key in new and is_same_value(new[key], value) for key, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        rest = iter(new)
        return all(any(is_same_value(item, each) for each in rest) for item in old)
    return False


def _shown(constant: ir.Constant) -> str:
    return code(shortened(spell_value(constant.value)))
