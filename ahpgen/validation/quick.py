"""Whether a value is valid, answered many times sooner than jsonschema can.

Each type becomes a function the first time that a value needs it. A yes is final. A no only sends
the value on to jsonschema.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from ahpgen import ir
from ahpgen.ir import Kind, Primitive

Test: TypeAlias = Callable[[Any], bool]

KINDS: dict[type, Kind] = {
    type(None): Kind.NULL,
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    str: Kind.STRING,
    list: Kind.ARRAY,
    dict: Kind.OBJECT,
}


def _is_integer(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


_PRIMITIVES: dict[Primitive, Test] = {
    Primitive.STRING: lambda value: type(value) is str,
    Primitive.BOOLEAN: lambda value: type(value) is bool,
    Primitive.NULL: lambda value: value is None,
    Primitive.NUMBER: lambda value: type(value) in (int, float),
    Primitive.NOMINAL_INTEGER: lambda value: type(value) in (int, float),
    Primitive.INTEGER: _is_integer,
    Primitive.OBJECT: lambda value: type(value) is dict,
    Primitive.ANY: lambda _: True,
    Primitive.NEVER: lambda _: False,
}


def branch(switch: ir.Switch, tag: Any) -> ir.Dispatch | None:
    """Where a tag's value leads, if anywhere but to the unknown variant."""
    if tag is None:
        return switch.absent
    kind = KINDS[type(tag)]
    for literal, then in switch.cases:
        if literal.value == tag and ir.kind_of(literal.value) is kind:
            return then
    return switch.otherwise


