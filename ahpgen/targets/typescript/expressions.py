"""Types and doc comments as one file spells them, and the codec of each type expression."""

from collections import defaultdict
from typing import assert_never

from ahpgen import ir
from ahpgen.ir import Primitive, Type
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import WIDTH, enclosed, literal

_PRIMITIVES = {
    Primitive.STRING: ("string", "string"),
    Primitive.BOOLEAN: ("boolean", "boolean"),
    Primitive.NULL: ("null", "nil"),
    Primitive.NUMBER: ("number", "number"),
    Primitive.INTEGER: ("number", "integer"),
    Primitive.NOMINAL_INTEGER: ("number", "nominalInteger"),
    Primitive.OBJECT: ("{ [key: string]: unknown }", "object"),
    Primitive.ANY: ("unknown", "unknown"),
    Primitive.NEVER: ("never", "never"),
}
_CONTAINERS = {ir.Nullable: "nullable", ir.ArrayOf: "array", ir.MapOf: "map"}


class Spelling:
    """Writes the types of one file, and notes what they import. Paths are below `src/`."""

    def __init__(self, names: Names, path: str) -> None:
        self.names = names
        self._path = path
        self._imports: dict[str, set[str]] = defaultdict(set)

    def import_lines(self) -> list[str]:
        lines = []
        is_nested = self._path.startswith("types/")
        for path, names in sorted(item for item in self._imports.items() if item[0] != self._path):
            relative = f"../{path}".replace("../types/", "./") if is_nested else f"./{path}"
            end = f' from "{relative}.js";'
            listed = enclosed("{}", sorted(names), WIDTH - len(f"import type {{  }}{end}"))
            lines.append(f"import type {listed}{end}")
        return lines

    def marker(self, name: str) -> str:
        self._imports["runtime/markers"].add(name)
        return name

    def unlisted(self, enum: ir.Declaration) -> list[str]:
        """The type of an enum's unknown values, if it has any."""
        if not isinstance(enum, ir.StringEnum | ir.IntegerEnum) or not enum.open:
            return []
        is_text = isinstance(enum, ir.StringEnum)
        if not enum.members:
            return ["string" if is_text else "number"]
        return [self.marker("UnknownString" if is_text else "UnknownNumber")]

    def type(self, type_: Type) -> str:
        return " | ".join(self.members(type_))

    def members(self, type_: Type) -> list[str]:
        """A type as the parts of a union, of which there is mostly one."""
        match type_:
            case Primitive():
                return [_PRIMITIVES[type_][0]]
            case ir.Ref(name):
                file = self.names.file(self.names.protocol.types[name])
                self._imports[f"types/{file}"].add(self.names.types[name])
                return [self.names.types[name]]
            case ir.Literal(value):
                return [literal(value)]
            case ir.EnumSubset(enum, values):
                return [*map(literal, values), *self.unlisted(self.names.protocol.types[enum])]
            case ir.Nullable(inner):
                return [*self.members(inner), "null"]
            case ir.ArrayOf(item):
                return [f"{self._operand(item)}[]"]
            case ir.MapOf(value):
                return [f"{{ [key: string]: {self.type(value)} }}"]
            case ir.TupleOf(items, required, rest):
                parts = [*map(self.type, items[:required])]
                parts += [f"{self._operand(item)}?" for item in items[required:]]
                parts += [f"...{self._operand(rest)}[]"] if rest else []
                return [f"[{', '.join(parts)}]"]
            case _:
                assert_never(type_)

    def _operand(self, type_: Type) -> str:
        members = self.members(type_)
        return members[0] if len(members) == 1 else f"({' | '.join(members)})"


def codec_of(type_: Type, names: Names, prefix: str = "") -> str:
    """The expression of a type's codec. `prefix` leads to the named ones."""
    match type_:
        case Primitive():
            return f"$.{_PRIMITIVES[type_][1]}"
        case ir.Ref(name):
            return prefix + names.types[name]
        case ir.Literal(value):
            return f"$.literal({literal(value)})"
        case ir.EnumSubset(enum, values):
            return f"$.subset({prefix}{names.types[enum]}, [{', '.join(map(literal, values))}])"
        case ir.Nullable(inner) | ir.ArrayOf(inner) | ir.MapOf(inner):
            return f"$.{_CONTAINERS[type(type_)]}({codec_of(inner, names, prefix)})"
        case ir.TupleOf(items, required, rest):
            listed = ", ".join(codec_of(item, names, prefix) for item in items)
            tail = f", {codec_of(rest, names, prefix)}" if rest else ""
            return f"$.tuple([{listed}], {required}{tail})"
        case _:
            assert_never(type_)
