"""What C# calls each part of a protocol, and how it spells each type."""

from collections.abc import Iterable
from functools import cache
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.language import INT64, Language, Naming
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.backend.views import tuple_parts
from ahpgen.options import TargetOptions
from ahpgen.targets.csharp import syntax
from ahpgen.targets.csharp.syntax import CsType, identifier, literal

_RUNTIME = """
    ActionTable Converters DelegatingConverter ErrorCodeTable IWireConverter ObjectConverter
    ObjectReader ObjectWriter ProtocolConstants TupleReader TupleWriter UnionConverter
    UnknownVariant UnknownVariantConverter VariantKind Wire WireComparer WireConverter
    WireExtensions WireFault WireInput WireMethod WireModel WireNumbers WireObject WireOutput
    WireSecrets WireSpelling WireUnion
"""
# Generated code uses some of these. The rest are in a new project's implicit usings, where a
# second type of the same name would make every mention of either ambiguous.
_STANDARD = """
    Action Array Attribute Boolean Buffer Byte CancellationToken Char Console Convert DateOnly
    DateTime DateTimeOffset Decimal Delegate Directory Double Enum EnumMember EnumMemberAttribute
    Environment EventArgs EventHandler Exception File FileInfo Flags FlagsAttribute Guid HttpClient
    HttpContent HttpMethod Index Int16 Int32 Int64 InvalidOperationException JsonConverter
    JsonConverterAttribute JsonDocument JsonElement JsonException JsonSerializer JsonValueKind
    LazyInitializer Lock Math Microsoft Monitor Mutex Nullable Object Obsolete ObsoleteAttribute
    OperatingSystem Parallel Path Random Range Semaphore Single Stream String System Task TaskStatus
    Thread ThreadState TimeOnly TimeSpan TimeZone Timeout Timer Tuple Type UInt32 UInt64 Uri
    ValueTask ValueTuple ValueType Version Void
"""
_OBJECT_MEMBERS = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString"
_OPEN_ENUM_MEMBERS = ("Clone", "Deconstruct", "IsKnown", "PrintMembers", "Value")
_RECORD_MEMBERS = ("Clone", "EqualityContract", "PrintMembers")
_TUPLE_ITEMS = {"required": "{}", "optional": "Optional<{}>", "rest": "List<{}>"}


def _naming(reserved: str = "") -> Naming:
    """For the members of a type. So `meta` gets `Meta` before `_meta` does."""
    return Naming(syntax.member_name, f"{_OBJECT_MEMBERS} {reserved}", "Value", ignore_case=True)


FACTORIES = _naming("Value Variant VariantKind")
CSHARP = Language(
    name="C#",
    literal=literal,
    comment=syntax.doc_comment,
    files=Naming(lambda folder: identifier(folder or "Types"), "Tables", "Types"),
    types=Naming(identifier, _RUNTIME + _STANDARD + _OBJECT_MEMBERS, "Model", ignore_case=True),
    constants=_naming("ProtocolConstants"),
    fields=_naming("ExtraFields"),
    members=_naming(),
    variants=_naming("VariantKind"),
    method_maps=Naming(identifier, "All", "Table", top_level=True),
    methods=_naming("All"),
    method_sets=_naming(),
    constants_in="ProtocolConstants",
    integers=("long", INT64),
    flags=("long", INT64),
)


def must_be_set(field: ir.Field) -> bool:
    return field.required and not field.fixed and not field.implied_tag


