"""The views of structs, enums, aliases and tuples."""

from ahpgen import ir
from ahpgen.backend.secrets import holds_undeclared_keys
from ahpgen.backend.views import View, tuple_parts
from ahpgen.targets.swift import syntax
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import INDENT, listed

_FORMS = {
    "required": ("{}", ""),
    "optional": ("{}?", " = nil"),
    "threeState": ("ThreeState<{}>", " = .absent"),
    "rest": ("[{}]", " = []"),
}
"""The type and the default of a property, by the method that reads it."""


class Property:
    def __init__(self, name: str, method: str, type_: str) -> None:
        form, default = _FORMS[method]
        self.name, self.declaration = name, f"public var {name}: {form.format(type_)}"
        self.parameter = f"{name}: {form.format(type_)}{default}"
        self.read = self.write = self.doc = ""
        self.masked = ""
        """What a log shows in its place, if it may hold a secret."""


class Struct(View):
    def __init__(self, struct: ir.Struct, names: Names) -> None:
        super().__init__(struct, names)
        tags = [_field(struct, each, names) for each in struct.tags]
        self.stored = [_field(struct, each, names) for each in struct.stored]
        self.kind, self.fields = "struct", tags + self.stored
        self.parameters = listed([each.parameter for each in self.stored])
        is_typed = struct.extra is not ir.Primitive.ANY
        self.has_secrets = is_typed or any(each.masked for each in self.stored)
        self.typed_extras = names.spell(ir.MapOf(struct.extra)) if is_typed else None
        self.extras_rule = names.rule(struct.extra) or ""


def _field(owner: ir.Struct, field: ir.Field, names: Names) -> Property:
    name, key, type_ = names.fields(owner.name)[field.name], syntax.string(field.name), field.type
    method = "required" if field.required else "optional"
    if field.presence is ir.Presence.THREE_STATE and not field.forbidden:
        resolved = names.protocol.resolve(type_)
        method, type_ = "threeState", resolved.inner if isinstance(resolved, ir.Nullable) else type_
    made = Property(name, method, names.spell(type_))
    made.doc = names.doc(field, INDENT)
    if field.sensitive:
        made.masked = '"***"'
    elif holds_undeclared_keys(names.protocol, field.type):
        made.masked = f"withoutSecrets(self.{name} as Any)"
    if fixed := field.fixed:
        value = f".{member}" if (member := names.member(fixed)) else syntax.scalar(fixed.value)
        made.declaration += f" {{ {value} }}"
        made.write = f"fields.fixed({key}, {syntax.json(fixed.value)})"
        made.parameter, made.read = "", f"try {made.write}"
        return made
    if names.recursion.needs_indirection(owner.name, type_):
        made.declaration = f"@Indirect {made.declaration}"
    read = "forbidden" if field.forbidden else method
    made.read = f"self.{name} = try fields.{read}({names.with_rule(key, type_)})"
    made.write = f"fields.{method}({key}, self.{name})"
    return made


class Enum(View):
    def __init__(self, enum: ir.Enum, names: Names) -> None:
        super().__init__(enum, names)
        self.members = [*names.member_rows(enum)]
        self.known = listed([f".{each.name}" for each in self.members if not each.same_as])
        self.kind, self.raw_type = "flags", "UInt64"
        if not isinstance(enum, ir.Bitset):
            self.raw_type = "String" if isinstance(enum, ir.StringEnum) else "Int64"
            # Swift gives no raw type to an enum without cases.
            closed = "closed enum" if enum.members else "empty enum"
            self.kind = "open enum" if enum.open else closed


class Alias(View):
    """A `typealias` can neither contain itself nor check more than the type that it names."""

    def __init__(self, alias: ir.Alias, names: Names) -> None:
        super().__init__(alias, names)
        is_wrapped = names.rule(alias.type) or alias.name in names.recursion.aliases
        self.kind, self.type = "wrapper" if is_wrapped else "alias", names.spell(alias.type)
        self.read_arguments = names.with_rule("json", alias.type)


class Tuple:
    def __init__(self, shape: ir.TupleOf, name: str, names: Names) -> None:
        self.kind, self.name, self.fields, values = "tuple", name, [], []
        for index, (role, type_) in enumerate(tuple_parts(shape)):
            label = "rest" if role == "rest" else f"item{index}"
            self.fields.append(item := Property(label, role, names.spell(type_)))
            item.read = f"{label}: try items.{role}({names.rule(type_) or ''})"
            values.append(f"{label}._json" if role == "required" else f"{label}.map {{ $0._json }}")
        self.parameters = listed([each.parameter for each in self.fields])
        self.counts = f"{shape.required}...{'Int.max' if shape.rest else len(shape.items)}"
        self.arguments = listed([each.read for each in self.fields], INDENT * 2)
        rest = ", rest: rest" if shape.rest else ""
        self.json_arguments = f"[{', '.join(values[: len(shape.items)])}]{rest}"
