"""The view of a struct: a data class, in parts if one constructor cannot take its fields."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ahpgen import ir
from ahpgen.ir import Presence, Primitive
from ahpgen.naming import Scope
from ahpgen.targets.kotlin.expressions import Expressions
from ahpgen.targets.kotlin.names import EXTRAS, NULLS, Names
from ahpgen.targets.kotlin.syntax import literal, string

# A JVM method takes 255 slots. A `Long` fills two, and `copy` adds ten of its own.
_MAX_SLOTS = 240
_FIELDS_PER_PART = 100


@dataclass(slots=True)
class DataClass:
    name: str
    parameters: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    text: str = ""
    """The body of `toString`, where the default one would show a secret."""


@dataclass(slots=True)
class Struct(DataClass):
    label: str = ""
    doc: str = ""
    supertypes: str = ""
    getters: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    kept: str = EXTRAS
    parts: list[DataClass] = field(default_factory=list)


@dataclass(slots=True)
class _Property:
    source: ir.Field
    name: str
    modifiers: str
    """Its doc comment, then `val` or `override val`."""
    type: str
    default: str
    read: str
    write: str


def struct_view(
    struct: ir.Struct, supertypes: str, overrides: Collection[str], spelling: Expressions
) -> Struct:
    """`overrides` holds the keys that a union of this struct declares as a property."""
    names = spelling.names
    view = Struct(
        names.types[struct.name],
        label=string(struct.name),
        doc=names.doc(struct),
        supertypes=supertypes,
    )
    named = names.fields(struct.name)
    properties = []
    for each in struct.fields:
        name, key = named[each.name], string(each.name)
        modifiers = names.doc(each, "    ") + ("override val" if each.name in overrides else "val")
        if each.fixed:
            type_, value = spelling.constant(each.fixed)
            view.getters.append(f"{modifiers} {name}: {type_} get() = {value}")
            view.checks.append(f"fixed({key}, {literal(each.fixed.value)})")
            view.writes.append(f"required({key}, {name})")
        else:
            properties.append(_property(each, name, modifiers, spelling))

    if len(properties) + sum(_is_long(each.source, spelling) for each in properties) <= _MAX_SLOTS:
        _fill(view, properties)
    else:
        _split(view, properties, struct, spelling.names)
    _add_extras(view, struct, spelling)
    return view


def _is_long(source: ir.Field, spelling: Expressions) -> bool:
    return source.required and spelling.spell(spelling.protocol.resolve(source.type)).type == "Long"


def _property(source: ir.Field, name: str, modifiers: str, spelling: Expressions) -> _Property:
    type_, reader = spelling.spell(source.type)
    if source.required:
        default, read, write = "", "required", "required"
    elif spelling.is_nullable(source.type):
        type_ = f"Omittable<{type_}>"
        default, read, write = " = Omittable.Absent", "omittable", "omittable"
    else:
        # A type that holds null as a value of its own, as `JsonElement` does, needs no wrapper.
        type_ += "?"
        read = "optional" if source.presence is Presence.OPTIONAL else "ifPresent"
        default, write = " = null", "optional"
    key = string(source.name)
    read, write = f"{read}({key}, {reader})", f"{write}({key}, {name})"
    return _Property(source, name, modifiers, type_, default, read, write)


def _fill(view: DataClass, properties: Sequence[_Property]) -> None:
    view.parameters += [f"{p.modifiers} {p.name}: {p.type}{p.default}" for p in properties]
    view.reads += [each.read for each in properties]
    view.writes += [each.write for each in properties]
    if any(each.source.sensitive for each in properties):
        shown = [_shown(each.name, each.source.sensitive) for each in properties]
        if isinstance(view, Struct):
            shown.append(_shown(EXTRAS, is_secret=False))
        view.text = f'"{view.name.strip("`")}({", ".join(shown)})"'


def _shown(name: str, is_secret: bool) -> str:
    value = f"{{masked({name})}}" if is_secret else name if name.isalnum() else f"{{{name}}}"
    return f"{name.strip('`')}=${value}"


def _split(view: Struct, properties: list[_Property], struct: ir.Struct, names: Names) -> None:
    scope = Scope(names.fields(struct.name).values())
    for number, start in enumerate(range(0, len(properties), _FIELDS_PER_PART), 1):
        held = properties[start : start + _FIELDS_PER_PART]
        part = DataClass(names.nested(struct, f"part {number}", scope, f"Part{number}"))
        name = scope.claim(f"part{number}", separator="_")
        view.getters += [f"{p.modifiers} {p.name}: {p.type} get() = {name}.{p.name}" for p in held]
        for each in held:
            each.modifiers = "val"
        _fill(part, held)
        default = f" = {part.name}()" if all(each.default for each in held) else ""
        view.parts.append(part)
        view.parameters.append(f"val {name}: {part.name}{default}")
        view.reads.append(f"with({part.name}) {{ buildPart() }}")
        view.writes.append(f"with({name}) {{ writePart() }}")


def _add_extras(view: Struct, struct: ir.Struct, spelling: Expressions) -> None:
    type_, reader = spelling.spell(struct.extra)
    is_typed = struct.extra is not Primitive.ANY
    view.parameters.append(f"val {EXTRAS}: Map<String, {type_}> = emptyMap()")
    view.reads.append(f"extras({reader if is_typed else ''})")
    # A typed map has no room for the nulls that came in optional fields.
    if is_typed and any(each.presence is Presence.OPTIONAL for each in struct.fields):
        view.parameters.append(f"val {NULLS}: Set<String> = emptySet()")
        view.reads.append("nulls()")
        view.kept += f", {NULLS}"
