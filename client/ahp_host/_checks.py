"""Which of a client's actions the host takes. Each function raises `ActionRejectedError`."""

import ahp_types as ahp
from ahp_client.errors import ActionRejectedError
from ahp_host import _settings as settings
from ahp_host._agent import Agent
from ahp_host._parts import find_call, find_request, running_client
from ahp_host._questions import value_of

_MOST_QUEUED_MESSAGES = 1000
_NOT_SERVED = "this host does not take that action on this channel"


def check_root_action(action: ahp.StateAction) -> None:
    # VS Code sends its own settings unasked. The root declares none, so they change nothing.
    _require(isinstance(action, ahp.RootConfigChangedAction), _NOT_SERVED)


def check_session_action(state: ahp.SessionState, action: ahp.StateAction, sender: str) -> None:
    match action:
        case (
            ahp.SessionTitleChangedAction()
            | ahp.SessionIsReadChangedAction()
            | ahp.SessionIsArchivedChangedAction()
        ):
            pass
        case ahp.SessionActiveClientSetAction():
            _require(action.active_client.client_id == sender, "a client may add only itself")
        case ahp.SessionActiveClientRemovedAction():
            _require(action.client_id == sender, "a client may remove only itself")
        case ahp.SessionConfigChangedAction():
            _check_settings(state.config, action)
        case _:
            raise ActionRejectedError(_NOT_SERVED)


def check_chat_action(
    state: ahp.ChatState, action: ahp.StateAction, sender: str, agent: Agent | None
) -> None:
    active = state.active_turn
    match action:
        case (
            ahp.ChatDraftChangedAction()
            | ahp.ChatIsReadChangedAction()
            | ahp.ChatIsArchivedChangedAction()
            | ahp.ChatQueuedMessagesReorderedAction()
        ):
            pass
        case ahp.ChatTurnStartedAction():
            _require(active is None, "a turn is running; cancel it, or queue the message")
            _require(not _has_turn(state, action.turn_id), "the chat has a turn with that id")
            check_message(action.message, agent)
        case ahp.ChatTurnCancelledAction():
            _require(active and active.id == action.turn_id, "that turn is not running")
        case ahp.ChatTurnResumeAction():
            raise ActionRejectedError("that turn did not end in a resumable error")
        case ahp.ChatTruncatedAction():
            is_known = action.turn_id is None or _has_turn(state, action.turn_id)
            _require(is_known, "the chat has no finished turn with that id")
        case ahp.ChatPendingMessageSetAction():
            _check_pending(state, action)
            check_message(action.message, agent)
        case ahp.ChatPendingMessageRemovedAction():
            _require(action.id in _waiting(state, action.kind), "no such message is waiting")
        case ahp.ChatInputAnswerChangedAction():
            asked = _open_questions(state, action.request_id)
            _require(action.question_id in asked, "the request has no such question")
        case ahp.ChatInputCompletedAction():
            _check_answers(state, action)
        case ahp.ChatToolCallApprovedAction() | ahp.ChatToolCallDeniedAction():
            _check_verdict(find_call(state, action.turn_id, action.tool_call_id), action)
        case ahp.ChatToolCallResultConfirmedAction():
            call = find_call(state, action.turn_id, action.tool_call_id)
            is_held = isinstance(call, ahp.ToolCallPendingResultConfirmationState)
            _require(is_held, "that call has no result that awaits a verdict")
        case ahp.ChatToolCallCompleteAction() | ahp.ChatToolCallContentChangedAction():
            _check_output(find_call(state, action.turn_id, action.tool_call_id), action, sender)
        case _:
            raise ActionRejectedError(_NOT_SERVED)


def check_message(message: ahp.Message, agent: Agent | None) -> None:
    if agent is None:
        raise ActionRejectedError("this host no longer has the session's agent")
    _require(message.origin.kind == ahp.MessageKind.USER, "a client may send only user messages")
    offered = [model.id for model in agent.models]
    if offered and message.model and message.model.id not in offered:
        raise ActionRejectedError(f"the agent has no such model; it has {', '.join(offered)}")


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise ActionRejectedError(reason)


