"""Error codes that stand in no enum: error objects with a constant `code`, and plain constants."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ahpgen import ir
from ahpgen.naming import pascal_case
from ahpgen.passes.origins import Origin

_RESERVED = range(-32768, -32000 + 1)
"""The codes that JSON-RPC keeps for itself and for servers."""
_RANGE_ENDS = ("_START", "_END", "_MIN", "_MAX")


def add_error_objects(protocol: ir.Protocol, origins: Mapping[str, Origin]) -> ir.Protocol:
    """Only for a protocol that has methods, and no enum of codes."""
    if protocol.error_codes or not protocol.method_maps:
        return protocol
    codes: dict[int, ir.ErrorCode] = {}
    for each in (*_from_structs(protocol, origins), *_from_constants(protocol)):
        codes.setdefault(each.code, each)
    by_name = {each.name: each for each in codes.values()}
    return replace(protocol, error_codes=tuple(by_name.values()))


def _from_structs(protocol: ir.Protocol, origins: Mapping[str, Origin]) -> Iterator[ir.ErrorCode]:
    """The struct is the error object, or the whole response."""
    for id_, struct in protocol.types.items():
        source = origins[id_].named
        if not (isinstance(struct, ir.Struct) and source and source.name.endswith("Error")):
            continue
        held = struct.find("error")
        body = held.type if held and struct.find("jsonrpc") else ir.Ref(id_)
        code = protocol.only_value(protocol.find_field(body, "code"))
        value = code.value if code else None
        if type(value) is int and protocol.find_field(body, "message"):
            data = protocol.find_field(body, "data")
            typed = data.type if data and data.type is not ir.Primitive.ANY else None
            yield ir.ErrorCode(
                name=source.name, code=value, data=typed, doc=struct.doc, span=struct.span
            )


def _from_constants(protocol: ir.Protocol) -> Iterator[ir.ErrorCode]:
    for each in protocol.constants:
        code = each.value
        if type(code) is int and code in _RESERVED and not each.name.endswith(_RANGE_ENDS):
            name = pascal_case(each.name.lower() if each.name.isupper() else each.name)
            yield ir.ErrorCode(name=name, code=code, doc=each.doc, span=each.span)
