"""The config's `rpc` section."""

from collections.abc import Mapping
from typing import Any

from ahpgen.diagnostics import Span
from ahpgen.documents import Document
from ahpgen.options import RpcOptions, StatedCancellation, StatedMethod


def read_rpc(section: Mapping[str, Any]) -> RpcOptions:
    methods = section.get("methods") or {}
    return RpcOptions(
        framing=section.get("framing"),
        cancellation=_cancellation(section["cancellation"]) if "cancellation" in section else None,
        methods={name: _method(entry) for name, entry in methods.items()},
    )


def rpc_places(section: Mapping[str, Any], document: Document) -> dict[tuple[str, str], Span]:
    places = {("rpc", key): document.span(["rpc", key]) for key in section}
    for name in section.get("methods") or ():
        places["rpc.methods", name] = document.span(["rpc", "methods", name], key=True)
    return places


def _cancellation(entry: Mapping[str, Any] | str | None) -> StatedCancellation:
    if not isinstance(entry, Mapping):
        return StatedCancellation(method=entry)
    code = entry.get("code", ...)
    # To a JSON Schema, `1.0` is a whole number.
    code = int(code) if isinstance(code, float) else code
    return StatedCancellation(method=entry["method"], key=entry.get("key"), code=code)


def _method(entry: Mapping[str, Any]) -> StatedMethod:
    # YAML reads the type `null` as no value.
    result = (entry["result"] or "null") if "result" in entry else None
    return StatedMethod(result=result, direction=entry.get("direction"))
