"""The values that every mirror must treat as the Python models do."""

import json
import re
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from pathlib import Path

from ahpgen import ir
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.validation.checker import Checker
from tests.mirrors.exact import exact_checks
from tests.mirrors.harness import Check, Limit
from tests.support import REPO, SHARED, corpus
from tests.support.npm import npm_package, upstream_ahp
from tests.support.packages import build_package
from tests.support.values import Values

CASES = REPO / "tests" / "cases"
UNKNOWN_VARIANT = "unknown"
AHP_OPTIONS = ReadOptions(numbers="integer")

# Each is a broken message of one member, and would do as a message of another.
_BAD_ID = {"jsonrpc": "2.0", "id": 1.5, "method": "ping"}
_BAD_RESULT = {"resultType": "complete", "content": [{"type": "text", "text": 7}]}
_MALFORMED = {
    "unions": [("Message", _BAD_ID), ("Result", _BAD_RESULT)],
    "mcp": [
        ("JSONRPCMessage", _BAD_ID),
        ("CallToolResultResponse", {"jsonrpc": "2.0", "id": 1, "result": _BAD_RESULT}),
    ],
}


@dataclass
class Suite:
    """One protocol. `package` is its package's name in every mirror."""

    package: str
    protocol: ir.Protocol
    checks: list[Check] = field(default_factory=list)


def build_suites(scratch: Path) -> list[Suite]:
    ahp = _Builder("ahp_types", [REPO / "types"], scratch, AHP_OPTIONS)
    own = corpus.OWN_FIXTURES
    ahp.add_payloads("own fixtures", corpus.round_trip_payloads(own) + corpus.reducer_payloads(own))
    for each in corpus.refused_payloads():
        ahp.add("refusals", each.label, each.type, each.value, valid=False)
    if corpus.UPSTREAM.is_dir():
        ahp.add_payloads("round trips", corpus.round_trip_payloads())
        ahp.add_payloads("reducers", corpus.reducer_payloads())
        ahp.add_payloads("trace", corpus.trace_payloads())
    ahp.add_generated(4)
    builders = [ahp]

    for folder in sorted(CASES.iterdir()):
        case = json.loads((folder / "case.json").read_bytes())
        builder = _Builder(folder.name.replace("-", "_"), list(folder.glob("input.*")), scratch)
        for valid, values in ((True, case["roundtrip"]), (False, case["reject"])):
            for value in values:
                builder.add("cases", folder.name, case["type"], value, valid)
        builder.add_generated(6)
        builders.append(builder)

    mcp = SHARED / "mcp" / "schema.json"
    if not mcp.is_file():
        mcp = npm_package("@modelcontextprotocol/sdk") / "dist/esm/spec.types.d.ts"
    for package, source, options, count in (
        ("awkward", REPO / "tests" / "python" / "awkward.ts", None, 12),
        ("unions", Path(__file__).with_name("unions.ts"), None, 12),
        ("pets", Path(__file__).with_name("pets.yaml"), None, 12),
        ("ahp_next", upstream_ahp("1.2.0"), AHP_OPTIONS, 1),
        ("mcp", mcp, None, 1),
    ):
        builders.append(_Builder(package, [source], scratch, options))
        builders[-1].add_generated(count)
        # The SDK's declarations are of another version of MCP.
        if package != "mcp" or source.suffix == ".json":
            for name, value in _MALFORMED.get(package, ()):
                builders[-1].add("malformed messages", name, name, value, valid=False)
    return [*(builder.suite for builder in builders), exact_suite()]


def exact_suite():
    return Suite("exact", load_protocol([Path(__file__).with_name("exact.ts")]), [*exact_checks()])


def _loosened(part):
    if type(part) is tuple:
        return tuple(map(_loosened, part))
    if isinstance(part, ir.Literal | ir.Usage) or not is_dataclass(part):
        return part
    dropped = {"keyed": (), "middle": None, "last": ()}
    return replace(
        part,
        **{it.name: dropped.get(it.name, _loosened(getattr(part, it.name))) for it in fields(part)},
    )


