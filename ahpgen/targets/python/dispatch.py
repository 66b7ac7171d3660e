"""The view of the codec module that has the decoder of every union."""

from collections.abc import Mapping, Sequence

from ahpgen import ir
from ahpgen.backend.python.syntax import literal, tuple_of
from ahpgen.backend.unions import required_keys
from ahpgen.backend.views import Cases, Router
from ahpgen.targets.python.codecs import Codec
from ahpgen.targets.python.expressions import DISPATCH, Expressions
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.names import Names

_TAG_TYPES = {ir.Kind.STRING: ["str"], ir.Kind.NUMBER: ["int", "float"]}


class DispatchModule(Router):
    def __init__(self, names: Names) -> None:
        self.name, self._write = DISPATCH, Expressions(names, DISPATCH)
        self._protocol, self._begun = names.protocol, set[str]()
        self.values: list[Codec] = []
        for each in names.protocol.types.values():
            self._add(each)
        self.imports = import_lines(self._write.imports)

    def _add(self, union: ir.Declaration | None) -> None:
        """A union goes after those that it holds."""
        if not isinstance(union, ir.Union) or union.name in self._begun:
            return
        self._begun.add(union.name)
        for member in union.members:
            self._add(self._protocol.declaration(member))
        write, reached = self._write, (x for _, to in union.routes for x in ir.members_of(to))
        self._union, self.picks = union, {member: write.decoder(member) for member in reached}
        routes = self.routes(union)
        table = "{" + ", ".join(f"{literal(kind.value)}: {to}" for kind, to in routes.items()) + "}"
        code = routes.popitem()[1] if len(routes) == 1 else write.call("unions.by_json_type", table)
        self.values.append(Codec(union, write, code))
        write.helper("values.Codec")

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        rows = (f"({self.picks[x]}, {literal(required_keys(self._protocol, x))})" for x in members)
        return self._write.call("unions.best_fit", *rows)

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        arguments = [literal(switch.key), *(f"({literal(tag)}, {to})" for tag, to in cases)]
        arguments += (f"{name}={to}" for name, to in others.items())
        if switch.unknown_kinds:
            tag_types = [name for kind in switch.unknown_kinds for name in _TAG_TYPES[kind]]
            arguments += (self._unknown(), f"unknown_tags={tuple_of(tag_types)}")
        return self._write.call("unions.by_tag", *arguments)

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        decoder = self._write.decoder
        rows = (f"({decoder(x.member)}, {literal(x.keys)}, {literal(x.most)})" for x in outlines)
        return self._write.call("unions.by_keys", *rows, f"several={several}", self._unknown())

    def _unknown(self) -> str:
        variant = self._write.names.unknown_variants[self._union.name]
        return f"unknown={self._write.model(variant, self._union)}"
