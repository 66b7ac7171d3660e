"""Seeded JSON values for any IR type: valid ones, and near misses that differ in one place."""

import copy
import random
import re

from ahpgen import ir
from ahpgen.backend.samples import Samples
from ahpgen.constraints.rules import BOUND_KEYWORDS
from ahpgen.constraints.typed import to_rules
from ahpgen.ir import UNCONSTRAINED, Primitive

UNKNOWN = "x-not-yet-known"

_STRINGS = ("", "a", "two words", 'quote " and \\', "line\nbreak", "é日本🙂", "null", "1")
_INTEGERS = (0, 1, -1, 7, 255, 2**31, 2**53 - 1)
_FRACTIONS = (2.5, -0.125, 1e-7)
_ANYTHING = (None, True, 0, 2.5, "text", [], {}, [1, None], {"deep": {"list": [None, {}]}})
_WRONG = (None, True, False, 0, 1, -1, 1.0, 2.5, "", UNKNOWN, [], {}, [None], {UNKNOWN: 1})


class Values:
    """`valid` gives what a peer may send. `near_miss` may or may not be valid: ask an oracle.

    With `unknown`, valid values also hold keys, tags, enum values and bits from a newer peer.
    With `fractions`, a nominal integer may be a fraction, which only some languages take.
    """

    def __init__(self, protocol, seed, *, unknown=True, fractions=False, depth=4):
        self.protocol = protocol
        self.samples = Samples(protocol)
        self.dice = random.Random(seed)
        self._unknown = unknown
        self._fractions = fractions
        self._depth = depth
        self._literals = _literals_by_key(protocol)

    def names(self):
        """The types that have a value at all."""
        return [name for name in self.protocol.types if self.samples.exists(ir.Ref(name))]

    def valid(self, type_):
        return self._value(type_, self._depth, UNCONSTRAINED)

    def near_miss(self, type_):
        """A valid value with one key or item dropped, added or replaced."""
        holder = [self.valid(type_)]
        places = list(_places(holder, 0))
        # Shallow places come up more often, or tags would be lost among the leaves.
        weights = [1 / (1 + depth) for _, _, depth in places]
        [(parent, key, _)] = self.dice.choices(places, weights)
        old, roll = parent[key], self.dice.random()
        if roll < 0.25 and parent is not holder:
            del parent[key]
        elif roll < 0.6 and key in self._literals:
            parent[key] = self._pick([*self._literals[key], UNKNOWN])
        elif roll < 0.6 and isinstance(old, dict):
            key = self._pick([*self._literals, UNKNOWN])
            old[key] = self._pick(self._literals.get(key, _WRONG))
        elif roll < 0.6 and isinstance(old, list):
            old.append(self._pick(_WRONG))
        else:
            parent[key] = self._pick(_WRONG)
        return holder[0]

    def _pick(self, options):
        return copy.deepcopy(self.dice.choice(options))

    def _chance(self, probability):
        return self.dice.random() < probability

    def _from_the_future(self):
        return self._unknown and self._chance(0.15)

    def _value(self, type_, depth, constraints=UNCONSTRAINED):
        if has_bounds(constraints) or depth < 0:
            return self._smallest(type_, constraints)
        match type_:
            case Primitive():
                return self._primitive(type_)
            case ir.Literal(value):
                return value
            case ir.EnumSubset(_, values):
                return self._pick(values)
            case ir.Ref(name):
                return self._declared(self.protocol.types[name], depth)
            case ir.Nullable(inner):
                is_null = self._chance(0.3) or not self.samples.exists(inner)
                return None if is_null else self._value(inner, depth)
            case ir.ArrayOf(item):
                return self._some(item, depth)
            case ir.MapOf(value, keyed):
                items = {f"key{n}": each for n, each in enumerate(self._some(value, depth))}
                return items | self._keyed(keyed, depth)
            case ir.TupleOf(items, middle=middle, last=last) if middle:
                first, end = ([self._value(it, depth - 1) for it in row] for row in (items, last))
                return first + self._some(middle, depth) + end
            case ir.TupleOf(items, required, rest):
                usable = [*map(self.samples.exists, items), False].index(False)
                count = self.dice.randint(required, usable)
                values = [self._value(item, depth - 1) for item in items[:count]]
                return values + (self._some(rest, depth) if rest and count == len(items) else [])

    def _keyed(self, keyed, depth):
        return {
            re.sub(r"\$\{\w+\}", str(n), rule.written): each
            for rule in keyed
            for n, each in enumerate(self._some(rule.type, depth))
        }

    def _smallest(self, type_, constraints):
        return self.samples.of(type_, constraints)

    def _some(self, type_, depth):
        count = self.dice.randint(0, 2) if self.samples.exists(type_) else 0
        return [self._value(type_, depth - 1) for _ in range(count)]

    def _primitive(self, primitive):
        return self._pick(
            {
                Primitive.STRING: _STRINGS,
                Primitive.BOOLEAN: (True, False),
                Primitive.NULL: (None,),
                Primitive.INTEGER: _INTEGERS,
                Primitive.NOMINAL_INTEGER: _INTEGERS + (_FRACTIONS if self._fractions else ()),
                Primitive.NUMBER: _INTEGERS + _FRACTIONS,
                Primitive.OBJECT: [each for each in _ANYTHING if isinstance(each, dict)],
                Primitive.ANY: _ANYTHING,
            }[primitive]
        )

    def _declared(self, declared, depth):
        match declared:
            case ir.Alias():
                return self._value(declared.type, depth, declared.constraints)
            case ir.Struct():
                return self._struct(declared, depth)
            case ir.Union():
                return self._union(declared, depth)
            case ir.Bitset(members=members):
                flags = 1 << 30 if self._from_the_future() else 0
                for member in members:
                    flags |= member.value if self._chance(0.4) else 0
                return flags
        if declared.open and (self._from_the_future() or not declared.members):
            return UNKNOWN if isinstance(declared, ir.StringEnum) else 987_654
        return self._pick([member.value for member in declared.members])

    def _struct(self, struct, depth):
        value = {}
        for field in struct.fields:
            if field.required or (self._chance(0.4) and self.samples.exists(field.type)):
                value[field.name] = self._value(field.type, depth - 1, field.constraints)
            elif field.presence is ir.Presence.OPTIONAL and self._chance(0.1):
                value[field.name] = None
        is_free = not any(re.search(rule.pattern, UNKNOWN) for rule in struct.keyed)
        if self._from_the_future() and self.samples.exists(struct.extra) and is_free:
            value[UNKNOWN] = self._value(struct.extra, depth - 1)
        return value | self._keyed(struct.keyed, depth)

    def _union(self, union, depth):
        objects = dict(union.routes).get(ir.Kind.OBJECT)
        if isinstance(objects, ir.Switch) and objects.unknown_kinds and self._from_the_future():
            tag = UNKNOWN if ir.Kind.STRING in objects.unknown_kinds else 987_654
            return {objects.key: tag, "payload": self._pick(_ANYTHING)}
        newer = {"payload": self._pick(_ANYTHING)} if union.outlines else {}
        if newer and self._from_the_future() and not any(x.fits(newer) for x in union.outlines):
            return newer
        member = self._pick([each for each in union.members if self.samples.exists(each)])
        # A member may take an unknown tag by itself that the union would route elsewhere.
        for _ in range(20):
            value = self._value(member, depth - 1)
            if not isinstance(value, dict) or member in _candidates(objects, value):
                return value
        return self._smallest(member, UNCONSTRAINED)


