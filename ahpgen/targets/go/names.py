"""Go identifiers and file names. Everything generated is exported, so no keyword can clash."""

import re
from collections.abc import Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.naming import WINDOWS_DEVICES, Scope, words
from ahpgen.targets.go.comments import comment

RUNTIME_FILES = ("wire", "wire-json", "wire-values", "wire-enums", "wire-structs", "wire-unions")

_RUNTIME_NAMES = """
    Marshal Unmarshal DecodeError EncodeError Optional Some Ptr Null Never UnknownVariant
    MethodInfo ErrorCodeInfo ErrorCodeTable ActionInfo ActionTable"""
_INITIALISMS = """
    ACL API ASCII CPU CSS DNS EOF GUID HTML HTTP HTTPS ID IP JSON MIME RPC SQL SSH TCP TLS TTL
    UDP UI URI URL UTF8 UUID XML"""
_SPELLINGS = {
    word.lower() + plural: word + plural for plural in ("s", "") for word in _INITIALISMS.split()
}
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


def claim_all(scope: Scope, originals: Sequence[str], suffix: str) -> list[str]:
    """Name each original. Those that need no change go first, and clashes take the suffix."""
    wanted = [exported(each) for each in originals]
    order = sorted(range(len(wanted)), key=lambda index: wanted[index] != originals[index])
    names = {i: scope.claim(wanted[i]) for i in order if scope.is_free(wanted[i])}
    return [names.get(i) or scope.claim(name + suffix) for i, name in enumerate(wanted)]


class Names:
    """The package's one namespace. What the source names has first call on a spelling."""

    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self.scope = Scope(_RUNTIME_NAMES.split())
        types = list(protocol.types)
        self.types = dict(zip(types, claim_all(self.scope, types, "Type"), strict=True))
        self.constants = claim_all(self.scope, [c.name for c in protocol.constants], "Value")
        self.method_maps = claim_all(self.scope, [m.name for m in protocol.method_maps], "Table")
        self._files = Scope([*RUNTIME_FILES, "tables"])

    def claim(self, name: str) -> str:
        return self.scope.claim(name, name + "Value")

    def claim_file(self, module: str) -> str:
        # No underscores: `_test` or `_linux` at the end of a name would keep it from the build.
        stem = "-".join(re.findall(r"[a-z0-9]+", module.lower())) or "types"
        if stem in WINDOWS_DEVICES:
            stem += "-types"
        return self._files.claim(stem, stem + "-types", separator="-") + ".go"

    def comment(self, doc: ir.Doc, note: str = "", indent: str = "") -> str:
        """A doc comment, with a note of ours as its last paragraph."""
        text = comment_text(doc, lambda name: self.types.get(name, name))
        if text.endswith("Deprecated."):
            # Go's tools look for the colon.
            text = text.removesuffix(".") + ": avoid it in new code."
        return comment(f"{text}\n\n{note}" if text and note else text or note, indent)
