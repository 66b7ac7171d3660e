"""The limits on requests, results and declarations. Lengths count UTF-16 code units."""

import json
import re
from collections.abc import Sequence
from typing import Any

import ahp_types as ahp
from ahp_client.canvas._identity import AnyIdentity
from ahp_client.canvas._schemas import InlineSchema, check_schema
from ahp_client.errors import InvalidParamsError

_SURROGATE = re.compile("[\ud800-\udfff]")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def json_length(value: Any) -> int:
    """The length of compact JSON that escapes what `JSON.stringify` does, and no more."""
    try:
        data = ahp.encode(value)
        text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"not JSON: {error}") from None
    # The round trip joins the halves of a pair. A half that stays alone is written as \uXXXX.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return utf16_length(text) + 5 * len(_SURROGATE.findall(text))


def check_request_id(request_id: str) -> None:
    _refuse(_excess("requestId", utf16_length(request_id), ahp.CANVAS_REQUEST_ID_MAX_LENGTH))


def check_identity(identity: AnyIdentity) -> None:
    _refuse(_identity_excess(identity))


def check_input(value: Any) -> None:
    _refuse(_json_fault("input", value, ahp.CANVAS_INPUT_MAX_LENGTH))


def result_fault(value: Any) -> str | None:
    return _json_fault("result", value, ahp.CANVAS_RESULT_MAX_LENGTH)


def check_declaration(declaration: ahp.CanvasTypeDeclaration) -> None:
    """Raises `ValueError`, since the fault is a provider's and not a request's."""
    if excess := _identity_excess(declaration):
        raise ValueError(excess)
    try:
        _check_inline(declaration.open_input_schema, declaration.open_input_schema_ref)
        check_actions(declaration.declared_actions or [])
    except ValueError as error:
        raise ValueError(f"canvas type {declaration.canvas_type!r}: {error}") from None


def check_actions(actions: Sequence[ahp.CanvasActionDeclaration]) -> None:
    if len(actions) > ahp.CANVAS_MAX_DECLARED_ACTIONS:
        raise ValueError(f"{len(actions)} actions; the limit is {ahp.CANVAS_MAX_DECLARED_ACTIONS}")
    seen = set()
    for action in actions:
        if action.id in seen:
            raise ValueError(f"action {action.id!r} is declared twice")
        seen.add(action.id)
        try:
            _check_inline(action.input_schema, action.input_schema_ref)
        except ValueError as error:
            raise ValueError(f"action {action.id!r}: {error}") from None


def _check_inline(schema: InlineSchema | None, reference: str | None) -> None:
    if schema is not None:
        if reference is not None:
            raise ValueError("it has both an inline schema and a reference to one")
        check_schema(schema)


def _identity_excess(typed: AnyIdentity | ahp.CanvasTypeDeclaration) -> str | None:
    fields = {"canvasType": typed.canvas_type}
    if not isinstance(typed, ahp.CanvasTypeDeclaration):
        fields["instanceId"] = typed.instance_id
    if isinstance(typed.source, ahp.CanvasExtensionSource):
        fields["extensionId"] = typed.source.extension_id
    elif isinstance(typed.source, ahp.CanvasPackageSource):
        fields["sourceId"] = typed.source.source_id
    for name, text in fields.items():
        if excess := _excess(name, utf16_length(text), ahp.CANVAS_IDENTITY_FIELD_MAX_LENGTH):
            return excess
    return None


def _json_fault(name: str, value: Any, limit: int) -> str | None:
    try:
        return _excess(f"{name} as JSON", json_length(value), limit)
    except ValueError as error:
        return f"{name} is {error}"


def _excess(name: str, length: int, limit: int) -> str | None:
    return f"{name} is {length} UTF-16 units long; the limit is {limit}" if length > limit else None


def _refuse(fault: str | None) -> None:
    if fault:
        raise InvalidParamsError(fault)
