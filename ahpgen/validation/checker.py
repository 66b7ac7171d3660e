"""The faults of a value as a type of the IR.

Each type becomes a function the first time that a value needs it. A union's tag picks the one
member to check, so one mistake is one fault.
"""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, assert_never

from ahpgen import ir
from ahpgen.ir import Primitive
from ahpgen.validation.constrained import matches_no_pattern, with_constraints
from ahpgen.validation.phrases import Phrases
from ahpgen.validation.problems import (
    KINDS,
    Check,
    Fault,
    Missing,
    Problem,
    below,
    is_refusal,
    unknown_key,
)
from ahpgen.validation.source import SourceSchemas


def _wrong_type(value: Any, *wanted: str) -> list[Problem]:
    return [Problem("type", wanted, value)]


def _of_type(name: str, *types: type) -> Check:
    return lambda value: () if type(value) in types else _wrong_type(value, name)


def _integer(value: Any) -> Sequence[Problem]:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return ()
    return _wrong_type(value, "integer")


_PRIMITIVES: dict[Primitive, Check] = {
    Primitive.STRING: _of_type("string", str),
    Primitive.BOOLEAN: _of_type("boolean", bool),
    Primitive.NULL: _of_type("null", type(None)),
    Primitive.NUMBER: _of_type("number", int, float),
    Primitive.NOMINAL_INTEGER: _of_type("number", int, float),
    Primitive.INTEGER: _integer,
    Primitive.OBJECT: _of_type("object", dict),
    Primitive.ANY: lambda _: (),
    Primitive.NEVER: lambda value: [Problem("never", None, value)],
}