def _candidates(dispatch, value):
    """The members that a union's routes offer an object to."""
    while isinstance(dispatch, ir.Switch):
        tag = value.get(dispatch.key)
        cases = {ir.Literal(literal.value): then for literal, then in dispatch.cases}
        if tag is None:
            dispatch = dispatch.absent
        elif isinstance(tag, dict | list):
            dispatch = dispatch.otherwise
        else:
            dispatch = cases.get(ir.Literal(tag), dispatch.otherwise)
    if dispatch is None:
        return ()
    return dispatch.members if isinstance(dispatch, ir.BestFit) else (dispatch.member,)


def _places(parent, depth):
    for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
        yield parent, key, depth
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key], depth + 1)


def _literals_by_key(protocol):
    """Every value that some struct pins under each key: the tags that a near miss can swap."""
    found = {}
    for declared in protocol.types.values():
        for field in declared.fields if isinstance(declared, ir.Struct) else ():
            if isinstance(field.type, ir.Literal):
                found.setdefault(field.name, []).append(field.type.value)
            elif isinstance(field.type, ir.EnumSubset):
                members = protocol.types[field.type.enum].members
                found.setdefault(field.name, []).extend(member.value for member in members)
    return found


def has_bounds(constraints):
    return any(rule.keyword in BOUND_KEYWORDS for rule in to_rules(constraints))
