"""A chat in pydantic-ai's messages.

The history is made anew from the chat for each turn, so it follows restarts, forks and rewinds.
"""

import base64
import mimetypes
from collections.abc import Iterator, Sequence

import pydantic_ai as ai

import ahp_types as ahp
from ahp_host._errors import TurnError
from ahp_host._tool_calls import result_text
from ahp_host._turn import STEERING, Turn


async def prompt(turn: Turn) -> list[ai.UserContent]:
    content: list[ai.UserContent] = [turn.text]
    for attachment in turn.attachments:
        data = _inline_data(attachment)
        if data is None and _is_file(attachment):
            try:
                data = await turn.read(attachment)
            except TurnError as error:
                # It may be on the host's side, where the agent's own tools can reach it.
                content.append(str(error))
        content.append(_content(attachment, data))
    return content


def history(turn: Turn) -> list[ai.ModelMessage]:
    messages: list[ai.ModelMessage] = []
    for past in turn.history:
        attached = (_content(each, _inline_data(each)) for each in past.attachments)
        messages.append(ai.ModelRequest([ai.UserPromptPart([past.text, *attached])]))
        messages.extend(_response(past.parts))
    return messages


def _is_file(attachment: ahp.MessageAttachment) -> bool:
    is_resource = isinstance(attachment, ahp.MessageResourceAttachment)
    return is_resource and getattr(attachment, "display_kind", None) != "directory"


def _inline_data(attachment: ahp.MessageAttachment) -> bytes | None:
    if isinstance(attachment, ahp.SimpleMessageAttachment) and attachment.model_representation:
        return attachment.model_representation.encode(errors="replace")
    if isinstance(attachment, ahp.MessageEmbeddedResourceAttachment):
        try:
            return base64.b64decode(attachment.data, validate=True)
        except ValueError:
            return None
    return None


def _content(attachment: ahp.MessageAttachment, data: bytes | None) -> ai.UserContent:
    if isinstance(attachment, ahp.UnknownVariant):
        return "The user attached something that cannot be shown."
    name = attachment.label
    media_type = None
    if isinstance(attachment, ahp.MessageResourceAttachment):
        name = f"{name} ({attachment.uri})"
        media_type = attachment.content_type or mimetypes.guess_type(attachment.uri)[0]
    elif isinstance(attachment, ahp.MessageEmbeddedResourceAttachment):
        media_type = attachment.content_type
    if data is None:
        return f"The user attached {name}."
    if media_type in ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"):
        return ai.BinaryContent(data, media_type=media_type)
    try:
        return f"The user attached {name}:\n\n{data.decode()}"
    except UnicodeDecodeError:
        return f"The user attached {name}, which is not text."


def _response(parts: Sequence[ahp.ResponsePart]) -> Iterator[ai.ModelMessage]:
    said: list[ai.ModelResponsePart] = []
    for part in parts:
        reply: ai.ModelRequestPart
        match part:
            case ahp.MarkdownResponsePart(content=text):
                said.append(ai.TextPart(text))
                continue
            case ahp.ToolCallResponsePart(
                tool_call=ahp.ToolCallCompletedState() | ahp.ToolCallCancelledState() as call
            ):
                arguments = call.tool_input if isinstance(call.tool_input, str) else None
                said.append(ai.ToolCallPart(call.tool_name, arguments, call.tool_call_id))
                reply = ai.ToolReturnPart(call.tool_name, result_text(call), call.tool_call_id)
                if not (isinstance(call, ahp.ToolCallCompletedState) and call.success):
                    reply.outcome = "failed"
            case ahp.SystemNotificationResponsePart(content=str(text), meta=dict(meta)) if (
                STEERING in meta
            ):
                reply = ai.UserPromptPart(text)
            case _:
                continue
        if said:
            yield ai.ModelResponse(said)
            said = []
        yield ai.ModelRequest([reply])
    if said:
        yield ai.ModelResponse(said)
