"""The Kotlin name of everything in a protocol."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.naming import WINDOWS_DEVICES, Scope, camel_case, constant_case, pascal_case
from ahpgen.targets.kotlin.syntax import identifier, kdoc
from ahpgen.targets.layout import UNKNOWN_VARIANT

TABLES_FILE = "Tables"
EXTRAS = "extraFields"
NULLS = "nullFields"

# What generated files name without a package, and what no Kotlin file should have hidden from it.
_RESERVED = """
    Any Array Boolean Byte Char Deprecated Double Enum Float Int List Long Map Nothing Number Pair
    Set Short String Suppress Triple Unit Companion Serializer Serializable Json JsonArray
    JsonElement JsonNull JsonObject JsonPrimitive Case DecodeException EnumSerializer Fields
    JsonKind JsonNumber Never ObjectWriter Omittable Read RoutedSerializer StructSerializer
    WireCommand WireMethod WireNotification WireSerializer WireValue
""".split()  # noqa: SIM905
_TABLES = ("ERROR_CODES", "ERROR_DATA", "CLIENT_DISPATCHABLE", "INTRODUCED_IN")


class Names:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        modules = dict.fromkeys(e.module for e in (*protocol.types.values(), *protocol.constants))
        files = Scope([TABLES_FILE, *WINDOWS_DEVICES], fold=str.casefold)
        self.files = {module: files.claim(pascal_case(module or "models")) for module in modules}

        # Each class is a file too, and some file systems ignore case.
        facades = [f"{file}Kt" for file in (*self.files.values(), TABLES_FILE)]
        classes = Scope(facades, fold=str.casefold)
        reserved = {*_RESERVED, *_TABLES, UNKNOWN_VARIANT}

        def class_name(name: str) -> str:
            name = pascal_case(name)
            return _bare(f"{name}Type" if name in reserved else name)

        originals = [*protocol.types, *(each.name for each in protocol.method_maps)]
        claimed = _claim(classes, originals, class_name)
        self.types = dict(zip(protocol.types, claimed, strict=False))
        self.method_maps = claimed[len(self.types) :]
        self.top_level = frozenset({*reserved, *(name.strip("`") for name in claimed)})

        values = Scope(self.top_level)
        originals = [each.name for each in protocol.constants]
        self.constants = _claim(values, originals, _constant_name)
        aliases = [name for name, each in protocol.types.items() if isinstance(each, ir.Alias)]
        serializers = _claim(values, aliases, lambda a: self.types[a].strip("`") + "Serializer")
        self.serializers = dict(zip(aliases, serializers, strict=True))
        self._fields: dict[str, dict[str, str]] = {}
        self._members: dict[str, list[str]] = {}

    def members(self, enum: ir.Enum) -> list[str]:
        if enum.name not in self._members:
            originals = [each.name for each in enum.members]
            scope = Scope([self.types[enum.name].strip("`")])
            self._members[enum.name] = _claim(scope, originals, _constant_name)
        return self._members[enum.name]

    def fields(self, struct: ir.Struct) -> dict[str, str]:
        """The property of each key."""
        if struct.name not in self._fields:
            # A property would hide an enum of the same name from a tag's getter.
            enums = [each.fixed.enum for each in struct.fields if each.fixed and each.fixed.enum]
            reserved = [EXTRAS, NULLS, *(self.types[name].strip("`") for name in enums)]
            keys = [each.name for each in struct.fields]
            self._fields[struct.name] = dict(
                zip(keys, self.properties(keys, reserved), strict=True)
            )
        return self._fields[struct.name]

    def properties(self, originals: Sequence[str], reserved: Iterable[str]) -> list[str]:
        return _claim(Scope(reserved), originals, _property_name)

    def nested(self, scope: Scope, name: str) -> str:
        """A name for a nested class that hides no class at the top level."""
        while name in self.top_level or not scope.is_free(name):
            name += "_"
        return identifier(scope.claim(name))

    def doc(self, doc: ir.Doc, indent: int = 0) -> str:
        if not doc.text and not doc.tags:
            return ""
        return kdoc(comment_text(doc, lambda name: self.types.get(name, name).strip("`")), indent)


def _bare(name: str) -> str:
    """An identifier without its backticks, so that a suffix can land inside them."""
    return identifier(name).strip("`")


def _constant_name(name: str) -> str:
    return _bare(constant_case(name))


@cache
def _property_name(name: str) -> str:
    return _bare(camel_case(name))


def _claim(scope: Scope, originals: Sequence[str], convert: Callable[[str], str]) -> list[str]:
    return [identifier(name) for name in scope.claim_all(originals, convert)]
