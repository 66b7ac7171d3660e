"""Puts what the host asks to the application's functions, and words their replies as actions."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import ahp_types as ahp
from ahp_client._log import log
from ahp_client.core import CoreClient
from ahp_client.sessions._question_queue import ask_in_turn
from ahp_client.sessions._replies import ToolCall, tool_call
from ahp_client.tools._results import failed

Verdict: TypeAlias = bool | str | ahp.ConfirmationOption | None
Approve: TypeAlias = Callable[[ToolCall], Verdict | Awaitable[Verdict]]
"""`True` approves. A string denies with that reason, and one of the call's options picks it."""

Value: TypeAlias = str | bool | float | Sequence[str] | ahp.ChatInputAnswer | None
Answers: TypeAlias = Mapping[str, Value] | Value
Answer: TypeAlias = Callable[[ahp.ChatInputRequest], Answers | Awaitable[Answers]]
"""Gives values by question id, or a bare value for a lone question. `None` declines."""

_Confirmation: TypeAlias = (
    ahp.ToolCallPendingConfirmationState | ahp.ToolCallPendingResultConfirmationState
)
Ask: TypeAlias = _Confirmation | ahp.ToolCallAuthRequiredState | ahp.ChatInputRequest


@dataclass(frozen=True)
class Decisions:
    """A function that is missing or fails counts as a no, so the agent never waits for ever."""

    approve: Approve | None
    answer: Answer | None
    client: CoreClient

    async def reply_to(self, turn_id: str, ask: Ask) -> ahp.StateAction | None:
        if isinstance(ask, ahp.ChatInputRequest):
            return await self._answer(ask)
        if isinstance(ask, ahp.ToolCallAuthRequiredState):
            return await self._authenticate(turn_id, ask)
        return _confirmation(turn_id, ask, await self._verdict(ask))

    async def _ask(self, function: Callable[[Any], object], subject: object) -> object:
        return await ask_in_turn(function, subject, session=self, client=self.client)

    async def _verdict(self, state: ahp.ToolCallState) -> Verdict:
        if self.approve is None:
            log.warning("a tool call is denied, since the session has no `approve` function")
            return False
        try:
            verdict = await self._ask(self.approve, tool_call(state))
        except Exception:  # noqa: BLE001 (it is logged)
            log.exception("`approve` failed, so the call is denied")
            return False
        if isinstance(verdict, Verdict):
            return verdict
        log.error("`approve` gave a %s, not a bool, so the call is denied", type(verdict).__name__)
        return False

    async def _answer(self, request: ahp.ChatInputRequest) -> ahp.StateAction:
        answers = None
        if self.answer is None:
            log.warning("a question is declined, since the session has no `answer` function")
        else:
            try:
                answers = _answers(request, await self._ask(self.answer, request))
            except Exception:  # noqa: BLE001 (it is logged)
                log.exception("`answer` failed, so the question is declined")
        kinds = ahp.ChatInputResponseKind
        return ahp.ChatInputCompletedAction(
            request_id=request.id,
            response=kinds.DECLINE if answers is None else kinds.ACCEPT,
            answers=answers or None,
        )

    async def _authenticate(
        self, turn_id: str, state: ahp.ToolCallAuthRequiredState
    ) -> ahp.StateAction | None:
        resource = ahp.decode(ahp.ProtectedResourceMetadata, ahp.encode(state.auth.resource))
        resource.scopes_supported = state.auth.required_scopes or resource.scopes_supported
        if await self.client._tokens.supply_or_warn(resource, fresh=True):
            return None
        message = f"The client has no token for {resource.resource}"
        return ahp.ChatToolCallCompleteAction(
            turn_id=turn_id,
            tool_call_id=state.tool_call_id,
            result=failed(state.tool_name, "authRequired", message),
        )