class Checker:
    """With `closed`, unknown keys, tags, values and bits are faults too.

    With a `source`, its schemas judge the types that stand for them, and the other types that it
    declares are read strictly. Without one, what a newer peer might send passes.
    """

    def __init__(
        self, protocol: ir.Protocol, *, closed: bool = False, source: SourceSchemas | None = None
    ) -> None:
        self._protocol = protocol
        self._closed = closed
        self._source = source
        # The source's verdict comes first, and this then finds what is only unknown.
        self._models = Checker(protocol, closed=True) if closed and source else None
        structs = (each for each in protocol.types.values() if isinstance(each, ir.Struct))
        secrets = {field.name for each in structs for field in each.fields if field.sensitive}
        self._phrases = Phrases(protocol.secrets, secrets)
        self._checks: dict[ir.Type, Check] = {}
        self._field_checks: dict[str, dict[str, Check]] = {}
        self._tried: dict[tuple[int, int], Sequence[Problem]] = {}

    def faults(self, type_: ir.Type, value: Any) -> list[Fault]:
        self._tried.clear()
        problems = self._of(type_)(value)
        return self._phrases.faults(problems) if problems else []

    def _of(self, type_: ir.Type) -> Check:
        if type_ not in self._checks:
            self._checks[type_] = self._build(type_)
        return self._checks[type_]

    def _later(self, type_: ir.Type) -> Check:
        """Put off a declaration until it is met, which also lets a type refer to itself."""
        if not isinstance(type_, ir.Ref) or type_ in self._checks:
            return self._of(type_)
        built: Check | None = None

        def check(value: Any) -> Sequence[Problem]:
            nonlocal built
            if built is None:
                built = self._of(type_)
            return built(value)

        return check

    def _build(self, type_: ir.Type) -> Check:
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Literal(only):
                return _literal(only)
            case ir.Nullable(inner):
                return self._or_null(inner)
            case ir.ArrayOf(item):
                return _array(self._later(item))
            case ir.MapOf(item, keyed):
                return self._with_keyed(_map(self._later(item)), keyed)
            case ir.TupleOf() if type_.last:
                return self._with_ending(type_)
            case ir.TupleOf(items, required, rest):
                later = self._later(rest) if rest else None
                return _tuple([*map(self._later, items)], required, later)
            case ir.EnumSubset(name, values):
                enum = self._protocol.types[name]
                assert isinstance(enum, ir.Enum)
                return self._constrained(self._enum(enum, values), enum.constraints)
            case ir.Ref(name):
                return self._named(self._protocol.types[name])
            case _:
                assert_never(type_)

    def _named(self, declared: ir.Declaration) -> Check:
        verdict = self._source.check_of(declared) if self._source else None
        if not verdict:
            return self._constrained(self._declaration(declared), declared.constraints)
        if not self._models:
            return verdict
        unknown = self._models._later(ir.Ref(declared.name))
        return lambda value: verdict(value) or unknown(value)

    def _keeps_unknown(self, declared: ir.Extensible) -> bool:
        return not self._closed and (declared.extensible or not self._source)

    def _declaration(self, declared: ir.Declaration) -> Check:
        match declared:
            case ir.Struct():
                return self._with_keyed(self._struct(declared), declared.keyed)
            case ir.Union():
                return self._union(declared)
            case ir.Alias():
                return self._later(declared.type)
            case ir.Bitset():
                return self._bitset(declared)
            case ir.StringEnum() | ir.IntegerEnum():
                return self._enum(declared, [member.value for member in declared.members])
            case _:
                assert_never(declared)

    def _constrained(self, shape: Check, constraints: ir.Constraints) -> Check:
        if not constraints:
            return shape
        is_strict = self._source is not None
        newer_peers = not self._closed and not is_strict
        return with_constraints(
            shape, constraints, newer_peers=newer_peers, counts_branches=is_strict
        )

    def _or_null(self, type_: ir.Type, constraints: ir.Constraints = ir.UNCONSTRAINED) -> Check:
        inner = self._constrained(self._later(type_), constraints)
        if isinstance(type_, ir.Ref | ir.Literal | ir.EnumSubset):
            return lambda value: () if value is None else inner(value)
        return lambda value: () if value is None else _and_null(inner(value))

    def _with_keyed(self, whole: Check, keyed: tuple[ir.Keyed, ...]) -> Check:
        rules = [(re.compile(each.pattern), self._later(each.type)) for each in keyed]

        def check(value: Any) -> Sequence[Problem]:
            problems = list(whole(value))
            for pattern, rule in rules if type(value) is dict else ():
                keys = list(filter(pattern.search, value))
                problems += _of_parts(keys, [rule(value[key]) for key in keys])
            return problems

        return check if rules else whole

    def _with_ending(self, tuple_: ir.TupleOf) -> Check:
        def check(value: Any) -> Sequence[Problem]:
            if type(value) is not list:
                return _wrong_type(value, "array")
            if len(value) < tuple_.least:
                return [Problem("minItems", tuple_.least, value)]
            return _tuple([*map(self._of, tuple_.positions(len(value)))], 0, None)(value)

        return check

    # Enums

    def _enum(self, enum: ir.Enum, values: Sequence[str | int]) -> Check:
        typed = _PRIMITIVES[Primitive.STRING] if isinstance(enum, ir.StringEnum) else _integer
        allowed = dict.fromkeys(values)
        is_open = not isinstance(enum, ir.Bitset) and enum.open and self._keeps_unknown(enum)
        members = {member.value for member in enum.members}

        def check(value: Any) -> Sequence[Problem]:
            if found := typed(value):
                return found
            if value in allowed or (is_open and value not in members):
                return ()
            return [Problem("enum", list(allowed), value)]

        return check

    def _bitset(self, bitset: ir.Bitset) -> Check:
        known = reduce(operator.or_, (int(each.value) for each in bitset.members), 0)
        refused = ~known if self._closed else 0

        def check(value: Any) -> Sequence[Problem]:
            if found := _integer(value):
                return found
            if value < 0:
                return [Problem("minimum", 0, value)]
            return [Problem("bits", bitset.name, value)] if int(value) & refused else ()

        return check

    # Structs

    def _fields(self, struct: ir.Struct) -> dict[str, Check]:
        if struct.name not in self._field_checks:
            # The models read null as absent, which a schema does not.
            takes_null = not (self._source and self._source.declares(struct))
            self._field_checks[struct.name] = {
                each.name: self._field(each, takes_null=takes_null) for each in struct.fields
            }
        return self._field_checks[struct.name]

    def _field(self, field: ir.Field, *, takes_null: bool) -> Check:
        constraints = field.constraints
        if field.presence is ir.Presence.OPTIONAL and takes_null:
            return self._or_null(field.type, constraints)
        return self._constrained(self._later(field.type), constraints)

    def _struct(self, struct: ir.Struct) -> Check:
        required = dict.fromkeys(field.name for field in struct.fields if field.required).keys()
        fields = self._fields(struct)
        other = self._later(struct.extra)
        is_unknown = self._unknown_keys(struct)

        def check(value: Any) -> Sequence[Problem]:
            if type(value) is not dict:
                return _wrong_type(value, "object")
            problems = []
            if not value.keys() >= required:
                missing = Missing([key for key in required if key not in value], fields)
                problems.append(Problem("required", missing, value))
            for key, item in value.items():
                if found := fields.get(key, other)(item):
                    problems += below(key, found)
            if is_unknown:
                others = (key for key in value if key not in fields and is_unknown(key))
                problems += (unknown_key(key, value, fields) for key in others)
            return problems

        return check

    def _unknown_keys(self, struct: ir.Struct) -> Callable[[str], bool] | None:
        """Which undeclared keys are faults, if any are."""
        if not self._closed or struct.allows_extra or struct.extra is not Primitive.ANY:
            return None
        is_unknown = matches_no_pattern(struct.constraints)
        patterns = [re.compile(each.pattern) for each in struct.keyed]
        return lambda key: is_unknown(key) and not any(each.search(key) for each in patterns)

    # Unions

    def _union(self, union: ir.Union) -> Check:
        is_open = self._keeps_unknown(union)
        routes = {kind: self._dispatch(dispatch, is_open) for kind, dispatch in union.routes}
        if union.outlines:
            routes[ir.Kind.OBJECT] = self._by_keys(union.outlines, routes[ir.Kind.OBJECT], is_open)

        def refuse(value: Any) -> Sequence[Problem]:
            return _wrong_type(value, *routes)

        checks = {python_type: routes.get(kind, refuse) for python_type, kind in KINDS.items()}
        return lambda value: checks[type(value)](value)

    def _by_keys(self, outlines: tuple[ir.Outline, ...], several: Check, is_open: bool) -> Check:
        members = [(each.fits, self._later(each.member)) for each in outlines]

        def check(value: Any) -> Sequence[Problem]:
            alike = [member for fits, member in members if fits(value)]
            if not alike:
                return () if is_open else [Problem("no member", None, value)]
            return (alike[0] if len(alike) == 1 else several)(value)

        return check

    def _dispatch(self, dispatch: ir.Dispatch, is_open: bool) -> Check:
        match dispatch:
            case ir.Pick(member):
                return self._later(member)
            case ir.BestFit(members):
                return self._best_fit(members)
            case ir.Switch():
                return self._switch(dispatch, is_open)
            case _:
                assert_never(dispatch)

    def _switch(self, switch: ir.Switch, is_open: bool) -> Check:
        def route(to: ir.Dispatch | None) -> Check:
            return self._dispatch(to, is_open) if to else partial(_bad_tag, switch)

        cases = {(ir.kind_of(tag.value), tag.value): route(to) for tag, to in switch.cases}
        absent = route(switch.absent)
        otherwise = route(switch.otherwise)
        unknown_kinds = switch.unknown_kinds if is_open else ()

        def check(value: Any) -> Sequence[Problem]:
            tag = value.get(switch.key)
            if tag is None:
                return absent(value)
            kind = KINDS[type(tag)]
            if type(tag) not in (dict, list) and (case := cases.get((kind, tag))):
                return case(value)
            return () if kind in unknown_kinds else otherwise(value)

        return check

    def _best_fit(self, members: tuple[ir.Type, ...]) -> Check:
        checks = [self._later(member) for member in members]

        def check(value: Any) -> Sequence[Problem]:
            # Without the memory, nested unions of look-alike members take exponential time.
            key = id(checks), id(value)
            if key not in self._tried:
                failures = {}
                for member, each in zip(members, checks, strict=True):
                    if not is_refusal(found := each(value)):
                        break
                    failures[member] = found
                else:
                    nearest = max(members, key=lambda it: self._likeness(it, value, failures[it]))
                    found = failures[nearest]
                    if self._is_far_from(nearest, value):
                        found = [Problem("no member", None, value)]
                self._tried[key] = found
            return self._tried[key]

        return check

    def _is_far_from(self, member: ir.Type, value: Any) -> bool:
        """Whether naming its missing keys would only mislead, as it has nothing of this member."""
        struct = self._protocol.declaration(member)
        return isinstance(struct, ir.Struct) and not any(it.name in value for it in struct.fields)

    def _likeness(self, member: ir.Type, value: Any, problems: Sequence[Problem]) -> float:
        """How likely it is that a value was meant as this member of a union with no tag."""
        wrong = {each.path[0] for each in problems if each.path}
        struct = self._protocol.declaration(member)
        if isinstance(struct, ir.Struct):
            present = {field.name for field in struct.fields} & value.keys()
            missing = sum(field.required and field.name not in value for field in struct.fields)
            return len(present) + len(present - wrong) - missing / 2
        match self._protocol.resolve(member):
            case ir.ArrayOf() | ir.MapOf():
                return len(value) - len(wrong)
            case ir.TupleOf(items):
                return len(set(range(min(len(items), len(value)))) - wrong)
            case _:
                return 0


