"""Finding things in the response of a chat's active turn."""

import ahp_types as ahp
from ahp_client.reducers._parts import parts_with_id


def find_call(chat: ahp.ChatState, turn_id: str, call_id: str) -> ahp.ToolCallState | None:
    if chat.active_turn is None or chat.active_turn.id != turn_id:
        return None
    for _, part in parts_with_id(chat.active_turn, call_id):
        if isinstance(part, ahp.ToolCallResponsePart):
            return part.tool_call
    return None


def find_request(chat: ahp.ChatState, request_id: str) -> ahp.InputRequestResponsePart | None:
    for part in reversed(chat.active_turn.response_parts if chat.active_turn else []):
        if isinstance(part, ahp.InputRequestResponsePart) and part.request.id == request_id:
            return part
    return None


def running_client(call: ahp.ToolCallState | None) -> str | None:
    """The id of the client whose tool this is."""
    if call is None or isinstance(call, ahp.UnknownVariant):
        return None
    owner = call.contributor
    return owner.client_id if isinstance(owner, ahp.ToolCallClientContributor) else None


def plain_text(text: ahp.StringOrMarkdown) -> str:
    return text if isinstance(text, str) else text.markdown
