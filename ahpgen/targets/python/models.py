"""The view of one model module: its constants, enums, classes and aliases."""

import re
from collections.abc import Sized
from dataclasses import dataclass, field
from typing import NamedTuple

from ahpgen import ir
from ahpgen.ir import Presence
from ahpgen.targets.python import syntax
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.names import Names, is_written_inline
from ahpgen.targets.python.syntax import docstring, literal

_ENUM_BASES = {ir.StringEnum: "StrEnum", ir.IntegerEnum: "IntEnum", ir.Bitset: "IntFlag"}
_DEFAULTS = {Presence.REQUIRED: "", Presence.OPTIONAL: "None", Presence.THREE_STATE: "UNSET"}
_ABSENT_TYPES = {
    Presence.REQUIRED: [],
    Presence.OPTIONAL: ["None"],
    Presence.THREE_STATE: ["Unset"],
}
_INDENT = "    "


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


class EnumClass(NamedTuple):
    name: str
    base: str
    doc: str
    members: list[Variable]


class ModelClass(NamedTuple):
    name: str
    doc: str
    wire_keys: dict[str, str]
    """The key of each attribute that is spelled otherwise."""
    fixed_keys: list[str]
    secrets: list[str]
    tags: list[Variable]
    attributes: list[Variable]
    # Only for an override that writes out `__slots__` and `__init__`:
    slots: dict[str, str]
    extra_fields: str = "extra_fields: dict[str, Any] | None = None"
    has_long_parameter: bool = False


class UnknownClass(NamedTuple):
    name: str
    union: str
    tag_key: str | None
    tag_attribute: str | None


@dataclass(slots=True)
class ModelModule:
    doc: str
    constants: list[Variable] = field(default_factory=list)
    enums: list[EnumClass] = field(default_factory=list)
    classes: list[ModelClass] = field(default_factory=list)
    unknown_classes: list[UnknownClass] = field(default_factory=list)
    aliases: list[Variable] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    standard_imports: list[str] = field(default_factory=list)
    """`imports`, and what an override needs to write out `__init__`."""
    runtime_imports: list[str] = field(default_factory=list)
    checker_imports: list[str] = field(default_factory=list)
    late_imports: list[str] = field(default_factory=list)

    @property
    def exports(self) -> list[str]:
        groups = (self.constants, self.enums, self.classes, self.unknown_classes, self.aliases)
        return [each.name for group in groups for each in group]


def field_parameter(name: str, source: ir.Field, types: Annotations, doc: str = "") -> Variable:
    annotation = types.of(source.type, *_ABSENT_TYPES[source.presence])
    return Variable(name, annotation, _DEFAULTS[source.presence], doc)


