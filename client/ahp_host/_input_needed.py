"""Mirrors what each chat waits for in its session, for clients that do not follow the chat."""

import ahp_types as ahp
from ahp_host._catalog import Catalog
from ahp_host._hub import Hub
from ahp_host._parts import find_call, find_request, running_client

_CALL_CHANGES = (
    ahp.ChatToolCallReadyAction,
    ahp.ChatToolCallApprovedAction,
    ahp.ChatToolCallDeniedAction,
    ahp.ChatToolCallCompleteAction,
    ahp.ChatToolCallResultConfirmedAction,
)


def mirror(hub: Hub, catalog: Catalog, uri: str, before: object, action: ahp.StateAction) -> None:
    chat = hub.channels.get(uri)
    if not (isinstance(chat, ahp.ChatState) and isinstance(before, ahp.ChatState)):
        return
    if chat.active_turn is None:
        if before.active_turn:
            _remove(hub, catalog.owner(uri), uri, None)
        return
    if isinstance(action, _CALL_CHANGES):
        key = f"{uri}#{action.tool_call_id}"
        call = find_call(chat, action.turn_id, action.tool_call_id)
        need = _for_call(key, uri, action.turn_id, call)
    elif isinstance(action, ahp.ChatInputRequestedAction):
        key = f"{uri}#{action.request.id}"
        need = _for_request(key, chat, action.request.id)
    elif isinstance(action, ahp.ChatInputAnswerChangedAction | ahp.ChatInputCompletedAction):
        key = f"{uri}#{action.request_id}"
        need = _for_request(key, chat, action.request_id)
    else:
        return
    if need is None:
        _remove(hub, catalog.owner(uri), uri, key)
    else:
        hub.publish(catalog.owner(uri), ahp.SessionInputNeededSetAction(request=need))


def _remove(hub: Hub, session: str, chat: str, key: str | None) -> None:
    """Remove one of a chat's entries, or all of them."""
    for need in hub.state(session, ahp.SessionState).input_needed or ():
        if (
            not isinstance(need, ahp.UnknownVariant)
            and need.chat == chat
            and key in (None, need.id)
        ):
            hub.publish(session, ahp.SessionInputNeededRemovedAction(id=need.id))


def _for_call(
    key: str, chat: str, turn_id: str, call: ahp.ToolCallState | None
) -> ahp.SessionInputRequest | None:
    if isinstance(
        call, ahp.ToolCallPendingConfirmationState | ahp.ToolCallPendingResultConfirmationState
    ):
        return ahp.SessionToolConfirmationRequest(
            id=key, chat=chat, turn_id=turn_id, tool_call=call
        )
    if isinstance(call, ahp.ToolCallRunningState) and (client_id := running_client(call)):
        return ahp.SessionToolClientExecutionRequest(
            id=key, chat=chat, turn_id=turn_id, client_id=client_id, tool_call=call
        )
    return None


def _for_request(key: str, chat: ahp.ChatState, request_id: str) -> ahp.SessionInputRequest | None:
    part = find_request(chat, request_id)
    if part is None or part.response is not None:
        return None
    return ahp.SessionChatInputRequest(id=key, chat=chat.resource, request=part.request)
