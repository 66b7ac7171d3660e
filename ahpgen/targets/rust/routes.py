"""A union's routes, in the notation of the runtime's `route!` macro."""

from collections.abc import Mapping, Sequence

from ahpgen import ir
from ahpgen.backend.language import hanging
from ahpgen.backend.unions import UNKNOWN_VARIANT, text_tag
from ahpgen.backend.views import Cases, Router
from ahpgen.targets.rust.syntax import literal


class Routes(Router):
    def __init__(self, union: ir.Union, picks: Mapping[ir.Type, str]) -> None:
        self.picks = picks
        self.rules = [] if (key := text_tag(union)) is None else [f"tag {literal(key)}"]
        self.rules += (f"on {k.title()} => {hanging(to)}" for k, to in self.routes(union).items())

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        return f"[{', '.join(self.picks[each] for each in members)}]"

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        rules = [f"switch {literal(switch.key)}"]
        rules += (f"case {literal(tag)} => {to}" for tag, to in cases)
        rules += map(" => ".join, others.items())
        if kinds := " | ".join(kind.title() for kind in switch.unknown_kinds):
            rules.append(f"other {kinds} => {UNKNOWN_VARIANT}")
        return _block(rules)

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        rules = []
        for each in outlines:
            keys, most = (", ".join(map(literal, row)) for row in (each.keys, each.most))
            rules.append(f"like [{keys}] most [{most}] => {self.picks[each.member]}")
        return _block([*rules, f"several => {several}", f"other => {UNKNOWN_VARIANT}"])


def _block(rules: list[str]) -> str:
    return hanging("{" + "".join(f"\n{rule};" for rule in rules)) + "\n}"
