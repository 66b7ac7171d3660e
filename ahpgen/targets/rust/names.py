"""The Rust name of every module, type, constant, field and variant."""

from collections.abc import Sequence
from functools import cache

from ahpgen import ir
from ahpgen.backend.language import INT64, UINT64, Language, Naming
from ahpgen.backend.symbols import Symbols
from ahpgen.backend.unions import UNKNOWN_VARIANT
from ahpgen.naming import WINDOWS_DEVICES, Scope, constant_case, snake_case, words
from ahpgen.targets.rust.syntax import doc_comment, literal

UNRECOGNIZED = "Unrecognized"
"""An open enum's catch-all. `Unknown` is too often a member."""

_KEYWORDS = """
    abstract as async await become box break const continue do dyn else enum extern false final fn
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct
    trait true try type typeof unsafe unsized use virtual where while yield
"""
_RAW = frozenset(_KEYWORDS.split())
# What generated modules and the runtime's macros name without a path.
_TYPES = "BTreeMap Box DecodeError Extra Into Never None Ok Option Self Some String Vec Wire"
_MODULES = """
    alloc core std test proc_macro serde serde_json clippy crate self super lib main json tables
    wire bool f64 i64 str u64
"""
_RESERVED_TYPES = frozenset(_TYPES.split())
_RESERVED_MODULES = _RAW | {*_MODULES.split(), *WINDOWS_DEVICES}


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


def _escaped(name: str) -> str:
    return f"r#{name}" if name in _RAW else name


def variant_naming(catch_all: str) -> Naming:
    def spell(original: str) -> str:
        name = camel_name(original)
        return name + "Value" if name in ("Self", catch_all) else name

    return Naming(spell, f"Self {catch_all}", separator="")


def module_name(text: str) -> str:
    # ASCII only, which the compiler demands of a module in a file.
    plain = snake_case(text).encode("ascii", "ignore").decode() if text else ""
    name = "_".join(filter(None, plain.split("_"))) or "models"
    if name in _RESERVED_MODULES:
        return name + "_types"
    return name if name.isidentifier() else "models_" + name


RUST = Language(
    name="Rust",
    literal=literal,
    comment=doc_comment,
    files=Naming(module_name),
    types=Naming(type_name, f"{_TYPES} ROUTES", separator=""),
    constants=Naming(constant_name, top_level=True),
    fields=Naming(_field_name, "crate self super extra", escape=_escaped),
    members=variant_naming(UNRECOGNIZED),
    variants=variant_naming(UNKNOWN_VARIANT),
    method_maps=Naming(module_name),
    methods=Naming(type_name, separator=""),
    method_sets=Naming(constant_name),
    path_separator="::",
    has_modules=True,
    stores_tags=False,
    integers=("i64", INT64),
    flags=("u64", UINT64),
    holds_large_literals=False,
    holds_half_surrogates=False,
)


class Names(Symbols):
    language = RUST

    def name_members(self, enum: ir.Enum) -> list[str]:
        if isinstance(enum, ir.Bitset):
            return self.name(Naming(constant_name), enum.members)
        return self.enum_variants(enum.members)

    def enum_variants(self, members: Sequence[ir.Member]) -> list[str]:
        """A variant for each value, and a constant for a later member with the same one."""
        names = self.name(RUST.members, members)
        scope = Scope(names)
        first = {each.value: each for each in reversed(members)}
        for index, each in enumerate(members):
            if first[each.value] is not each:
                names[index] = scope.claim(constant_name(self.label(each)), separator="_")
        return names
