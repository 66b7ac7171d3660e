"""The views of the codec modules: one per model module, and one that dispatches every union."""

from dataclasses import dataclass, field

from ahpgen import ir
from ahpgen.ir import Kind, Presence, Primitive
from ahpgen.targets.python.annotations import is_written_inline
from ahpgen.targets.python.expressions import DISPATCH, Expressions, codec_module_name
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.syntax import literal, tuple_of

_TAG_TYPES = {Kind.STRING: ["str"], Kind.NUMBER: ["int", "float"]}


@dataclass(frozen=True, slots=True)
class FieldCodec:
    key: str
    """The wire key as a literal."""
    attribute: str | None
    """`None` for a tag, which the class holds."""
    presence: str
    guard: str | None
    decode: str | None
    encode: str


@dataclass(frozen=True, slots=True)
class StructCodec:
    function: str
    model: str
    registered_as: str
    fields: list[FieldCodec]
    required: list[FieldCodec]
    optional: list[FieldCodec]
    extra_decoder: str | None


@dataclass(frozen=True, slots=True)
class ValueCodec:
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
    for each in names.declared_in[module]:
        if isinstance(each, ir.Union):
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
    write.helper("registry", "decodes")
    if view.values:
        write.helper("values", "Codec")
    view.imports = write.import_lines()
    return view


def _registration(declaration: ir.Declaration, model: str | None, names: Names) -> str:
    """What `decode` knows a type by: its Python object, and each of its names."""
    spellings = [declaration.name, *declaration.source_names]
    python_name = names.types[declaration.name]
    if names.protocol.find(python_name) is None:
        spellings.append(python_name)
    return ", ".join([*filter(None, [model]), *map(literal, spellings)])


def _struct_codec(
    struct: ir.Struct, model: str, registered_as: str, names: Names, write: Expressions
) -> StructCodec:
    attributes = names.attributes(struct)
    fields = [_field_codec(each, attributes[each.name], write) for each in struct.fields]
    write.helper("registry", "encodes")
    write.helper("values", "json_object")
    for helper in ("new", "read_extras", "write_extras", *(["located"] if fields else [])):
        write.helper("objects", helper)
    if fields:
        write.imports[".._runtime"].add("DecodeError")
    if any(each.presence is Presence.THREE_STATE for each in struct.fields):
        write.imports[".._runtime"].add("UNSET")
    return StructCodec(
        function=names.functions[struct.name],
        model=model,
        registered_as=registered_as,
        fields=fields,
        required=[each for each in fields if each.presence == Presence.REQUIRED],
        optional=[each for each in fields if each.presence != Presence.REQUIRED],
        extra_decoder=None if struct.extra is Primitive.ANY else write.decoder(struct.extra),
    )


def _field_codec(source: ir.Field, attribute: str, write: Expressions) -> FieldCodec:
    takes_anything = write.simplify(source.type) is Primitive.ANY
    fixed = source.fixed
    return FieldCodec(
        key=literal(source.name),
        attribute=None if fixed else attribute,
        presence=source.presence.value,
        guard=write.guard(source.type, "value"),
        decode=None if takes_anything else write.decode(source.type, "value"),
        encode=literal(fixed.value) if fixed else write.encode(source.type, f"model.{attribute}"),
    )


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
        write.helper("registry", "decodes")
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
            return self._dispatch(routes[0][1])
        branches = (f"{literal(kind.value)}: {self._dispatch(each)}" for kind, each in routes)
        return self._call("by_json_type", "{" + ", ".join(branches) + "}")

    def _call(self, helper: str, *arguments: str) -> str:
        return f"{self._write.helper('unions', helper)}({', '.join(arguments)})"

    def _dispatch(self, dispatch: ir.Dispatch) -> str:
        match dispatch:
            case ir.Pick(member):
                return self._write.decoder(member)
            case ir.BestFit(members):
                return self._call("best_fit", *map(self._candidate, members))
            case ir.Switch():
                return self._switch(dispatch)

    def _candidate(self, member: ir.Type) -> str:
        struct = self._names.protocol.declaration(member)
        fields = struct.fields if isinstance(struct, ir.Struct) else ()
        required = [each.name for each in fields if each.required]
        return tuple_of([self._write.decoder(member), literal(required)])

    def _switch(self, switch: ir.Switch) -> str:
        cases = (tuple_of([literal(tag.value), self._dispatch(to)]) for tag, to in switch.cases)
        arguments = [literal(switch.key), *cases]
        if switch.absent:
            arguments.append(f"absent={self._dispatch(switch.absent)}")
        if switch.otherwise:
            arguments.append(f"otherwise={self._dispatch(switch.otherwise)}")
        if switch.unknown_kinds:
            tag_types = [name for kind in switch.unknown_kinds for name in _TAG_TYPES[kind]]
            variant = self._names.unknown_variants[self._union.name]
            arguments.append(f"unknown={self._write.model(variant, self._union)}")
            arguments.append(f"unknown_tags={tuple_of(tag_types)}")
        return self._call("by_tag", *arguments)
