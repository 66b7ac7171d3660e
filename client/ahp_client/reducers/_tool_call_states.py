"""What a tool call takes with it from one state to the next."""

from typing import Any, TypeAlias, TypedDict, TypeVar

import ahp_types as ahp
from ahp_types import ToolCallCancellationReason, ToolCallCancelledState, ToolCallStreamingState

Value = TypeVar("Value")

KnownCall: TypeAlias = (
    ToolCallStreamingState
    | ahp.ToolCallPendingConfirmationState
    | ahp.ToolCallRunningState
    | ahp.ToolCallAuthRequiredState
    | ahp.ToolCallPendingResultConfirmationState
    | ahp.ToolCallCompletedState
    | ToolCallCancelledState
)


class Invocation(TypedDict):
    """The fields of every state after streaming, bar the contributor, whose type varies."""

    tool_call_id: str
    tool_name: str
    display_name: str
    intention: str | None
    meta: dict[str, Any] | None
    invocation_message: ahp.StringOrMarkdown
    tool_input: ahp.ToolInput | None


class Outcome(TypedDict):
    success: bool
    past_tense_message: ahp.StringOrMarkdown
    content: list[ahp.ToolResultContent] | None
    structured_content: dict[str, Any] | None
    result_metadata: dict[str, Any] | None
    error: ahp.ToolCallResultError | None


def given(value: Value | None, otherwise: Value) -> Value:
    """Unlike `or`, this takes `""`, `[]`, `{}` and `False` for values."""
    return otherwise if value is None else value


def invocation(call: KnownCall, meta: dict[str, Any] | None = None) -> Invocation:
    return Invocation(
        tool_call_id=call.tool_call_id,
        tool_name=call.tool_name,
        display_name=call.display_name,
        intention=call.intention,
        meta=given(meta, call.meta),
        invocation_message=call.invocation_message or "",
        tool_input=None if isinstance(call, ToolCallStreamingState) else call.tool_input,
    )


def outcome(
    source: ahp.ToolCallResult
    | ahp.ToolCallPendingResultConfirmationState
    | ahp.ToolCallCompletedState,
) -> Outcome:
    return Outcome(
        success=source.success,
        past_tense_message=source.past_tense_message,
        content=source.content,
        structured_content=source.structured_content,
        result_metadata=source.result_metadata,
        error=source.error,
    )


def skipped(call: ahp.ToolCallState) -> ahp.ToolCallState:
    """The call once its turn is over: cancelled, unless it had ended."""
    if isinstance(call, ahp.ToolCallCompletedState | ToolCallCancelledState):
        return call
    if isinstance(call, ahp.UnknownVariant):
        return _skipped_unknown(call)
    return ToolCallCancelledState(
        **invocation(call), contributor=call.contributor, reason=ToolCallCancellationReason.SKIPPED
    )


_CARRIED_KEYS = (
    "toolCallId",
    "toolName",
    "displayName",
    "intention",
    "contributor",
    "_meta",
    "invocationMessage",
    "toolInput",
)


def _skipped_unknown(call: ahp.UnknownToolCallState) -> ahp.ToolCallState:
    carried = {key: call.raw[key] for key in _CARRIED_KEYS if call.raw.get(key) is not None}
    cancelled = {"status": "cancelled", "reason": "skipped", "invocationMessage": ""}
    try:
        return ahp.decode(ToolCallCancelledState, cancelled | carried)
    except ahp.DecodeError:
        return call
