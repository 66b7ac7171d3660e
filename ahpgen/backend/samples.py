"""The smallest readable value of any type, for examples in docs."""

import math
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.recursion import Recursion
from ahpgen.constraints.typed import both
from ahpgen.ir import UNCONSTRAINED, Constraints, Json, Primitive, Protocol, Type
from ahpgen.naming import words

_FORMATS = {
    "date-time": "2030-01-01T00:00:00Z",
    "date": "2030-01-01",
    "time": "00:00:00Z",
    "duration": "PT1M",
    "email": "user@example.com",
    "uri": "file:///example",
    "url": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}
_CHARACTERS_PER_VALUE = 88


class SampleTooLargeError(Exception):
    """Even the smallest value of the type is larger than was asked for."""


class Samples:
    """Values with every required field and no optional one, always the same for a protocol."""

    def __init__(self, protocol: Protocol, most_values: int = 2000) -> None:
        self._protocol = protocol
        self._most_values = self._room = most_values
        self._depths: dict[str, float] = {}
        # Depths only fall, so this ends; a type that must contain itself stays infinite.
        users = Recursion(protocol).users
        pending = {*protocol.types}
        while pending:
            depths = {name: 1 + self._declared_depth(protocol.types[name]) for name in pending}
            fallen = {n: d for n, d in depths.items() if d < self._depths.get(n, math.inf)}
            self._depths |= fallen
            pending = {user for name in fallen for user in users[name]}

    def depth(self, type_: Type, bounds: Constraints = UNCONSTRAINED) -> float:
        """How many declarations deep the smallest value is; infinite if the type has no value."""
        match type_:
            case Primitive():
                return math.inf if type_ is Primitive.NEVER else 0
            case ir.Ref(name):
                return self._depths.get(name, math.inf)
            case ir.ArrayOf() | ir.TupleOf():
                # One item past the listed ones stands for any number of them.
                few = min(bounds.min_items or 0, len(ir.inner_types(type_)) + 1)
                return max(map(self.depth, _items(type_, few)), default=0)
            case ir.Literal() | ir.EnumSubset() | ir.MapOf() | ir.Nullable():
                return 0
            case _:
                assert_never(type_)

    def exists(self, type_: Type) -> bool:
        return self.depth(type_) < math.inf

    def of(self, type_: Type, bounds: Constraints = UNCONSTRAINED) -> Json:
        """A valid value. Raises `ValueError` for a type that has none, such as `never`."""
        if not self.exists(type_):
            raise ValueError(f"no value has the type {type_}")
        self._room = self._most_values
        return self._value(type_, "text", bounds)

    def _declared_depth(self, declared: ir.Declaration) -> float:
        match declared:
            case ir.Struct(fields=fields):
                return max(
                    (self.depth(f.type, f.constraints) for f in fields if f.required), default=0
                )
            case ir.Union(members=members):
                return min(map(self.depth, members))
            case ir.Alias():
                return self.depth(declared.type, declared.constraints)
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
                has_value = declared.members or isinstance(declared, ir.Bitset) or declared.open
                return 0 if has_value else math.inf
            case _:
                assert_never(declared)

    def _value(self, type_: Type, text: str, bounds: Constraints = UNCONSTRAINED) -> Json:
        self._room -= 1 + (bounds.min_length or 0) // _CHARACTERS_PER_VALUE
        if self._room < (bounds.min_items or 0):
            raise SampleTooLargeError
        match type_:
            case Primitive():
                return _primitive(type_, text, bounds)
            case ir.Literal(value):
                return value
            case ir.EnumSubset(_, values):
                return values[0]
            case ir.Ref(name):
                return self._declared(self._protocol.types[name], text, bounds)
            case ir.ArrayOf() | ir.TupleOf():
                return [self._value(it, text) for it in _items(type_, bounds.min_items or 0)]
            case ir.MapOf():
                return {}
            case ir.Nullable(inner):
                # A scalar shows more than null does, and cannot lead back to its owner.
                kinds = self._protocol.kinds(inner)
                is_scalar = kinds and kinds.isdisjoint({ir.Kind.OBJECT, ir.Kind.ARRAY})
                return self._value(inner, text, bounds) if is_scalar else None
            case _:
                assert_never(type_)

    def _field(self, field: ir.Field) -> Json:
        """A tag has a value that leads its union to this struct."""
        if field.tag_values:
            return field.tag_values[0]
        return self._value(field.type, _text_for(field), field.constraints)

    def _declared(self, declared: ir.Declaration, text: str, bounds: Constraints) -> Json:
        match declared:
            case ir.Struct(fields=fields):
                return {f.name: self._field(f) for f in fields if f.required or f.implied_tag}
            case ir.Union(members=members):
                informative = [each for each in members if each is not Primitive.NULL]
                member = min(informative or members, key=self.depth)
                if self.depth(member) > max(1, self._depths[declared.name] - 1):
                    member = min(members, key=self.depth)
                return self._value(member, text, bounds)
            case ir.Alias():
                if declared.constraints.format or _last_word(declared.name) in _FORMATS:
                    text = _text_for(declared)
                return self._value(declared.type, text, both(bounds, declared.constraints))
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
                unknown = text if isinstance(declared, ir.StringEnum) else 0
                return declared.members[0].value if declared.members else unknown
            case _:
                assert_never(declared)


def _items(type_: ir.ArrayOf | ir.TupleOf, least: int) -> list[Type]:
    if isinstance(type_, ir.ArrayOf):
        return [type_.item] * least
    return type_.positions(max(type_.least, least))


def _last_word(name: str) -> str:
    return "".join(words(name)[-1:]).lower()


def _text_for(described: ir.Field | ir.Alias) -> str:
    name = described.name
    kind = described.constraints.format or _last_word(name)
    return _FORMATS.get(kind) or "-".join(words(name)).lower() or "text"


def _primitive(primitive: Primitive, text: str, bounds: Constraints) -> Json:
    match primitive:
        case Primitive.STRING:
            return text.ljust(bounds.min_length or 0, "x")[: bounds.max_length]
        case Primitive.BOOLEAN:
            return True
        case Primitive.NULL | Primitive.NEVER:
            return None
        case Primitive.OBJECT | Primitive.ANY:
            return {}
        case Primitive.NUMBER | Primitive.INTEGER | Primitive.NOMINAL_INTEGER:
            return _number(bounds)
        case _:
            assert_never(primitive)


def _number(bounds: Constraints) -> int | float:
    lows = [each for each in (bounds.minimum, bounds.exclusive_minimum) if each is not None]
    highs = [each for each in (bounds.maximum, bounds.exclusive_maximum) if each is not None]

    def fits(number: int) -> bool:
        inside = max(lows, default=number) <= number <= min(highs, default=number)
        return inside and number not in (bounds.exclusive_minimum, bounds.exclusive_maximum)

    near = [math.floor(limit) + step for limit in lows + highs for step in (0, 1, -1)]
    whole = next(filter(fits, (1, 0, *near)), None)
    return (max(lows) + min(highs)) / 2 if whole is None else whole
