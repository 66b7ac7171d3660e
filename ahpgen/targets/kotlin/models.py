"""The views of structs, enums and aliases."""

from collections.abc import Iterator, Sequence

from ahpgen import ir
from ahpgen.backend.language import primitive_of
from ahpgen.backend.secrets import holds_undeclared_keys
from ahpgen.backend.views import View
from ahpgen.naming import Scope
from ahpgen.targets.kotlin.classes import BASE, Classes
from ahpgen.targets.kotlin.names import EXTRAS, NULLS
from ahpgen.targets.kotlin.syntax import list_of, literal, string

# A JVM method takes 255 slots. A `Long` fills two, and `copy` adds ten of its own.
_MAX_SLOTS = 240
_FIELDS_PER_PART = 100
# An `enum class` makes all of its entries in one JVM method, which holds 64 KB of code.
_MAX_ENTRIES = 2000


class _Property:
    def __init__(self, field: ir.Field, name: str, modifiers: str, names: Classes) -> None:
        """`modifiers` are its doc comment, then `val` or `override val`."""
        self.name = name
        self.modifiers = modifiers
        self.mask = ""
        """The function that hides its secrets from `toString`, if it may hold any."""
        if field.sensitive:
            self.mask = "masked"
        elif holds_undeclared_keys(names.protocol, field.type):
            self.mask = "withoutSecrets"
        type_, reader = names.spell(field.type)
        if field.required:
            self.default = ""
            read = write = "required"
        elif names.is_omittable(field):
            type_ = f"Omittable<{type_}>"
            self.default = " = Omittable.Absent"
            read = write = "omittable"
        else:
            # A type that holds null as a value of its own, as `JsonElement` does, needs no wrapper.
            type_ = f"{type_}?"
            self.default = " = null"
            read = "optional" if field.presence is ir.Presence.OPTIONAL else "ifPresent"
            write = "optional"
        if field.implied_tag:
            _, tag = names.constant(field.implied_tag)
            self.default = f" = Omittable.Present({tag})" if read == "omittable" else f" = {tag}"
        is_long = field.required and names.spell(names.protocol.resolve(field.type))[0] == "Long"
        self.slots = 2 if is_long else 1
        self.typed = f"{name}: {type_}"
        self.read = f"{read}({string(field.name)}, {reader})"
        self.write = f"{write}({string(field.name)}, {name})"


class DataClass:
    def __init__(self, name: str, held: Sequence[_Property], modifiers: str = "") -> None:
        self.name = name
        self.parameters = [f"{modifiers or p.modifiers} {p.typed}{p.default}" for p in held]
        self.reads = [each.read for each in held]
        self.writes = [each.write for each in held]
        shown = [_shown(each.name, each.mask) for each in held]
        if not modifiers:
            shown.append(_shown(EXTRAS, "withoutSecrets"))
        self.text = f'"{name.strip("`")}({", ".join(shown)})"'
        """The body of `toString`, since the default one would show secrets."""


def _shown(name: str, mask: str) -> str:
    label = name.strip("`")
    if mask:
        return f"{label}=${{{mask}({name})}}"
    return f"{label}=${name}" if name.isalnum() else f"{label}=${{{name}}}"


