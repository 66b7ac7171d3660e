"""The Rust name of every module, type, constant, field and variant."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.naming import WINDOWS_DEVICES, Scope, constant_case, snake_case, words
from ahpgen.targets.layout import UNKNOWN_VARIANT, variant_names
from ahpgen.targets.rust.rustdoc import doc_comment

UNRECOGNIZED = "Unrecognized"
"""An open enum's catch-all. `Unknown` is too often a member."""

_KEYWORDS = """
    abstract as async await become box break const continue do dyn else enum extern false final fn
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct
    trait true try type typeof unsafe unsized use virtual where while yield
"""
_RAW_FIELDS = frozenset(_KEYWORDS.split())
_RESERVED_FIELDS = ("crate", "self", "super", "extra")
# What generated modules and the runtime's macros name without a path.
_TYPES = "BTreeMap Box DecodeError Extra Into Never None Ok Option Self Some String Vec Wire"
_MODULES = """
    alloc core std test proc_macro serde serde_json clippy crate self super lib main json tables
    wire bool f64 i64 str u64
"""
_RESERVED_TYPES = frozenset(_TYPES.split())
_RESERVED_MODULES = _RAW_FIELDS | {*_MODULES.split(), *WINDOWS_DEVICES}


class Names:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        self.scope = Scope([*_RESERVED_TYPES, "ROUTES"])
        self.types = _by_original(self.scope, list(protocol.types), type_name, "")
        constants = [each.name for each in protocol.constants]
        self.constants = _by_original(self.scope, constants, constant_name, "_")
        placed = (*protocol.types.values(), *protocol.constants, *protocol.method_maps)
        folders = sorted({each.module for each in placed})
        self.modules = _by_original(Scope(_RESERVED_MODULES), folders, module_name, "_")

    def comment(self, doc: ir.Doc, indent: str = "") -> str:
        if not (doc.text or doc.tags):
            return ""
        return doc_comment(comment_text(doc, self._link_target), indent)

    def _link_target(self, target: str) -> str:
        if found := self.protocol.find(target):
            return self.types[found.name]
        owner, _, part = target.rpartition(".")
        if found := self.protocol.find(owner):
            if isinstance(found, ir.Struct):
                part = field_names([part])[0]
            else:
                part = constant_name(part) if isinstance(found, ir.Bitset) else camel_name(part)
            return f"{self.types[found.name]}::{part}"
        return target


def _by_original(
    scope: Scope, originals: list[str], convert: Callable[[str], str], separator: str
) -> dict[str, str]:
    return dict(zip(originals, scope.claim_all(originals, convert, separator), strict=True))


def _starting_in_upper_case(name: str, prefix: str) -> str:
    # Even in a script without case, so that no binding can be taken for a constant or a type.
    return name if name[0].isupper() else prefix + name


@cache
def camel_name(text: str, prefix: str = "Value") -> str:
    """`toolURI` gives `ToolUri`: Rust treats an acronym as one word."""
    return _starting_in_upper_case("".join(map(str.capitalize, words(text))), prefix)


def type_name(text: str) -> str:
    name = camel_name(text, "Type")
    return name + "Type" if name in _RESERVED_TYPES else name


def constant_name(text: str) -> str:
    return _starting_in_upper_case(constant_case(text), "VALUE_")


@cache
def _field_name(key: str) -> str:
    name = snake_case(key)
    return name if name.isidentifier() and not name[0].isupper() else "field_" + name


def field_names(keys: Sequence[str]) -> list[str]:
    names = list(map(_field_name, keys))
    if len({*names, *_RESERVED_FIELDS}) < len(names) + len(_RESERVED_FIELDS):
        names = Scope(_RESERVED_FIELDS).claim_all(keys, _field_name)
    return ["r#" + name if name in _RAW_FIELDS else name for name in names]


def variants(originals: Sequence[str], reserved: Iterable[str] = ()) -> list[str]:
    taken = ["Self", *reserved]

    def convert(original: str) -> str:
        name = camel_name(original)
        return name + "Value" if name in taken else name

    return Scope(taken).claim_all(originals, convert, separator="")


def union_variants(union: ir.Union) -> list[str]:
    return variants(variant_names(union), [UNKNOWN_VARIANT])


def module_name(text: str) -> str:
    # ASCII only, which the compiler demands of a module in a file.
    plain = snake_case(text).encode("ascii", "ignore").decode() if text else ""
    name = "_".join(filter(None, plain.split("_"))) or "models"
    if name in _RESERVED_MODULES:
        return name + "_types"
    return name if name.isidentifier() else "models_" + name
