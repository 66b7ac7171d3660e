"""The view of a union: an enum with a case for each member, and the code that picks one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import bracketed, hanging, primitive_of
from ahpgen.backend.secrets import holds_typed_map
from ahpgen.backend.shared_fields import shared_fields
from ahpgen.backend.unions import is_constant, text_tag
from ahpgen.backend.views import Cases, Router, View
from ahpgen.ir import Kind
from ahpgen.targets.swift.models import is_three_state
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import INDENT, json, string

_PATTERNS = {kind: f".{kind.value}" for kind in Kind}
_PATTERNS |= {Kind.BOOLEAN: ".bool", Kind.STRING: ".string, .utf16"}
_ARTICLES = {Kind.NULL: "", Kind.ARRAY: "an ", Kind.OBJECT: "an "}
_UNKNOWN_DOC = "    /// An object of a kind that this version of the protocol does not know.\n"
_READ_UNKNOWN = "return try Self.unknown(reader.read(json))"


class Case(NamedTuple):
    name: str
    declaration: str
    pattern: str
    json: str
    read: str = ""
    doc: str = ""
    shown: str = ""
    """The children of its `Mirror`."""


class Shared(NamedTuple):
    """A property that reads a field from whichever member the union holds."""

    name: str
    type: str
    arms: list[tuple[str, str]]
    """The pattern of each case, and the field's value in it."""


_UNKNOWN = Case(
    "unknown",
    "unknown(JSONObject)",
    ".unknown(let raw)",
    "raw._json",
    doc=_UNKNOWN_DOC,
    shown='"unknown": raw',
)


class Union(View, Router):
    def __init__(self, union: ir.Union, names: Names) -> None:
        super().__init__(union, names)
        labelled = zip(union.members, names.variants(union), strict=True)
        self._cases = {member: _case(member, label, names) for member, label in labelled}
        self.picks = {member: f"return {case.read}" for member, case in self._cases.items()}
        self.kind = "union"
        self.cases = [*self._cases.values()]
        if union.open:
            self.cases.append(_UNKNOWN)
        self.has_payloads = union.open or not all(map(is_constant, union.members))
        self.has_secrets = any(holds_typed_map(names.protocol, each) for each in union.members)
        self.tag = None if (key := text_tag(union)) is None else string(key)
        self.shared = [*self._shared(union, names)]
        routes = self.routes(union)
        expected = " or ".join(_ARTICLES.get(kind, "a ") + kind for kind in routes) or "no value"
        refuse = f'throw reader.mismatch("{expected}", json)' if len(routes) < len(Kind) else ""
        cases = [(_PATTERNS[kind], body) for kind, body in routes.items()]
        self.dispatch = _switch("json", cases, refuse).split("\n")

    def _shared(self, union: ir.Union, names: Names) -> Iterator[Shared]:
        taken = {"tag"} if self.tag else set()
        taken.update(each.name for each in self.cases)
        for field in shared_fields(names.protocol, union):
            arms = []
            for case, (struct, own) in zip(self._cases.values(), field.owners, strict=True):
                value = f"value.{names.fields(struct.name)[field.key]}"
                arms.append((case.pattern, f"{value}.value" if is_three_state(own) else value))
            if union.open:
                arms.append((_UNKNOWN.pattern, f"raw.field({string(field.key)})"))
            name = names.fields(field.owners[0][0].name)[field.key]
            while name in taken:
                name = name.strip("`") + "Field"
            taken.add(name)
            type_ = ir.Nullable(field.type) if field.may_lack else field.type
            yield Shared(name, names.spell(type_), arms)

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        candidates = [f"{{ {self._cases[member].read} }}" for member in members]
        return bracketed("return try reader.bestFit([", candidates, "])", 0, INDENT)

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        key = string(switch.key)
        arms = [(_tag_pattern(tag), body) for tag, body in cases]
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


def _tag_pattern(tag: ir.Scalar) -> str:
    # A bare `.number(…)` would be read as a pattern to take apart, not a value to compare.
    is_long_number = primitive_of(tag) is ir.Primitive.NUMBER
    return f"let tag where tag == {json(tag)}" if is_long_number else json(tag)


def _case(member: ir.Type, name: str, names: Names) -> Case:
    if is_constant(member):
        only = json(member.value if isinstance(member, ir.Literal) else None)
        read = f"try reader.read(json, exactly: {only}, as: Self.{name})"
        return Case(name, name, f".{name}", only, read)
    read = f"try Self.{name}(reader.read({names.with_rule('json', member)}))"
    declaration = f"{name}({names.spell(member)})"
    shown = f'"{name.strip("`")}": withoutSecrets(value as Any)'
    return Case(name, declaration, f".{name}(let value)", "value._json", read, shown=shown)


def _switch(subject: str, cases: Iterable[tuple[str, str]], default: str) -> str:
    arms = [*((f"case {pattern}:", body) for pattern, body in cases), ("default:", default)]
    lines = (hanging(x + ("\n" if "\n" in body else " ") + body) for x, body in arms if body)
    return "\n".join([f"switch {subject} {{", *lines, "}"])
