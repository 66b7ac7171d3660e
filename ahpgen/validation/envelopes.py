"""JSON-RPC's messages as IR types, so that one check covers an envelope and what it carries."""

from dataclasses import dataclass, replace

from ahpgen import ir
from ahpgen.diagnostics import Source, Span
from ahpgen.ir import Kind, Presence, Primitive

_NOWHERE = Span(Source("", ""))


@dataclass(frozen=True, slots=True)
class Call:
    """One method, as one peer sends it. A notification has no `response`."""

    name: str
    sender: ir.Peer | None
    message: ir.Type
    response: ir.Type | None


def _field(name: str, type_: ir.Type, presence: Presence = Presence.REQUIRED) -> ir.Field:
    return ir.Field(name=name, type=type_, presence=presence, span=_NOWHERE)


def _forbidden(name: str) -> ir.Field:
    return _field(name, Primitive.NEVER, Presence.THREE_STATE)


_VERSION = _field("jsonrpc", ir.Literal("2.0"))
_METHOD = _field("method", Primitive.STRING)


class Envelopes:
    """`protocol` is the given one with the envelopes added."""

    def __init__(self, protocol: ir.Protocol) -> None:
        self._types = dict(protocol.types)
        self._id = self._id_type()
        self.calls: dict[str, list[Call]] = {}
        for sender in ir.Peer:
            for method in protocol.methods_sent_by(sender):
                self.calls.setdefault(method.name, []).append(self._call(method, sender))
        any_id = _field("id", self._id, Presence.THREE_STATE)
        any_params = _field("params", Primitive.ANY, Presence.OPTIONAL)
        any_call = self._struct(_VERSION, any_id, _METHOD, any_params)
        self.any_response = self._response(Primitive.ANY)
        self.unknown_call = Call("", None, any_call, self.any_response)
        self.any_failure = self._failure(Primitive.ANY)
        self.failures = {
            each.code: self._failure(each.data) for each in protocol.error_codes if each.data
        }
        self.protocol = replace(protocol, types=self._types)

    def _new_name(self) -> str:
        return f"\0{len(self._types)}"

    def _id_type(self) -> ir.Ref:
        members = {Kind.STRING: Primitive.STRING, Kind.NUMBER: Primitive.NUMBER}
        name = self._new_name()
        self._types[name] = ir.Union(
            name=name,
            file="",
            span=_NOWHERE,
            members=tuple(members.values()),
            routes=tuple((kind, ir.Pick(member)) for kind, member in members.items()),
            open=False,
        )
        return ir.Ref(name)

    def _struct(self, *fields: ir.Field) -> ir.Ref:
        name = self._new_name()
        self._types[name] = ir.Struct(name=name, file="", span=_NOWHERE, fields=fields)
        return ir.Ref(name)

    def _call(self, method: ir.Method, sender: ir.Peer) -> Call:
        required = method.params and method.params_required
        presence = Presence.REQUIRED if required else Presence.OPTIONAL
        params = _field("params", method.params or Primitive.ANY, presence)
        id_ = _field("id", self._id) if method.result else _forbidden("id")
        response = self._response(method.result) if method.result else None
        return Call(method.name, sender, self._struct(_VERSION, id_, _METHOD, params), response)

    def _response(self, result: ir.Type) -> ir.Ref:
        return self._struct(_VERSION, _field("id", self._id), _field("result", result))

    def _failure(self, data: ir.Type) -> ir.Ref:
        error = self._struct(
            _field("code", Primitive.INTEGER),
            _field("message", Primitive.STRING),
            _field("data", data, Presence.OPTIONAL),
        )
        id_ = _field("id", ir.Nullable(self._id))
        return self._struct(_VERSION, id_, _field("error", error), _forbidden("result"))
