"""What Swift calls each part of a protocol, and how it spells each type."""

from functools import cache
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.language import INT64, UINT64, Language, Naming
from ahpgen.backend.symbols import Symbols
from ahpgen.backend.unions import member_label
from ahpgen.ir import Primitive, Type
from ahpgen.naming import pascal_case
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.syntax import scalar_type

# A type of ours would hide one of these from the runtime, or from the code that imports us.
RESERVED_TYPES = frozenset(
    """
    Any AnyObject Protocol Self Type Swift Foundation PackageDescription
    Array BinaryInteger Bool CaseIterable Character ClosedRange Codable CodingKey Collection
    CustomReflectable CustomStringConvertible Decodable Decoder DecodingError Dictionary Double
    Duration Element Encodable Encoder EncodingError Equatable Error ExpressibleByArrayLiteral
    ExpressibleByBooleanLiteral ExpressibleByDictionaryLiteral ExpressibleByFloatLiteral
    ExpressibleByIntegerLiteral ExpressibleByStringLiteral Float Hashable Hasher Int Int32 Int64
    KeyValuePairs Mirror Never ObjectIdentifier OptionSet Optional RandomAccessCollection Range
    RawRepresentable RawValue Result Sendable Sequence Set SingleValueDecodingContainer
    SingleValueEncodingContainer String Task UInt16 UInt64 UInt8 UTF16 UTF8 Unicode Void
    BinaryFloatingPoint CodingUserInfoKey ExpressibleByNilLiteral FixedWidthInteger Int8 Int16 UInt
    UInt32 KeyedDecodingContainer KeyedDecodingContainerProtocol KeyedEncodingContainer
    KeyedEncodingContainerProtocol UnkeyedDecodingContainer UnkeyedEncodingContainer
    ISO8601DateFormatter WireDateFormat WireDecoder WireDictionary WireEncoder WireKeyFormat
    Bundle Data Date Decimal JSONDecoder JSONEncoder LocalizedError Notification URL UUID
    ExactString FieldReader FieldWriter Indirect ItemReader JSONNever JSONNull JSONNumber JSONObject
    JSONParser JSONPrinter JSONValue PathStep ThreeState WireActions WireCommand WireConstants
    WireEnum WireError WireErrors WireFlags WireJSON WireModel WireNotification WireRule WireValue
    """.split()  # noqa: SIM905
)
_FILES = """
    JSONPrinting JSONText JSONValue WireDecoder WireEncoder WireJSON WireReader WireValue
    Tables Tuples main
"""
_ENUM_MEMBERS = "rawValue knownValues isKnown allCases declares"


def _members(reserved: str = "") -> Naming:
    return Naming(syntax.member_name, f"self init hashValue {reserved}", escape=syntax.escaped)


def _type_name(text: str) -> str:
    # A capital keeps types apart from members, even in a script that has none.
    name = pascal_case(text)
    return name if name[0].isupper() else f"Type{name}"


def _unreserved(text: str) -> str:
    name = _type_name(text)
    return f"{name}Value" if name in RESERVED_TYPES else name


SWIFT = Language(
    name="Swift",
    literal=lambda value: syntax.string(value) if isinstance(value, str) else str(value),
    comment=syntax.doc_comment,
    # Swift wants the names of a module's files to differ, whatever folder they are in.
    files=Naming(lambda folder: pascal_case(folder or "Models"), _FILES, "Models"),
    types=Naming(_unreserved, " ".join(RESERVED_TYPES)),
    constants=_members(),
    fields=_members("extraFields customMirror"),
    members=_members(_ENUM_MEMBERS),
    variants=_members("unknown customMirror"),
    method_maps=Naming(_unreserved, top_level=True),
    methods=_members("allNames"),
    method_sets=_members(),
    constants_in="WireConstants",
    integers=("Int64", INT64),
    flags=("UInt64", UINT64),
    holds_half_surrogates=False,
)


class Names(Symbols):
    language = SWIFT

    def __init__(self, protocol: ir.Protocol, package: str) -> None:
        super().__init__(protocol)
        module = _type_name(package)
        self.module = f"{module}Types" if module in RESERVED_TYPES else module
        self.tuples: list[tuple[ir.TupleOf, str]] = []
        """The tuples spelled so far. Swift's own cannot be `Codable`, so each gets a struct."""
        self._tuple = cache(self._name_tuple)

    def _name_tuple(self, shape: ir.TupleOf) -> str:
        name = _unreserved(" ".join(map(self.spell, shape.items[:3])) + " Tuple")
        name = self.claim(None, member_label(shape), name, name + "_", separator="_")
        self.tuples.append((shape, name))
        return name

    def spell(self, type_: Type) -> str:
        match type_:
            case Primitive():
                return syntax.PRIMITIVES[type_]
            case ir.Ref(name) | ir.EnumSubset(name):
                return self.types[name]
            case ir.Literal(value, enum):
                return self.types[enum] if enum and self.member(type_) else scalar_type(value)
            case ir.ArrayOf(item):
                return f"[{self.spell(item)}]"
            case ir.MapOf(item):
                return "JSONObject" if item is Primitive.ANY else f"[String: {self.spell(item)}]"
            case ir.Nullable(inner):
                return self.spell(inner) + "?"
            case ir.TupleOf():
                return self._tuple(type_)
            case _:
                assert_never(type_)

    def rule(self, type_: Type) -> str | None:
        """The `WireRule` for what a type demands beyond its Swift type."""
        match type_:
            case ir.Literal(value):
                return f".{'member' if self.member(type_) else 'exactly'}({syntax.json(value)})"
            case ir.EnumSubset(enum, values):
                return f".subset({self.types[enum]}.self, [{', '.join(map(syntax.json, values))}])"
            case ir.ArrayOf(inner) | ir.MapOf(inner):
                return (rule := self.rule(inner)) and f".each({rule})"
            case ir.Nullable(inner):
                return (rule := self.rule(inner)) and f".orNull({rule})"
            case Primitive() | ir.Ref() | ir.TupleOf():
                return None
            case _:
                assert_never(type_)

    def is_wrapper(self, alias: ir.Alias) -> bool:
        """A `typealias` can neither contain itself nor check more than the type that it names."""
        return bool(self.rule(alias.type)) or alias.name in self.recursion.aliases

    def with_rule(self, argument: str, type_: Type) -> str:
        return f"{argument}, {rule}" if (rule := self.rule(type_)) else argument
