"""IR types as Python type expressions, and the imports that those need."""

from collections import defaultdict
from collections.abc import Collection
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.python.syntax import BUILTINS, literal
from ahpgen.ir import Primitive, Type
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.names import Names, is_written_inline


class Annotations:
    """Writes the annotations of one module."""

    def __init__(self, names: Names, module: str) -> None:
        self.names = names
        self._module = module
        self.standard: dict[str, set[str]] = defaultdict(set)
        """Names to import from the standard library, by module."""
        self.for_checkers: dict[str, set[str]] = defaultdict(set)
        """Names from sibling modules that annotations use."""
        self.for_runtime: dict[str, set[str]] = defaultdict(set)
        """Names from sibling modules that aliases evaluate."""
        self.shadowed: Collection[str] = ()
        """Attributes of the class being written, which hide the builtins of the same name."""
        self._builtins: list[str] = []

    def standard_imports(self) -> list[str]:
        return self._builtins + import_lines(self.standard)

    def typing(self, name: str) -> str:
        self.standard["typing"].add(name)
        return name

    def of(self, type_: Type, *also: str) -> str:
        """The annotation for a type, joined with any further alternatives."""
        return _join([*self._parts(type_, evaluated=False), *also])

    def evaluated(self, declaration: ir.Alias | ir.Union) -> str:
        """The value of an alias. It names only classes, since modules may import each other."""
        return _join(self._expansion(declaration))

    def _expansion(self, declaration: ir.Alias | ir.Union) -> list[str]:
        parts = [p for each in ir.types_in(declaration) for p in self._parts(each, evaluated=True)]
        if unknown := self.names.unknown_variants.get(declaration.name):
            parts.append(self._imported(unknown, declaration, evaluated=True))
        return parts

    def _parts(self, type_: Type, evaluated: bool) -> list[str]:
        def argument(inner: Type) -> str:
            # An alias may contain itself, or come later, so its name is quoted.
            found = map(self.names.protocol.types.get, ir.names_in(inner))
            if evaluated and any(isinstance(each, ir.Alias | ir.Union) for each in found):
                return literal(self.of(inner))
            return _join(self._parts(inner, evaluated))

        match type_:
            case Primitive.NULL:
                return ["None"]
            case Primitive.ANY:
                return [self.typing("Any")]
            case Primitive.NEVER:
                return [self.typing("Never")]
            case Primitive.OBJECT:
                return self._parts(ir.MapOf(Primitive.ANY), evaluated)
            case Primitive():
                return [self._builtin(BUILTINS[type_])]
            case ir.Literal(float()):
                return [self._builtin("float")]
            case ir.Literal(value):
                return [f"{self.typing('Literal')}[{literal(value)}]"]
            case ir.Nullable(inner):
                return [*self._parts(inner, evaluated), "None"]
            case ir.ArrayOf(item):
                return [f"{self._builtin('list')}[{argument(item)}]"]
            case ir.MapOf(value):
                return [f"{self._builtin('dict')}[{self._builtin('str')}, {argument(value)}]"]
            case ir.TupleOf(items, required, None):
                arguments = [argument(item) for item in items]
                lengths = range(required, len(items) + 1)
                tuple_ = self._builtin("tuple")
                return [f"{tuple_}[{', '.join(arguments[:n]) or '()'}]" for n in lengths]
            case ir.TupleOf(items, _, rest):
                every = (*items, type_.middle or rest or Primitive.ANY, *type_.last)
                text = _join([part for each in every for part in self._parts(each, False)])
                quoted = evaluated and any(ir.names_in(type_))
                return [f"{self._builtin('tuple')}[{literal(text) if quoted else text}, ...]"]
            case ir.Ref(name) | ir.EnumSubset(name):
                return self._reference(self.names.protocol.types[name], evaluated)
            case _:
                assert_never(type_)

    def _reference(self, found: ir.Declaration, evaluated: bool) -> list[str]:
        if isinstance(found, ir.Union) and is_written_inline(found):
            return self._expansion(found)
        if evaluated and isinstance(found, ir.Alias | ir.Union):
            return self._expansion(found)
        name = self._imported(self.names.types[found.name], found, evaluated)
        if isinstance(found, ir.StringEnum | ir.IntegerEnum) and found.open:
            return [name, self._builtin("str" if isinstance(found, ir.StringEnum) else "int")]
        return [name]

    def _imported(self, name: str, home: ir.Declaration, evaluated: bool) -> str:
        module = self.names.file(home)
        if module != self._module:
            (self.for_runtime if evaluated else self.for_checkers)[f".{module}"].add(name)
        return name

    def _builtin(self, name: str) -> str:
        if name not in self.shadowed:
            return name
        self._builtins = ["import builtins"]
        return f"builtins.{name}"


def _join(parts: list[str]) -> str:
    """Join alternatives as linters want them: each once, literals together and `None` last."""
    if len(parts) == 1:
        return parts[0]
    if "Any" in parts:
        return "Any"
    literals = [part[8:-1] for part in parts if part.startswith("Literal[")]
    merged = f"Literal[{', '.join(dict.fromkeys(literals))}]"
    distinct = dict.fromkeys(merged if part.startswith("Literal[") else part for part in parts)
    distinct.pop("Never", None)
    if "float" in distinct:
        distinct.pop("int", None)
    return " | ".join(sorted(distinct, key=lambda part: part == "None")) or "Never"
