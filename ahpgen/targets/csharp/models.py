"""The views of objects, enums and aliases: each a C# type and its converter."""

from ahpgen import ir
from ahpgen.backend.views import View
from ahpgen.naming import Scope
from ahpgen.targets.csharp.names import Names, must_be_set
from ahpgen.targets.csharp.syntax import INDENT, literal


class TypeView(View):
    shape: str
    base: str
    """What follows the converter's name in its declaration."""
    takes_null = False

    def __init__(self, source: ir.Declaration, names: Names) -> None:
        super().__init__(source, names)
        self.converter = names.converters[source.name]

    def delegate(self, converter: str) -> None:
        self.base = f"() : DelegatingConverter<{self.name}>(\n{INDENT}{converter})"


class FieldView:
    def __init__(self, field: ir.Field, name: str, names: Names) -> None:
        self.name = name
        self.doc = names.doc(field, INDENT)
        key = literal(field.name)
        type_ = names.spell(field.type)
        if fixed := field.fixed:
            self.declaration = f"{type_.text} {name} => {names.value(fixed)};"
            self.read = f"r.Tag({key}, {literal(fixed.value)})"
            self.write = f"w.Tag({key}, {literal(fixed.value)})"
            return
        null_option = ""
        if field.required:
            method = "Required"
            text = f"required {type_.text}" if must_be_set(field) else type_.text
        elif names.is_nullable(field.type):
            method = "ThreeState"
            text = f"Optional<{type_.text}>"
        else:
            method = "OptionalValue" if type_.is_struct else "Optional"
            text = f"{type_.text}?"
            # Such a type has a null of its own, as JsonElement does, so C#'s null can mean absent.
            if field.presence is ir.Presence.THREE_STATE:
                null_option = ", nullIsValue: true"
        secret_option = ", secret: true" if field.sensitive else ""
        self.declaration = f"{text} {name} {{ get; set; }}"
        if field.implied_tag:
            self.declaration += f" = {names.value(field.implied_tag)};"
        self.read = f"{name} = r.{method}({key}, {type_.converter}{null_option})"
        self.write = f"w.{method}({key}, value.{name}, {type_.converter}{secret_option})"


class ObjectView(TypeView):
    def __init__(self, struct: ir.Struct, names: Names) -> None:
        super().__init__(struct, names)
        self.shape = "object"
        self.extra = names.spell(struct.extra)
        labels = names.fields(struct.name)
        self.base = f" : ObjectConverter<{self.name}, {self.extra.text}>"
        self.tags = [FieldView(each, labels[each.name], names) for each in struct.tags]
        self.properties = [FieldView(each, labels[each.name], names) for each in struct.stored]


class EnumView(TypeView):
    def __init__(self, enum: ir.Enum, names: Names) -> None:
        super().__init__(enum, names)
        name = self.name
        rows = [*names.member_rows(enum)]
        values = [each.value for each in rows if not each.same_as]
        self.shape = "enum"
        self.declaration = f"public enum {name}"
        self.members = rows
        self.is_known = "Value is " + f"\n{INDENT * 2}or ".join(values) if values else "false"
        scope = Scope([name, *(each.name for each in rows)])
        self.known = scope.claim("Known", "KnownMember")
        self.known_type = scope.claim("KnownValue", "KnownValues")
        if isinstance(enum, ir.StringEnum) and enum.open:
            self.shape = "open enum"
            casts = "v => new(v), m => m.Value, m => m.IsKnown"
            self.delegate(f"Wire.Enumeration<{name}, string>(Wire.String, {casts})")
        elif isinstance(enum, ir.StringEnum):
            places = {value: str(place) for place, value in enumerate(values)}
            marked = ((m, f"{m.doc}{INDENT}[EnumMember(Value = {m.value})]\n") for m in rows)
            self.members = [m._replace(doc=doc, value=places[m.value]) for m, doc in marked]
            arguments = [f"v => ({name})v", "m => (int)m", *values]
            self.delegate(f"Wire.ClosedEnum({', '.join(arguments)})")
        else:
            self.members = [each._replace(value=each.value.removesuffix("L")) for each in rows]
            casts = f"v => ({name})v, m => (long)m"
            if isinstance(enum, ir.Bitset):
                base = "uint" if all(int(each.value) < 2**32 for each in enum.members) else "long"
                self.declaration = f"[Flags]\n{self.declaration} : {base}"
                self.delegate(f"Wire.Flags({casts}, {base}.MaxValue)")
            else:
                self.declaration += " : long"
                raw = "Wire.PlainInt64" + ("" if enum.open else f".Only({', '.join(values)})")
                self.delegate(f"Wire.Enumeration({raw}, {casts}, Wire.IsDefined)")


class AliasView(TypeView):
    def __init__(self, alias: ir.Alias, names: Names) -> None:
        super().__init__(alias, names)
        self.inner = names.spell(alias.type)
        self.takes_null = ir.Kind.NULL in names.protocol.kinds(alias.type)
        self.shape = "wrapper"
        self.base = f" : WireConverter<{self.name}>"
        if not self.name:
            self.shape = "alias"
            self.name = self.inner.text
            self.delegate(self.inner.converter)