class ModuleBuilder:
    def __init__(self, module: str, names: Names) -> None:
        self._module = module
        self._names = names
        self._types = Annotations(names, module)
        self._runtime: set[str] = set()

    def build(self) -> ModelModule:
        contents = self._names.contents[self._module]
        folder = contents[0].module
        view = ModelModule(docstring(f"The types of `{folder}`." if folder else "Protocol types."))
        for each in contents:
            if isinstance(each, ir.Constant):
                view.constants.append(self._constant(each))
            elif isinstance(each, ir.Struct):
                view.classes.append(self._class(each))
            elif isinstance(each, ir.Enum):
                view.enums.append(self._enum(each))
            elif not is_written_inline(each):
                view.aliases.append(self._alias(each))
                if isinstance(each, ir.Union) and each.open:
                    view.unknown_classes.append(self._unknown_class(each))
        self._add_imports(view)
        return view

    def _add_imports(self, view: ModelModule) -> None:
        types = self._types
        late = types.for_runtime
        for_checkers = {module: used - late[module] for module, used in types.for_checkers.items()}
        view.checker_imports = syntax.import_lines(for_checkers)
        view.late_imports = syntax.import_lines(late)
        if view.checker_imports:
            types.typing("TYPE_CHECKING")
        # An alternative may be asked for and then absorbed, as `Never` is in `Never | None`.
        variables = [*view.aliases, *(v for each in view.classes for v in each.attributes)]
        if not re.search(r"\bNever\b", " ".join(each.declaration for each in variables)):
            types.standard["typing"].discard("Never")
        builtins = ["import builtins"] if types.needs_builtins else []
        view.imports = builtins + syntax.import_lines(types.standard)
        if view.classes:
            types.standard["dataclasses"].add("dataclass")
            types.typing("Any")
        view.standard_imports = builtins + syntax.import_lines(types.standard)
        view.runtime_imports = syntax.import_lines({"._runtime": self._runtime})

    def _constant(self, constant: ir.Constant) -> Variable:
        annotation = self._types.typing("Final")
        value = constant.value
        if isinstance(value, dict):
            self._types.standard["collections.abc"].add("Mapping")
            annotation += f"[Mapping[str, {self._item_type(list(value.values()))}]]"
        elif isinstance(value, list):
            annotation += f"[tuple[{self._item_type(value)}, ...]]"
        name = self._names.constants[constant.name]
        return Variable(name, annotation, literal(value), self._names.doc(constant))

    def _item_type(self, items: list[ir.Json]) -> str:
        found = {type(item) for item in items}
        if len(found) == 1 and found <= {str, int, float, bool}:
            return found.pop().__name__
        return self._types.typing("Any")

    def _enum(self, enum: ir.Enum) -> EnumClass:
        base = _ENUM_BASES[type(enum)]
        self._types.standard["enum"].add(base)
        rows = self._names.member_rows(enum, _INDENT)
        members = [Variable(row.name, "", row.same_as or row.value, row.doc) for row in rows]
        doc = self._doc(enum, f"The values of `{enum.name}`.", members)
        return EnumClass(self._names.types[enum.name], base, doc, members)

    def _doc(self, declaration: ir.Declaration, naming: str, body: Sized) -> str:
        """With no description, it gives the source's name, which an inline type does not have."""
        is_needless = declaration.synthetic and len(body) > 0
        return self._names.doc(declaration, _INDENT) or docstring("" if is_needless else naming, 4)

    def _class(self, struct: ir.Struct) -> ModelClass:
        types = self._types
        self._runtime.add("WireModel")
        attribute_names = self._names.fields(struct.name)
        types.shadowed = set(attribute_names.values())
        tags, attributes = [], []
        for each in struct.fields:
            name, doc = attribute_names[each.name], self._names.doc(each, _INDENT)
            if each.fixed:
                annotation = f"{types.typing('ClassVar')}[{types.of(each.type)}]"
                tags.append(Variable(name, annotation, literal(each.fixed.value), doc))
            else:
                attributes.append(field_parameter(name, each, types, doc))
            if each.presence is Presence.THREE_STATE:
                self._runtime |= {"UNSET", "Unset"}
        types.shadowed = ()

        slots = {attribute_names[f.name]: f.name for f in struct.fields if not f.fixed}
        return ModelClass(
            name=self._names.types[struct.name],
            doc=self._doc(struct, f"The `{struct.name}` object.", struct.fields),
            slots={name: slots[name] for name in sorted(slots, key=syntax.natural_order)},
            fixed_keys=[each.name for each in struct.fields if each.fixed],
            secrets=[attribute_names[each.name] for each in struct.fields if each.sensitive],
            tags=tags,
            attributes=attributes,
            wire_keys={name: key for name, key in slots.items() if name != key},
        )

    def _alias(self, alias: ir.Alias | ir.Union) -> Variable:
        name, annotation = self._names.types[alias.name], self._types.typing("TypeAlias")
        return Variable(name, annotation, self._types.evaluated(alias), self._names.doc(alias))

    def _unknown_class(self, union: ir.Union) -> UnknownClass:
        self._runtime.add("UnknownVariant")
        key = union.tag
        attribute = None if key is None else self._names.tag_attribute(key, union.members)
        if attribute:
            self._types.typing("ClassVar")
        name = self._names.unknown_variants[union.name]
        return UnknownClass(name, self._names.types[union.name], key, attribute)