class Struct(DataClass):
    """A data class, in parts if one constructor cannot take its fields."""

    def __init__(self, struct: ir.Struct, names: Classes) -> None:
        self.shape = "struct"
        self.label = string(struct.name)
        self.doc = names.doc(struct)
        self.supertypes = names.supertypes(struct.name)
        self.kept = EXTRAS
        self.getters = []
        self.checks = []
        tags = []
        held = []
        for each, name in zip(struct.fields, names.fields(struct.name).values(), strict=True):
            is_override = (struct.name, each.name) in names.overrides
            key = string(each.name)
            modifiers = names.doc(each, "    ") + ("override val" if is_override else "val")
            if each.fixed:
                type_, value = names.constant(each.fixed)
                self.getters.append(f"{modifiers} {name}: {type_} get() = {value}")
                self.checks.append(f"fixed({key}, {literal(each.fixed.value)})")
                tags.append(f"required({key}, {name})")
            else:
                held.append(_Property(each, name, modifiers, names))
        fits = sum(each.slots for each in held) <= _MAX_SLOTS
        super().__init__(names.types[struct.name], held if fits else ())
        self.writes[:0] = tags
        self.parts = [] if fits else [*self._split(held, struct, names)]
        if self.parts:
            self.text = ""  # The default prints each part, and a part masks its own fields.

        type_, reader = names.spell(struct.extra)
        is_typed = struct.extra is not ir.Primitive.ANY
        self.parameters.append(f"val {EXTRAS}: Map<String, {type_}> = emptyMap()")
        self.reads.append(f"extras({reader if is_typed else ''})")
        # A typed map has no room for the nulls that came in optional fields.
        if is_typed and any(each.presence is ir.Presence.OPTIONAL for each in struct.fields):
            self.parameters.append(f"val {NULLS}: Set<String> = emptySet()")
            self.reads.append("nulls()")
            self.kept += f", {NULLS}"

    def _split(self, every: list[_Property], of: ir.Struct, names: Classes) -> Iterator[DataClass]:
        scope = Scope(names.fields(of.name).values())
        for number, start in enumerate(range(0, len(every), _FIELDS_PER_PART), 1):
            held = every[start : start + _FIELDS_PER_PART]
            part = names.nested(of, f"part {number}", scope, f"Part{number}")
            name = scope.claim(f"part{number}", separator="_")
            self.getters += [f"{p.modifiers} {p.typed} get() = {name}.{p.name}" for p in held]
            default = f" = {part}()" if all(each.default for each in held) else ""
            self.parameters.append(f"val {name}: {part}{default}")
            self.reads.append(f"with({part}) {{ buildPart() }}")
            self.writes.append(f"with({name}) {{ writePart() }}")
            yield DataClass(part, held, "val")


class Enum(View):
    def __init__(self, enum: ir.Enum, names: Classes) -> None:
        super().__init__(enum, names)
        self.label = string(enum.name)
        self.open = isinstance(enum, ir.Bitset) or enum.open
        self.base = "String" if isinstance(enum, ir.StringEnum) else "Long"
        self.reader = f"Read.{self.base.lower()}"
        self.members = [*names.member_rows(enum, " " * 8)]
        self.entries = list_of([each.name for each in self.members if not each.same_as], self.name)
        self.shape = "bitset" if isinstance(enum, ir.Bitset) else "enum"
        if not self.open and len(enum.members) <= _MAX_ENTRIES:
            rows = zip(self.members, names.member_rows(enum), strict=True)
            self.shape = "closed enum"
            self.members = [m if m.same_as else top for m, top in rows]


class Alias(View):
    """A `typealias` cannot mention itself, so such an alias is a class around its value."""

    def __init__(self, alias: ir.Alias, names: Classes) -> None:
        super().__init__(alias, names)
        self.shape = "holder"
        self.type, self.reader = names.spell(alias.type)
        self.label = string(alias.name)
        self.supertype = BASE
        self.property = "value"
        self.getters: list[str] = []
        if alias.name not in names.recursion.aliases:
            self.shape = "exact alias" if _library_alters(alias.type) else "alias"
            self.serializer = names.note(alias, "serializer", names.serializers[alias.name])


def _library_alters(type_: ir.Type) -> bool:
    """The library's own serializers round raw JSON and a `Double`, and make a `Pair` an object."""
    if isinstance(type_, ir.Literal):
        return primitive_of(type_.value) is ir.Primitive.NUMBER
    if isinstance(type_, ir.TupleOf) or type_ in (ir.Primitive.ANY, ir.Primitive.OBJECT):
        return True
    return any(map(_library_alters, ir.inner_types(type_)))
