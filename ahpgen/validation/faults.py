"""jsonschema, run on the `schema` target's definitions and steered by the IR.

Left alone, it would try every member of a union and report on each. Here a reference to a union
follows the tag to one member, and a reference to a valid value is not entered at all.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, TypeAlias

from jsonschema import Draft202012Validator, ValidationError, validators

from ahpgen import ir
from ahpgen.targets.schema import SchemaBuilder, pointer
from ahpgen.validation.checker import Fault
from ahpgen.validation.phrases import Phrases
from ahpgen.validation.quick import KINDS, QuickTests, branch

_Errors: TypeAlias = Iterator[ValidationError]
_Schema: TypeAlias = dict[str, Any]


def _error(keyword: str, expected: Any, value: Any, *path: str) -> ValidationError:
    return ValidationError(
        "",
        validator=keyword,
        validator_value=expected,
        instance=value,
        path=path,
    )


class FaultFinder:
    def __init__(self, protocol: ir.Protocol, quick: QuickTests, *, closed: bool) -> None:
        self._protocol = protocol
        self._quick = quick
        self._builder = SchemaBuilder(protocol, closed=closed, constraints=False)
        self._phrases = Phrases(protocol)
        self._declarations = {pointer(name): each for name, each in protocol.types.items()}
        self._schemas: dict[str, _Schema] = {}
        keywords = {
            "$ref": self._reference,
            "anyOf": self._alternatives,
            "required": self._required,
            "additionalProperties": self._other_keys,
        }
        self._validator = validators.extend(Draft202012Validator, keywords)({})  # type: ignore[no-untyped-call]

    def faults(self, type_: ir.Type, value: Any) -> list[Fault]:
        """One fault for each place: a value of the wrong type also fails `enum`, for example."""
        by_place: dict[tuple[str | int, ...], Fault] = {}
        for error in self._descend(value, self._builder.type(type_)):
            fault = self._phrases.fault(error)
            by_place.setdefault(fault.path, fault)
        return list(by_place.values())

    def _descend(self, value: Any, schema: _Schema, key: str | None = None) -> _Errors:
        errors: _Errors = self._validator.descend(value, schema, path=key)
        return errors

    def _reference(self, _validator: object, reference: str, value: Any, _: _Schema) -> _Errors:
        declared = self._declarations[reference]
        if self._quick.of(ir.Ref(declared.name))(value):
            return
        if isinstance(declared, ir.Union):
            routes = dict(declared.routes)
            if dispatch := routes.get(KINDS[type(value)]):
                yield from self._follow(dispatch, value)
            else:
                yield _error("type", list(routes), value)
        elif isinstance(declared, ir.Bitset) and type(value) is int and value >= 0:
            yield _error("bits", declared.name, value)
        else:
            if reference not in self._schemas:
                self._schemas[reference] = self._builder.declaration(declared)
            yield from self._descend(value, self._schemas[reference])

    def _follow(self, dispatch: ir.Dispatch, value: Any) -> _Errors:
        while isinstance(dispatch, ir.Switch):
            then = branch(dispatch, value.get(dispatch.key))
            if then is None:
                yield _bad_tag(dispatch, value)
                return
            dispatch = then
        nearest = max(ir.members_of(dispatch), key=lambda member: self._likeness(member, value))
        yield from self._descend(value, self._builder.type(nearest))

    def _likeness(self, member: ir.Type, value: Any) -> float:
        """How likely it is that a value was meant as this member of a union with no tag."""
        struct = self._protocol.declaration(member)
        if isinstance(struct, ir.Struct):
            present = [field for field in struct.fields if field.name in value]
            right = sum(self._quick.of_field(field)(value[field.name]) for field in present)
            missing = sum(field.required and field.name not in value for field in struct.fields)
            return len(present) + right - missing / 2
        match self._protocol.resolve(member):
            case ir.ArrayOf(item):
                return sum(map(self._quick.of(item), value))
            case ir.MapOf(item):
                return sum(map(self._quick.of(item), value.values()))
            case ir.TupleOf(items):
                return sum(self._quick.of(a)(b) for a, b in zip(items, value, strict=False))
        return 0

    def _alternatives(
        self, _validator: object, options: Sequence[_Schema], value: Any, _: _Schema
    ) -> _Errors:
        """Outside unions, the first option is the type, and the rest add null or unknown values."""
        failures = [list(self._descend(value, option)) for option in options]
        if all(failures):
            widest = options[-1].get("x-wire-rule") and "minimum" in options[-1]
            yield from failures[-1 if widest else 0]

    def _required(self, _validator: object, keys: list[str], value: Any, owner: _Schema) -> _Errors:
        if not isinstance(value, dict):
            return
        missing = [key for key in keys if key not in value]
        others = [key for key in value if key not in owner["properties"]]
        misspelt = {meant: key for key in others if (meant := _nearest(key, missing))}
        for meant, key in misspelt.items():
            yield _error("misspelt", meant, value[key], key)
        if absent := [key for key in missing if key not in misspelt]:
            yield _error("required", absent, value)

    def _other_keys(
        self, _validator: object, allowed: _Schema | bool, value: Any, owner: _Schema
    ) -> _Errors:
        declared = owner.get("properties", {})
        for key in value if isinstance(value, dict) else ():
            if key in declared:
                continue
            if isinstance(allowed, dict):
                yield from self._descend(value[key], allowed, key)
            else:
                unused = (name for name in declared if name not in value)
                yield _error("unknown key", _nearest(key, unused), value[key], key)


def _bad_tag(switch: ir.Switch, value: dict[str, Any]) -> ValidationError:
    if switch.key not in value:
        return _error("required", [switch.key], value)
    tag, known = value[switch.key], [literal.value for literal, _ in switch.cases]
    kinds = list(dict.fromkeys(map(ir.kind_of, known)))
    if KINDS[type(tag)] in kinds:
        return _error("enum", known, tag, switch.key)
    return _error("type", kinds, tag, switch.key)


def _nearest(key: str, names: Iterable[str]) -> str | None:
    folded = {name.casefold(): name for name in names}
    close = get_close_matches(key[:100].casefold(), folded, 1, 0.8)
    return folded[close[0]] if close else None
