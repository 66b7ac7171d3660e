"""IR types as Python type expressions, and the imports that those need."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.python.syntax import BUILTINS, literal
from ahpgen.ir import UNCONSTRAINED, Constraints, Primitive, Type
from ahpgen.targets.python.formats import CLASSES, format_of, takes_text
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.layout import relative
from ahpgen.targets.python.names import Names, is_written_inline


class Part(NamedTuple):
    """One alternative of an annotation."""

    text: str
    is_literal: bool = False
    """`text` is a value, which goes inside `Literal[...]`."""


_BUILTIN_NAMES = frozenset({*BUILTINS.values(), "bytes", "dict", "list", "tuple"})
_ANY = Part("Any")
_NEVER = Part("Never")
_NONE = Part("None")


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
        self._shadowed: frozenset[str] = frozenset()
        self._whole_modules: set[str] = set()
        self._written: dict[object, str] = {}

    def shadow(self, attributes: Iterable[str]) -> None:
        """Those of the class being written hide the builtins of the same names."""
        self._shadowed = _BUILTIN_NAMES.intersection(attributes)

    def standard_imports(self) -> list[str]:
        return [*sorted(self._whole_modules), *import_lines(self.standard)]

    def typing(self, name: str) -> str:
        self.standard["typing"].add(name)
        return name

    def of(self, type_: Type, *also: str, constraints: Constraints = UNCONSTRAINED) -> str:
        """The annotation for a type, joined with any further alternatives."""
        key = (type_, also, self._shadowed, constraints if self.names.typed_formats else None)
        if (text := self._written.get(key)) is None:
            parts = [*self._parts(type_, False, constraints), *map(Part, also)]
            text = self._written[key] = self._join(parts)
        return text

    def any_of(self, types: Iterable[Type], *also: str) -> str:
        """The same for a value that may have one of several types."""
        parts = [part for each in types for part in self._parts(each, False)]
        return self._join([*parts, *map(Part, also)])

    def evaluated(self, declaration: ir.Alias | ir.Union) -> str:
        """The value of an alias. It names only classes, since modules may import each other."""
        return self._join(self._expansion(declaration))

    def _expansion(
        self, declaration: ir.Alias | ir.Union, format_: str | None = None
    ) -> list[Part]:
        """`format_` is for its strings, from the place where it is used."""
        own = declaration.constraints
        if format_:
            own = Constraints(format=format_)
        elif isinstance(declaration, ir.Union):
            is_text = takes_text(self.names.protocol, declaration)
            own = Constraints(format=own.format) if is_text and own.format else UNCONSTRAINED
        members = ir.types_in(declaration)
        parts = [part for each in members for part in self._parts(each, True, own)]
        if unknown := self.names.unknown_variants.get(declaration.name):
            parts.append(self._imported(unknown, declaration, evaluated=True))
        return parts

    def _parts(
        self, type_: Type, evaluated: bool, constraints: Constraints = UNCONSTRAINED
    ) -> list[Part]:
        format_ = None
        if constraints.format and self.names.typed_formats:
            format_ = format_of(self.names.protocol, type_, constraints)
        match type_:
            case Primitive.STRING if format_:
                statement, name = CLASSES[format_]
                if statement is None:
                    return [Part(self.builtin(name))]
                self._whole_modules.add(statement)
                return [Part(name)]
            case Primitive.NULL:
                return [_NONE]
            case Primitive.ANY:
                return [_ANY]
            case Primitive.NEVER:
                return [_NEVER]
            case Primitive.OBJECT:
                return self._parts(ir.MapOf(Primitive.ANY), evaluated)
            case Primitive():
                return [Part(self.builtin(BUILTINS[type_]))]
            case ir.Ref(name) | ir.EnumSubset(name):
                return self._reference(self.names.protocol.types[name], evaluated, format_)
            case ir.Literal(float()):
                return [Part(self.builtin("float"))]
            case ir.Literal(value):
                return [Part(literal(value), is_literal=True)]
            case ir.Nullable(inner):
                return [*self._parts(inner, evaluated, constraints), _NONE]
            case ir.ArrayOf(item):
                argument = self._argument(item, evaluated, constraints.items)
                return [Part(f"{self.builtin('list')}[{argument}]")]
            case ir.MapOf(value):
                argument = self._argument(value, evaluated, constraints.values)
                return [Part(f"{self.builtin('dict')}[{self.builtin('str')}, {argument}]")]
            case ir.TupleOf():
                tuple_ = self.builtin("tuple")
                return [Part(f"{tuple_}[{each}]") for each in self._tuples(type_, evaluated)]
            case _:
                assert_never(type_)

    def _argument(
        self, type_: Type, evaluated: bool, constraints: Constraints | None = None
    ) -> str:
        # An alias may contain itself, or come later, so its name is quoted.
        constraints = constraints or UNCONSTRAINED
        found = map(self.names.protocol.types.get, ir.names_in(type_))
        if evaluated and any(isinstance(each, ir.Alias | ir.Union) for each in found):
            return literal(self.of(type_, constraints=constraints))
        return self._join(self._parts(type_, evaluated, constraints))

    def _tuples(self, shape: ir.TupleOf, evaluated: bool) -> list[str]:
        """The arguments of each `tuple[...]` that it can be."""
        if shape.rest is None:
            arguments = [self._argument(item, evaluated) for item in shape.items]
            lengths = range(shape.required, len(arguments) + 1)
            return [", ".join(arguments[:length]) or "()" for length in lengths]
        every = (*shape.items, shape.middle or shape.rest, *shape.last)
        text = self._join([part for each in every for part in self._parts(each, False)])
        is_quoted = evaluated and any(ir.names_in(shape))
        return [f"{literal(text) if is_quoted else text}, ..."]

    def _reference(self, found: ir.Declaration, evaluated: bool, format_: str | None) -> list[Part]:
        if isinstance(found, ir.Alias | ir.Union) and (
            evaluated or format_ or is_written_inline(found)
        ):
            return self._expansion(found, format_)
        name = self._imported(self.names.types[found.name], found, evaluated)
        if isinstance(found, ir.StringEnum | ir.IntegerEnum) and found.open:
            return [
                name,
                Part(self.builtin("str" if isinstance(found, ir.StringEnum) else "int")),
            ]
        return [name]

    def _imported(self, name: str, home: ir.Declaration, evaluated: bool) -> Part:
        file = self.names.homes[home.name]
        if file != self._module:
            # Only model files know of the parts, whose names may change.
            module = file if self._module in self.names.layout else self.names.file(home)
            imports = self.for_runtime if evaluated else self.for_checkers
            imports[relative(module, self._module)].add(name)
        return Part(name)

    def builtin(self, name: str) -> str:
        assert name in _BUILTIN_NAMES
        if name not in self._shadowed:
            return name
        self._whole_modules.add("import builtins")
        return f"builtins.{name}"

    def _join(self, alternatives: Iterable[Part]) -> str:
        """Join alternatives as linters want them: each once, literals together, `None` last."""
        parts = dict.fromkeys(alternatives)
        if _ANY in parts:
            return self.typing("Any")
        parts.pop(_NEVER, None)
        if Part("float") in parts:
            parts.pop(Part("int"), None)
        values = ", ".join([part.text for part in parts if part.is_literal])
        merged = f"{self.typing('Literal')}[{values}]" if values else ""
        texts = dict.fromkeys(merged if it.is_literal else it.text for it in parts if it != _NONE)
        return " | ".join([*texts, "None"] if _NONE in parts else texts) or self.typing("Never")
