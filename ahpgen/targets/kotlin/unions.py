"""The view of a union: its interface, a class for each member that needs one, and its routes."""

from collections.abc import Mapping, Sequence

from ahpgen import ir
from ahpgen.backend.unions import UNKNOWN_VARIANT, is_constant
from ahpgen.backend.views import Cases, Router, View
from ahpgen.targets.kotlin.classes import RAW, Classes
from ahpgen.targets.kotlin.syntax import call, kdoc, list_of, literal, string


class Holder:
    """A class around one value, or an object that stands for a `constant` if it has no `type`."""

    def __init__(self, name: str, member: ir.Type, union: ir.Union, names: Classes) -> None:
        self.name = name
        self.label = string(f"{union.name}.{name}")
        self.supertype = names.types[union.name]
        self.property = "value"
        self.type, self.reader = names.spell(member)
        self.constant = self.doc = ""
        self.getters: list[str] = []
        if is_constant(member):
            self.type = ""
            self.constant = literal(member.value) if isinstance(member, ir.Literal) else "null"


class Union(View, Router):
    def __init__(self, union: ir.Union, names: Classes) -> None:
        super().__init__(union, names)
        self.shape = "union"
        self.label = string(union.name)
        self.supertypes = names.supertypes(union.name)
        shared = names.shared[union.name]
        self.shared = [f"{each.name}: {each.type}" for each in shared]
        self.variants = []
        self.picks = picks = dict(zip(union.members, names.classes[union.name], strict=True))
        for member in union.members:
            if name := names.holders.get((union.name, member)):
                self.variants.append(Holder(name, member, union, names))
                picks[member] = f"{name}.Serializer" if is_constant(member) else name
        if union.open:
            self.variants.append(raw := Holder(UNKNOWN_VARIANT, ir.Primitive.OBJECT, union, names))
            raw.property = RAW
            raw.doc = kdoc("A variant that this version of the protocol does not declare.")
            raw.getters = [f"{it.name}: {it.type} get() = {it.in_unknown}" for it in shared]
        routes = self.routes(union)
        cases = [f"case(JsonKind.{kind.name}, {to})" for kind, to in routes.items()]
        self.route = routes.popitem()[1] if len(routes) == 1 else call("byKind", cases)

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        candidates = [self.picks[member] for member in members]
        return f"bestFit({list_of(candidates, f'WireSerializer<out {self.name}>')})"

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        listed = list_of([f"case({literal(tag)}, {to})" for tag, to in cases], f"Case<{self.name}>")
        arguments = [string(switch.key), listed, *map(" = ".join, others.items())]
        if kinds := ", ".join(f"JsonKind.{kind.name}" for kind in switch.unknown_kinds):
            arguments += [f"unknown = {UNKNOWN_VARIANT}", f"unknownTags = setOf({kinds})"]
        return call("byTag", arguments)

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        rows = [f"like({self.picks[x.member]}, {_keys(x.keys)}, {_keys(x.most)})" for x in outlines]
        return call("byKeys", [call("listOf", rows), several, UNKNOWN_VARIANT])


def _keys(keys: tuple[str, ...]) -> str:
    return f"setOf({', '.join(map(string, keys))})"