def _confirmation(turn_id: str, state: _Confirmation, verdict: Verdict) -> ahp.StateAction:
    option = verdict if isinstance(verdict, ahp.ConfirmationOption) else None
    is_approved = option.kind == ahp.ConfirmationOptionKind.APPROVE if option else verdict is True
    if isinstance(state, ahp.ToolCallPendingResultConfirmationState):
        return ahp.ChatToolCallResultConfirmedAction(
            turn_id=turn_id, tool_call_id=state.tool_call_id, approved=is_approved
        )
    if is_approved:
        return ahp.ChatToolCallApprovedAction(
            turn_id=turn_id,
            tool_call_id=state.tool_call_id,
            confirmed=ahp.ToolCallConfirmationReason.USER_ACTION,
            selected_option_id=option.id if option else None,
        )
    return ahp.ChatToolCallDeniedAction(
        turn_id=turn_id,
        tool_call_id=state.tool_call_id,
        reason=ahp.ToolCallCancellationReason.DENIED,
        reason_message=verdict if isinstance(verdict, str) else None,
        selected_option_id=option.id if option else None,
    )


def _answers(request: ahp.ChatInputRequest, given: object) -> dict[str, ahp.ChatInputAnswer] | None:
    questions = {
        each.raw.get("id", "") if isinstance(each, ahp.UnknownVariant) else each.id: each
        for each in request.questions or ()
    }
    if given is None or (given is False and not questions):
        return None
    if not isinstance(given, Mapping):
        if len(questions) > 1:
            raise TypeError(f"expected a dict with the keys {list(questions)}")
        given = dict.fromkeys(questions, given)
    if unknown := given.keys() - questions.keys():
        raise ValueError(f"no question has the id {unknown.pop()!r}; they are {list(questions)}")
    return {key: _one_answer(key, each, given.get(key)) for key, each in questions.items()}


def _one_answer(key: str, question: ahp.ChatInputQuestion, given: object) -> ahp.ChatInputAnswer:
    if isinstance(given, ahp.ChatInputAnswered | ahp.ChatInputSkipped):
        return given
    if given is None:
        if getattr(question, "required", False):
            raise ValueError(f"the question {key!r} needs an answer")
        return ahp.ChatInputSkipped()
    if (value := _value(question, given)) is None:
        raise ValueError(f"that {type(given).__name__} does not answer the question {key!r}")
    return ahp.ChatInputAnswered(state=ahp.ChatInputAnswerState.SUBMITTED, value=value)


def _value(question: ahp.ChatInputQuestion, given: object) -> ahp.ChatInputAnswerValue | None:
    match question, given:
        case ahp.ChatInputTextQuestion(), str(text):
            return ahp.ChatInputTextAnswerValue(value=text)
        case ahp.ChatInputBooleanQuestion(), bool(flag):
            return ahp.ChatInputBooleanAnswerValue(value=flag)
        case ahp.ChatInputNumberQuestion(kind=kind), int(number) | float(number):
            is_number = math.isfinite(number) and not isinstance(number, bool)
            if is_number and (kind == ahp.ChatInputQuestionKind.NUMBER or number == int(number)):
                return ahp.ChatInputNumberAnswerValue(value=number)
        case ahp.ChatInputSingleSelectQuestion() as choice, str(text):
            picked, typed = _choices(choice, [text])
            if picked:
                return ahp.ChatInputSelectedAnswerValue(value=picked[0])
            return ahp.ChatInputTextAnswerValue(value=typed[0])
        case ahp.ChatInputMultiSelectQuestion() as choice, str() | list() | tuple() as several:
            picked, typed = _choices(choice, [several] if isinstance(several, str) else several)
            return ahp.ChatInputSelectedManyAnswerValue(value=picked, freeform_values=typed or None)
    return None


def _choices(
    question: ahp.ChatInputSingleSelectQuestion | ahp.ChatInputMultiSelectQuestion,
    given: Sequence[str],
) -> tuple[list[str], list[str]]:
    """The ids of the options that are named by id or label, and the rest."""
    ids = {each.label: each.id for each in question.options}
    ids |= {each.id: each.id for each in question.options}
    typed = [str(each) for each in given if each not in ids]
    if typed and not question.allow_freeform_input:
        raise ValueError(f"the question {question.id!r} takes only {sorted(set(ids.values()))}")
    return [ids[each] for each in given if each in ids], typed
