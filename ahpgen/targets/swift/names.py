"""What Swift calls each part of a protocol, and how it spells each type."""

from collections.abc import Iterable, Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.ir import Primitive, Type
from ahpgen.naming import Scope, pascal_case
from ahpgen.targets.layout import Recursion
from ahpgen.targets.swift import syntax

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
    Bundle Data Date Decimal JSONDecoder JSONEncoder LocalizedError Notification URL UUID
    ExactString FieldReader FieldWriter Indirect ItemReader JSONNever JSONNull JSONNumber JSONObject
    JSONParser JSONPrinter JSONValue PathStep ThreeState WireActions WireCommand WireConstants
    WireEnum WireError WireErrors WireFlags WireJSON WireModel WireNotification WireRule WireValue
    """.split()  # noqa: SIM905
)
_RESERVED_MEMBERS = ("self", "init", "hashValue")
_ENUM_MEMBERS = ("rawValue", "knownValues", "isKnown", "allCases", "declares")

_PRIMITIVES = {
    Primitive.STRING: "String",
    Primitive.BOOLEAN: "Bool",
    Primitive.NULL: "JSONNull",
    Primitive.NUMBER: "JSONNumber",
    Primitive.INTEGER: "Int64",
    Primitive.NOMINAL_INTEGER: "Int64",
    Primitive.OBJECT: "JSONObject",
    Primitive.ANY: "JSONValue",
    Primitive.NEVER: "JSONNever",
}


def member_names(originals: Sequence[str], reserved: Iterable[str] = ()) -> list[str]:
    """Distinct names for the members of one type, in backticks where they are keywords."""
    scope = Scope([*_RESERVED_MEMBERS, *reserved])
    return [syntax.escaped(name) for name in scope.claim_all(originals, syntax.member_name)]


def _type_name(text: str) -> str:
    # A capital keeps types apart from members, even in a script that has none.
    name = pascal_case(text)
    return name if name[0].isupper() else f"Type{name}"


def _unreserved(text: str) -> str:
    name = _type_name(text)
    return f"{name}Value" if name in RESERVED_TYPES else name


class Names:
    def __init__(self, protocol: ir.Protocol, package: str) -> None:
        self.protocol = protocol
        self.recursion = Recursion(protocol)
        module = _type_name(package)
        self.module = f"{module}Types" if module in RESERVED_TYPES else module
        self._scope = Scope(RESERVED_TYPES)
        declared = list(protocol.types)
        self.types = dict(zip(declared, self._scope.claim_all(declared, _unreserved), strict=True))
        self.tuples: dict[ir.TupleOf, str] = {}
        """The tuples spelled so far. Swift's own cannot be `Codable`, so each gets a struct."""
        self.members = cache(self._members)
        constants = [each.name for each in protocol.constants]
        self.constants = dict(zip(constants, member_names(constants), strict=True))

    def claim(self, text: str) -> str:
        name = _unreserved(text)
        return self._scope.claim(name, name + "_", separator="_")

    def doc(self, doc: ir.Doc, indent: str = "") -> str:
        if not (doc.text or doc.tags):
            return ""
        return syntax.doc_comment(
            comment_text(doc, lambda name: self.types.get(name, name)), indent
        )

    def _members(self, name: str) -> list[tuple[str, ir.Member]]:
        """An enum's members, less those whose value its raw type cannot hold."""
        enum = self.protocol.types[name]
        assert isinstance(enum, ir.Enum)
        limits = syntax.UINT64 if isinstance(enum, ir.Bitset) else syntax.INT64
        kept = [
            each
            for each in enum.members
            if (syntax.is_writable(v) if isinstance(v := each.value, str) else v in limits)
        ]
        return list(zip(member_names([m.name for m in kept], _ENUM_MEMBERS), kept, strict=True))

    def enum_member(self, literal: ir.Literal) -> str | None:
        members = self.members(literal.enum) if literal.enum else []
        return next((name for name, each in members if each.value == literal.value), None)

    def spell(self, type_: Type) -> str:
        match type_:
            case Primitive():
                return _PRIMITIVES[type_]
            case ir.Ref(name) | ir.EnumSubset(name):
                return self.types[name]
            case ir.Literal(value, enum):
                is_member = enum and self.enum_member(type_)
                return self.types[enum] if enum and is_member else syntax.scalar_type(value)
            case ir.ArrayOf(item):
                return f"[{self.spell(item)}]"
            case ir.MapOf(item):
                return "JSONObject" if item is Primitive.ANY else f"[String: {self.spell(item)}]"
            case ir.Nullable(inner):
                return self.spell(inner) + "?"
            case ir.TupleOf(items):
                if type_ not in self.tuples:
                    parts = " ".join(self.spell(item) for item in items[:3])
                    self.tuples[type_] = self.claim(f"{parts} Tuple")
                return self.tuples[type_]

    def rule(self, type_: Type) -> str | None:
        """The `WireRule` for what a type demands beyond its Swift type."""
        match type_:
            case ir.Literal(value):
                return (
                    f".{'member' if self.enum_member(type_) else 'exactly'}({syntax.json(value)})"
                )
            case ir.EnumSubset(enum, values):
                return f".subset({self.types[enum]}.self, [{', '.join(map(syntax.json, values))}])"
            case ir.ArrayOf(inner) | ir.MapOf(inner):
                return (rule := self.rule(inner)) and f".each({rule})"
            case ir.Nullable(inner):
                return (rule := self.rule(inner)) and f".orNull({rule})"
        return None

    def with_rule(self, argument: str, type_: Type) -> str:
        rule = self.rule(type_)
        return f"{argument}, {rule}" if rule else argument