def _literal(only: ir.Scalar) -> Check:
    kind = ir.kind_of(only)

    def check(value: Any) -> Sequence[Problem]:
        if KINDS[type(value)] is not kind:
            return _wrong_type(value, "integer" if type(only) is int else kind)
        return () if value == only else [Problem("enum", [only], value)]

    return check


def _array(item: Check) -> Check:
    def check(value: Any) -> Sequence[Problem]:
        if type(value) is not list:
            return _wrong_type(value, "array")
        return _of_parts(range(len(value)), [*map(item, value)])

    return check


def _map(item: Check) -> Check:
    def check(value: Any) -> Sequence[Problem]:
        if type(value) is not dict:
            return _wrong_type(value, "object")
        return _of_parts(value, [*map(item, value.values())])

    return check


def _tuple(items: list[Check], required: int, rest: Check | None) -> Check:
    def check(value: Any) -> Sequence[Problem]:
        if type(value) is not list:
            return _wrong_type(value, "array")
        results = [each(item) for each, item in zip(items, value, strict=False)]
        results += map(rest, value[len(items) :]) if rest else ()
        problems = _of_parts(range(len(results)), results)
        if len(value) < required:
            problems.append(Problem("minItems", required, value))
        elif not rest and len(value) > len(items):
            problems.append(Problem("maxItems", len(items), value))
        return problems

    return check


def _of_parts(steps: Iterable[str | int], results: list[Sequence[Problem]]) -> list[Problem]:
    if not any(results):
        return []
    return [it for step, found in zip(steps, results, strict=True) for it in below(step, found)]


def _and_null(problems: Sequence[Problem]) -> Sequence[Problem]:
    if not problems:
        return problems
    first = problems[0]
    if first.rule == "type" and not first.path and "null" not in first.expected:
        return [first._replace(expected=(*first.expected, "null"))]
    return problems


def _bad_tag(switch: ir.Switch, value: dict[str, Any]) -> Sequence[Problem]:
    if switch.key not in value:
        return [Problem("required", Missing([switch.key]), value)]
    tag = value[switch.key]
    known = [literal.value for literal, _ in switch.cases]
    kinds = list(dict.fromkeys(map(ir.kind_of, known)))
    if KINDS[type(tag)] in kinds:
        return [Problem("enum", known, tag, (switch.key,))]
    return [Problem("type", kinds, tag, (switch.key,))]
