"""The views of structs, enums, aliases and tuples."""

from ahpgen import ir
from ahpgen.backend.secrets import holds_typed_map, holds_undeclared_keys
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
    def __init__(self, name: str, method: str, type_: str, start: str | None = None) -> None:
        """`start` is the value that it has unless the caller gives one."""
        form, default = _FORMS[method]
        if start is not None:
            default = f" = .value({start})" if method == "threeState" else f" = {start}"
        self.name = name
        self.declaration = f"public var {name}: {form.format(type_)}"
        self.parameter = f"{name}: {form.format(type_)}{default}"
        self.read = self.write = self.doc = ""
        self.masked = ""
        """What a log shows in its place, if it may hold a secret."""


class Struct(View):
    def __init__(self, struct: ir.Struct, names: Names) -> None:
        super().__init__(struct, names)
        tags = [_field(struct, each, names) for each in struct.tags]
        self.stored = [_field(struct, each, names) for each in struct.stored]
        self.kind = "struct"
        self.fields = tags + self.stored
        self.parameters = listed([each.parameter for each in self.stored])
        is_typed = struct.extra is not ir.Primitive.ANY
        self.has_secrets = is_typed or any(each.masked for each in self.stored)
        self.typed_extras = names.spell(ir.MapOf(struct.extra)) if is_typed else None
        self.extras_rule = names.rule(struct.extra) or ""


def is_three_state(field: ir.Field) -> bool:
    return field.presence is ir.Presence.THREE_STATE and not field.forbidden


def _field(owner: ir.Struct, field: ir.Field, names: Names) -> Property:
    name = names.fields(owner.name)[field.name]
    key = syntax.string(field.name)
    type_ = field.type
    method = "required" if field.required else "optional"
    if is_three_state(field):
        method = "threeState"
        if isinstance(resolved := names.protocol.resolve(type_), ir.Nullable):
            type_ = resolved.inner
    start = _tag_as(type_, field.implied_tag, names) if field.implied_tag else None
    made = Property(name, method, names.spell(type_), start)
    made.doc = names.doc(field, INDENT)
    if field.sensitive:
        made.masked = '"***"'
    elif holds_undeclared_keys(names.protocol, field.type):
        made.masked = f"withoutSecrets(self.{name} as Any)"
    if fixed := field.fixed:
        value = f".{member}" if (member := names.member(fixed)) else syntax.scalar(fixed.value)
        made.declaration += f" {{ {value} }}"
        made.write = f"fields.fixed({key}, {syntax.json(fixed.value)})"
        made.parameter = ""
        made.read = f"try {made.write}"
        return made
    if names.recursion.needs_indirection(owner.name, type_):
        made.declaration = f"@Indirect {made.declaration}"
    read = "forbidden" if field.forbidden else method
    made.read = f"self.{name} = try fields.{read}({names.with_rule(key, type_)})"
    made.write = f"fields.{method}({key}, self.{name})"
    return made


def _tag_as(type_: ir.Type, tag: ir.Literal, names: Names) -> str:
    """An implied tag as a value of its field's type."""
    if isinstance(type_, ir.Nullable):
        return _tag_as(type_.inner, tag, names)
    if isinstance(type_, ir.Ref) and isinstance(
        alias := names.protocol.types[type_.name], ir.Alias
    ):
        value = _tag_as(alias.type, tag, names)
        return f"{names.types[alias.name]}({value})" if names.is_wrapper(alias) else value
    return f"{names.types[tag.enum]}.{names.member(tag)}" if tag.enum else syntax.scalar(tag.value)


class Enum(View):
    def __init__(self, enum: ir.Enum, names: Names) -> None:
        super().__init__(enum, names)
        self.members = [*names.member_rows(enum)]
        self.known = listed([f".{each.name}" for each in self.members if not each.same_as])
        self.kind = "flags"
        self.raw_type = "UInt64"
        if not isinstance(enum, ir.Bitset):
            self.raw_type = "String" if isinstance(enum, ir.StringEnum) else "Int64"
            # Swift gives no raw type to an enum without cases.
            closed = "closed enum" if enum.members else "empty enum"
            self.kind = "open enum" if enum.open else closed


class Alias(View):
    def __init__(self, alias: ir.Alias, names: Names) -> None:
        super().__init__(alias, names)
        self.kind = "wrapper" if names.is_wrapper(alias) else "alias"
        self.type = names.spell(alias.type)
        self.read_arguments = names.with_rule("json", alias.type)
        self.has_secrets = holds_typed_map(names.protocol, alias.type)


class Tuple:
    def __init__(self, shape: ir.TupleOf, name: str, names: Names) -> None:
        self.kind = "tuple"
        self.name = name
        self.has_secrets = holds_typed_map(names.protocol, shape)
        self.fields = []
        values = []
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
