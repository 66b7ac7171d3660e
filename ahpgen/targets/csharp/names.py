"""The C# name of everything in a protocol."""

from collections.abc import Iterable, Sequence

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.naming import Scope
from ahpgen.options import TargetOptions
from ahpgen.targets.csharp.syntax import doc_comment, identifier, member_identifier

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
_RESERVED = (*_RUNTIME.split(), *_STANDARD.split())
_OBJECT_MEMBERS = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString"
_OPEN_ENUM_MEMBERS = ("Clone", "Deconstruct", "IsKnown", "PrintMembers", "Value")


def member_names(originals: Sequence[str], owner: str, reserved: Iterable[str] = ()) -> list[str]:
    """Names for a type's members. C# lets none have the name of the type itself."""
    scope = Scope([owner, *_OBJECT_MEMBERS.split(), *reserved])
    return _claim(scope, [member_identifier(each) for each in originals], originals, "Value")


def _claim(scope: Scope, wanted: list[str], originals: Sequence[str], suffix: str) -> list[str]:
    """A name that changed in case alone comes first, so `meta` gets `Meta` before `_meta`."""
    order = sorted(range(len(wanted)), key=lambda i: wanted[i].lower() != originals[i].lower())
    names = {i: scope.claim(wanted[i]) for i in order if scope.is_free(wanted[i])}
    return [names.get(i) or scope.claim(name + suffix) for i, name in enumerate(wanted)]


class Names:
    def __init__(self, protocol: ir.Protocol, options: TargetOptions, wrapped: set[str]) -> None:
        """`wrapped` lists the aliases that become classes. The others are written out in place."""
        default = identifier(options.package)
        self.root: str = options.settings.get("namespace") or (
            f"{default}Types" if default in _RESERVED else default
        )
        scope = Scope([*_RESERVED, *self.root.split("."), *_OBJECT_MEMBERS.split()])
        declared = [
            each
            for each in protocol.types.values()
            if not isinstance(each, ir.Alias) or each.name in wrapped
        ]
        originals = [each.name for each in declared]
        wanted = [_type_identifier(each) for each in declared]
        self.types = dict(zip(originals, _claim(scope, wanted, originals, "Model"), strict=True))
        self.converters = {}
        for name in protocol.types:
            stem = self.types.get(name) or identifier(name)
            self.converters[name] = scope.claim(f"{stem}Converter", f"{stem}WireConverter")
        scope.claim("All")
        self.method_maps = [
            scope.claim(identifier(each.name), identifier(each.name) + "Table")
            for each in protocol.method_maps
        ]
        self.members = {
            each.name: member_names(
                [member.name for member in each.members],
                self.types[each.name],
                _OPEN_ENUM_MEMBERS if isinstance(each, ir.StringEnum) and each.open else (),
            )
            for each in declared
            if isinstance(each, ir.Enum)
        }

    def doc(self, doc: ir.Doc, indent: str = "") -> str:
        """The lines that go before a declaration."""
        if not (doc.text or doc.tags):
            return ""
        comment = doc_comment(comment_text(doc, lambda name: self.types.get(name, name)), indent)
        return comment + (f"{indent}[Obsolete]\n" if doc.has("deprecated") else "")


def _type_identifier(declaration: ir.Declaration) -> str:
    name = identifier(declaration.name)
    holds_value = isinstance(declaration, ir.StringEnum | ir.Alias)
    return f"{name}Model" if holds_value and name in _OPEN_ENUM_MEMBERS else name
