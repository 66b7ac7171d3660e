"""The view of the package's one module, in which every name resolves at run time too."""

import keyword
import re
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.language import Language, Naming
from ahpgen.backend.python import syntax
from ahpgen.backend.python.syntax import INDENT, literal
from ahpgen.backend.symbols import Symbols
from ahpgen.ir import Primitive

_TYPING = "Any Final Literal Never NotRequired TypeAlias TypedDict"
_PRIMITIVES = {
    **syntax.BUILTINS,
    Primitive.NULL: "None",
}
# A class body would mangle `__name`, and normalise a key that is not ASCII.
_ATTRIBUTE = re.compile(r"(?!__)[A-Za-z_][A-Za-z0-9_]*")


class Names(Symbols):
    language = Language(
        name="Python",
        literal=literal,
        comment=syntax.docstring,
        files=Naming(str),
        types=Naming(syntax.type_name, f"{syntax.KEYWORDS} {_TYPING}"),
        constants=Naming(syntax.constant_name, top_level=True),
    )


class Entry(NamedTuple):
    name: str
    type: str
    doc: str


class Definition(NamedTuple):
    form: str
    """`class` or `call` for a `TypedDict`, or else the annotation of an assignment."""
    name: str
    doc: str
    value: str = ""
    entries: tuple[Entry, ...] = ()


class Module:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._protocol = names.protocol
        self._written: dict[str, Definition] = {}
        self._typing: set[str] = set()
        self._mentioned: set[str] = set()
        """The names that the annotations of the latest struct use."""
        constants = [*map(self._constant, self._protocol.constants)]
        for each in sorted(self._protocol.types.values(), key=lambda x: not isinstance(x, ir.Enum)):
            self._declare(each)
        self.definitions = [*constants, *self._written.values()]
        self.imports = sorted(self._typing)

    def _use(self, name: str) -> str:
        """A name from `typing`."""
        self._typing.add(name)
        return self._mention(name)

    def _mention(self, name: str) -> str:
        self._mentioned.add(name)
        return name

    def _constant(self, each: ir.Constant) -> Definition:
        form = self._use("Final")
        if isinstance(each.value, list | dict):
            form += f"[{self._use('Any')}]"
        name = self._names.constants[each.name]
        return Definition(form, name, self._names.doc(each), repr(each.value))

    def _declare(self, each: ir.Declaration) -> None:
        if each.name in self._written:
            return
        name = self._names.types[each.name]
        about = self._names.describe(doc_of(each))
        match each:
            case ir.Struct():
                self._written[each.name] = self._struct(name, about, each)
                return
            case ir.Alias() | ir.Union():
                parts = [self._evaluated(member) for member in ir.types_in(each)]
            case ir.StringEnum() | ir.IntegerEnum():
                parts = [self._choice([member.value for member in each.members], each)]
            case ir.Bitset():
                parts = ["int"]
            case _:
                assert_never(each)
        if isinstance(each, ir.Enum):
            listed = (
                f"- {m.name} = {literal(m.value)}: {self._names.describe(m.doc)}".rstrip(": ")
                for m in each.members
                if m.doc.text or not isinstance(m.value, str)
            )
            about += "\n\n" + "\n".join(listed)
        doc = syntax.docstring(about)
        self._written[each.name] = Definition(self._use("TypeAlias"), name, doc, _either(parts))

    def _evaluated(self, type_: ir.Type) -> str:
        """A part of an alias. `|` takes no forward reference, so what it joins is written first."""
        inner = type_.inner if isinstance(type_, ir.Nullable) else type_
        if isinstance(inner, ir.Ref):
            self._declare(self._protocol.types[inner.name])
        return self._type(type_, may_quote=True)

    def _struct(self, name: str, about: str, struct: ir.Struct) -> Definition:
        entries = []
        self._mentioned = set()
        for field in struct.fields:
            text = self._tag(field) or self._quoted(field.type)
            text = text if field.required else f"{self._use('NotRequired')}[{text}]"
            entries.append(Entry(field.name, text, self._names.describe(doc_of(field))))
        self._typing.add("TypedDict")
        # To pyright, a key would hide the type of the same name from the other annotations.
        taken = {*keyword.kwlist, *self._mentioned}
        if all(_ATTRIBUTE.fullmatch(key) and key not in taken for key, _, _ in entries):
            entries = [each._replace(doc=syntax.docstring(each.doc, INDENT)) for each in entries]
            doc = syntax.docstring(about, INDENT)
            return Definition("class", name, doc, entries=tuple(entries))
        about += "".join(f"\n\n{each.name}: {each.doc}" for each in entries if each.doc)
        entries = [each._replace(name=literal(each.name)) for each in entries]
        return Definition("call", name, syntax.docstring(about), entries=tuple(entries))

    def _tag(self, field: ir.Field) -> str | None:
        """A tag narrows only if its type has the known values alone."""
        values = field.tag_values
        if not values or any(isinstance(each, float) for each in values):
            return None
        choice = self._choice([*values])
        return f"{choice} | None" if ir.Kind.NULL in self._protocol.kinds(field.type) else choice

    def _choice(self, values: list[ir.Scalar], enum: ir.Declaration | None = None) -> str:
        listed = ", ".join(dict.fromkeys(map(literal, values)))
        parts = [f"{self._use('Literal')}[{listed}]"] if values else []
        if isinstance(enum, ir.StringEnum | ir.IntegerEnum) and enum.open:
            parts.append(self._mention("str" if isinstance(enum, ir.StringEnum) else "int"))
        return " | ".join(parts) or self._use("Never")

    def _quoted(self, *types: ir.Type) -> str:
        """Any of these types, as a forward reference if one is not written yet."""
        text = _either(map(self._type, types)) or self._use("Never")
        leaves = (leaf for each in types for leaf in ir.leaves(each))
        is_early = any(isinstance(x, ir.Ref) and x.name not in self._written for x in leaves)
        return literal(text) if is_early else text

    def _type(self, type_: ir.Type, may_quote: bool = False) -> str:
        match type_:
            case Primitive.ANY:
                return self._use("Any")
            case Primitive.NEVER:
                return self._use("Never")
            case Primitive.OBJECT:
                return self._type(ir.MapOf(Primitive.ANY))
            case Primitive():
                return self._mention(_PRIMITIVES[type_])
            case ir.Literal(float()):
                return self._mention("float")
            case ir.Literal(value):
                return self._choice([value])
            case ir.EnumSubset(enum, values):
                return self._choice([*values], self._protocol.types[enum])
            case ir.Ref(name):
                return self._mention(self._names.types[name])
            case ir.Nullable(inner):
                return f"{self._type(inner, may_quote)} | None"
            case ir.ArrayOf() | ir.MapOf() | ir.TupleOf():
                # `json` reads a tuple as a list.
                held = ir.inner_types(type_)
                text = _either(map(self._type, held))
                text = self._quoted(*held) if may_quote or not held else text
                if isinstance(type_, ir.MapOf):
                    return f"{self._mention('dict')}[{self._mention('str')}, {text}]"
                return f"{self._mention('list')}[{text}]"
            case _:
                assert_never(type_)


def _either(alternatives: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(alternatives))
