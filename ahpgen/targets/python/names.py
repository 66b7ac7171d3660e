"""What Python calls every module, type, constant and attribute."""

from collections.abc import Iterable

from ahpgen import ir
from ahpgen.backend.language import Language, Naming
from ahpgen.backend.python import syntax
from ahpgen.backend.python.syntax import KEYWORDS, constant_name, identifier, type_name
from ahpgen.backend.symbols import Symbols
from ahpgen.backend.tables import MethodTable
from ahpgen.naming import Scope, snake_case

# What the generated modules import or export, and so cannot also define.
_GLOBALS = f"""{KEYWORDS}
    Any ClassVar Codec Final IntEnum IntFlag Literal Mapping Never StrEnum TYPE_CHECKING TypeAlias
    AsWire DecodeError EncodeError KeyError UNSET UnknownVariant Unset WireMethod WireModel
    ACTION_TYPES CLIENT_DISPATCHABLE ERROR_CODES ERROR_DATA INTRODUCED_IN
"""
_ATTRIBUTES = f"{KEYWORDS} self builtins extra_fields"


def _module_name(folder: str) -> str:
    # ASCII only: file systems disagree on how other letters are stored.
    name = snake_case(folder).encode("ascii", "ignore").decode().strip("_") if folder else ""
    return identifier(name or "models", "models_")


_CONSTANTS = Naming(constant_name, top_level=True)
_FIELDS = Naming(lambda key: identifier(snake_case(key), "field_"), _ATTRIBUTES)
PYTHON = Language(
    name="Python",
    literal=syntax.literal,
    comment=syntax.docstring,
    files=Naming(_module_name, f"{KEYWORDS} calls decode dumps encode loads tables"),
    types=Naming(type_name, _GLOBALS),
    constants=_CONSTANTS,
    fields=_FIELDS,
    members=Naming(constant_name),
    method_maps=_CONSTANTS,
    methods=Naming(lambda name: identifier(snake_case(name), "call_"), f"{_ATTRIBUTES} request"),
    method_sets=_CONSTANTS,
    has_modules=True,
    names_unknown_variants=True,
)


def is_written_inline(declaration: ir.Declaration) -> bool:
    """`str | int` says more than any name that we could give it."""
    if not (declaration.synthetic and isinstance(declaration, ir.Union)):
        return False
    return all(isinstance(each, ir.Primitive | ir.Literal) for each in declaration.members)


class Names(Symbols):
    language = PYTHON

    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        self.functions = self.by_name(Naming(snake_case), [*protocol.types.values()])
        # Only a script without case can spell a type as it spells an attribute.
        self._caseless = [name for name in self.types.values() if name == name.lower()]
        scope = Scope([*self.types.values(), *self.unknown_variants.values(), *self.method_maps])
        self.senders: list[tuple[str, MethodTable]] = []
        for table in (each for each in self.method_tables if each.methods):
            name = scope.claim(type_name(table.source.name).removesuffix("Map") + "Sender")
            self.senders.append((self.note(table.source, "sender", name), table))

    def is_declared(self, declaration: ir.Declaration) -> bool:
        return not is_written_inline(declaration)

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        return self._caseless if isinstance(owner, ir.Struct) else ()

    def name_methods(self, table: ir.MethodMap) -> dict[str, str]:
        """A sender class has a method for each request."""
        requests = [each for each in table.methods if each.result]
        return self.by_name(PYTHON.methods, requests, self._caseless)

    def home_of_methods(self, table: MethodTable) -> str:
        return next(name for name, each in self.senders if each is table)

    def tag_attribute(self, key: str, members: Iterable[ir.Type] = ()) -> str | None:
        """What an unknown variant calls the tag, unless it needs that name for itself."""
        tags = (self.protocol.find_field(each, key) for each in members)
        rename = next((each.rename for each in tags if each and each.rename), None)
        [name] = _FIELDS.each([rename or key], self._caseless)
        return None if name in ("raw", "raw_tag") else name
