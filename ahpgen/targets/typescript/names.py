"""The identifiers and file names of the TypeScript mirror. A source's name stays where it can."""

from ahpgen import ir
from ahpgen.naming import WINDOWS_DEVICES, Scope, pascal_case, snake_case
from ahpgen.targets.layout import UNKNOWN_VARIANT

_KEYWORDS = """
    any arguments as await bigint boolean break case catch class const continue debugger default
    delete do else enum eval export exports extends false finally for function globalThis if
    implements import in infer instanceof interface intrinsic keyof let never new null number object
    of package private protected public readonly require return static string super switch symbol
    this throw true try type typeof undefined unique unknown var void while with yield __proto__
"""
_OURS = """
    Absent Codec DecodeError StructCodec UnionCodec UnknownNumber UnknownString codecs
    CLIENT_DISPATCHABLE ERROR_CODES ERROR_DATA INTRODUCED_IN
"""
_USED_BY_TABLES = ("Map", "ReadonlyMap", "Set", "ReadonlySet")
_TAKEN_FILES = ("index", *WINDOWS_DEVICES)
_TOP_FILE = "protocol"


def identifier(name: str) -> str:
    """Never one with a `$`, which leaves `$` and `$t` free for imports."""
    if not name.isidentifier():
        name = pascal_case(name)
    return name if name.isidentifier() else f"_{name}"


class Names:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        scope = Scope([*_KEYWORDS.split(), *_OURS.split()])
        types = list(protocol.types)
        self.types = dict(zip(types, scope.claim_all(types, identifier), strict=True))
        self.constants = self._constants(scope)
        maps = [each.name + "_" * (each.name in _USED_BY_TABLES) for each in protocol.method_maps]
        self.method_maps = scope.claim_all(maps, identifier)
        self.unknown_variants = {
            name: scope.claim(stem := UNKNOWN_VARIANT + self.types[name], stem + "Variant")
            for name, each in protocol.types.items()
            if isinstance(each, ir.Union) and each.open
        }
        modules = sorted({each.module for each in (*protocol.types.values(), *protocol.constants)})
        files = Scope(_TAKEN_FILES, fold=str.casefold).claim_all(modules, _file_name)
        self.files = dict(zip(modules, files, strict=True))

    def _constants(self, scope: Scope) -> list[str]:
        """A constant may share its name with a type of its own file, unless that is a value too."""
        sharers = {
            (each.module, each.name): self.types[each.name]
            for each in self.protocol.types.values()
            if not isinstance(each, ir.Enum)
        }
        return [
            sharers.pop((each.module, each.name), "")
            or scope.claim(name := identifier(each.name), name + "_", separator="_")
            for each in self.protocol.constants
        ]


def _file_name(module: str) -> str:
    return snake_case(module).replace("_", "-") if module else _TOP_FILE
