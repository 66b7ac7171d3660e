"""The Kotlin name of everything in a protocol."""

from collections.abc import Iterable, Sequence

from ahpgen import ir
from ahpgen.naming import Scope, camel_case, constant_case, pascal_case
from ahpgen.targets.doc_text import comment_text
from ahpgen.targets.kotlin.syntax import identifier, kdoc, suffixed
from ahpgen.targets.layout import UNKNOWN_VARIANT

TABLES_FILE = "Tables"

# What generated files name without a package, and what no Kotlin file should have hidden from it.
_RESERVED = """
    Any Array Boolean Byte Char Deprecated Double Enum Float Int List Long Map Nothing Number Pair
    Set Short String Suppress Triple Unit Companion Serializer Serializable Json JsonElement
    JsonNull JsonObject DecodeException EnumSerializer Fields JsonKind JsonNumber Never ObjectWriter
    Omittable Read RoutedSerializer StructSerializer WireCommand WireMethod WireNotification
    WireSerializer WireValue Case
""".split()  # noqa: SIM905
_TABLES = ("ERROR_CODES", "ERROR_DATA", "CLIENT_DISPATCHABLE", "INTRODUCED_IN")


class Names:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        modules = dict.fromkeys(e.module for e in (*protocol.types.values(), *protocol.constants))
        files = Scope([TABLES_FILE], fold=str.casefold)
        self.files = {module: files.claim(pascal_case(module or "models")) for module in modules}

        # Each class is a file too, and some file systems ignore case.
        facades = [f"{file}Kt" for file in (*self.files.values(), TABLES_FILE)]
        classes = Scope(facades, fold=str.casefold)
        reserved = {*_RESERVED, *_TABLES, UNKNOWN_VARIANT}

        def class_name(name: str) -> str:
            name = pascal_case(name)
            return identifier(f"{name}Type" if name in reserved else name)

        originals = [*protocol.types, *(each.name for each in protocol.method_maps)]
        claimed = _claim(classes, originals, map(class_name, originals))
        self.types = dict(zip(protocol.types, claimed, strict=False))
        self.method_maps = claimed[len(self.types) :]
        self.top_level = frozenset({*reserved, *(name.strip("`") for name in claimed)})

        values = Scope(self.top_level)
        originals = [each.name for each in protocol.constants]
        self.constants = _claim(values, originals, map(_constant_name, originals))
        aliases = [name for name, each in protocol.types.items() if isinstance(each, ir.Alias)]
        wanted = (suffixed(self.types[name], "Serializer") for name in aliases)
        self.serializers = dict(zip(aliases, _claim(values, aliases, wanted), strict=True))
        self._members: dict[str, list[str]] = {}

    def members(self, enum: ir.Enum) -> list[str]:
        if enum.name not in self._members:
            originals = [each.name for each in enum.members]
            scope = Scope([self.types[enum.name].strip("`")])
            self._members[enum.name] = _claim(scope, originals, map(_constant_name, originals))
        return self._members[enum.name]

    def properties(self, originals: Sequence[str], reserved: Iterable[str]) -> list[str]:
        return _claim(Scope(reserved), originals, (identifier(camel_case(o)) for o in originals))

    def nested(self, scope: Scope, name: str) -> str:
        """A name for a nested class that hides no class at the top level."""
        while name in self.top_level or not scope.is_free(name):
            name += "_"
        return identifier(scope.claim(name))

    def doc(self, doc: ir.Doc, indent: int = 0) -> str:
        if not doc.text and not doc.tags:
            return ""
        return kdoc(comment_text(doc, lambda name: self.types.get(name, name).strip("`")), indent)


def _constant_name(name: str) -> str:
    return identifier(constant_case(name))


def _claim(scope: Scope, originals: Sequence[str], wanted: Iterable[str]) -> list[str]:
    """Distinct identifiers. Backticks come off first, so that a suffix lands inside them."""
    bare = dict(zip(originals, (name.strip("`") for name in wanted), strict=True))
    return [identifier(name) for name in scope.claim_all(originals, bare.__getitem__)]
