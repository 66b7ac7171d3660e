"""Questions that the agent asks during a turn. Each request is a part of the response."""

from collections.abc import Callable

import ahp_types as ahp
from ahp_types import ChatState
from ahp_types import InputRequestResponsePart as RequestPart

from ._active_turn import append_part, mark_unread, refresh_status
from ._handlers import Handlers
from ._models import replace, same, update
from ._parts import waiting_parts, with_part

handlers = Handlers(ChatState)


@handlers.add
def ask(state: ChatState, action: ahp.ChatInputRequestedAction) -> ChatState:
    if state.active_turn is None:
        return state
    request = action.request

    def ask_again(part: RequestPart) -> RequestPart:
        answers = part.request.answers if request.answers is None else request.answers
        return RequestPart(request=update(request, answers=answers))

    asked = _edit_open_request(state, request.id, ask_again)
    if asked is None:
        asked = append_part(state, state.active_turn.id, RequestPart(request=request))
    return mark_unread(refresh_status(asked))


@handlers.add
def set_answer(state: ChatState, action: ahp.ChatInputAnswerChangedAction) -> ChatState:
    def change(part: RequestPart) -> RequestPart:
        answers = dict(part.request.answers or {})
        if action.answer is None:
            answers.pop(action.question_id, None)
        else:
            answers[action.question_id] = action.answer
        return _with_answers(part, answers)

    return _edit_open_request(state, action.request_id, change) or state


@handlers.add
def complete(state: ChatState, action: ahp.ChatInputCompletedAction) -> ChatState:
    def change(part: RequestPart) -> RequestPart:
        answers = (part.request.answers or {}) | (action.answers or {})
        return update(_with_answers(part, answers), response=action.response)

    completed = _edit_open_request(state, action.request_id, change)
    return state if completed is None else refresh_status(completed)


def _with_answers(part: RequestPart, answers: dict[str, ahp.ChatInputAnswer]) -> RequestPart:
    return update(part, request=update(part.request, answers=answers or None))


def _edit_open_request(
    state: ChatState, request_id: str, change: Callable[[RequestPart], RequestPart]
) -> ChatState | None:
    """`None` when no request with this id awaits a response."""
    turn = state.active_turn
    if turn is None:
        return None
    for index, part in waiting_parts(turn):
        if isinstance(part, RequestPart) and part.request.id == request_id:
            changed = change(part)
            if same(part, changed):
                return state
            return replace(state, active_turn=with_part(turn, index, changed))
    return None
