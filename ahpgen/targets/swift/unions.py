"""The view of a union: an enum with a case for each member, and the code that picks one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import bracketed, hanging
from ahpgen.backend.unions import text_tag
from ahpgen.backend.views import Cases, Router, View
from ahpgen.ir import Kind
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import INDENT, json, string

_PATTERNS = {kind: f".{kind.value}" for kind in Kind} | {Kind.BOOLEAN: ".bool"}
_ARTICLES = {Kind.NULL: "", Kind.ARRAY: "an ", Kind.OBJECT: "an "}
_UNKNOWN_DOC = "    /// An object of a kind that this version of the protocol does not know.\n"
_READ_UNKNOWN = "return try Self.unknown(reader.read(json))"


class Case(NamedTuple):
    declaration: str
    pattern: str
    json: str
    read: str = ""
    doc: str = ""


class Union(View, Router):
    def __init__(self, union: ir.Union, names: Names) -> None:
        super().__init__(union, names)
        labelled = zip(union.members, names.variants(union), strict=True)
        self._cases = {member: _case(member, label, names) for member, label in labelled}
        self.picks = {member: f"return {case.read}" for member, case in self._cases.items()}
        unknown = Case("unknown(JSONObject)", ".unknown(let raw)", "raw._json", doc=_UNKNOWN_DOC)
        self.kind, self.cases = "union", [*self._cases.values(), *[unknown] * union.open]
        self.has_payloads = any("(" in each.declaration for each in self.cases)
        self.tag = None if (key := text_tag(union)) is None else string(key)
        routes = self.routes(union)
        expected = " or ".join(_ARTICLES.get(kind, "a ") + kind for kind in routes) or "no value"
        refuse = f'throw reader.mismatch("{expected}", json)' * (len(routes) < len(Kind))
        cases = [(_PATTERNS[kind], body) for kind, body in routes.items()]
        self.dispatch = _switch("json", cases, refuse).split("\n")

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        candidates = [f"{{ {self._cases[member].read} }}" for member in members]
        return bracketed("return try reader.bestFit([", candidates, "])", 0, INDENT)

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        key, arms = string(switch.key), [(json(tag), body) for tag, body in cases]
        # A bare `.number(…)` would be read as a pattern to take apart, not a value to compare.
        arms = [("let tag where tag == " * tag.endswith(")") + tag, body) for tag, body in arms]
        if kinds := ", ".join(_PATTERNS[kind] for kind in switch.unknown_kinds):
            arms.append((kinds, _READ_UNKNOWN))
        refuse = f"throw reader.badTag(json, {key})"
        arms += [(".null", others.get("absent", refuse))] if others else []
        return _switch(f"json.tag({key})", arms, others.get("otherwise", refuse))

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        keys = [[", ".join(map(string, row)) for row in (x.keys, x.most)] for x in outlines]
        rows = [f"([{every}], [{most}])" for every, most in keys]
        subject = bracketed("reader.resembled(json, [", rows, "])", 0, INDENT)
        arms = [(f"[{at}]", self.picks[each.member]) for at, each in enumerate(outlines)]
        return _switch(subject, [("[]", _READ_UNKNOWN), *arms], several)


def _case(member: ir.Type, name: str, names: Names) -> Case:
    if isinstance(member, ir.Literal) or member is ir.Primitive.NULL:
        only = json(member.value if isinstance(member, ir.Literal) else None)
        read = f"try reader.read(json, exactly: {only}, as: Self.{name})"
        return Case(name, f".{name}", only, read)
    read = f"try Self.{name}(reader.read({names.with_rule('json', member)}))"
    return Case(f"{name}({names.spell(member)})", f".{name}(let value)", "value._json", read)


def _switch(subject: str, cases: Iterable[tuple[str, str]], default: str) -> str:
    arms = [*((f"case {pattern}:", body) for pattern, body in cases), ("default:", default)]
    lines = (hanging(x + ("\n" if "\n" in body else " ") + body) for x, body in arms if body)
    return "\n".join([f"switch {subject} {{", *lines, "}"])
