"""The view of a codec module, which decodes and encodes the types of one model module."""

from ahpgen import ir
from ahpgen.backend.python.syntax import LINE_LENGTH, literal
from ahpgen.targets.python.expressions import Expressions, codec_module_name
from ahpgen.targets.python.imports import import_lines
from ahpgen.targets.python.models import ABSENT
from ahpgen.targets.python.names import Names, is_written_inline


class Codec:
    def __init__(self, source: ir.Declaration, write: Expressions, expression: str = "") -> None:
        """`expression` is the decoder of an enum, alias or union."""
        name, spellings = write.names.types[source.name], [source.name, *source.source_names]
        self.function, self.expression = write.names.functions[source.name], expression
        self.model = "" if is_written_inline(source) else write.model(name, source)
        if isinstance(source, ir.Struct | ir.Enum):
            spellings = [each for each in spellings if each != name]
        elif write.names.protocol.find(name) is None:
            spellings.append(name)
        self.registered_as = ", ".join(filter(None, [self.model, *map(literal, spellings)]))
        """What `decode` knows the type by: its Python object, and each of its names."""
        write.helper("naming.decodes")


class FieldCodec:
    def __init__(self, field: ir.Field, attribute: str, write: Expressions) -> None:
        self.key, self.absent = literal(field.name), ABSENT.get(field.presence)
        self.attribute = None if field.fixed else attribute
        has_null = field.presence is ir.Presence.THREE_STATE
        self.lookup = f"key := {self.key}, UNSET" if has_null else f"key := {self.key}"
        # The template has put an optional one in `value` already.
        fetched, target = "value" if self.absent else f"data[{self.lookup}]", f"model.{attribute}"
        if fixed := field.fixed:
            self.read, self.encode = _check_tag(fixed, fetched, write), literal(fixed.value)
        else:
            self.read = _store(field.type, fetched, target, write)
            self.encode = write.encode(field.type, target)
        write.helper("objects.located")
        write.imports[".._errors"].add("DecodeError")
        if has_null:
            write.imports[".._runtime"].add("UNSET")


class StructCodec(Codec):
    def __init__(self, struct: ir.Struct, write: Expressions) -> None:
        super().__init__(struct, write)
        attributes = write.names.fields(struct.name)
        fields = [FieldCodec(each, attributes[each.name], write) for each in struct.fields]
        self.required = [each for each in fields if not each.absent]
        self.optional = [each for each in fields if each.absent]
        self.has_extras = "unread" if self.optional else f"len(data) > {len(self.required)}"
        """A condition that holds when the fields have not accounted for every key."""
        is_typed = struct.keyed or struct.extra is not ir.Primitive.ANY
        self.extra_decoder = write.decoder(struct.extra) if is_typed else None
        self.key_rules = write.rules(struct.keyed) if struct.keyed else None
        write.helper("registry.encodes")
        write.helper("values.json_object")
        write.helper("writing.stand_in")
        for each in ("new", "read_extras", "with_extras"):
            write.helper(f"objects.{each}")
        if struct.keyed:
            write.helper("patterns.matching_items")

    @property
    def defaults(self) -> list[str]:
        """Statements that mark every optional field absent, as many to a line as fit."""
        lines: list[str] = []
        for each in sorted(self.optional, key=lambda each: each.absent == "UNSET"):
            line = f"model.{each.attribute} = {each.absent}"
            joined = f"{lines[-1].removesuffix(each.absent or '')}{line}" if lines else ""
            if lines and lines[-1].endswith(f" {each.absent}") and _fits(joined, 4):
                lines[-1] = joined
            else:
                lines.append(line)
        return lines


class CodecModule:
    def __init__(self, module: str, names: Names) -> None:
        self.name, types = codec_module_name(module), names.contents[module]
        write = Expressions(names, self.name)
        self.structs = [StructCodec(x, write) for x in types if isinstance(x, ir.Struct)]
        aliases = (each for each in types if isinstance(each, ir.Alias))
        self.aliases = [Codec(each, write, write.decode(each.type, "data")) for each in aliases]
        self.values = [_enum_codec(each, write) for each in types if isinstance(each, ir.Enum)]
        self.imports = import_lines(write.imports)


def _enum_codec(enum: ir.Enum, write: Expressions) -> Codec:
    write.helper("values.Codec")
    model = write.names.types[enum.name]
    if isinstance(enum, ir.Bitset):
        return Codec(enum, write, write.call("values.flags", model))
    return Codec(enum, write, write.call("values.member_of", model, f"is_open={enum.open}"))


def _check_tag(tag: ir.Literal, fetched: str, write: Expressions) -> list[str]:
    if not isinstance(tag.value, str):
        # `!=` would take `1` for `True`.
        return [write.decode(tag, fetched)]
    return [f"if {fetched} != {literal(tag.value)}:", "    " + write.decode(tag, "data[key]")]


def _store(type_: ir.Type, fetched: str, target: str, write: Expressions) -> list[str]:
    if write.simplify(type_) is ir.Primitive.ANY:
        return [f"{target} = {fetched}"]
    usual, called = write.usual_type(type_), f"{target} = {write.decode(type_, fetched)}"
    if usual is None:
        return [called]
    fetch = [] if fetched == "value" else [f"value = {fetched}"]
    if member := write.object_member(type_):
        direct = ["if type(value) is dict:", f"    value = {write.decode(member, 'value')}"]
        other = [f"elif type(value) is not {usual}:", f"    value = {write.decode(type_, 'value')}"]
        return [*fetch, *direct, *other, f"{target} = value"]
    name, tested = ("v", f"v := {fetched}") if fetch else ("value", "value")
    inline = f"{target} = {name} if type({tested}) is {usual} else {write.decode(type_, name)}"
    # Testing in line saves a call, but Black and ruff would wrap it in different ways.
    return [inline if _fits(inline, 8 if fetch else 12) else called]


def _fits(line: str, indent: int) -> bool:
    return indent + len(line) <= LINE_LENGTH and line.isascii()
