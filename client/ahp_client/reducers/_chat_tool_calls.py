"""The life of a tool call. An action that does not fit the call's state leaves the call alone."""

from collections.abc import Callable
from typing import Protocol

import ahp_types as ahp
from ahp_types import ChatState, ToolCallResponsePart
from ahp_types import ToolCallAuthRequiredState as AwaitingAuth
from ahp_types import ToolCallCancelledState as Cancelled
from ahp_types import ToolCallCompletedState as Completed
from ahp_types import ToolCallPendingConfirmationState as AwaitingApproval
from ahp_types import ToolCallPendingResultConfirmationState as AwaitingReview
from ahp_types import ToolCallRunningState as Running
from ahp_types import ToolCallState as Call
from ahp_types import ToolCallStreamingState as Streaming

from ._active_turn import active_turn, append_part, refresh_status
from ._handlers import Handlers
from ._models import overlay, replace, same, update
from ._parts import parts_with_id, with_part
from ._text import with_more_text
from ._tool_call_states import KnownCall, given, invocation, outcome

handlers = Handlers(ChatState)


class _NamesCall(Protocol):
    turn_id: str
    tool_call_id: str


@handlers.add
def start(state: ChatState, action: ahp.ChatToolCallStartAction) -> ChatState:
    call = Streaming(
        tool_call_id=action.tool_call_id,
        tool_name=action.tool_name,
        display_name=action.display_name,
        intention=action.intention,
        contributor=action.contributor,
        meta=action.meta,
    )
    return append_part(state, action.turn_id, ToolCallResponsePart(tool_call=call))


@handlers.add
def stream_input(state: ChatState, action: ahp.ChatToolCallDeltaAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, Streaming):
            return call
        message = given(action.invocation_message, call.invocation_message)
        meta = given(action.meta, call.meta)
        if action.content:
            return with_more_text(
                call, "partial_input", action.content, invocation_message=message, meta=meta
            )
        text = given(call.partial_input, action.content)
        return update(call, partial_input=text, invocation_message=message, meta=meta)

    return _edit(state, action, change)


@handlers.add
def set_content(state: ChatState, action: ahp.ChatToolCallContentChangedAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, Running):
            return call
        return update(call, content=action.content, meta=given(action.meta, call.meta))

    return _edit(state, action, change)


@handlers.add
def mark_ready(state: ChatState, action: ahp.ChatToolCallReadyAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, Streaming | Running | AwaitingApproval):
            return call
        fields = invocation(call, action.meta)
        fields["intention"] = given(action.intention, call.intention)
        fields["invocation_message"] = action.invocation_message
        fields["tool_input"] = given(action.tool_input, fields["tool_input"])
        contributor = _refined(call.contributor, action.contributor)
        ready: Call
        if action.confirmed:
            ready = Running(**fields, contributor=contributor, confirmed=action.confirmed)
        elif isinstance(call, AwaitingApproval):
            # A repeated prompt keeps whatever the new one does not restate.
            earlier = AwaitingApproval(
                **fields,
                contributor=contributor,
                confirmation_title=call.confirmation_title,
                risk_assessment=call.risk_assessment,
                edits=call.edits,
                editable=call.editable,
                options=call.options,
            )
            ready = _prompted(earlier, action)
        else:
            ready = _prompted(AwaitingApproval(**fields, contributor=contributor), action)
        return call if same(call, ready) else ready

    return refresh_status(_edit(state, action, change))


def _prompted(call: AwaitingApproval, action: ahp.ChatToolCallReadyAction) -> AwaitingApproval:
    return replace(
        call,
        confirmation_title=given(action.confirmation_title, call.confirmation_title),
        risk_assessment=given(action.risk_assessment, call.risk_assessment),
        edits=given(action.edits, call.edits),
        editable=given(action.editable, call.editable),
        options=given(action.options, call.options),
    )


def _refined(
    old: ahp.ToolCallContributor | None, new: ahp.ToolCallContributor | None
) -> ahp.ToolCallContributor | None:
    """Which client runs a call, if any does, is decided when the call starts."""
    return new if new is not None and _running_client(new) == _running_client(old) else old


def _running_client(contributor: ahp.ToolCallContributor | None) -> str | None:
    return contributor.client_id if isinstance(contributor, ahp.ToolCallClientContributor) else None


