"""A type expression as a C# type, with the converter that reads and writes it."""

from functools import cache
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.language import INT64
from ahpgen.ir import Primitive
from ahpgen.options import TargetOptions
from ahpgen.targets.csharp.names import Names
from ahpgen.targets.csharp.syntax import literal


class CsType(NamedTuple):
    text: str
    converter: str
    is_struct: bool = False

    @property
    def erased(self) -> str:
        """The type as `typeof` takes it, without the `?` of a nullable reference."""
        return self.text if self.is_struct else self.text.removesuffix("?")


_STRING = CsType("string", "Wire.String")
_BOOLEAN = CsType("bool", "Wire.Boolean", is_struct=True)
_DOUBLE = CsType("double", "Wire.Double", is_struct=True)
_LONG = CsType("long", "Wire.Int64", is_struct=True)
_PLAIN_LONG = CsType("long", "Wire.PlainInt64", is_struct=True)
_PRIMITIVES = {
    Primitive.STRING: _STRING,
    Primitive.BOOLEAN: _BOOLEAN,
    Primitive.NUMBER: _DOUBLE,
    Primitive.INTEGER: _LONG,
    Primitive.NOMINAL_INTEGER: _LONG,
    Primitive.OBJECT: CsType("JsonElement", "Wire.Object", is_struct=True),
    Primitive.ANY: CsType("JsonElement", "Wire.Any", is_struct=True),
    Primitive.NULL: CsType("object?", "Wire.Null"),
    Primitive.NEVER: CsType("object", "Wire.Never"),
}


def scalar_type(value: ir.Scalar) -> CsType:
    if isinstance(value, str | bool):
        return _STRING if isinstance(value, str) else _BOOLEAN
    return _PLAIN_LONG if isinstance(value, int) and value in INT64 else _DOUBLE


class Expressions:
    def __init__(self, protocol: ir.Protocol, options: TargetOptions) -> None:
        self.protocol = protocol
        self.names = Names(protocol, options)
        self.of = cache(self._translate)
        enums = (x for x in protocol.types.values() if isinstance(x, ir.StringEnum) and x.open)
        self.open_strings = {"string", *(self.names.types[each.name] for each in enums)}
        """The C# types that can hold any string."""

    def value(self, exact: ir.Literal) -> str:
        """A literal, as its enum's member if it has one."""
        if exact.enum is None:
            return literal(exact.value)
        # In full, because a property could hide the enum's name.
        return (
            f"global::{self.names.root}.{self.names.types[exact.enum]}.{self.names.member(exact)}"
        )

    def _translate(self, type_: ir.Type) -> CsType:
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Ref(name):
                found = self.protocol.types[name]
                if isinstance(found, ir.Alias) and name not in self.names.types:
                    return self.of(found.type)
                converter = f"{self.names.converters[name]}.Instance"
                return CsType(self.names.types[name], converter, isinstance(found, ir.Enum))
            case ir.Literal(value, enum):
                base = self.of(ir.Ref(enum)) if enum else scalar_type(value)
                return _narrowed(base, f"Exactly({self.value(type_)})")
            case ir.EnumSubset(enum, values):
                others = {m.value: m for _, m in self.names.members(enum) if m.value not in values}
                refused = ", ".join(self.value(ir.Literal(each, enum)) for each in others)
                return _narrowed(self.of(ir.Ref(enum)), f"Except({refused})")
            case ir.ArrayOf(item):
                inner = self.of(item)
                return CsType(f"List<{inner.text}>", f"{inner.converter}.List()")
            case ir.MapOf(item):
                inner = self.of(item)
                return CsType(f"Dictionary<string, {inner.text}>", f"{inner.converter}.Map()")
            case ir.Nullable(item):
                inner = self.of(item)
                method = "OrNullValue" if inner.is_struct else "OrNull"
                return CsType(f"{inner.text}?", f"{inner.converter}.{method}()", inner.is_struct)
            case ir.TupleOf():
                return self._tuple(type_)
            case _:
                assert_never(type_)

    def _tuple(self, type_: ir.TupleOf) -> CsType:
        parts = [
            ("Required", "{}", item) if i < type_.required else ("Optional", "Optional<{}>", item)
            for i, item in enumerate(type_.items)
        ]
        if type_.rest:
            parts.append(("Rest", "List<{}>", type_.rest))
        texts, reads, writes = [], [], []
        for position, (method, wrapper, item) in enumerate(parts, 1):
            inner = self.of(item)
            texts.append(wrapper.format(inner.text))
            reads.append(f"r.{method}({inner.converter})")
            writes.append(f".{method}(t.Item{position}, {inner.converter})")
        text, read = f"({', '.join(texts)})", f"({', '.join(reads)})"
        if len(parts) < 2:
            # Tuple syntax starts at two items.
            text, read = f"ValueTuple<{texts[0]}>" if texts else "ValueTuple", f"new{read}"
        converter = f"Wire.Tuple<{text}>(r => {read}, (w, t) => w{''.join(writes)})"
        return CsType(text, converter, is_struct=True)


def _narrowed(base: CsType, call: str) -> CsType:
    return CsType(base.text, f"{base.converter}.{call}", base.is_struct)
