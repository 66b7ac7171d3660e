"""The view of a union: an enum with a case for each member, and the code that picks one."""

from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.unions import text_tag
from ahpgen.ir import Kind, Primitive
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.names import Names

_PATTERNS = {kind: f".{kind.value}" for kind in Kind} | {Kind.BOOLEAN: ".bool"}
_UNKNOWN_DOC = "    /// An object of a kind that this version of the protocol does not know.\n"


class Case(NamedTuple):
    doc: str
    declaration: str
    pattern: str
    json: str
    read: str


class UnionView(NamedTuple):
    name: str
    doc: str
    cases: list[Case]
    has_payloads: bool
    dispatch: list[str]
    tag: str | None
    kind: str = "union"


def union_view(union: ir.Union, names: Names) -> UnionView:
    labels = names.variants(union)
    by_member = {m: _case(m, label, names) for m, label in zip(union.members, labels, strict=True)}
    cases = list(by_member.values())
    if union.open:
        cases.append(
            Case(_UNKNOWN_DOC, "unknown(JSONObject)", ".unknown(let raw)", "raw._json", "")
        )

    lines = ["switch json {"]
    for kind, dispatch in union.routes:
        body = _dispatch(dispatch, by_member)
        if kind is Kind.OBJECT and union.outlines:
            body = _by_keys(union.outlines, by_member, body)
        lines += _branch(f"case {_PATTERNS[kind]}:", body)
    if len(union.routes) < len(Kind):
        expected = " or ".join(_with_article(kind) for kind, _ in union.routes) or "no value"
        lines.append(f'default: throw reader.mismatch("{expected}", json)')
    has_payloads = any("(" in each.declaration for each in cases)
    doc, tag = names.doc(union), None if (key := text_tag(union)) is None else syntax.string(key)
    return UnionView(names.types[union.name], doc, cases, has_payloads, [*lines, "}"], tag)


def _with_article(kind: Kind) -> str:
    return kind if kind is Kind.NULL else f"{'an' if kind[0] in 'ao' else 'a'} {kind}"


def _case(member: ir.Type, name: str, names: Names) -> Case:
    if isinstance(member, ir.Literal) or member is Primitive.NULL:
        json = syntax.json(member.value if isinstance(member, ir.Literal) else None)
        read = f"try reader.read(json, exactly: {json}, as: Self.{name})"
        return Case("", name, f".{name}", json, read)
    read = f"try Self.{name}(reader.read({names.with_rule('json', member)}))"
    return Case("", f"{name}({names.spell(member)})", f".{name}(let value)", "value._json", read)


def _branch(label: str, body: list[str]) -> list[str]:
    return [f"{label} {body[0]}"] if len(body) == 1 else [label, *(f"    {line}" for line in body)]


def _dispatch(dispatch: ir.Dispatch, cases: dict[ir.Type, Case]) -> list[str]:
    match dispatch:
        case ir.Pick(member):
            return [f"return {cases[member].read}"]
        case ir.BestFit(members):
            candidates = (f"    {{ {cases[member].read} }}," for member in members)
            return ["return try reader.bestFit([", *candidates, "])"]
        case ir.Switch():
            return _switch(dispatch, cases)
        case _:
            assert_never(dispatch)


def _keys(keys: tuple[str, ...]) -> str:
    return f"[{', '.join(map(syntax.string, keys))}]"


def _by_keys(
    outlines: tuple[ir.Outline, ...], cases: dict[ir.Type, Case], several: list[str]
) -> list[str]:
    return [
        "switch reader.resembled(json, [",
        *(f"    ({_keys(x.keys)}, {_keys(x.most)})," for x in outlines),
        "]) {",
        "case []: return try Self.unknown(reader.read(json))",
        *(f"case [{at}]: return {cases[each.member].read}" for at, each in enumerate(outlines)),
        *_branch("default:", several),
        "}",
    ]


def _switch(switch: ir.Switch, cases: dict[ir.Type, Case]) -> list[str]:
    key = syntax.string(switch.key)
    refuse = [f"throw reader.badTag(json, {key})"]
    lines = [f"switch json.tag({key}) {{"]
    for tag, dispatch in switch.cases:
        # A bare `.number(…)` would be read as a pattern to take apart, not a value to compare.
        value = syntax.json(tag.value)
        label = f"case let tag where tag == {value}:" if value[-1] == ")" else f"case {value}:"
        lines += _branch(label, _dispatch(dispatch, cases))
    if switch.unknown_kinds:
        kinds = ", ".join(_PATTERNS[kind] for kind in switch.unknown_kinds)
        lines.append(f"case {kinds}: return try Self.unknown(reader.read(json))")
    if switch.absent or switch.otherwise:
        lines += _branch(
            "case .null:", _dispatch(switch.absent, cases) if switch.absent else refuse
        )
    otherwise = _dispatch(switch.otherwise, cases) if switch.otherwise else refuse
    return [*lines, *_branch("default:", otherwise), "}"]
