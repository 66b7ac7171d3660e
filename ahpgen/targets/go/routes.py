"""The expression that describes a union to the runtime."""

from collections.abc import Mapping, Sequence

from ahpgen import ir
from ahpgen.backend.views import Cases, Router
from ahpgen.targets.go.syntax import boxed, call, listed, quote


class Routes(Router):
    def __init__(self, union: ir.Union, holders: Mapping[ir.Type, str]) -> None:
        """`holders` has the Go type of each member."""
        self.picks = {member: f"pick[{holder}]()" for member, holder in holders.items()}
        routes = [f"{{kind{kind.title()}, {to}}}" for kind, to in self.routes(union).items()]
        self.shape = listed("union{", routes, "}")

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        return call("bestFit", [self.picks[each] for each in members])

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        clauses = [f"when({boxed(tag)}, {to})" for tag, to in cases]
        if kinds := ", ".join(f"kind{kind.title()}" for kind in switch.unknown_kinds):
            clauses.append(f"unknownTags({kinds})")
        clauses += (f"{name}({to})" for name, to in others.items())
        return listed(f"byTag({quote(switch.key)},", clauses, ")")

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        rows = (f"{self.picks[x.member]}, {_keys(x.keys)}, {_keys(x.most)}" for x in outlines)
        return listed("byKeys(", [several, *(f"outline{{{row}}}" for row in rows)], ")")


def _keys(keys: tuple[str, ...]) -> str:
    return f"[]string{{{', '.join(map(quote, keys))}}}" if keys else "nil"
