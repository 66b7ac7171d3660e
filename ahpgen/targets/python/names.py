"""What Python calls every module, type, constant and attribute."""

from collections.abc import Iterable
from functools import cached_property

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.language import Language, Naming
from ahpgen.backend.python import syntax
from ahpgen.backend.python.syntax import KEYWORDS, constant_name, identifier, type_name
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.backend.tables import MethodTable
from ahpgen.naming import Scope, snake_case
from ahpgen.targets.python.descriptions import Describer, as_json
from ahpgen.targets.python.layout import Content, lay_out
from ahpgen.targets.python.summaries import summary
from ahpgen.targets.python.uploads import upload_fields

# What the generated modules import or export, and so cannot also define.
_GLOBALS = f"""{KEYWORDS}
    Any ClassVar Codec Final IntEnum IntFlag Literal Mapping Never StrEnum TYPE_CHECKING TypeAlias
    AsWire DecodeError EncodeError KeyError UNSET UnknownVariant Unset WireMethod WireModel
    ExactNumber Tolerant cast globals note_aliases wire_enum wire_model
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
    files=Naming(_module_name, f"{KEYWORDS} calls decode dumps encode http loads rpc tables"),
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

    def __init__(self, protocol: ir.Protocol, *, typed_formats: bool = False) -> None:
        super().__init__(protocol)
        self.typed_formats = typed_formats
        self.describer = Describer(self)
        # Only a script without case can spell a type as it spells an attribute.
        self._caseless = [name for name in self.types.values() if name == name.lower()]
        scope = Scope([*self.types.values(), *self.unknown_variants.values(), *self.method_maps])
        self.uploads = upload_fields(protocol)
        self.upload_type = scope.claim("Upload", "FileUpload")
        self.senders: list[tuple[str, MethodTable]] = []
        for table in (each for each in self.method_tables if each.methods):
            name = scope.claim(type_name(table.source.name).removesuffix("Map") + "Sender")
            self.senders.append((self.note(table.source, "sender", name), table))

    @cached_property
    def layout(self) -> dict[str, list[Content]]:
        """What each model file holds. A large module has several."""
        return lay_out(self.contents)

    @cached_property
    def homes(self) -> dict[str, str]:
        """The model file of each type."""
        placed = ((each, file) for file, contents in self.layout.items() for each in contents)
        return {each.name: file for each, file in placed if not isinstance(each, ir.Constant)}

    def expression(self, type_: ir.Type, constraints: ir.Constraints = ir.UNCONSTRAINED) -> str:
        """What the runtime's `decode_as` and `encode_as` know a type by."""
        described = self.describer.type(type_, constraints)
        return described if isinstance(described, str) else as_json(described)

    def is_declared(self, declaration: ir.Declaration) -> bool:
        return not is_written_inline(declaration)

    def doc(self, subject: Subject, indent: str = "") -> str:
        """A field's or a type's docstring also gives its constraints."""
        if not isinstance(subject, ir.Field | ir.NamedType) or not subject.constraints:
            return super().doc(subject, indent)
        paragraphs = [self.describe(doc_of(subject)), summary(subject.constraints)]
        return syntax.docstring("\n\n".join(filter(None, paragraphs)), indent)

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
