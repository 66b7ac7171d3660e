"""What Kotlin calls each part of a protocol."""

from collections.abc import Callable, Iterable
from functools import cache

from ahpgen import ir
from ahpgen.backend.language import INT64, Language, Naming
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.naming import Scope, camel_case, constant_case, pascal_case
from ahpgen.targets.kotlin.syntax import identifier, kdoc, literal

TABLES_FILE = "Tables"
EXTRAS = "extraFields"
NULLS = "nullFields"

# What generated files name without a package, and what no Kotlin file should have hidden from it.
_WORDS = """
    Any Array Boolean Byte Char Deprecated Double Enum Float Int List Long Map Nothing Number Pair
    ArrayList CharSequence Collection Comparable Comparator Error Exception HashMap HashSet
    IllegalArgumentException IllegalStateException Iterable Iterator Lazy MutableList MutableMap
    MutableSet Regex Result RuntimeException Sequence StringBuilder Throwable
    Set Short String Suppress Triple Unit Companion Serializer Serializable Json JsonArray
    JsonElement JsonNull JsonObject JsonPrimitive Case DecodeException EnumSerializer Fields
    JsonKind JsonNumber Never ObjectWriter Omittable Read RoutedSerializer StructSerializer
    WireCommand WireMethod WireNotification WireSerializer WireValue
    ERROR_CODES ERROR_DATA CLIENT_DISPATCHABLE INTRODUCED_IN Unknown
"""
_RESERVED = frozenset(_WORDS.split())


def _naming(case: Callable[[str], str], reserved: str = "", top_level: bool = False) -> Naming:
    # Backticks come off while clashes are decided, so that a suffix can land inside them.
    spell = cache(lambda name: identifier(case(name)).strip("`"))
    return Naming(spell, reserved, escape=identifier, top_level=top_level)


def _class_name(name: str) -> str:
    spelled = pascal_case(name)
    return f"{spelled}Type" if spelled in _RESERVED else spelled


KOTLIN = Language(
    name="Kotlin",
    literal=literal,
    comment=kdoc,
    files=Naming(lambda folder: pascal_case(folder or "models"), TABLES_FILE, ""),
    types=_naming(_class_name),
    constants=_naming(constant_case),
    fields=_naming(camel_case, f"{EXTRAS} {NULLS}"),
    members=_naming(constant_case),
    method_maps=_naming(_class_name, top_level=True),
    methods=_naming(camel_case, "byName"),
    method_sets=_naming(camel_case),
    types_are_files=True,
    integers=("Long", INT64),
    flags=("Long", INT64),
    # A class file has room for 65,535 constants, and a field or a member takes several.
    most_members=5000,
)


class Names(Symbols):
    language = KOTLIN

    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        classes = (*self.types.values(), *self.method_maps)
        self.top_level = _RESERVED | {name.strip("`") for name in classes}
        # Values share a namespace with the classes, but there case counts.
        self.constants = self.by_name(KOTLIN.constants, protocol.constants, self.top_level)
        aliases = [each for each in protocol.types.values() if isinstance(each, ir.Alias)]
        naming = _naming(lambda name: self.types[name].strip("`") + "Serializer")
        taken = {*self.top_level, *self.constants.values()}
        self.serializers = self.by_name(naming, aliases, taken)

    def label(self, subject: Subject) -> str:
        """Beside a source's own `ResultType`, its `Result` is `ResultModel`."""
        label = super().label(subject)
        if isinstance(subject, ir.NamedType) and pascal_case(label) in _RESERVED:
            return f"{label}Model" if _class_name(label) in self.protocol.types else label
        return label

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        if owner is None:
            return [f"{file}Kt" for file in (*self.contents, TABLES_FILE)]
        if isinstance(owner, ir.MethodMap):
            return self.top_level
        hidden = [owner.name]
        if isinstance(owner, ir.Struct):
            # A property would hide an enum of the same name from a tag's getter.
            tags = (each.fixed or each.implied_tag for each in owner.fields)
            hidden = [tag.enum for tag in tags if tag and tag.enum]
        return [self.types[name].strip("`") for name in hidden]

    def nested(self, owner: ir.Named, role: str, scope: Scope, name: str) -> str:
        """A name for a nested class that hides no class at the top level."""
        while name in self.top_level or not scope.is_free(name):
            name += "_"
        name = identifier(scope.claim(name))
        self.note(owner, role, f"{self.types[owner.name]}.{name}")
        return name
