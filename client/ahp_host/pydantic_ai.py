"""Serve a pydantic-ai agent. It needs the extra `ahp-client[pydantic-ai]`."""

import asyncio
import json
from collections.abc import AsyncIterable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import ahp_types as ahp
from ahp_host._agent import Agent
from ahp_host._errors import ToolDeniedError, ToolError
from ahp_host._tool_calls import ToolCall
from ahp_host._turn import Turn

try:
    import pydantic_ai as ai
except ModuleNotFoundError as error:
    raise ImportError("to serve a pydantic-ai agent, install `ahp-client[pydantic-ai]`") from error

from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, ReinjectSystemPrompt
from pydantic_ai.models import Model
from pydantic_core import to_json

from ahp_host._pydantic_ai_messages import history, prompt

__all__ = ["from_pydantic_ai"]

Deps = TypeVar("Deps")


def from_pydantic_ai(
    agent: AbstractAgent[Deps, Any],
    *,
    id: str | None = None,
    name: str | None = None,
    description: str = "",
    models: Mapping[str, Model | str] | None = None,
    deps: Callable[[Turn], Deps] | None = None,
    client_tools: bool = True,
) -> Agent:
    """An agent for `Host`. Its tools are shown, and those that require approval ask the user.

    `models` maps the names that users pick from to pydantic-ai's models, the default first. `deps`
    makes each run's dependencies. With `client_tools`, the model may also call the tools that
    clients offer, each time with the user's approval.
    """
    choices = dict(models or {})

    async def run(turn: Turn) -> None:
        bridge = _Bridge(turn, client_tools)
        given: Any = deps(turn) if deps else None
        usage = ai.RunUsage()
        try:
            result = await agent.run(
                await prompt(turn),
                message_history=history(turn),
                conversation_id=turn.chat,
                model=choices[turn.model] if turn.model else None,
                deps=given,
                usage=usage,
                infer_name=False,
                capabilities=[bridge, ReinjectSystemPrompt()],
                event_stream_handler=bridge.show,
            )
        except Exception:
            _report(turn, usage)
            raise
        _report(turn, usage)
        if isinstance(result.output, str):
            if bridge.is_output_a_call:
                await turn.say(result.output)
        elif result.output is not None:
            text = to_json(result.output, indent=2, serialize_unknown=True).decode()
            await turn.say(f"\n\n```json\n{text}\n```")

    return Agent(
        run, id=id or agent.name or "agent", name=name, description=description, models=choices
    )


def _report(turn: Turn, usage: ai.RunUsage) -> None:
    if usage.has_values():
        turn.add_usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=usage.cache_read_tokens,
        )


@dataclass
class _Bridge(AbstractCapability[Any]):
    """Ties one run to its turn."""

    turn: Turn
    offers_client_tools: bool
    open_calls: dict[str, ToolCall] = field(default_factory=dict)
    """By the model's id for each."""
    is_output_a_call: bool = False
    """The model gave the run's output by calling a tool, so it has not been shown as text."""

    async def show(
        self, ctx: ai.RunContext[Any], events: AsyncIterable[ai.AgentStreamEvent]
    ) -> None:
        async for event in events:
            match event:
                case (
                    ai.PartStartEvent(part=ai.TextPart(content=text))
                    | ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text))
                ):
                    await self.turn.say(text)
                case (
                    ai.PartStartEvent(part=ai.ThinkingPart(content=str(text)))
                    | ai.PartDeltaEvent(delta=ai.ThinkingPartDelta(content_delta=str(text)))
                ):
                    await self.turn.think(text)
                case ai.FinalResultEvent(tool_name=name):
                    self.is_output_a_call = name is not None
                case ai.FunctionToolResultEvent(part=result):
                    self._end_call(result)
                    if steering := self.turn.take_steering():
                        ctx.enqueue(steering.text)

    def get_wrapper_toolset(self, toolset: ai.AbstractToolset[Any]) -> ai.AbstractToolset[Any]:
        return _Tools(toolset, self)

    async def handle_deferred_tool_calls(
        self, ctx: ai.RunContext[Any], *, requests: ai.DeferredToolRequests
    ) -> ai.DeferredToolResults:
        results = ai.DeferredToolResults()

        async def approve(call: ai.ToolCallPart) -> None:
            results.approvals[call.tool_call_id] = await self._verdict(call)

        async with asyncio.TaskGroup() as group:
            for call in requests.approvals:
                group.create_task(approve(call))
        return results

    async def _verdict(self, part: ai.ToolCallPart) -> bool | ai.ToolDenied:
        try:
            if call := self.open_calls.get(part.tool_call_id):
                # The tool has begun, and raised `ApprovalRequired`.
                await call.confirm(f"Run {part.tool_name}")
            else:
                call = self.turn.tool_call(part.tool_name, part.args_as_dict())
                self.open_calls[part.tool_call_id] = call
                await call.start()
        except ToolDeniedError as denial:
            del self.open_calls[part.tool_call_id]
            return ai.ToolDenied(str(denial))
        return True

    def _end_call(self, result: ai.ToolReturnPart) -> None:
        if call := self.open_calls.pop(result.tool_call_id, None):
            text = result.model_response_str(wrap_if_error=False)
            if result.outcome == "success":
                call.complete(text)
            else:
                call.fail(text)


@dataclass
class _Tools(ai.WrapperToolset[Any]):
    """The agent's tools, each call of which is shown, and then the clients' under other names."""

    bridge: _Bridge

    async def get_tools(self, ctx: ai.RunContext[Any]) -> dict[str, ai.ToolsetTool[Any]]:
        own = await super().get_tools(ctx)
        offered = self.bridge.turn.client_tools if self.bridge.offers_client_tools else ()
        added = _ClientTools([self._relay(tool) for tool in offered if tool.name not in own])
        return own | await added.get_tools(ctx)

    async def call_tool(
        self,
        name: str,
        tool_args: dict[str, Any],
        ctx: ai.RunContext[Any],
        tool: ai.ToolsetTool[Any],
    ) -> Any:
        if isinstance(tool.toolset, _ClientTools):
            return await tool.toolset.call_tool(name, tool_args, ctx, tool)
        if ctx.tool_call_id and ctx.tool_call_id not in self.bridge.open_calls:
            arguments = json.loads(to_json(tool_args, serialize_unknown=True, bytes_mode="base64"))
            call = self.bridge.turn.tool_call(name, arguments, confirm=False)
            self.bridge.open_calls[ctx.tool_call_id] = call
            await call.start()
        return await super().call_tool(name, tool_args, ctx, tool)

    def _relay(self, tool: ahp.ToolDefinition) -> ai.Tool[Any]:
        async def relay(**arguments: Any) -> str:
            try:
                return (await self.bridge.turn.call_client_tool(tool.name, arguments)).text
            except ToolError as failure:
                raise ai.ToolFailed(str(failure)) from None

        schema = {"type": "object", "properties": {}} | (ahp.encode(tool.input_schema) or {})
        return ai.Tool.from_schema(relay, tool.name, tool.description, schema)


class _ClientTools(ai.FunctionToolset[Any]):
    """Its class tells a client's tool from one of the agent's."""
