"""Go identifiers and file names. Everything generated is exported, so no keyword can clash."""

import re
from collections.abc import Iterable
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import doc_of
from ahpgen.backend.language import INT64, UINT64, Language, Naming
from ahpgen.backend.symbols import Subject, Symbols
from ahpgen.naming import words
from ahpgen.targets.go.comments import comment
from ahpgen.targets.go.syntax import constant

NO_TAG = "NoTag"

_FILES = """
    tables wire wire-enums wire-json wire-models wire-print wire-structs wire-unions wire-values"""
_STRUCT_MEMBERS = "Clone Equal ExtraFields Format LogValue MarshalJSON NullFields UnmarshalJSON"
_RUNTIME_NAMES = """
    Marshal Unmarshal DecodeError EncodeError Optional Some Ptr Null Never UnknownVariant
    MethodInfo ErrorCodeInfo ErrorCodeTable ActionInfo ActionTable"""
_INITIALISMS = """
    ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON MIME RPC SQL SSH TCP TLS TTL
    UDP UI URI URL UTF8 UUID XML"""
_SPELLINGS = {
    word.lower() + plural: word + plural for plural in ("s", "") for word in _INITIALISMS.split()
}
# Go's tools look for the colon.
_DEPRECATED = re.compile(r"(Deprecated)\.\Z")
_NOT_PACKAGES = """
    break case chan const continue default defer else fallthrough for func go goto if import
    interface map package range return select struct switch type var main init documentation"""


def package_name(package: str) -> str:
    name = package.replace("_", "").lower()
    return name + "types" if name in _NOT_PACKAGES.split() else name


@cache
def mixed_caps(text: str) -> str:
    """`turnId` gives `TurnID`, and `MAX_SIZE` gives `MaxSize`."""
    parts = words(text.lower() if text.isupper() and "_" in text else text)
    name = "".join(_SPELLINGS.get(part.lower()) or part[0].upper() + part[1:] for part in parts)
    # Go allows fewer characters in a name than Python does: no combining marks, for one.
    return name if name.isascii() else "".join(c for c in name if c.isalpha() or c.isdecimal())


def exported(text: str) -> str:
    name = mixed_caps(text)
    return name if name[:1].isupper() else "X" + name


def _file_name(folder: str) -> str:
    # No underscores: `_test` or `_linux` at the end of a name would keep it from the build.
    return "-".join(re.findall(r"[a-z0-9]+", folder.lower())) or "types"


_VALUES = Naming(exported, suffix="Value", top_level=True)
GO = Language(
    name="Go",
    literal=constant,
    comment=comment,
    files=Naming(_file_name, _FILES, "-types"),
    types=Naming(exported, _RUNTIME_NAMES, "Type"),
    constants=_VALUES,
    fields=Naming(exported, _STRUCT_MEMBERS, "Field"),
    members=_VALUES,
    method_maps=Naming(exported, suffix="Table", top_level=True),
    methods=_VALUES,
    method_sets=_VALUES,
    stores_tags=False,
    integers=("int64", INT64),
    flags=("uint64", UINT64),
)


class Names(Symbols):
    """The package's one namespace. What the source names has first call on a spelling."""

    language = GO

    def __init__(self, protocol: ir.Protocol) -> None:
        super().__init__(protocol)
        # A method that two maps have is one constant.
        self._method = cache(lambda name: self._value("Method" + mixed_caps(name)))
        # Named now, so that a link to a member cannot change who wins a clash.
        for each in protocol.types.values():
            if isinstance(each, ir.Enum):
                self.members(each.name)

    def taken_in(self, owner: ir.Named | None) -> Iterable[str]:
        has_tags = isinstance(owner, ir.Struct) and any(map(self.tag_choices, owner.fields))
        return [NO_TAG] if has_tags else []

    def tag_choices(self, field: ir.Field) -> tuple[ir.Scalar, ...]:
        """The tags that a field stands for when it is left empty, or that it must choose among."""
        if field.implied_tag:
            return (field.implied_tag.value,)
        is_text = self.protocol.resolve(field.type) is ir.Primitive.STRING
        return field.tag_values if is_text and field.required else ()

    def name_members(self, enum: ir.Enum) -> list[str]:
        wanted = [self.types[enum.name] + mixed_caps(self.label(each)) for each in enum.members]
        order = sorted(range(len(wanted)), key=lambda index: not enum.members[index].rename)
        return [name for _, name in sorted((i, self._value(wanted[i])) for i in order)]

    def name_methods(self, table: ir.MethodMap) -> dict[str, str]:
        return {each.name: self._method(each.name) for each in table.methods}

    def _value(self, name: str) -> str:
        return self.scope.claim(name, name + "Value")

    def doc(self, subject: Subject, indent: str = "", note: str = "") -> str:
        """With a note of ours as its last paragraph."""
        text = _DEPRECATED.sub(r"\1: avoid it in new code.", self.describe(doc_of(subject)))
        return comment("\n\n".join(filter(None, (text, note))), indent)
