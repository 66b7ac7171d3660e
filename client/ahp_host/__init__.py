"""Serve a Python agent to editors over the Agent Host Protocol."""

from ahp_host._agent import Agent, AgentFunction
from ahp_host._errors import StoreError, ToolDeniedError, ToolError, TurnError
from ahp_host._host import Host
from ahp_host._limits import Limits
from ahp_host._questions import Answer
from ahp_host._tool_calls import ToolCall, ToolResult
from ahp_host._turn import PastTurn, Turn

__all__ = [
    "Agent",
    "AgentFunction",
    "Answer",
    "Host",
    "Limits",
    "PastTurn",
    "StoreError",
    "ToolCall",
    "ToolDeniedError",
    "ToolError",
    "ToolResult",
    "Turn",
    "TurnError",
]
