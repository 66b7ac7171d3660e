"""A turn as its agent sees it."""

import asyncio
import base64
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import ahp_types as ahp
from ahp_client.errors import AhpClientError
from ahp_host import _questions as questions
from ahp_host._errors import ToolError, TurnError
from ahp_host._run import Run
from ahp_host._tool_calls import ToolCall, ToolResult, result_from_client

STEERING = "steering"
"""The key, in the `_meta` of a note in a response, that marks it as the user's own words."""

_SECONDS_TO_READ = 60


@dataclass(frozen=True, slots=True)
class PastTurn:
    """An earlier turn of the chat."""

    text: str
    """What the user said."""
    answer: str
    """What the agent said, with a blank line wherever something else came between."""
    state: ahp.TurnState
    attachments: Sequence[ahp.MessageAttachment] = field(repr=False)
    parts: Sequence[ahp.ResponsePart] = field(repr=False)
    """The whole response in order, with its reasoning, tool calls and questions."""


class Turn:
    """One prompt, and the means to respond to it. The host makes it and calls the agent with it.

    When the turn is cancelled, so is the agent's task. From then on every method raises
    `asyncio.CancelledError`.
    """

    def __init__(
        self, run: Run, message: ahp.Message, *, model: str | None, settings: dict[str, Any]
    ) -> None:
        self.id = run.turn_id
        self.session = run.session
        """The URI of the session."""
        self.chat = run.chat
        """The URI of the chat, which is the key for any state that the agent keeps itself."""
        self.message = message
        """The prompt as the client sent it."""
        self.text = message.text
        self.attachments: Sequence[ahp.MessageAttachment] = message.attachments or ()
        self.model = model
        """The id of one of the agent's models, or `None` if it lists none."""
        self.settings = settings
        """The values of the agent's settings in this session."""
        self.working_directory = next(iter(run.session_state.working_directories or ()), None)
        """The URI of the folder that the client named for the session. It is not checked."""
        self._run = run
        self._earlier = run.state.turns

    def __repr__(self) -> str:
        return f"<Turn {self.id} of {self.chat}>"

    @cached_property
    def history(self) -> Sequence[PastTurn]:
        """The chat's earlier turns, oldest first."""
        return [_past(turn) for turn in self._earlier]

    @property
    def client_tools(self) -> Sequence[ahp.ToolDefinition]:
        """The tools that clients offer to the session now."""
        return [tool for _, tool in self._offers().values()]

    async def say(self, text: str) -> None:
        """Add Markdown to the answer, as `yield` does."""
        await self._stream(text, ahp.MarkdownResponsePart, ahp.ChatDeltaAction)

    async def think(self, text: str) -> None:
        """Add to the reasoning, which clients show apart from the answer."""
        await self._stream(text, ahp.ReasoningResponsePart, ahp.ChatReasoningAction)

    def tool_call(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        confirm: bool = True,
        message: str | None = None,
    ) -> ToolCall:
        """A call of one of the agent's own tools, for `async with`. The block does the work.

        With `confirm`, the block runs only once the user has approved, and a refusal raises
        `ToolDeniedError`. `message` tells the user what the call does.
        """
        return ToolCall(self._run, name, arguments, confirm=confirm, message=message)

    async def call_client_tool(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        confirm: bool = True,
        message: str | None = None,
    ) -> ToolResult:
        """Have a client run one of `client_tools`. Raises `ToolError` if that gives no result."""
        if (offer := self._offers().get(name)) is None:
            raise ToolError(f"No client offers the tool {name}.")
        client_id, tool = offer
        call = ToolCall(
            self._run,
            name,
            arguments,
            confirm=confirm,
            message=message,
            title=tool.title,
            client_id=client_id,
        )
        return await result_from_client(call)

    async def ask(self, question: str, options: Iterable[str] = ()) -> str | None:
        """Ask the user for a text, or for one of `options`. `None` means that they declined."""
        asked: ahp.ChatInputQuestion
        if choices := [ahp.ChatInputOption(id=each, label=each) for each in options]:
            asked = ahp.ChatInputSingleSelectQuestion(
                id="answer", message=question, required=True, options=choices
            )
        else:
            asked = ahp.ChatInputTextQuestion(id="answer", message=question, required=True)
        answers = await self.ask_form([asked])
        return None if answers is None else str(answers["answer"])

    async def ask_form(
        self, form: Sequence[ahp.ChatInputQuestion], *, message: str | None = None
    ) -> dict[str, questions.Answer] | None:
        """Ask several questions of any kind. Gives the answers by id, or `None` if declined."""
        return await questions.ask(self._run, form, message)

    async def read(self, attachment: ahp.MessageAttachment) -> bytes:
        """An attachment's content. A file is asked of the client, and never read from this disk."""
        self._run.check()
        match attachment:
            case ahp.MessageEmbeddedResourceAttachment():
                return _from_base64(attachment.data, attachment.label)
            case ahp.SimpleMessageAttachment(model_representation=str(text)):
                return text.encode(errors="replace")
            case ahp.MessageResourceAttachment():
                return await self._fetch(attachment)
        raise TurnError("That kind of attachment cannot be read.")

    def add_usage(
        self, *, input_tokens: int = 0, output_tokens: int = 0, cache_read_tokens: int = 0
    ) -> None:
        """Count tokens towards the turn's total."""
        active = self._run.state.active_turn
        before = (active and active.usage) or ahp.UsageInfo()
        usage = ahp.UsageInfo(
            input_tokens=(before.input_tokens or 0) + input_tokens,
            output_tokens=(before.output_tokens or 0) + output_tokens,
            cache_read_tokens=(before.cache_read_tokens or 0) + cache_read_tokens or None,
            model=self.model,
        )
        self._run.publish(ahp.ChatUsageAction(turn_id=self.id, usage=usage))

    def take_steering(self) -> ahp.Message | None:
        """A message that the user has sent into this turn. One not taken starts the next turn."""
        if (pending := self._run.state.steering_message) is None:
            return None
        kind = ahp.PendingMessageKind.STEERING
        note = ahp.SystemNotificationResponsePart(
            content=pending.message.text, meta={STEERING: True}
        )
        self._run.publish(
            ahp.ChatPendingMessageRemovedAction(kind=kind, id=pending.id),
            ahp.ChatResponsePartAction(turn_id=self.id, part=note),
        )
        return pending.message

    def _offers(self) -> dict[str, tuple[str, ahp.ToolDefinition]]:
        """Of clients that offer the same name, the one that sent the prompt, or else the first."""
        sender = self._run.sender.id if self._run.sender else None
        offers: dict[str, tuple[str, ahp.ToolDefinition]] = {}
        for client in self._run.session_state.active_clients:
            for tool in client.tools:
                if tool.name not in offers or client.client_id == sender:
                    offers[tool.name] = client.client_id, tool
        return offers

    async def _stream(
        self,
        text: str,
        part_class: type[ahp.MarkdownResponsePart | ahp.ReasoningResponsePart],
        delta_class: type[ahp.ChatDeltaAction | ahp.ChatReasoningAction],
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"an agent's output must be a str, not {type(text).__name__}")
        self._run.check()
        last = self._run.last_part
        if text and isinstance(last, part_class):
            self._run.publish(delta_class(turn_id=self.id, part_id=last.id, content=text))
        elif text:
            part = part_class(id=str(uuid.uuid4()), content=text)
            self._run.publish(ahp.ChatResponsePartAction(turn_id=self.id, part=part))
        # An agent that never waits would otherwise hold up every client, and its own cancellation.
        await asyncio.sleep(0)

    async def _fetch(self, attachment: ahp.MessageResourceAttachment) -> bytes:
        sender = self._run.sender
        label = attachment.label
        if sender is None or not sender.connections:
            raise TurnError(f"Cannot read {label}: the client that attached it is not connected.")
        try:
            async with asyncio.timeout(_SECONDS_TO_READ):
                read = await sender.connections[-1].resource_read(uri=attachment.uri)
        except (AhpClientError, TimeoutError) as error:
            raise TurnError(f"Cannot read {label}: the client did not give it.") from error
        self._run.check()
        if read.encoding == ahp.ContentEncoding.BASE64:
            return _from_base64(read.data, label)
        return read.data.encode(errors="replace")


def _from_base64(data: str, label: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except ValueError:
        raise TurnError(f"Cannot read {label}: it is not valid base64.") from None


def _past(turn: ahp.Turn) -> PastTurn:
    parts = turn.response_parts
    texts = (part.content for part in parts if isinstance(part, ahp.MarkdownResponsePart))
    return PastTurn(
        text=turn.message.text,
        answer="\n\n".join(texts),
        state=turn.state,
        attachments=turn.message.attachments or (),
        parts=parts,
    )
