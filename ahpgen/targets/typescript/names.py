"""The identifiers and file names of the TypeScript mirror. A source's name stays where it can."""

from collections.abc import Sequence
from functools import cached_property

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
    Absent Codec DecodeError ExactNumber StructCodec UnionCodec UnknownNumber UnknownString codecs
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

    @cached_property
    def bases(self) -> dict[str, ir.Struct]:
        """By a struct's name, its base in a union that has both.

        There the base takes what the subtype refuses, so the declarations have to show the two as
        related. Any other inherited fields are folded in.
        """
        found: dict[str, ir.Struct] = {}
        for union in (each for each in self.protocol.types.values() if isinstance(each, ir.Union)):
            declared = map(self.protocol.declaration, union.members)
            structs = {each.name: each for each in declared if isinstance(each, ir.Struct)}
            for struct in structs.values():
                for base in (structs.get(each.declared_in) for each in struct.fields):
                    if base and _only_adds_to(base, struct):
                        found[struct.name] = base
        return found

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


def _only_adds_to(base: ir.Struct, struct: ir.Struct) -> bool:
    if len(struct.fields) <= len(base.fields) or {base.extra, struct.extra} != {ir.Primitive.ANY}:
        return False
    return all(struct.find(each.name) == each and not each.tag_values for each in base.fields)
