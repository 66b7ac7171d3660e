"""The view of one model module: its constants, enums, classes and aliases."""

from collections import defaultdict
from collections.abc import Sequence, Sized
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import scalars_of_one_type
from ahpgen.backend.python.syntax import INDENT, Code, docstring, literal
from ahpgen.targets.python.annotations import Annotations
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.layout import Content, relative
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
        self.name = types.names.types[enum.name]
        self.base = _ENUM_BASES[type(enum)]
        types.standard["enum"].add(self.base)
        rows = types.names.member_rows(enum, INDENT)
        self.members = [Variable(row.name, "", row.same_as or row.value, row.doc) for row in rows]
        self.doc = _class_doc(enum, f"The values of `{enum.name}`.", self.members, types.names)


class ModelClass:
    def __init__(self, struct: ir.Struct, types: Annotations) -> None:
        self.name = types.names.types[struct.name]
        self.doc = _class_doc(struct, f"The `{struct.name}` object.", struct.fields, types.names)
        labels = types.names.fields(struct.name)
        tags = struct.tags
        stored = struct.stored
        types.shadow(labels.values())
        self.tags = [field_variable(labels[each.name], each, types) for each in tags]
        self.attributes = [
            _upload(labels[each.name], each, types)
            if (struct.name, each.name) in types.names.uploads
            else field_variable(labels[each.name], each, types)
            for each in stored
        ]
        types.shadow(())
        self.wire_keys = {labels[it.name]: it.name for it in stored if labels[it.name] != it.name}
        optional_tags = (each for each in stored if each.implied_tag and not each.required)
        facts: dict[str, Sequence[object]] = {
            "_fixed_keys": [each.name for each in tags],
            "_secrets": [labels[each.name] for each in struct.fields if each.sensitive],
            "_absent": [(labels[it.name], Code(ABSENT[it.presence])) for it in optional_tags],
        }
        self.facts = {name: value for name, value in facts.items() if value}
        """The class attributes that `WireModel` declares."""
        if closed := struct.constraints.closed:
            rules = types.names.describer.rules
            if all(map(rules.add_pattern, closed.patterns)):
                self.facts["_only_keys"] = closed.patterns


class UnknownClass:
    def __init__(self, union: ir.Union, types: Annotations) -> None:
        self.name = types.names.unknown_variants[union.name]
        self.tag_key = key = union.tag
        self.tag_attribute = None if key is None else types.names.tag_attribute(key, union.members)
        if self.tag_attribute:
            types.typing("ClassVar")


class ModelModule:
    def __init__(self, file: str, names: Names) -> None:
        contents = names.layout[file]
        types = Annotations(names, file)
        self.doc = module_doc(contents)
        self.constants = [_constant(x, types) for x in contents if isinstance(x, ir.Constant)]
        self.enums = [EnumClass(x, types) for x in contents if isinstance(x, ir.Enum)]
        structs = [each for each in contents if isinstance(each, ir.Struct)]
        self.classes = [ModelClass(each, types) for each in structs]
        aliased = (x for x in contents if isinstance(x, ir.Alias | ir.Union))
        named = [each for each in aliased if not is_written_inline(each)]
        self.aliases = [_alias(each, types) for each in named]
        open_unions = (each for each in named if isinstance(each, ir.Union) and each.open)
        self.unknown_classes = [UnknownClass(each, types) for each in open_unions]

        late = types.for_runtime
        for_checkers = {module: used - late[module] for module, used in types.for_checkers.items()}
        self.checker_imports = import_lines(for_checkers)
        if self.checker_imports:
            types.typing("TYPE_CHECKING")
        self.imports = types.standard_imports()
        early = self._runtime_imports(file, structs, names)
        if self.constants or self.enums or self.classes or self.unknown_classes:
            self.runtime_imports = import_lines(early)
            self.late_imports = import_lines(late)
        else:
            self.runtime_imports = import_lines({**early, **late})
            self.late_imports = []

    def _runtime_imports(
        self, file: str, structs: list[ir.Struct], names: Names
    ) -> dict[str, list[str]]:
        presences = {each.presence for struct in structs for each in struct.fields}
        has_unset = ir.Presence.THREE_STATE in presences
        has_upload = not {it.name for it in structs}.isdisjoint(name for name, _ in names.uploads)
        needs = [
            ("_catalog", "note_aliases", self.aliases),
            ("_classes", "wire_enum", self.enums),
            ("_classes", "wire_model", self.classes),
            ("_runtime", "WireModel", self.classes),
            ("_runtime", "UnknownVariant", self.unknown_classes),
            ("_runtime", "UNSET", has_unset),
            ("_runtime", "Unset", has_unset),
            ("_uploads", names.upload_type, has_upload),
        ]
        imports = defaultdict(list)
        for module, name, is_needed in needs:
            if is_needed:
                imports[relative(module, file)].append(name)
        return imports


