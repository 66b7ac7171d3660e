"""How the runtime writes or reads a body, and what it is in Python."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.python.syntax import literal
from ahpgen.ir import Kind, Primitive, media_types
from ahpgen.targets.python.annotations import Annotations, Part
from ahpgen.targets.python.http.source import construct, dict_of, if_true
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.uploads import holds_files, structs_in

_FILE_TYPES = (Primitive.STRING, Primitive.ANY, ir.Nullable(Primitive.STRING))
_EVENT_FIELDS = frozenset({"data", "event", "id", "retry"})


class Codec(StrEnum):
    """Each value is a class of the runtime."""

    JSON = "Json"
    TEXT = "Text"
    BINARY = "Binary"
    ANYTHING = "Anything"
    FORM = "Form"
    MULTIPART = "Multipart"
    JSON_LINES = "JsonLines"
    EVENTS = "Events"


_USUAL_MEDIA_TYPES = {
    Codec.JSON: "application/json",
    Codec.TEXT: "text/plain",
    Codec.BINARY: "application/octet-stream",
    Codec.ANYTHING: "*/*",
    Codec.FORM: media_types.FORM,
    Codec.MULTIPART: "multipart/form-data",
    Codec.JSON_LINES: "application/jsonl",
    Codec.EVENTS: media_types.EVENT_STREAM,
}


class Body(NamedTuple):
    codec: Codec
    media_type: str
    type: ir.Type | None = None
    """That of the value or of each item, where the codec needs one."""
    content: ir.Content | None = None


ANYTHING = Body(Codec.ANYTHING, "*/*")


def request_bodies(contents: Sequence[ir.Content], protocol: ir.Protocol) -> list[Body]:
    return [_request_body(each, protocol) for each in _distinct(contents)]


def response_bodies(contents: Sequence[ir.Content], protocol: ir.Protocol) -> list[Body]:
    return [_response_body(each, protocol) for each in _distinct(contents)]


def _distinct(contents: Sequence[ir.Content]) -> Iterable[ir.Content]:
    """Of those that differ only in a parameter, such as `charset`, the first."""
    found: dict[str, ir.Content] = {}
    for each in contents:
        found.setdefault(media_types.essence(each.media_type), each)
    return found.values()


def _request_body(content: ir.Content, protocol: ir.Protocol) -> Body:
    essence = media_types.essence(content.media_type)
    if Kind.OBJECT in protocol.kinds(content.type):
        if essence == media_types.FORM:
            return Body(Codec.FORM, content.media_type, _plain(content.type, protocol), content)
        if essence.startswith("multipart/") and not media_types.is_range(essence):
            return Body(
                Codec.MULTIPART, content.media_type, _plain(content.type, protocol), content
            )
    return _body(content, protocol)


def _response_body(content: ir.Content, protocol: ir.Protocol) -> Body:
    essence = media_types.essence(content.media_type)
    if essence == media_types.EVENT_STREAM:
        item = _item(content, protocol)
        is_typed = not {Kind.OBJECT, Kind.ARRAY}.isdisjoint(protocol.kinds(item))
        is_typed = is_typed and protocol.resolve(item) is not Primitive.ANY
        return Body(Codec.EVENTS, content.media_type, item if is_typed else None, content)
    is_untyped = protocol.resolve(content.type) is Primitive.ANY
    if is_untyped and (essence == "*/*" or media_types.is_json(essence)):
        # FastAPI says this of any route that makes its own response.
        return Body(Codec.ANYTHING, content.media_type)
    return _body(content, protocol)


def _body(content: ir.Content, protocol: ir.Protocol) -> Body:
    media_type = content.media_type
    essence = media_types.essence(media_type)
    kinds = protocol.kinds(content.type)
    is_any = protocol.resolve(content.type) is Primitive.ANY
    if protocol.resolve(content.type) in _FILE_TYPES and holds_files(content.type, protocol):
        return Body(Codec.BINARY, media_type)
    if media_types.is_json_sequence(essence):
        return Body(Codec.JSON_LINES, media_type, _item(content, protocol))
    is_json = media_types.is_json(essence)
    if essence in ("*/*", "application/*") and not is_any:
        if kinds <= {Kind.STRING, Kind.NULL}:
            return Body(Codec.TEXT, media_type)
        is_json = True
    # As plain text, a number or a boolean is spelled as in JSON.
    if is_json or (essence == "text/plain" and kinds <= {Kind.NUMBER, Kind.BOOLEAN}):
        return Body(Codec.JSON, media_type, _plain(content.type, protocol))
    is_text = media_types.is_text(essence) or essence == media_types.FORM
    return Body(Codec.TEXT if is_text else Codec.BINARY, media_type)


def _item(content: ir.Content, protocol: ir.Protocol) -> ir.Type:
    """Before OpenAPI 3.2, a document gave a stream the schema of a list or of one item."""
    whole = protocol.resolve(content.type)
    listed = whole.item if isinstance(whole, ir.ArrayOf) else content.type
    return _plain(content.item_type or listed, protocol)


def _plain(type_: ir.Type, protocol: ir.Protocol) -> ir.Type:
    """`Pet` and `list[Pet]` say more than an alias of them does."""
    resolved = protocol.resolve(type_)
    inner = resolved.item if isinstance(resolved, ir.ArrayOf) else resolved
    return resolved if isinstance(inner, ir.Ref) or inner is Primitive.ANY else type_


def _describes_whole_events(type_: ir.Type, protocol: ir.Protocol) -> bool:
    """As the specification has it. Many documents describe only the JSON in `data`."""
    keys = [{it.name for it in each.fields} for each in structs_in(type_, protocol)]
    return any("data" in each for each in keys) and all(each <= _EVENT_FIELDS for each in keys)


def body_source(body: Body, names: Names) -> str:
    def expression(type_: ir.Type | None) -> str:
        return literal(names.expression(type_)) if type_ else "None"

    content = body.content
    is_usual = body.media_type == _USUAL_MEDIA_TYPES[body.codec]
    media_type = [] if is_usual else [literal(body.media_type)]
    if body.codec is not Codec.EVENTS:
        typed = [expression(body.type)] if body.type else []
        parts = _parts(body, content, names.protocol) if content else None
        return construct(body.codec, *typed, *media_type, parts=parts)
    if content and content.event_data:
        by_name = {literal(each.name): expression(each.type) for each in content.event_data}
        return construct(body.codec, *media_type, by_name=dict_of(by_name))
    if body.type is None:
        return construct(body.codec, *media_type)
    role = "event" if _describes_whole_events(body.type, names.protocol) else "data"
    return construct(body.codec, *media_type, **{role: expression(body.type)})


def _parts(body: Body, content: ir.Content, protocol: ir.Protocol) -> str:
    """How each field of a form is written, where that is not the default."""
    encodings = {each.name: each for each in content.encodings}
    structs = structs_in(content.type, protocol) if body.codec is Codec.MULTIPART else []
    fields = [each for struct in structs for each in struct.fields]
    files = [each.name for each in fields if holds_files(each.type, protocol, each.constraints)]
    in_base64 = [each.name for each in fields if each.constraints.format == "byte"]
    parts = {}
    for name in dict.fromkeys([*encodings, *files, *in_base64]):
        encoding = encodings.get(name, ir.Encoding(name=name))
        how = encoding.serialization
        parts[literal(name)] = construct(
            "Part",
            style=literal(how.style.value) if how else None,
            explode=if_true(bool(how and how.explode)),
            allow_reserved=if_true(bool(how and how.allow_reserved)),
            media_type=literal(encoding.media_type) if encoding.media_type else None,
            is_file=if_true(name in files),
            is_base64=if_true(name in in_base64),
        )
    return dict_of(parts)


def sent_as(body: Body, types: Annotations) -> ir.Type | Part:
    """What a caller passes: a type of the protocol, or else an annotation."""
    match body.codec:
        case Codec.JSON | Codec.FORM | Codec.MULTIPART:
            return body.type or Primitive.ANY
        case Codec.JSON_LINES:
            types.standard["collections.abc"].add("Iterable")
            return Part(f"Iterable[{types.of(body.type or Primitive.ANY)}]")
        case Codec.TEXT | Codec.BINARY | Codec.ANYTHING | Codec.EVENTS:
            return Part("_http.RawBody")
        case _:
            assert_never(body.codec)


def received_as(body: Body, stream: str, types: Annotations) -> ir.Type | Part:
    """What a caller gets. `stream` is the runtime's class for one."""
    match body.codec:
        case Codec.JSON | Codec.ANYTHING:
            return body.type or Primitive.ANY
        case Codec.TEXT | Codec.FORM:
            return Primitive.STRING
        case Codec.BINARY | Codec.MULTIPART:
            return Part(types.builtin("bytes"))
        case Codec.JSON_LINES:
            return Part(f"_http.{stream}[{types.of(body.type or Primitive.ANY)}]")
        case Codec.EVENTS:
            return Part(f"_http.{stream}[{_event(body, types)}]")
        case _:
            assert_never(body.codec)


def _event(body: Body, types: Annotations) -> str:
    listed = body.content.event_data if body.content else ()
    if body.type and not listed:
        return types.of(body.type)
    data = [each.type or Primitive.STRING for each in listed]
    if all(each.name is not None for each in listed):
        data.append(Primitive.STRING)  # That of an event that the document does not list.
    return f"_http.Event[{union_of(data, types)}]"


def union_of(alternatives: Iterable[ir.Type | Part], types: Annotations) -> str:
    """One annotation for types of the protocol and other annotations."""
    listed = list(alternatives)
    others = (each.text for each in listed if isinstance(each, Part))
    return types.any_of([each for each in listed if not isinstance(each, Part)], *others)