class QuickTests:
    def __init__(self, protocol: ir.Protocol, *, closed: bool) -> None:
        self._protocol = protocol
        self._closed = closed
        self._tests: dict[ir.Type, Test] = {}
        self._tried: dict[tuple[int, int], bool] = {}

    def forget(self) -> None:
        """Call between values: verdicts on their parts are remembered by identity."""
        self._tried.clear()

    def of(self, type_: ir.Type) -> Test:
        if type_ not in self._tests:
            self._tests[type_] = self._build(type_)
        return self._tests[type_]

    def _later(self, type_: ir.Type) -> Test:
        """Put off a declaration until it is met, which also ties up recursive types."""
        if not isinstance(type_, ir.Ref) or type_ in self._tests:
            return self.of(type_)
        built: Test | None = None

        def test(value: Any) -> bool:
            nonlocal built
            if built is None:
                built = self.of(type_)
            return built(value)

        return test

    def _build(self, type_: ir.Type) -> Test:
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Literal(only):
                kind = ir.kind_of(only)
                return lambda value: value == only and KINDS[type(value)] is kind
            case ir.Nullable(inner):
                return _or_null(self._later(inner))
            case ir.ArrayOf(item):
                each = self._later(item)
                return lambda value: type(value) is list and all(map(each, value))
            case ir.MapOf(item):
                each = self._later(item)
                return lambda value: type(value) is dict and all(map(each, value.values()))
            case ir.TupleOf():
                return self._tuple(type_)
            case ir.EnumSubset(name, values):
                enum = self._protocol.types[name]
                assert isinstance(enum, ir.Enum)
                return self._enum(enum, frozenset(values))
        match declared := self._protocol.types[type_.name]:
            case ir.Struct():
                return self._struct(declared)
            case ir.Union():
                routes = {kind: self._dispatch(to) for kind, to in declared.routes}
                tests = {
                    of: routes.get(kind, self.of(Primitive.NEVER)) for of, kind in KINDS.items()
                }
                return lambda value: tests[type(value)](value)
            case ir.Alias():
                return _bounded(self._later(declared.type), declared.bounds)
            case ir.Bitset():
                known = reduce(operator.or_, (int(each.value) for each in declared.members), 0)
                refused = ~known if self._closed else 0
                return lambda value: _is_integer(value) and value >= 0 and not int(value) & refused
        return self._enum(declared, frozenset(member.value for member in declared.members))

    def _enum(self, enum: ir.Enum, allowed: frozenset[str | int]) -> Test:
        has_type = self.of(
            Primitive.STRING if isinstance(enum, ir.StringEnum) else Primitive.INTEGER
        )
        if self._closed or isinstance(enum, ir.Bitset) or not enum.open:
            return lambda value: has_type(value) and value in allowed
        refused = {member.value for member in enum.members} - allowed
        return lambda value: has_type(value) and value not in refused

    def _tuple(self, type_: ir.TupleOf) -> Test:
        items = [self._later(item) for item in type_.items]
        rest = self._later(type_.rest or Primitive.NEVER)
        return lambda value: (
            type(value) is list
            and len(value) >= type_.required
            and all(map(operator.call, items, value))
            and all(map(rest, value[len(items) :]))
        )

    def _struct(self, struct: ir.Struct) -> Test:
        required = frozenset(field.name for field in struct.fields if field.required)
        find = {field.name: self.of_field(field) for field in struct.fields}.get
        refuses_others = self._closed and struct.extra is Primitive.ANY
        other = self._later(Primitive.NEVER if refuses_others else struct.extra)

        def test(value: Any) -> bool:
            if type(value) is not dict or not value.keys() >= required:
                return False
            for key, item in value.items():  # noqa: SIM110 (a generator is slower)
                if not find(key, other)(item):
                    return False
            return True

        return test

    def of_field(self, field: ir.Field) -> Test:
        test = _bounded(self._later(field.type), field.bounds)
        return _or_null(test) if field.presence is ir.Presence.OPTIONAL else test

    def _dispatch(self, dispatch: ir.Dispatch | None) -> Test:
        match dispatch:
            case ir.Pick(member):
                return self._later(member)
            case ir.BestFit(members):
                return self._any_of([self._later(member) for member in members])
            case ir.Switch():
                return self._switch(dispatch)
        return self.of(Primitive.NEVER)

    def _any_of(self, tests: list[Test]) -> Test:
        def test(value: Any) -> bool:
            # Without the memory, nested unions of look-alike members take exponential time.
            key = id(tests), id(value)
            if key not in self._tried:
                self._tried[key] = any(each(value) for each in tests)
            return self._tried[key]

        return test

    def _switch(self, switch: ir.Switch) -> Test:
        cases = {
            (ir.kind_of(tag.value), tag.value): self._dispatch(then) for tag, then in switch.cases
        }
        absent, otherwise = self._dispatch(switch.absent), self._dispatch(switch.otherwise)
        unknown_kinds = () if self._closed else switch.unknown_kinds

        def test(value: Any) -> bool:
            tag = value.get(switch.key)
            if tag is None:
                return absent(value)
            kind = KINDS[type(tag)]
            if type(tag) not in (dict, list) and (case := cases.get((kind, tag))):
                return case(value)
            return kind in unknown_kinds or otherwise(value)

        return test


def _or_null(test: Test) -> Test:
    return lambda value: value is None or test(value)


def _bounded(test: Test, bounds: ir.Bounds) -> Test:
    every = (
        (Kind.NUMBER, operator.ge, bounds.minimum),
        (Kind.NUMBER, operator.le, bounds.maximum),
        (Kind.NUMBER, operator.gt, bounds.exclusive_minimum),
        (Kind.NUMBER, operator.lt, bounds.exclusive_maximum),
        (Kind.STRING, operator.ge, bounds.min_length),
        (Kind.STRING, operator.le, bounds.max_length),
        (Kind.ARRAY, operator.ge, bounds.min_items),
        (Kind.ARRAY, operator.le, bounds.max_items),
    )
    limits = [(kind, holds, limit) for kind, holds, limit in every if limit is not None]
    if not limits:
        return test
    return lambda value: (
        test(value)
        and all(
            holds(value if kind is Kind.NUMBER else len(value), limit)
            for kind, holds, limit in limits
            if KINDS[type(value)] is kind
        )
    )