def _has_turn(state: ahp.ChatState, turn_id: str) -> bool:
    return any(turn.id == turn_id for turn in state.turns)


def _waiting(state: ahp.ChatState, kind: ahp.PendingMessageKind) -> list[str]:
    if kind == ahp.PendingMessageKind.STEERING:
        return [state.steering_message.id] if state.steering_message else []
    return [message.id for message in state.queued_messages or ()]


def _check_pending(state: ahp.ChatState, action: ahp.ChatPendingMessageSetAction) -> None:
    queued = _waiting(state, ahp.PendingMessageKind.QUEUED)
    if action.kind == ahp.PendingMessageKind.QUEUED and action.id not in queued:
        _require(len(queued) < _MOST_QUEUED_MESSAGES, "the queue is full")


def _check_settings(
    config: ahp.SessionConfigState | None, action: ahp.SessionConfigChangedAction
) -> None:
    if config is None:
        raise ActionRejectedError("the session has no settings")
    dropped = config.values.keys() - action.config.keys() if action.replace else set()
    for key in dropped | action.config.keys():
        setting = config.schema.properties.get(key)
        if setting is None:
            raise ActionRejectedError(f"the session has no setting {key!r}")
        if key not in dropped:
            is_valid = settings.fits(setting, action.config[key])
            _require(is_valid, f"the setting {key!r} does not take that value")
        if action.config.get(key) != config.values.get(key):
            can_change = setting.session_mutable and not setting.read_only
            _require(can_change, f"the setting {key!r} is fixed once the session has started")


def _check_verdict(call: ahp.ToolCallState | None, action: ahp.ChatToolCallConfirmedAction) -> None:
    if not isinstance(call, ahp.ToolCallPendingConfirmationState):
        raise ActionRejectedError("that call does not await a verdict")
    if isinstance(action, ahp.ChatToolCallApprovedAction):
        # The transcript would show other arguments than the tool ran with.
        is_unchanged = action.edited_tool_input in (None, call.tool_input)
        _require(is_unchanged, "the arguments of that call cannot be edited")


def _check_output(
    call: ahp.ToolCallState | None,
    action: ahp.ChatToolCallCompleteAction | ahp.ChatToolCallContentChangedAction,
    sender: str,
) -> None:
    _require(call, "no running turn has that call")
    _require(running_client(call) == sender, "that is not a call of this client's tools")
    is_failure = isinstance(action, ahp.ChatToolCallCompleteAction) and not action.result.success
    if isinstance(call, ahp.ToolCallPendingConfirmationState):
        _require(is_failure, "that call has not been approved")
    else:
        _require(isinstance(call, ahp.ToolCallRunningState), "that call is not running")


def _open_request(state: ahp.ChatState, request_id: str) -> ahp.ChatInputRequest:
    part = find_request(state, request_id)
    if part is None or part.response is not None:
        raise ActionRejectedError("no such request is open")
    return part.request


def _open_questions(state: ahp.ChatState, request_id: str) -> dict[str, ahp.ChatInputQuestion]:
    questions = _open_request(state, request_id).questions or ()
    return {each.id: each for each in questions if not isinstance(each, ahp.UnknownVariant)}


def _check_answers(state: ahp.ChatState, action: ahp.ChatInputCompletedAction) -> None:
    asked = _open_questions(state, action.request_id)
    given = action.answers or {}
    _require(given.keys() <= asked.keys(), "the request has no such question")
    if action.response != ahp.ChatInputResponseKind.ACCEPT:
        return
    answers = (_open_request(state, action.request_id).answers or {}) | given
    for key, question in asked.items():
        try:
            value = value_of(question, answers.get(key))
        except ValueError as error:
            raise ActionRejectedError(f"the answer to {key!r} does not fit: {error}") from None
        if value is None and not isinstance(question, ahp.UnknownVariant) and question.required:
            raise ActionRejectedError(f"the question {key!r} needs an answer")
