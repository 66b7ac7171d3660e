"""The expressions that describe an enum or a union to the runtime."""

from typing import assert_never

from ahpgen import ir
from ahpgen.backend.unions import fallbacks
from ahpgen.ir import Kind
from ahpgen.targets.go.syntax import boxed, listed, quote


def enum_shape(is_open: bool, constants: list[str]) -> str:
    return _indented(_call("openEnum(" if is_open else "closedEnum(", constants))


def union_shape(union: ir.Union, holders: dict[ir.Type, str]) -> str:
    """`holders` has the Go type of each member."""
    routes = {kind: _dispatch(to, holders) for kind, to in union.routes}
    if union.outlines:
        outlines = [
            f"outline{{pick[{holders[each.member]}](), {_keys(each.keys)}, {_keys(each.most)}}}"
            for each in union.outlines
        ]
        routes[Kind.OBJECT] = listed("byKeys(", [routes[Kind.OBJECT], *outlines], ")")
    return _indented(listed("union{", [f"{{{_kind(k)}, {to}}}" for k, to in routes.items()], "}"))


def _keys(keys: tuple[str, ...]) -> str:
    return f"[]string{{{', '.join(map(quote, keys))}}}" if keys else "nil"


def _indented(expression: str) -> str:
    return expression.replace("\n", "\n\t")


def _call(opening: str, arguments: list[str]) -> str:
    line = ", ".join(arguments)
    return f"{opening}{line})" if len(line) < 72 else listed(opening, arguments, ")")


def _kind(kind: Kind) -> str:
    return "kind" + kind.value.title()


def _dispatch(dispatch: ir.Dispatch, holders: dict[ir.Type, str]) -> str:
    match dispatch:
        case ir.Pick(member):
            return f"pick[{holders[member]}]()"
        case ir.BestFit(members):
            return _call("bestFit(", [f"pick[{holders[each]}]()" for each in members])
        case ir.Switch():
            clauses = [
                f"when({boxed(t.value)}, {_dispatch(to, holders)})" for t, to in dispatch.cases
            ]
            if dispatch.unknown_kinds:
                clauses.append(f"unknownTags({', '.join(map(_kind, dispatch.unknown_kinds))})")
            clauses += (f"{name}({_dispatch(to, holders)})" for name, to in fallbacks(dispatch))
            return listed(f"byTag({quote(dispatch.key)},", clauses, ")")
        case _:
            assert_never(dispatch)
