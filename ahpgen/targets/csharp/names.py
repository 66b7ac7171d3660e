"""The C# name of everything in a protocol."""

from collections.abc import Iterable

from ahpgen import ir
from ahpgen.backend.language import INT64, Language, Naming
from ahpgen.backend.recursion import Recursion
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.options import TargetOptions
from ahpgen.targets.csharp.syntax import doc_comment, identifier, literal, member_identifier

_RUNTIME = """
    ActionTable Converters DelegatingConverter ErrorCodeTable IWireConverter ObjectConverter
    ObjectReader ObjectWriter ProtocolConstants TupleReader TupleWriter UnionConverter
    UnknownVariant UnknownVariantConverter VariantKind Wire WireConverter WireFault WireInput
    WireMethod WireModel WireObject WireOutput WireUnion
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


def _naming(reserved: str = "") -> Naming:
    """For the members of a type. So `meta` gets `Meta` before `_meta` does."""
    return Naming(member_identifier, f"{_OBJECT_MEMBERS} {reserved}", "Value", ignore_case=True)


FACTORIES = _naming("Value Variant VariantKind")
CSHARP = Language(
    name="C#",
    literal=literal,
    comment=doc_comment,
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


class Names(Symbols):
    language = CSHARP

    def __init__(self, protocol: ir.Protocol, options: TargetOptions) -> None:
        default = identifier(options.package)
        default += "Types" * (default in (_RUNTIME + _STANDARD).split())
        self.root: str = options.settings.get("namespace") or default
        self.records: bool = options.settings.get("records", False)
        self._wrapped = Recursion(protocol).aliases
        super().__init__(protocol)
        self.converters = {
            name: self.claim(each, "converter", f"{stem}Converter", f"{stem}WireConverter")
            for name, each in protocol.types.items()
            for stem in [self.types.get(name) or identifier(name)]
        }
        self.extensions = self.scope.claim("WireExtensions")

    def takes_name(self, declaration: ir.Declaration) -> bool:
        """C# cannot export an alias, so only a recursive one or a former name becomes a type."""
        if not isinstance(declaration, ir.Alias) or self.renamed_struct(declaration):
            return True
        return declaration.name in self._wrapped

    def renamed_struct(self, alias: ir.Alias) -> ir.Struct | None:
        """The object that this alias is a `@formerName` of."""
        found = self.protocol.declaration(alias.type) if alias.doc.has("formerName") else None
        return found if isinstance(found, ir.Struct) else None

    def label(self, subject: Subject) -> str:
        label, holds_value = super().label(subject), isinstance(subject, ir.StringEnum | ir.Alias)
        is_hidden = holds_value and identifier(label) in _OPEN_ENUM_MEMBERS
        return f"{identifier(label)}Model" if is_hidden else label

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        """No member may have the name of its type."""
        if owner is None:
            return self.root.split(".")
        if isinstance(owner, ir.MethodMap):
            return [self.method_maps[self.protocol.method_maps.index(owner)]]
        if isinstance(owner, ir.Struct | ir.Union):
            return [self.types[owner.name], *_RECORD_MEMBERS * self.records]
        is_open = isinstance(owner, ir.StringEnum) and owner.open
        return [self.types[owner.name], *_OPEN_ENUM_MEMBERS * is_open]

    def doc(self, subject: Subject, indent: str = "") -> str:
        """The lines that go before a declaration."""
        return super().doc(subject, indent) + f"{indent}[Obsolete]\n" * (
            subject.deprecated is not None
        )