@handlers.add
def confirm(state: ChatState, action: ahp.ChatToolCallConfirmedAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, AwaitingApproval):
            return call
        fields = invocation(call, action.meta)
        chosen = action.selected_option_id
        option = next((each for each in call.options or () if chosen and each.id == chosen), None)
        if isinstance(action, ahp.ChatToolCallDeniedAction):
            return Cancelled(
                **fields,
                contributor=call.contributor,
                selected_option=option,
                reason=action.reason,
                reason_message=action.reason_message,
                user_suggestion=action.user_suggestion,
            )
        # Input that is only referred to is edited in its own resource.
        if isinstance(call.tool_input, str):
            fields["tool_input"] = given(action.edited_tool_input, call.tool_input)
        return Running(
            **fields,
            contributor=call.contributor,
            selected_option=option,
            confirmed=action.confirmed,
        )

    return refresh_status(_edit(state, action, change))


@handlers.add
def complete(state: ChatState, action: ahp.ChatToolCallCompleteAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, Running | AwaitingApproval | AwaitingAuth):
            return call
        result = outcome(action.result)
        needs_review = action.requires_result_confirmation
        if isinstance(call, AwaitingAuth):
            # Without credentials a call can only fail, and there is nothing to review.
            if action.result.success:
                return call
            result["content"] = given(action.result.content, call.content)
            needs_review = False
        approved = None if isinstance(call, AwaitingApproval) else call
        ended = (AwaitingReview if needs_review else Completed)(
            **invocation(call, action.meta),
            **result,
            contributor=call.contributor,
            confirmed=approved.confirmed if approved else ahp.ToolCallConfirmationReason.NOT_NEEDED,
            selected_option=approved.selected_option if approved else None,
        )
        return overlay(ended, _unread_keys(action.result))

    return refresh_status(_edit(state, action, change))


def _unread_keys(result: ahp.ToolCallResult) -> dict[str, object] | None:
    """The result's unknown keys and nulls, less any null that a field has since replaced."""
    extras = result.extra_fields
    return extras and {key: value for key, value in ahp.encode(result).items() if key in extras}


@handlers.add
def review_result(state: ChatState, action: ahp.ChatToolCallResultConfirmedAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, AwaitingReview):
            return call
        if action.approved:
            return Completed(
                **invocation(call, action.meta),
                **outcome(call),
                contributor=call.contributor,
                selected_option=call.selected_option,
                confirmed=call.confirmed,
            )
        return Cancelled(
            **invocation(call, action.meta),
            contributor=call.contributor,
            selected_option=call.selected_option,
            reason=ahp.ToolCallCancellationReason.RESULT_DENIED,
        )

    return refresh_status(_edit(state, action, change))


@handlers.add
def require_auth(state: ChatState, action: ahp.ChatToolCallAuthRequiredAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, Running):
            return call
        # Only an MCP server asks for credentials.
        if not isinstance(call.contributor, ahp.ToolCallMcpContributor):
            return call
        return AwaitingAuth(
            **invocation(call, action.meta),
            auth=action.auth,
            contributor=call.contributor,
            selected_option=call.selected_option,
            confirmed=call.confirmed,
            content=call.content,
        )

    return refresh_status(_edit(state, action, change))


@handlers.add
def resolve_auth(state: ChatState, action: ahp.ChatToolCallAuthResolvedAction) -> ChatState:
    def change(call: KnownCall) -> Call:
        if not isinstance(call, AwaitingAuth):
            return call
        return Running(
            **invocation(call, action.meta),
            contributor=call.contributor,
            selected_option=call.selected_option,
            confirmed=call.confirmed,
            content=call.content,
        )

    return refresh_status(_edit(state, action, change))


def _edit(state: ChatState, action: _NamesCall, change: Callable[[KnownCall], Call]) -> ChatState:
    """Change each call that the action names, unless it is in a state that is not known here."""
    turn = active_turn(state, action.turn_id)
    if turn is None:
        return state
    for index, part in parts_with_id(turn, action.tool_call_id):
        if isinstance(part, ToolCallResponsePart) and part.tool_call.status is not None:
            changed = change(part.tool_call)
            if changed is not part.tool_call:
                turn = with_part(turn, index, replace(part, tool_call=changed))
    return state if turn is state.active_turn else replace(state, active_turn=turn)
