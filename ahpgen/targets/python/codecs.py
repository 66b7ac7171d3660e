"""The views of the codec modules: one per model module, and one that dispatches every union."""

from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.unions import fallbacks, required_keys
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
            view.aliases.append(
                ValueCodec(function, registered_as, write.decode(each.type, "data"))
            )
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


class _UnionDecoder:
    def __init__(self, union: ir.Union, names: Names, write: Expressions) -> None:
        self._union = union
        self._names = names
        self._write = write

    def expression(self) -> str:
        routes = self._union.routes
        if len(routes) == 1:
            return self._route(*routes[0])
        branches = (f"{literal(kind.value)}: {self._route(kind, each)}" for kind, each in routes)
        return self._call("by_json_type", "{" + ", ".join(branches) + "}")

    def _call(self, helper: str, *arguments: str) -> str:
        return f"{self._write.helper('unions', helper)}({', '.join(arguments)})"

    def _route(self, kind: ir.Kind, dispatch: ir.Dispatch) -> str:
        route = self._dispatch(dispatch)
        if kind is not ir.Kind.OBJECT or not self._union.outlines:
            return route
        outlines = (
            tuple_of(
                [self._write.decoder(each.member), literal([*each.keys]), literal([*each.most])]
            )
            for each in self._union.outlines
        )
        return self._call("by_keys", *outlines, f"several={route}", self._unknown())

    def _unknown(self) -> str:
        variant = self._names.unknown_variants[self._union.name]
        return f"unknown={self._write.model(variant, self._union)}"

    def _dispatch(self, dispatch: ir.Dispatch) -> str:
        match dispatch:
            case ir.Pick(member):
                return self._write.decoder(member)
            case ir.BestFit(members):
                keys = (literal(required_keys(self._names.protocol, each)) for each in members)
                pairs = zip(map(self._write.decoder, members), keys, strict=True)
                return self._call("best_fit", *(tuple_of([*pair]) for pair in pairs))
            case ir.Switch():
                return self._switch(dispatch)
            case _:
                assert_never(dispatch)

    def _switch(self, switch: ir.Switch) -> str:
        cases = (tuple_of([literal(tag.value), self._dispatch(to)]) for tag, to in switch.cases)
        arguments = [literal(switch.key), *cases]
        arguments += (f"{name}={self._dispatch(to)}" for name, to in fallbacks(switch))
        if switch.unknown_kinds:
            tag_types = [name for kind in switch.unknown_kinds for name in _TAG_TYPES[kind]]
            arguments += (self._unknown(), f"unknown_tags={tuple_of(tag_types)}")
        return self._call("by_tag", *arguments)
