"""The Python name of every module, type, constant and attribute."""

import keyword
from collections import defaultdict
from collections.abc import Callable

from ahpgen import ir
from ahpgen.backend.comments import comment_text
from ahpgen.naming import WINDOWS_DEVICES, Scope, constant_case, pascal_case, snake_case

# What the generated modules import or export, and so cannot also define.
_RESERVED_GLOBALS = """
    Any ClassVar Codec Final IntEnum IntFlag Literal Mapping Never StrEnum TYPE_CHECKING TypeAlias
    DecodeError KeyError UNSET UnknownVariant Unset WireMethod WireModel
    ACTION_TYPES CLIENT_DISPATCHABLE ERROR_CODES ERROR_DATA INTRODUCED_IN
"""
_RESERVED_MODULES = "calls decode dumps encode loads tables"
_RESERVED_ATTRIBUTES = "self builtins extra_fields"


class Names:
    def __init__(self, protocol: ir.Protocol) -> None:
        self.protocol = protocol
        declarations = list(protocol.types.values())
        scope = Scope([*keyword.kwlist, *_RESERVED_GLOBALS.split()])
        self.types = _claim(scope, list(protocol.types), _type_name)
        self.constants = _claim(scope, [each.name for each in protocol.constants], _constant_name)
        self.method_maps = [
            scope.claim(name := _constant_name(each.name), name + "_", separator="_")
            for each in protocol.method_maps
        ]
        self.unknown_variants = {
            each.name: scope.claim(name := "Unknown" + self.types[each.name], name + "Variant")
            for each in declarations
            if isinstance(each, ir.Union) and each.open
        }
        self.functions = _claim(Scope(), list(protocol.types), snake_case)

        folders = sorted({each.module for each in (*declarations, *protocol.constants)})
        module_scope = Scope([*keyword.kwlist, *_RESERVED_MODULES.split(), *WINDOWS_DEVICES])
        self._modules = _claim(module_scope, folders, _module_name)
        self.modules = sorted(self._modules.values())
        self.declared_in: dict[str, list[ir.Declaration]] = defaultdict(list)
        for each in declarations:
            self.declared_in[self.module(each)].append(each)

        # Only a script without case can spell a type as it spells an attribute.
        caseless = [name for name in self.types.values() if name == name.lower()]
        self._not_attributes = [*keyword.kwlist, *_RESERVED_ATTRIBUTES.split(), *caseless]
        self._attributes: dict[str, dict[str, str]] = {}

    def module(self, named: ir.Named) -> str:
        return self._modules[named.module]

    def attributes(self, struct: ir.Struct) -> dict[str, str]:
        """Attribute names by wire key."""
        if struct.name not in self._attributes:
            keys = [field.name for field in struct.fields]
            self._attributes[struct.name] = _claim(Scope(self._not_attributes), keys, _attribute)
        return self._attributes[struct.name]

    def tag_attribute(self, key: str) -> str | None:
        """What an unknown variant calls the tag, unless it needs that name for itself."""
        name = _claim(Scope(self._not_attributes), [key], _attribute)[key]
        return None if name in ("raw", "raw_tag") else name

    def methods(self, wire_names: list[str]) -> list[str]:
        """The methods of a sender class, which has `request` already."""
        return Scope([*self._not_attributes, "request"]).claim_all(wire_names, _method_name)

    def sender_class(self, method_map: ir.MethodMap) -> str:
        return _type_name(method_map.name).removesuffix("Map") + "Sender"

    def members(self, enum: ir.Enum) -> list[str]:
        return Scope().claim_all([member.name for member in enum.members], _constant_name)

    def describe(self, doc: ir.Doc) -> str:
        return comment_text(doc, self._link_target)

    def _link_target(self, target: str) -> str:
        owner, _, key = target.rpartition(".")
        if found := self.protocol.find(target):
            return self.types[found.name]
        if isinstance(struct := self.protocol.find(owner), ir.Struct):
            return f"{self.types[struct.name]}.{self.attributes(struct).get(key, key)}"
        if isinstance(struct, ir.Enum):
            return f"{self.types[struct.name]}.{_constant_name(key)}"
        return target


def _claim(scope: Scope, originals: list[str], convert: Callable[[str], str]) -> dict[str, str]:
    return dict(zip(originals, scope.claim_all(originals, convert), strict=True))


def _identifier(name: str, prefix: str) -> str:
    return name if name.isidentifier() else prefix + name


def _type_name(name: str) -> str:
    is_usable = name.isascii() and name.isidentifier() and name[0].isupper()
    return name if is_usable else _identifier(pascal_case(name), "Type")


def _constant_name(name: str) -> str:
    return _identifier(constant_case(name), "VALUE_")


def _attribute(key: str) -> str:
    return _identifier(snake_case(key), "field_")


def _method_name(wire_name: str) -> str:
    return _identifier(snake_case(wire_name), "call_")


def _module_name(folder: str) -> str:
    # ASCII only: file systems disagree on how other letters are stored.
    name = snake_case(folder).encode("ascii", "ignore").decode().strip("_") if folder else ""
    return _identifier(name or "models", "models_")
