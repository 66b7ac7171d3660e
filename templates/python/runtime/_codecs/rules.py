"""Applies constraints, each of which is a small JSON Schema in draft 2020-12."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from .. import _catalog
from .._errors import DecodeError, unknown_key
from .assertions import ASSERTIONS, has_type
from .containers import counted
from .memo import remembered
from .values import Codec, json_type, nothing

Schema: TypeAlias = Any
Step: TypeAlias = str | int


class Rules:
    def __init__(self, exact: "Rules | None" = None) -> None:
        """Given the `exact` rules, these let unknown keys and enum values pass.

        A condition, such as `if` or `not`, is always judged by the exact ones.
        """
        self._exact = exact or self
        self._checks: dict[int, tuple[Codec, Schema]] = {}
        self._applicators: Mapping[str, tuple[str | None, Callable[..., Any]]] = {
            "$ref": (None, self._reference),
            "allOf": (None, self._all_of),
            "anyOf": (None, self._any_of),
            "oneOf": (None, self._one_of),
            "not": (None, self._not),
            "if": (None, self._if),
            "prefixItems": ("array", self._prefix_items),
            "items": ("array", self._items),
            "contains": ("array", self._contains),
            "properties": ("object", self._properties),
            "patternProperties": ("object", self._pattern_properties),
            "additionalProperties": ("object", self._additional_properties),
            "propertyNames": ("object", self._property_names),
            "dependentSchemas": ("object", self._dependent_schemas),
            "unevaluatedItems": ("array", self._unevaluated_items),
            "unevaluatedProperties": ("object", self._unevaluated_properties),
        }

    def of(self, schema: Schema) -> Codec:
        """A function that raises `DecodeError` for a value that the schema refuses."""
        if id(schema) not in self._checks:
            # Holding the schema keeps its id from being used again.
            self._checks[id(schema)] = self._build(schema), schema
        return self._checks[id(schema)][0]

    def _build(self, schema: Schema) -> Codec:
        if schema is False:
            return nothing
        if schema is True:
            schema = {}
        checks: list[tuple[str | None, Codec]] = []
        for keyword in schema:
            if keyword in self._applicators:
                kind, apply = self._applicators[keyword]
                checks.append((kind, partial(apply, schema)))
            elif keyword in ASSERTIONS and (keyword != "enum" or self is self._exact):
                kind, build = ASSERTIONS[keyword]
                checks.append((kind, build(schema[keyword])))

        def check_all(value: Any) -> None:
            actual = json_type(value)
            for kind, check in checks:
                if kind is None or kind == actual:
                    check(value)

        # Only through a reference can a schema nest without end.
        is_reference = schema is not True and "$ref" in schema
        return remembered(check_all) if is_reference else check_all

    def _fits(self, schema: Schema, value: Any) -> bool:
        try:
            self._exact.of(schema)(value)
        except DecodeError:
            return False
        return True

    def _check_at(self, schema: Schema, container: Any, step: Step) -> None:
        try:
            self.of(schema)(container[step])
        except DecodeError as error:
            error._steps.append(step)
            raise

    # Keywords about the value itself

    def _reference(self, schema: Schema, value: Any) -> None:
        self.of(_catalog.schema(schema["$ref"]))(value)

    def _all_of(self, schema: Schema, value: Any) -> None:
        for each in schema["allOf"]:
            self.of(each)(value)

    def _any_of(self, schema: Schema, value: Any) -> None:
        self._some_of(schema["anyOf"], value)

    def _some_of(self, branches: list[Schema], value: Any) -> None:
        errors = []
        for branch in [it for it in branches if _may_take(it, value)] or branches:
            try:
                self.of(branch)(value)
            except DecodeError as error:
                errors.append(error)
            else:
                return
        if len(errors) == 1:
            raise errors[0]
        reasons = "; ".join(dict.fromkeys(map(_as_reason, errors[:4])))
        wording = f"it fits none of {len(branches)} alternatives ({reasons[:400]})"
        raise DecodeError("one of the alternatives", "another value", wording=wording)

    def _one_of(self, schema: Schema, value: Any) -> None:
        fitting = [each for each in schema["oneOf"] if self._fits(each, value)]
        if not fitting:
            self._some_of(schema["oneOf"], value)
        elif len(fitting) > 1:
            got = f"one that fits {len(fitting)}"
            raise DecodeError("a value that fits only one alternative", got)

    def _not(self, schema: Schema, value: Any) -> None:
        if self._fits(schema["not"], value):
            wording = "the source rules this value out"
            raise DecodeError("another value", "one that is ruled out", wording=wording)

    def _if(self, schema: Schema, value: Any) -> None:
        branch = "then" if self._fits(schema["if"], value) else "else"
        self.of(schema.get(branch, True))(value)

    # Arrays

    def _prefix_items(self, schema: Schema, items: Any) -> None:
        for index, each in enumerate(schema["prefixItems"][: len(items)]):
            self._check_at(each, items, index)

    def _items(self, schema: Schema, items: Any) -> None:
        for index in range(len(schema.get("prefixItems", ())), len(items)):
            self._check_at(schema["items"], items, index)

    def _contains(self, schema: Schema, items: Any) -> None:
        count = len([item for item in items if self._fits(schema["contains"], item)])
        least = int(schema.get("minContains", 1))
        most = int(schema.get("maxContains", count))
        if count < least:
            expected = f"at least {counted(least, 'item')} of the required kind"
            raise DecodeError(expected, str(count))
        if count > most:
            expected = f"at most {counted(most, 'item')} of the limited kind"
            raise DecodeError(expected, str(count))

    def _unevaluated_items(self, schema: Schema, items: Any) -> None:
        seen = set(self._evaluated(schema, items))
        for index in range(len(items)):
            if index not in seen:
                self._check_at(schema["unevaluatedItems"], items, index)

    # Objects

    def _properties(self, schema: Schema, data: Any) -> None:
        for key, each in schema["properties"].items():
            if key in data:
                self._check_at(each, data, key)

    def _pattern_properties(self, schema: Schema, data: Any) -> None:
        for source, each in schema["patternProperties"].items():
            for key in filter(_catalog.pattern(source).search, data):
                self._check_at(each, data, key)

    def _additional_properties(self, schema: Schema, data: Any) -> None:
        self._others(schema["additionalProperties"], data, set(_listed(schema, data)))

    def _unevaluated_properties(self, schema: Schema, data: Any) -> None:
        seen = set(self._evaluated(schema, data))
        self._others(schema["unevaluatedProperties"], data, seen)

    def _others(self, schema: Schema, data: Any, seen: set[Step]) -> None:
        for key in (each for each in data if each not in seen):
            if schema is not False:
                self._check_at(schema, data, key)
            elif self is self._exact:
                raise unknown_key(key)

    def _property_names(self, schema: Schema, data: Any) -> None:
        for key in data:
            try:
                self.of(schema["propertyNames"])(key)
            except DecodeError as error:
                wording = f"this key is not allowed: expected {error.expected}"
                raise DecodeError(
                    error.expected, error.got, key, wording=wording
                ) from None

    def _dependent_schemas(self, schema: Schema, data: Any) -> None:
        for key, each in schema["dependentSchemas"].items():
            if key in data:
                self.of(each)(data)

    # What the `unevaluated` keywords leave alone

    def _evaluated(self, schema: Schema, value: Any) -> Iterator[Step]:
        """The keys or indexes that a schema's other keywords cover."""
        if isinstance(value, Mapping):
            every: Any = value
            rest = "additionalProperties"
            unevaluated = "unevaluatedProperties"
            yield from _listed(schema, value)
        else:
            every = range(len(value))
            rest = "items"
            unevaluated = "unevaluatedItems"
            yield from range(len(schema.get("prefixItems", ())))
            if "contains" in schema:
                yield from (
                    i for i in every if self._fits(schema["contains"], value[i])
                )
        if rest in schema:
            yield from every
        for inner in self._in_place(schema, value):
            if isinstance(inner, dict):
                yield from (
                    every if unevaluated in inner else self._evaluated(inner, value)
                )

    def _in_place(self, schema: Schema, value: Any) -> Iterator[Schema]:
        """The schemas inside one that apply to the same value, and hold for it."""
        if "$ref" in schema:
            yield _catalog.schema(schema["$ref"])
        yield from schema.get("allOf", ())
        branches = (*schema.get("anyOf", ()), *schema.get("oneOf", ()))
        yield from (each for each in branches if self._fits(each, value))
        if "if" in schema and self._fits(schema["if"], value):
            yield from (schema["if"], schema.get("then", True))
        elif "if" in schema:
            yield schema.get("else", True)
        if isinstance(value, Mapping):
            dependent = schema.get("dependentSchemas", {})
            yield from (each for key, each in dependent.items() if key in value)


def _listed(schema: Schema, data: Mapping[str, Any]) -> Iterator[Step]:
    yield from schema.get("properties", ())
    for source in schema.get("patternProperties", ()):
        yield from filter(_catalog.pattern(source).search, data)


def _may_take(schema: Schema, value: Any) -> bool:
    """A branch for another type of value has nothing useful to say about this one."""
    if isinstance(schema, dict) and "type" in schema:
        return has_type(value, schema["type"])
    return schema is not False


def _as_reason(error: DecodeError) -> str:
    return str(error).removeprefix("$").removeprefix(": ")


EXACT = Rules()
LENIENT = Rules(EXACT)
