"""Prompts and their replies: what `AhpClient.session` and `watch_sessions` give."""

from ahp_client.sessions._attachments import Attachment
from ahp_client.sessions._decisions import Answer, Approve
from ahp_client.sessions._errors import (
    TurnCancelledError,
    TurnError,
    TurnFailedError,
    TurnTimeoutError,
)
from ahp_client.sessions._list import SessionList
from ahp_client.sessions._replies import (
    QuestionEvent,
    ReasoningEvent,
    Reply,
    TextEvent,
    ToolCall,
    ToolCallEvent,
    TurnEvent,
    UsageEvent,
)
from ahp_client.sessions._session import Session, SessionOptions
from ahp_client.sessions._turn import Turn

__all__ = [
    "Answer",
    "Approve",
    "Attachment",
    "QuestionEvent",
    "ReasoningEvent",
    "Reply",
    "Session",
    "SessionList",
    "SessionOptions",
    "TextEvent",
    "ToolCall",
    "ToolCallEvent",
    "Turn",
    "TurnCancelledError",
    "TurnError",
    "TurnEvent",
    "TurnFailedError",
    "TurnTimeoutError",
    "UsageEvent",
]