def module_doc(contents: Sequence[Content]) -> str:
    folder = contents[0].module
    return docstring(f"The types of `{folder}`." if folder else "Protocol types.")


def field_variable(name: str, field: ir.Field, types: Annotations) -> Variable:
    doc = types.names.doc(field, INDENT)
    if fixed := field.fixed:
        annotation = f"{types.typing('ClassVar')}[{types.of(field.type)}]"
        return Variable(name, annotation, literal(fixed.value), doc)
    absent = ABSENT.get(field.presence, "")
    also = [absent.title()] if absent else []
    annotation = types.of(field.type, *also, constraints=field.constraints)
    tag = field.implied_tag
    if tag is None and isinstance(field.type, ir.Ref):
        tag = types.names.protocol.only_value(field)
    return Variable(name, annotation, _tag_default(tag, types) if tag else absent, doc)


def _upload(name: str, field: ir.Field, types: Annotations) -> Variable:
    """A file, or a list of them. Only the HTTP client can write such a value."""
    shape = types.names.protocol.resolve(field.type)
    alternatives = [types.names.upload_type]
    if isinstance(shape.inner if isinstance(shape, ir.Nullable) else shape, ir.ArrayOf):
        alternatives = [f"{types.builtin('list')}[{types.names.upload_type}]"]
    if isinstance(shape, ir.Nullable):
        alternatives.append("None")
    if absent := ABSENT.get(field.presence, ""):
        alternatives.append(absent.title())
    annotation = types.of(ir.Primitive.NEVER, *alternatives)
    return Variable(name, annotation, absent, types.names.doc(field, INDENT))


def _tag_default(tag: ir.Literal, types: Annotations) -> str:
    """It is the plain value, since an enum's class may not be loaded yet."""
    enum = types.names.protocol.types[tag.enum] if tag.enum else None
    if isinstance(enum, ir.Extensible) and not enum.open:
        return (
            f"{types.typing('cast')}({literal(types.names.types[enum.name])}, {literal(tag.value)})"
        )
    return literal(tag.value)


def _class_doc(source: ir.Declaration, naming: str, body: Sized, names: Names) -> str:
    """A class with no description and no body needs something, and gives the source's name."""
    return names.doc(source, INDENT) or docstring("" if len(body) > 0 else naming, INDENT)


def _alias(alias: ir.Alias | ir.Union, types: Annotations) -> Variable:
    name = types.names.types[alias.name]
    return Variable(name, types.typing("TypeAlias"), types.evaluated(alias), types.names.doc(alias))


def _constant(constant: ir.Constant, types: Annotations) -> Variable:
    name = types.names.constants[constant.name]
    annotation = types.typing("Final")
    if isinstance(value := constant.value, dict | list):
        items = scalars_of_one_type([*value.values()] if isinstance(value, dict) else value)
        item = type(items[0]).__name__ if items else types.typing("Any")
        annotation += f"[tuple[{item}, ...]]" if type(value) is list else f"[Mapping[str, {item}]]"
    if isinstance(value, dict):
        types.standard["collections.abc"].add("Mapping")
    return Variable(name, annotation, literal(value), types.names.doc(constant))