class Names(Symbols):
    language = CSHARP

    def __init__(self, protocol: ir.Protocol, options: TargetOptions) -> None:
        default = identifier(options.package)
        if default in (_RUNTIME + _STANDARD).split():
            default += "Types"
        self.root: str = options.settings.get("namespace") or default
        self.records: bool = options.settings.get("records", False)
        super().__init__(protocol)
        self.converters = {
            name: self.claim(each, "converter", f"{stem}Converter", f"{stem}WireConverter")
            for name, each in protocol.types.items()
            for stem in [self.types.get(name) or identifier(name)]
        }
        self.spell = cache(self._spell)
        enums = (x for x in protocol.types.values() if isinstance(x, ir.StringEnum) and x.open)
        self.open_strings = {"string", *(self.types[each.name] for each in enums)}

    def takes_name(self, declaration: ir.Declaration) -> bool:
        """C# cannot export an alias, so only a recursive one becomes a type."""
        return not isinstance(declaration, ir.Alias) or declaration.name in self.recursion.aliases

    def label(self, subject: Subject) -> str:
        label = super().label(subject)
        holds_value = isinstance(subject, ir.StringEnum | ir.Alias)
        is_hidden = holds_value and identifier(label) in _OPEN_ENUM_MEMBERS
        return f"{identifier(label)}Model" if is_hidden else label

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        """No member may have the name of its type."""
        if owner is None:
            return self.root.split(".")
        if isinstance(owner, ir.MethodMap):
            return [self.method_maps[self.protocol.method_maps.index(owner)]]
        taken = [self.types[owner.name]]
        if isinstance(owner, ir.Struct | ir.Union) and self.records:
            taken += _RECORD_MEMBERS
        elif isinstance(owner, ir.StringEnum) and owner.open:
            taken += _OPEN_ENUM_MEMBERS
        return taken

    def doc(self, subject: Subject, indent: str = "") -> str:
        """The lines that go before a declaration."""
        comment = super().doc(subject, indent)
        # Code must set a required property, so a warning for that could not be heeded (CS9042).
        if subject.deprecated is None or (isinstance(subject, ir.Field) and must_be_set(subject)):
            return comment
        return f"{comment}{indent}[Obsolete]\n"

    def value(self, exact: ir.Literal) -> str:
        """A literal, or its enum's member. That is in full, as a property could hide the enum."""
        if exact.enum is None:
            return literal(exact.value)
        return f"global::{self.root}.{self.types[exact.enum]}.{self.member(exact)}"

    def is_nullable(self, type_: ir.Type) -> bool:
        """Whether it is spelled with a `?`."""
        if isinstance(type_, ir.Ref) and type_.name not in self.types:
            return self.is_nullable(*ir.types_in(self.protocol.types[type_.name]))
        return isinstance(type_, ir.Nullable) or type_ is ir.Primitive.NULL

    def typeof(self, type_: ir.Type | None) -> str:
        if type_ is None:
            return "null"
        text, _, is_struct = self.spell(type_)
        return f"typeof({text if is_struct else text.removesuffix('?')})"

    def _spell(self, type_: ir.Type) -> CsType:
        match type_:
            case ir.Primitive():
                return syntax.PRIMITIVES[type_]
            case ir.Ref(name):
                found = self.protocol.types[name]
                converter = f"{self.converters[name]}.Instance"
                if isinstance(found, ir.Alias) and name not in self.types:
                    return self.spell(found.type)
                return CsType(self.types[name], converter, isinstance(found, ir.Enum))
            case ir.Literal(value, enum):
                base = self.spell(ir.Ref(enum)) if enum else syntax.scalar_type(value)
                return base.narrowed(f"Exactly({self.value(type_)})")
            case ir.EnumSubset(enum, values):
                others = {m.value: m for _, m in self.members(enum) if m.value not in values}
                refused = ", ".join(self.value(ir.Literal(each, enum)) for each in others)
                return self.spell(ir.Ref(enum)).narrowed(f"Except({refused})")
            case ir.ArrayOf(item):
                text, converter, _ = self.spell(item)
                return CsType(f"List<{text}>", f"{converter}.List()")
            case ir.MapOf(item):
                text, converter, _ = self.spell(item)
                return CsType(f"Dictionary<string, {text}>", f"{converter}.Map()")
            case ir.Nullable(item):
                text, converter, is_struct = self.spell(item)
                method = "OrNullValue" if is_struct else "OrNull"
                return CsType(f"{text}?", f"{converter}.{method}()", is_struct)
            case ir.TupleOf():
                return self._tuple(type_)
            case _:
                assert_never(type_)

    def _tuple(self, type_: ir.TupleOf) -> CsType:
        texts = []
        reads = []
        writes = ""
        for position, (role, item) in enumerate(tuple_parts(type_), 1):
            text, converter, _ = self.spell(item)
            texts.append(_TUPLE_ITEMS[role].format(text))
            reads.append(f"r.{role.title()}({converter})")
            writes += f".{role.title()}(t.Item{position}, {converter})"
        text = f"({', '.join(texts)})"
        read = f"({', '.join(reads)})"
        if len(texts) < 2:
            # Tuple syntax starts at two items.
            text = f"ValueTuple<{texts[0]}>" if texts else "ValueTuple"
            read = f"new{read}"
        return CsType(text, f"Wire.Tuple<{text}>(r => {read}, (w, t) => w{writes})", is_struct=True)
