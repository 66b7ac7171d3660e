"""The identifiers and file names of the TypeScript mirror. A source's name stays where it can."""

from collections.abc import Sequence

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.language import Language, Naming
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.naming import pascal_case, snake_case
from ahpgen.targets.typescript.syntax import comment_safe, jsdoc, literal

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


def identifier(name: str) -> str:
    """Never one with a `$`, which leaves `$` and `$t` free for imports."""
    if not name.isidentifier():
        name = pascal_case(name)
    return name if name.isidentifier() else f"_{name}"


def _member_name(name: str) -> str:
    """Names that the source chose stay. Those taken from a lower-case value get a capital."""
    return name if name.isidentifier() and not name[0].islower() else pascal_case(name)


TYPESCRIPT = Language(
    name="TypeScript",
    literal=literal,
    comment=lambda text, indent: jsdoc(comment_safe(text), indent),
    files=Naming(lambda path: snake_case(path or "protocol").replace("_", "-"), "index"),
    types=Naming(identifier, _KEYWORDS + _OURS),
    constants=Naming(identifier, top_level=True),
    members=Naming(_member_name),
    method_maps=Naming(identifier, "Map ReadonlyMap Set ReadonlySet", top_level=True),
    method_sets=Naming(identifier, top_level=True),
    names_unknown_variants=True,
)


class Names(Symbols):
    language = TYPESCRIPT

    def name_constants(self) -> dict[str, str]:
        """A constant may share its name with a type of its own file, unless that is a value too."""
        shared = {
            each.name: self.types[each.name]
            for each in self.protocol.constants
            if (twin := self.protocol.types.get(each.name))
            if twin.module == each.module and not isinstance(twin, ir.Enum)
        }
        others = [each for each in self.protocol.constants if each.name not in shared]
        return shared | self.by_name(TYPESCRIPT.constants, others)

    def doc(self, subject: Subject, indent: str = "", tags: Sequence[str] = ()) -> str:
        """`tags` state what the type cannot, as ahpgen's own front end reads it."""
        doc = doc_of(subject)
        lines = [f"@{tag}" for tag in tags]
        if subject.deprecated is not None:
            reason = comment_safe(self.describe(ir.Doc(subject.deprecated)))
            lines.append(f"@deprecated {reason}".rstrip())
            doc = ir.Doc(doc.text, tuple(tag for tag in doc.tags if tag[0] != "deprecated"))
        return jsdoc("\n".join(filter(None, [comment_safe(self.describe(doc)), *lines])), indent)
