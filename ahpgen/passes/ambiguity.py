"""Warn of the members of a union that no value can tell apart."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from ahpgen import ir
from ahpgen.diagnostics import Report
from ahpgen.equality import Equality, WireView


def warn_of_ambiguous_members(protocol: ir.Protocol, report: Report) -> None:
    unions = (each for each in protocol.types.values() if isinstance(each, ir.Union))
    suspects = [(union, group) for union in unions for group in _with_same_keys(union, protocol)]
    view = WireView(protocol, [member for _, group in suspects for member in group])
    equality = Equality(view)
    for union, group in suspects:
        firsts: dict[Hashable, ir.Ref] = {}
        for member in group:
            first = firsts.setdefault(equality.class_of(view, member), member)
            if first != member:
                report.warning(
                    f"nothing tells `{member.name}` from `{first.name}` in `{union.name}`",
                    union.span,
                    f"Such a value always decodes as `{first.name}`, and is kept whole. "
                    "To tell them apart, give each a constant field, as `overrides` can.",
                    kind="ambiguous members",
                )


def _with_same_keys(union: ir.Union, protocol: ir.Protocol) -> list[tuple[ir.Ref, ...]]:
    groups: list[tuple[ir.Ref, ...]] = []
    for rivals in _best_fits(dict(union.routes).get(ir.Kind.OBJECT)):
        by_keys: dict[frozenset[str], list[ir.Ref]] = defaultdict(list)
        for member in rivals:
            struct = protocol.declaration(member)
            if isinstance(member, ir.Ref) and isinstance(struct, ir.Struct):
                by_keys[frozenset(each.name for each in struct.fields)].append(member)
        groups += (tuple(each) for each in by_keys.values() if len(each) > 1)
    return list(dict.fromkeys(groups))


def _best_fits(dispatch: ir.Dispatch | None) -> Iterator[tuple[ir.Type, ...]]:
    if isinstance(dispatch, ir.BestFit):
        yield dispatch.members
    elif isinstance(dispatch, ir.Switch):
        for branch in (*(to for _, to in dispatch.cases), dispatch.absent, dispatch.otherwise):
            yield from _best_fits(branch)
