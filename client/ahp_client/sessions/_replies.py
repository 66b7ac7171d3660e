"""What a turn gives: events while it runs, and a reply at its end."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, TypeAlias

import ahp_types as ahp
from ahp_client.reducers._tool_call_states import outcome

PART_SEPARATOR = "\n\n"
"""Each part of a response is a block of Markdown, so a blank line goes between two."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call of any tool, the host's or a client's, at one stage of its life."""

    id: str
    name: str
    title: str
    """The tool's name as it is shown to the user."""
    status: ahp.ToolCallStatus
    input: str | None
    """Such as JSON or a command line. `None` if it is unfinished, or the host only points to it."""
    arguments: dict[str, Any] | None
    """The input, if it is a JSON object."""
    message: str
    """The host's words for what the call does, or for what it asks to be allowed."""
    state: ahp.ToolCallState = field(repr=False)
    """All that the host says about it, such as a preview of its edits."""

    @property
    def result(self) -> ahp.ToolCallResult | None:
        """What the tool gave, or `None` if it has not finished or was cancelled."""
        state = self.state
        if not isinstance(
            state, ahp.ToolCallCompletedState | ahp.ToolCallPendingResultConfirmationState
        ):
            return None
        return ahp.ToolCallResult(**outcome(state))

    @property
    def output(self) -> str | None:
        """The text in `result`, or `None` if there is no result."""
        if (result := self.result) is None:
            return None
        blocks = result.content or ()
        return "\n".join(
            each.text for each in blocks if isinstance(each, ahp.ToolResultTextContent)
        )


def tool_call(state: ahp.ToolCallState) -> ToolCall | None:
    """`None` for a stage that a newer protocol has added."""
    if isinstance(state, ahp.UnknownVariant):
        return None
    text = arguments = None
    if not isinstance(state, ahp.ToolCallStreamingState) and isinstance(state.tool_input, str):
        text = state.tool_input
        with suppress(ValueError, RecursionError):
            arguments = json.loads(text)
    message = state.invocation_message or state.display_name
    return ToolCall(
        id=state.tool_call_id,
        name=state.tool_name,
        title=state.display_name,
        status=ahp.ToolCallStatus(state.status),
        input=text,
        arguments=arguments if isinstance(arguments, dict) else None,
        message=message if isinstance(message, str) else message.markdown,
        state=state,
    )


@dataclass(frozen=True, slots=True)
class TextEvent:
    """More of the answer, in Markdown."""

    text: str


@dataclass(frozen=True, slots=True)
class ReasoningEvent:
    """More of the model's thinking."""

    text: str


@dataclass(frozen=True, slots=True)
class ToolCallEvent:
    """A tool call has appeared, or has reached another status."""

    call: ToolCall


@dataclass(frozen=True, slots=True)
class QuestionEvent:
    """The agent has asked the user something. The session's `answer` function replies."""

    request: ahp.ChatInputRequest


@dataclass(frozen=True, slots=True)
class UsageEvent:
    """The host's latest count of tokens, which replaces any before it."""

    usage: ahp.UsageInfo


TurnEvent: TypeAlias = TextEvent | ReasoningEvent | ToolCallEvent | QuestionEvent | UsageEvent


@dataclass(frozen=True, slots=True)
class Reply:
    """The agent's response to one prompt."""

    text: str = ""
    """All that the agent wrote, with a blank line between its parts."""
    reasoning: str = ""
    tool_calls: Sequence[ToolCall] = ()
    usage: ahp.UsageInfo | None = None
    parts: Sequence[ahp.ResponsePart] = field(default=(), repr=False)
    """The whole response as the host has it, in order."""

    @property
    def final_text(self) -> str:
        """The answer alone: what the agent wrote after its last tool call or question."""
        steps = ahp.ToolCallResponsePart | ahp.InputRequestResponsePart
        last = list(takewhile(lambda part: not isinstance(part, steps), reversed(self.parts)))
        return _joined(reversed(last), ahp.MarkdownResponsePart)

    def __str__(self) -> str:
        return self.text


def reply_of(turn: ahp.Turn | ahp.ActiveTurn) -> Reply:
    parts = turn.response_parts
    calls = (tool_call(p.tool_call) for p in parts if isinstance(p, ahp.ToolCallResponsePart))
    return Reply(
        text=_joined(parts, ahp.MarkdownResponsePart),
        reasoning=_joined(parts, ahp.ReasoningResponsePart),
        tool_calls=[call for call in calls if call],
        usage=turn.usage,
        parts=parts,
    )


def _joined(
    parts: Iterable[ahp.ResponsePart],
    kind: type[ahp.MarkdownResponsePart | ahp.ReasoningResponsePart],
) -> str:
    texts = (part.content for part in parts if isinstance(part, kind))
    return PART_SEPARATOR.join(text for text in texts if text)
