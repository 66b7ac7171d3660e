"""Tool calls as an agent makes them."""

import asyncio
import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any, Self

import ahp_types as ahp
from ahp_host._errors import ToolDeniedError, ToolError, public_message
from ahp_host._limits import is_too_deep
from ahp_host._parts import find_call, plain_text
from ahp_host._run import Run

_NOT_NEEDED = ahp.ToolCallConfirmationReason.NOT_NEEDED
_ENDED = (ahp.ToolCallCompletedState, ahp.ToolCallCancelledState)


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What a client's tool gave."""

    text: str
    data: dict[str, Any] | None = None
    """The structured result, if the tool has one."""
    content: Sequence[ahp.ToolResultContent] = field(default=(), repr=False)
    """Every block of the output, images included."""

    def __str__(self) -> str:
        return self.text


class ToolCall:
    """One call as the user sees it. `Turn.tool_call` makes it.

    `async with` starts it, and ends it with the block. Where no block can hold the work, as in an
    adapter that only hears of a framework's calls, use `start` and then `complete` or `fail`.
    """

    def __init__(
        self,
        run: Run,
        name: str,
        arguments: Mapping[str, Any] | None,
        *,
        confirm: bool,
        message: str | None,
        title: str | None = None,
        client_id: str | None = None,
    ) -> None:
        self.id = str(uuid.uuid4())
        self.name = name
        self._run = run
        self._input = _json_text(dict(arguments or {}))
        self._needs_approval = confirm
        self._title = title or name
        self._message = message or f"Run {self._title}"
        self._client_id = client_id

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(
        self,
        error_type: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            if not isinstance(self._state, _ENDED):
                self.complete()
        elif isinstance(error, Exception):
            self._abandon(public_message("The tool", error))
        else:
            self._abandon("The agent gave up on the call.")

    async def start(self) -> None:
        """Show the call, and wait for approval if it needs that. Raises `ToolDeniedError`."""
        if self._state is not None:
            raise RuntimeError(f"this call of {self.name} has been started already")
        client_id = self._client_id
        start = ahp.ChatToolCallStartAction(
            turn_id=self._run.turn_id,
            tool_call_id=self.id,
            tool_name=self.name,
            display_name=self._title,
            contributor=ahp.ToolCallClientContributor(client_id=client_id) if client_id else None,
        )
        self._run.publish(start, self._ready(self._message, asks=self._needs_approval))
        await self._wait_while(ahp.ToolCallPendingConfirmationState)

    async def confirm(self, message: str) -> None:
        """Ask for a further permission while the call runs. Raises `ToolDeniedError`."""
        self._check_running()
        self._run.publish(self._ready(message, asks=True))
        await self._wait_while(ahp.ToolCallPendingConfirmationState)

    def complete(self, result: object = None) -> None:
        """End the call with a text, any JSON value or an `ahp_types.ToolCallResult`."""
        self._check_running()
        self._end(result if isinstance(result, ahp.ToolCallResult) else self._success(result))

    def fail(self, message: str) -> None:
        """End the call as failed. The turn goes on."""
        self._check_running()
        self._end(failure(self._title, message))

    @property
    def _state(self) -> ahp.ToolCallState | None:
        return find_call(self._run.state, self._run.turn_id, self.id)

    def _check_running(self) -> None:
        if not isinstance(self._state, ahp.ToolCallRunningState):
            raise RuntimeError(f"this call of {self.name} is not running")  # noqa: TRY004

    def _ready(self, message: str, *, asks: bool) -> ahp.ChatToolCallReadyAction:
        return ahp.ChatToolCallReadyAction(
            turn_id=self._run.turn_id,
            tool_call_id=self.id,
            invocation_message=message,
            tool_input=self._input,
            confirmation_title=self._title if asks else None,
            confirmed=None if asks else _NOT_NEEDED,
        )

    def _success(self, value: object) -> ahp.ToolCallResult:
        result = ahp.ToolCallResult(success=True, past_tense_message=f"Ran {self._title}")
        if value is not None:
            text = value if isinstance(value, str) else _json_text(value)
            result.content = [ahp.ToolResultTextContent(text=text)]
            if isinstance(value, dict):
                data = json.loads(text, parse_constant=str)
                result.structured_content = None if is_too_deep(data) else data
        return result

    def _end(self, result: ahp.ToolCallResult) -> None:
        turn_id = self._run.turn_id
        self._run.publish(
            ahp.ChatToolCallCompleteAction(turn_id=turn_id, tool_call_id=self.id, result=result)
        )

    def _abandon(self, message: str) -> None:
        """Leave no prompt open that nothing waits for."""
        if not self._run.is_over and (action := ending(self._run.turn_id, self._state, message)):
            self._run.publish(action)

    async def _wait_while(self, *stages: type) -> None:
        try:
            await self._run.wait_until(lambda: not isinstance(self._state, stages))
        except asyncio.CancelledError:
            self._abandon("The agent gave up on the call.")
            raise
        if isinstance(state := self._state, ahp.ToolCallCancelledState):
            raise _refusal(state)


async def result_from_client(call: ToolCall) -> ToolResult:
    await call.start()
    await call._wait_while(ahp.ToolCallRunningState, ahp.ToolCallPendingResultConfirmationState)
    state = call._state
    assert isinstance(state, ahp.ToolCallCompletedState)
    text = result_text(state)
    if not state.success:
        raise ToolError(text or f"{call.name} failed.")
    return ToolResult(text, state.structured_content, state.content or ())


def result_text(call: ahp.ToolCallCompletedState | ahp.ToolCallCancelledState) -> str:
    """What came of a call, in words for a model."""
    if isinstance(call, ahp.ToolCallCancelledState):
        return str(_refusal(call))
    if call.error:
        return call.error.message
    texts = [
        part.text for part in call.content or () if isinstance(part, ahp.ToolResultTextContent)
    ]
    if not texts and call.structured_content is not None:
        return _json_text(call.structured_content)
    return "\n".join(texts)


def failure(title: str, message: str) -> ahp.ToolCallResult:
    return ahp.ToolCallResult(
        success=False,
        past_tense_message=f"{title} failed",
        content=[ahp.ToolResultTextContent(text=message)],
        error=ahp.ToolCallResultError(message=message),
    )


def ending(turn_id: str, call: ahp.ToolCallState | None, message: str) -> ahp.StateAction | None:
    """The action that ends an open call without a result, at whatever stage it is."""
    match call:
        case ahp.ToolCallPendingConfirmationState(tool_call_id=call_id):
            return ahp.ChatToolCallDeniedAction(
                turn_id=turn_id,
                tool_call_id=call_id,
                reason=ahp.ToolCallCancellationReason.SKIPPED,
                reason_message=message,
            )
        case ahp.ToolCallRunningState(tool_call_id=call_id, display_name=title):
            return ahp.ChatToolCallCompleteAction(
                turn_id=turn_id, tool_call_id=call_id, result=failure(title, message)
            )
        case ahp.ToolCallPendingResultConfirmationState(tool_call_id=call_id):
            return ahp.ChatToolCallResultConfirmedAction(
                turn_id=turn_id, tool_call_id=call_id, approved=False
            )
    return None


def _refusal(call: ahp.ToolCallCancelledState) -> ToolDeniedError:
    if call.reason == ahp.ToolCallCancellationReason.SKIPPED:
        words = [f"The call of {call.tool_name} was skipped."]
    elif call.reason == ahp.ToolCallCancellationReason.RESULT_DENIED:
        words = [f"The user withheld the result of {call.tool_name}."]
    else:
        words = [f"The user denied the call of {call.tool_name}."]
    if call.reason_message:
        words.append(plain_text(call.reason_message))
    if call.user_suggestion:
        words.append(call.user_suggestion.text)
    return ToolDeniedError(" ".join(words))


def _json_text(value: object) -> str:
    """A path or a date is shown as its text, rather than failing a call that has had its effect."""
    return json.dumps(value, ensure_ascii=False, default=str)