class _Builder:
    def __init__(self, package, sources, scratch, options=None):
        self.suite = Suite(package, load_protocol(sources, options))
        self._protocol = self.suite.protocol
        self._wire = build_package(sources, scratch, options)
        self._seen = set()

    @cached_property
    def _checkers(self):
        types = {name: _loosened(each) for name, each in self._protocol.types.items()}
        return Checker(self._protocol), Checker(replace(self._protocol, types=types))

    def add_payloads(self, group, payloads):
        for payload in payloads:
            self.add(group, payload.label, payload.type, payload.value, valid=True)

    def add_generated(self, count):
        values = Values(self._protocol, seed=1)
        for name in values.names():
            for _ in range(count):
                self.add("generated", name, name, values.valid(ir.Ref(name)), valid=True)
                self.add("near misses", name, name, values.near_miss(ir.Ref(name)))

    def add(self, group, label, name, value, valid=None):
        """Add a value, and each union inside it. The models judge it where `valid` is not given."""
        name = self._protocol.find(name).name
        accepted = self._accepts(ir.Ref(name), value)
        assert valid in (None, accepted), f"the Python models disagree on {label}: {value!r}"
        if not accepted and self._only_python_refuses(name, value):
            return
        if not accepted:
            self.suite.checks.append(Check(group, label, name, json.dumps(value), valid=False))
            return
        parts = list(self._walk(ir.Ref(name), value, self._wire.decode(name, value)))
        self.suite.checks.append(self._check(group, label, name, parts))
        for type_, part, model, _ in parts[1:]:
            union = self._protocol.declaration(type_)
            if isinstance(union, ir.Union) and (key := (union.name, repr(part))) not in self._seen:
                self._seen.add(key)
                inner = list(self._walk(type_, part, model))
                self.suite.checks.append(self._check("nested variants", label, union.name, inner))

    def _check(self, group, label, name, parts):
        _, value, _, variant = parts[0]
        if not isinstance(self._protocol.types[name], ir.Union):
            variant = None
        limits = frozenset(
            each for type_, part, _, _ in parts for each in self._limits(type_, part)
        )
        return Check(group, label, name, json.dumps(value), True, variant, limits)

    def _limits(self, type_, value):
        """The limits that one typed part of a value reaches. Raw JSON can reach only one."""
        if any(map(_HALF_SURROGATE.search, _keys(value))):
            yield Limit.SURROGATE_IN_KEY
        if type_ is ir.Primitive.ANY:
            return
        if type(value) is str and _HALF_SURROGATE.search(value):
            yield Limit.LONE_SURROGATE
        if type(value) is float and type_ in (ir.Primitive.INTEGER, ir.Primitive.NOMINAL_INTEGER):
            yield Limit.FRACTION_IN_INTEGER
        if type(value) is int and abs(value) >= 2**53:
            yield Limit.PAST_53_BITS
        if type(value) is int and not -(2**63) <= value < 2**63:
            yield Limit.PAST_64_BITS
        if isinstance(self._protocol.declaration(type_), ir.Bitset) and value >= 2**32:
            yield Limit.WIDE_BITSET

    def _only_python_refuses(self, name, value):
        """Mirrors do not check keys by template, nor which items end a tuple."""
        exact, loose = (each.faults(ir.Ref(name), value) for each in self._checkers)
        return bool(exact) and not loose

    def _accepts(self, type_, value):
        try:
            self._wire.decode(type_.name, value)
        except self._wire.DecodeError:
            return False
        return True

    def _walk(self, type_, value, model):
        """Each typed part of a value: its type, its JSON, its model and its variant."""
        type_ = self._protocol.resolve(type_)
        found = self._protocol.declaration(type_)
        variant, children = None, []
        if isinstance(found, ir.Union):
            members = self._members_that_fit(found, value, model)
            if len(members) == 1:
                variant = str(found.members.index(members[0]))
            elif not members:
                variant = UNKNOWN_VARIANT
            children = [(member, value, model) for member in members[:1]]
        elif isinstance(found, ir.Struct):
            attributes = {key: name for name, key in dict(type(model).__slots__).items()}
            for key, item in value.items():
                if key in attributes and item is not None:
                    children.append((found.find(key).type, item, getattr(model, attributes[key])))
                elif not found.find(key):
                    children.append((found.extra, item, model.extra_fields[key]))
        elif isinstance(type_, ir.Nullable) and value is not None:
            children = [(type_.inner, value, model)]
        elif isinstance(type_, ir.MapOf):
            children = [(type_.value, value[key], model[key]) for key in value]
        elif isinstance(type_, ir.ArrayOf):
            children = [(type_.item, *pair) for pair in zip(value, model, strict=True)]
        elif isinstance(type_, ir.TupleOf):
            children = list(zip(type_.positions(len(value)), value, model, strict=True))
        yield type_, value, model, variant
        for child in children:
            yield from self._walk(*child)

    def _members_that_fit(self, union, value, model):
        """The members that the model can have come from. Several lists, say, can look alike."""
        kind = _KINDS[type(value)]
        candidates = [m for m in union.members if kind in self._protocol.kinds(m)]
        if isinstance(model, self._wire.UnknownVariant) and union.open:
            return []
        return [m for m in candidates if len(candidates) == 1 or self._could_be(m, value, model)]

    def _could_be(self, type_, value, model):
        type_ = self._protocol.resolve(type_)
        if found := self._protocol.declaration(type_):
            name = ir.Ref(found.name)
            return self._accepts(name, value) and self._wire.decode(found.name, value) == model
        match type_:
            case ir.Literal(exact):
                return corpus.same_json(exact, value)
            case ir.Nullable(inner):
                return value is None or self._could_be(inner, value, model)
            case ir.ArrayOf(item):
                pairs = zip(value, model, strict=True) if type(model) is list else None
                return pairs is not None and all(self._could_be(item, *pair) for pair in pairs)
            case ir.MapOf(item):
                return type(model) is dict and all(
                    self._could_be(item, value[key], model[key]) for key in value
                )
            case ir.TupleOf():
                fits = type(model) is tuple and len(value) >= type_.least
                return fits and all(map(self._could_be, type_.positions(len(value)), value, model))
        is_raw = type(model) is type(value) or isinstance(type_, ir.EnumSubset)
        return is_raw and _KINDS[type(value)] in self._protocol.kinds(type_)


def _keys(value):
    if isinstance(value, dict):
        yield from value
        value = [*value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)


_HALF_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {
    type(None): ir.Kind.NULL,
    bool: ir.Kind.BOOLEAN,
    int: ir.Kind.NUMBER,
    float: ir.Kind.NUMBER,
    str: ir.Kind.STRING,
    list: ir.Kind.ARRAY,
    dict: ir.Kind.OBJECT,
}
