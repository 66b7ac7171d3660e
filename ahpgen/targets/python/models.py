"""The view of one model module: its constants, enums, classes and aliases."""

import re
from collections.abc import Sized
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import scalars_of_one_type
from ahpgen.backend.python.syntax import INDENT, docstring, literal
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.names import Names, is_written_inline

ABSENT = {ir.Presence.OPTIONAL: "None", ir.Presence.THREE_STATE: "UNSET"}
"""What stands for a missing key. Its type has the same name, in title case."""
_ENUM_BASES = {ir.StringEnum: "StrEnum", ir.IntegerEnum: "IntEnum", ir.Bitset: "IntFlag"}


class Variable(NamedTuple):
    """A constant, alias, attribute or enum member. Any part but the name may be empty."""

    name: str
    annotation: str
    value: str
    doc: str

    @property
    def declaration(self) -> str:
        typed = f"{self.name}: {self.annotation}" if self.annotation else self.name
        return f"{typed} = {self.value}" if self.value else typed


class EnumClass:
    def __init__(self, enum: ir.Enum, types: Annotations) -> None:
        self.name, self.base = types.names.types[enum.name], _ENUM_BASES[type(enum)]
        types.standard["enum"].add(self.base)
        rows = types.names.member_rows(enum, INDENT)
        self.members = [Variable(row.name, "", row.same_as or row.value, row.doc) for row in rows]
        self.doc = _class_doc(enum, f"The values of `{enum.name}`.", self.members, types.names)


class ModelClass:
    def __init__(self, struct: ir.Struct, types: Annotations) -> None:
        self.name, labels = types.names.types[struct.name], types.names.fields(struct.name)
        self.doc = _class_doc(struct, f"The `{struct.name}` object.", struct.fields, types.names)
        types.shadowed = set(labels.values())
        self.tags = [field_variable(labels[f.name], f, types) for f in struct.tags]
        self.attributes = [field_variable(labels[f.name], f, types) for f in struct.stored]
        types.shadowed = ()
        self.fixed_keys = [each.name for each in struct.tags]
        self.secrets = [labels[each.name] for each in struct.fields if each.sensitive]
        keys = {labels[each.name]: each.name for each in struct.stored}
        self.wire_keys = {name: key for name, key in keys.items() if name != key}
        self.only_keys = closed.patterns if (closed := struct.constraints.closed) else None


class UnknownClass:
    def __init__(self, union: ir.Union, types: Annotations) -> None:
        self.name = types.names.unknown_variants[union.name]
        self.union, key = types.names.types[union.name], union.tag
        self.tag_key = key
        self.tag_attribute = None if key is None else types.names.tag_attribute(key, union.members)
        if self.tag_attribute:
            types.typing("ClassVar")


class ModelModule:
    def __init__(self, module: str, names: Names) -> None:
        contents, types = names.contents[module], Annotations(names, module)
        folder = contents[0].module
        self.doc = docstring(f"The types of `{folder}`." if folder else "Protocol types.")
        self.constants = [_constant(x, types) for x in contents if isinstance(x, ir.Constant)]
        self.enums = [EnumClass(x, types) for x in contents if isinstance(x, ir.Enum)]
        self.classes = [ModelClass(x, types) for x in contents if isinstance(x, ir.Struct)]
        aliased = (x for x in contents if isinstance(x, ir.Alias | ir.Union))
        named = [each for each in aliased if not is_written_inline(each)]
        self.aliases = [_alias(each, types) for each in named]
        open_unions = (each for each in named if isinstance(each, ir.Union) and each.open)
        self.unknown_classes = [UnknownClass(each, types) for each in open_unions]
        groups = (self.constants, self.enums, self.classes, self.unknown_classes, self.aliases)
        self.exports = [each.name for group in groups for each in group]
        self._add_imports(types)

    def _add_imports(self, types: Annotations) -> None:
        late = types.for_runtime
        for_checkers = {module: used - late[module] for module, used in types.for_checkers.items()}
        self.checker_imports, self.late_imports = import_lines(for_checkers), import_lines(late)
        if self.checker_imports:
            types.typing("TYPE_CHECKING")
        attributes = [each for model in self.classes for each in model.attributes]
        # An alternative may be asked for and then absorbed, as `Never` is in `Never | None`.
        if not any(re.search(r"\bNever\b", x.declaration) for x in (*self.aliases, *attributes)):
            types.standard["typing"].discard("Never")
        self.imports = types.standard_imports()
        runtime = ["UnknownVariant"] if self.unknown_classes else []
        runtime += ["UNSET", "Unset"] if any(each.value == "UNSET" for each in attributes) else []
        if self.classes:
            runtime.append("WireModel")
        self.runtime_imports = import_lines({"._runtime": runtime})


def field_variable(name: str, field: ir.Field, types: Annotations) -> Variable:
    doc, absent = types.names.doc(field, INDENT), ABSENT.get(field.presence, "")
    annotation = types.of(field.type, absent.title()) if absent else types.of(field.type)
    if fixed := field.fixed:
        annotation = f"{types.typing('ClassVar')}[{annotation}]"
    return Variable(name, annotation, literal(fixed.value) if fixed else absent, doc)


def _class_doc(source: ir.Declaration, naming: str, body: Sized, names: Names) -> str:
    """With no description, it gives the source's name, which an inline type does not have."""
    is_needless = source.synthetic and len(body) > 0
    return names.doc(source, INDENT) or docstring("" if is_needless else naming, INDENT)


def _alias(alias: ir.Alias | ir.Union, types: Annotations) -> Variable:
    name, annotation = types.names.types[alias.name], types.typing("TypeAlias")
    return Variable(name, annotation, types.evaluated(alias), types.names.doc(alias))


def _constant(constant: ir.Constant, types: Annotations) -> Variable:
    name, annotation = types.names.constants[constant.name], types.typing("Final")
    if isinstance(value := constant.value, dict | list):
        items = scalars_of_one_type([*value.values()] if isinstance(value, dict) else value)
        item = type(items[0]).__name__ if items else types.typing("Any")
        annotation += f"[tuple[{item}, ...]]" if type(value) is list else f"[Mapping[str, {item}]]"
    if isinstance(value, dict):
        types.standard["collections.abc"].add("Mapping")
    return Variable(name, annotation, literal(value), types.names.doc(constant))
