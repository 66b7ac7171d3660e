"""The views of the codec modules: one per model module, and one that dispatches every union."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.unions import required_keys
from ahpgen.backend.views import Cases, Router
from ahpgen.ir import Kind, Presence, Primitive
from ahpgen.targets.python.expressions import DISPATCH, Expressions, codec_module_name
from ahpgen.targets.python.names import Names, is_written_inline
from ahpgen.targets.python.syntax import LINE_LENGTH, literal, tuple_of

_TAG_TYPES = {Kind.STRING: ["str"], Kind.NUMBER: ["int", "float"]}
_ABSENT = {Presence.OPTIONAL: "None", Presence.THREE_STATE: "UNSET"}


class FieldCodec(NamedTuple):
    key: str
    """The wire key as a literal."""
    attribute: str | None
    """`None` for a tag, which the class holds."""
    absent: str | None
    """What stands for a missing key, or `None` where the key is required."""
    lookup: str
    """The arguments of `data.get`."""
    read: list[str]
    """The statements that check and store the value. An optional one is in `value` already."""
    encode: str


class StructCodec(NamedTuple):
    function: str
    model: str
    registered_as: str
    required: list[FieldCodec]
    optional: list[FieldCodec]
    extra_decoder: str | None
    key_rules: str | None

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

    @property
    def has_extras(self) -> str:
        """A condition that holds when the fields have not accounted for every key."""
        return "unread" if self.optional else f"len(data) > {len(self.required)}"


class ValueCodec(NamedTuple):
    """The decoder of an enum, alias or union."""

    function: str
    registered_as: str
    expression: str


@dataclass(slots=True)
class CodecModule:
    name: str
    imports: list[str] = field(default_factory=list)
    structs: list[StructCodec] = field(default_factory=list)
    aliases: list[ValueCodec] = field(default_factory=list)
    values: list[ValueCodec] = field(default_factory=list)


def codec_module(module: str, names: Names) -> CodecModule | None:
    view = CodecModule(codec_module_name(module))
    write = Expressions(names, view.name)
    for each in names.contents[module]:
        if isinstance(each, ir.Union | ir.Constant):
            continue
        function = names.functions[each.name]
        model = write.model(names.types[each.name], each)
        registered_as = _registration(each, model, names)
        if isinstance(each, ir.Struct):
            view.structs.append(_struct_codec(each, model, registered_as, names, write))
        elif isinstance(each, ir.Alias):
            decoded = write.decode(each.type, "data")
            view.aliases.append(ValueCodec(function, registered_as, decoded))
        elif isinstance(each, ir.Bitset):
            decoder = f"{write.helper('values', 'flags')}({model})"
            view.values.append(ValueCodec(function, registered_as, decoder))
        else:
            decoder = f"{write.helper('values', 'member_of')}({model}, is_open={each.open})"
            view.values.append(ValueCodec(function, registered_as, decoder))
    if not (view.structs or view.aliases or view.values):
        return None
    write.helper("naming", "decodes")
    if view.values:
        write.helper("values", "Codec")
    view.imports = write.import_lines()
    return view


def _registration(declaration: ir.Declaration, model: str | None, names: Names) -> str:
    """What `decode` knows a type by: its Python object, and each of its names."""
    spellings = [declaration.name, *declaration.source_names]
    python_name = names.types[declaration.name]
    if isinstance(declaration, ir.Struct | ir.Enum):
        spellings = [each for each in spellings if each != python_name]
    elif names.protocol.find(python_name) is None:
        spellings.append(python_name)
    return ", ".join([*filter(None, [model]), *map(literal, spellings)])


def _struct_codec(
    struct: ir.Struct, model: str, registered_as: str, names: Names, write: Expressions
) -> StructCodec:
    attributes = names.fields(struct.name)
    fields = [_field_codec(each, attributes[each.name], write) for each in struct.fields]
    write.helper("registry", "encodes")
    write.helper("values", "json_object")
    write.helper("writing", "stand_in")
    for helper in ("new", "read_extras", "with_extras", *(["located"] if fields else [])):
        write.helper("objects", helper)
    if fields:
        write.imports[".._runtime"].add("DecodeError")
    if any(each.presence is Presence.THREE_STATE for each in struct.fields):
        write.imports[".._runtime"].add("UNSET")
    if struct.keyed:
        write.helper("patterns", "matching_items")
    is_typed = struct.keyed or struct.extra is not Primitive.ANY
    return StructCodec(
        function=names.functions[struct.name],
        model=model,
        registered_as=registered_as,
        required=[each for each in fields if not each.absent],
        optional=[each for each in fields if each.absent],
        extra_decoder=write.decoder(struct.extra) if is_typed else None,
        key_rules=write.rules(struct.keyed) if struct.keyed else None,
    )


def _field_codec(source: ir.Field, attribute: str, write: Expressions) -> FieldCodec:
    key, fixed, absent = literal(source.name), source.fixed, _ABSENT.get(source.presence)
    fetched = "value" if absent else f"data[key := {key}]"
    if fixed:
        read = _check_tag(fixed, fetched, write)
    else:
        read = _store(source.type, fetched, f"model.{attribute}", write)
    return FieldCodec(
        key=key,
        attribute=None if fixed else attribute,
        absent=absent,
        lookup=f"key := {key}, UNSET" if absent == "UNSET" else f"key := {key}",
        read=read,
        encode=literal(fixed.value) if fixed else write.encode(source.type, f"model.{attribute}"),
    )


def _check_tag(tag: ir.Literal, fetched: str, write: Expressions) -> list[str]:
    if not isinstance(tag.value, str):
        # `!=` would take `1` for `True`.
        return [write.decode(tag, fetched)]
    return [f"if {fetched} != {literal(tag.value)}:", "    " + write.decode(tag, "data[key]")]


def _store(type_: ir.Type, fetched: str, target: str, write: Expressions) -> list[str]:
    if write.simplify(type_) is Primitive.ANY:
        return [f"{target} = {fetched}"]
    usual, called = write.usual_type(type_), f"{target} = {write.decode(type_, fetched)}"
    if usual is None:
        return [called]
    fetch = [] if fetched == "value" else [f"value = {fetched}"]
    decoded = write.decode(type_, "value")
    guarded = [f"if type(value) is not {usual}:", f"    value = {decoded}"]
    if member := write.object_member(type_):
        direct = ["if type(value) is dict:", f"    value = {write.decode(member, 'value')}"]
        return [*fetch, *direct, f"el{guarded[0]}", guarded[1], f"{target} = value"]
    name, tested = ("v", f"v := {fetched}") if fetch else ("value", "value")
    inline = f"{target} = {name} if type({tested}) is {usual} else {write.decode(type_, name)}"
    # Testing in line saves a call, but Black and ruff would wrap it in different ways.
    return [inline if _fits(inline, 8 if fetch else 12) else called]


def _fits(line: str, indent: int) -> bool:
    return indent + len(line) <= LINE_LENGTH and line.isascii()


def dispatch_module(names: Names) -> CodecModule:
    view = CodecModule(DISPATCH)
    write = Expressions(names, DISPATCH)
    written: set[str] = set()

    def add(union: ir.Union) -> None:
        written.add(union.name)
        for member in union.members:
            nested = names.protocol.declaration(member)
            if isinstance(nested, ir.Union) and nested.name not in written:
                add(nested)
        model = None if is_written_inline(union) else write.model(names.types[union.name], union)
        write.helper("naming", "decodes")
        write.helper("values", "Codec")
        expression = _UnionDecoder(union, names, write).expression()
        function = names.functions[union.name]
        view.values.append(ValueCodec(function, _registration(union, model, names), expression))

    for each in names.protocol.types.values():
        if isinstance(each, ir.Union) and each.name not in written:
            add(each)
    view.imports = write.import_lines()
    return view


class _UnionDecoder(Router):
    def __init__(self, union: ir.Union, names: Names, write: Expressions) -> None:
        self._union, self._names, self._write = union, names, write
        reached = (member for _, to in union.routes for member in ir.members_of(to))
        self.picks = {member: write.decoder(member) for member in reached}

    def expression(self) -> str:
        routes = self.routes(self._union)
        if len(routes) == 1:
            return next(iter(routes.values()))
        branches = (f"{literal(kind.value)}: {route}" for kind, route in routes.items())
        return self._call("by_json_type", "{" + ", ".join(branches) + "}")

    def best_fit(self, members: Sequence[ir.Type]) -> str:
        keys = {each: literal(required_keys(self._names.protocol, each)) for each in members}
        return self._call("best_fit", *(f"({self.picks[each]}, {keys[each]})" for each in members))

    def by_tag(self, switch: ir.Switch, cases: Cases, others: Mapping[str, str]) -> str:
        arguments = [literal(switch.key), *(f"({literal(tag)}, {to})" for tag, to in cases)]
        arguments += (f"{name}={to}" for name, to in others.items())
        if switch.unknown_kinds:
            tag_types = [name for kind in switch.unknown_kinds for name in _TAG_TYPES[kind]]
            arguments += (self._unknown(), f"unknown_tags={tuple_of(tag_types)}")
        return self._call("by_tag", *arguments)

    def by_keys(self, outlines: Sequence[ir.Outline], several: str) -> str:
        decoder = self._write.decoder
        rows = (f"({decoder(x.member)}, {literal(x.keys)}, {literal(x.most)})" for x in outlines)
        return self._call("by_keys", *rows, f"several={several}", self._unknown())

    def _call(self, helper: str, *arguments: str) -> str:
        return f"{self._write.helper('unions', helper)}({', '.join(arguments)})"

    def _unknown(self) -> str:
        variant = self._names.unknown_variants[self._union.name]
        return f"unknown={self._write.model(variant, self._union)}"
