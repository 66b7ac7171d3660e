"""Facts that statically typed mirrors all need, worked out once."""

from collections.abc import Iterator
from functools import cache

from ahpgen import ir
from ahpgen.ir import Primitive, Protocol, Type
from ahpgen.naming import Scope, pascal_case

UNKNOWN_VARIANT = "Unknown"


def variant_names(union: ir.Union) -> list[str]:
    """A distinct PascalCase name for each member of a union, none of them `UNKNOWN_VARIANT`.

    A name depends on its own member alone, so that adding a member renames no other.
    """
    prefix = pascal_case(union.name)
    scope = Scope([UNKNOWN_VARIANT], fold=str.casefold)
    names = []
    for member in union.members:
        label = _label(member)
        short = label.removeprefix(prefix)
        name = short if short[:1].isupper() else label
        names.append(scope.claim(name, label, name + "Value"))
    return names


def _label(type_: Type) -> str:
    match type_:
        case Primitive.NOMINAL_INTEGER:
            return "Integer"
        case Primitive():
            return pascal_case(type_.value)
        case ir.Literal(value):
            label = pascal_case(
                value if isinstance(value, str) else f"{value}".replace("-", "Minus")
            )
            return label if label[0].isalpha() else f"Value{label}"
        case ir.Ref(name) | ir.EnumSubset(name):
            label = pascal_case(name)
            return label if label[0].isalpha() else f"Type{label}"
        case ir.ArrayOf(item):
            return _label(item) + "List"
        case ir.MapOf(value):
            return _label(value) + "Map"
        case ir.TupleOf():
            return "Tuple"
        case ir.Nullable(inner):
            return _label(inner)


class Recursion:
    """Finds the types that contain themselves, which some languages must box or wrap."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._held = cache(lambda name: self._closure(name, aliases_only=False))

    def needs_indirection(self, owner: str, type_: Type) -> bool:
        """Whether storing `type_` by value inside `owner` would give it no finite size."""
        return any(name == owner or owner in self._held(name) for name in _by_value(type_))

    def is_recursive_alias(self, alias: ir.Alias) -> bool:
        """Whether an alias expands for ever, as `type Forest = Forest[]` does."""
        return alias.name in self._closure(alias.name, aliases_only=True)

    def _closure(self, start: str, aliases_only: bool) -> set[str]:
        step = ir.names_in if aliases_only else _by_value
        found: set[str] = set()
        pending = [start]
        while pending:
            declaration = self._protocol.types[pending.pop()]
            if isinstance(declaration, ir.Struct):
                parts = () if aliases_only else tuple(each.type for each in declaration.fields)
            elif isinstance(declaration, ir.Alias) or not aliases_only:
                parts = ir.types_in(declaration)
            else:
                continue
            fresh = {name for part in parts for name in step(part)} - found
            found |= fresh
            pending += fresh
        return found


def _by_value(type_: Type) -> Iterator[str]:
    """The declarations that a type holds without an array or a map between."""
    match type_:
        case ir.Ref(name):
            yield name
        case ir.Nullable(inner):
            yield from _by_value(inner)
        case ir.TupleOf(items):
            for item in items:
                yield from _by_value(item)
