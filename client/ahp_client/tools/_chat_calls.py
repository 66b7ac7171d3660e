"""Running the calls in one chat that are addressed to this client's tools."""

import asyncio
import base64
import json
import logging
from collections.abc import Container, Iterator
from contextlib import aclosing, suppress
from typing import Any, TypeAlias

import ahp_types as ahp
from ahp_client._following import only_streams
from ahp_client._tasks import Tasks
from ahp_client.core import CoreClient
from ahp_client.errors import (
    ActionRejectedError,
    AhpClientError,
    ClosedError,
    ConnectionLostError,
    RequestTimeoutError,
)
from ahp_client.reducers._parts import waiting_parts
from ahp_client.subscription import Subscription
from ahp_client.tools._results import failed
from ahp_client.tools._toolbox import Toolbox

_DELIVERY_ATTEMPTS = 3
_WITHDRAWN = "The client withdrew its tools"

_Key: TypeAlias = tuple[str, str]
"""The ids of a turn and of a call in it."""
_OpenCall: TypeAlias = ahp.ToolCallRunningState | ahp.ToolCallPendingConfirmationState


class ChatCalls:
    """It goes by the host's state, not by actions, so a snapshot serves as well as a replay."""

    def __init__(
        self,
        toolbox: Toolbox,
        client: CoreClient,
        chat: Subscription[ahp.ChatState],
        names: Container[str],
        log: logging.Logger,
    ) -> None:
        self._toolbox = toolbox
        self._log = log
        self._client = client
        self._chat = chat
        self._names = names
        self._started: dict[_Key, asyncio.Task[None]] = {}
        self._tasks = Tasks()

    async def run(self) -> None:
        try:
            async with aclosing(self._tasks):
                async for update in self._chat:
                    if not only_streams(update):
                        self._reconcile()
        finally:
            await self._abandon()

    def _reconcile(self) -> None:
        calls = dict(self._open_calls(self._chat.confirmed_state))
        for key in self._started.keys() - calls.keys():
            self._started.pop(key).cancel()
        for key, call in calls.items():
            if key not in self._started and isinstance(call, ahp.ToolCallRunningState):
                self._started[key] = self._tasks.spawn(self._answer(key, call))

    def _open_calls(self, state: ahp.ChatState) -> Iterator[tuple[_Key, _OpenCall]]:
        """A running call that goes back to ask for a further permission is not over."""
        if (turn := state.active_turn) is None:
            return
        for _, part in waiting_parts(turn):
            call = part.tool_call if isinstance(part, ahp.ToolCallResponsePart) else None
            if (
                isinstance(call, _OpenCall)
                and isinstance(call.contributor, ahp.ToolCallClientContributor)
                and call.contributor.client_id == self._client.client_id
                and call.tool_name in self._names
            ):
                yield (turn.id, call.tool_call_id), call

    def _is_running(self, key: _Key, state: ahp.ChatState) -> bool:
        return isinstance(dict(self._open_calls(state)).get(key), ahp.ToolCallRunningState)

    async def _answer(self, key: _Key, call: ahp.ToolCallRunningState) -> None:
        name = call.tool_name
        try:
            result = await self._toolbox.call(name, await self._arguments(call.tool_input))
        except ClosedError:
            result = failed(name, "unavailable", _WITHDRAWN)
        except (ValueError, RecursionError, AhpClientError) as error:
            result = failed(name, "invalidArguments", f"Cannot read the arguments: {error}")
        with suppress(AhpClientError):  # The chat is gone, and with it the need for an answer.
            if problem := await self._deliver(key, result):
                self._log.warning("the host did not take the result of %s: %s", name, problem)
                message = f"The call ended, but the host did not take its result: {problem}"
                await self._deliver(key, failed(name, "undeliverable", message))

    async def _arguments(self, given: ahp.ToolInput | None) -> dict[str, Any]:
        if isinstance(given, ahp.ContentRef):
            read = await self._client.resource_read(uri=given.uri)
            is_encoded = read.encoding == ahp.ContentEncoding.BASE64
            given = base64.b64decode(read.data).decode() if is_encoded else read.data
        match json.loads((given or "").strip() or "{}"):
            case dict(arguments):
                return arguments
        raise ValueError("they are not a JSON object")

    async def _deliver(self, key: _Key, result: ahp.ToolCallResult) -> AhpClientError | None:
        """Send a result again if it was lost. The tool itself never runs twice."""
        problem: AhpClientError | None = None
        for _ in range(_DELIVERY_ATTEMPTS):
            await self._chat.wait_for(lambda state: self._is_running(key, state))
            try:
                await self._chat.dispatch(_completion(key, result))
            except ActionRejectedError as error:
                return error
            except (ConnectionLostError, RequestTimeoutError) as error:
                problem = error
            else:
                return None
        return problem

    async def _abandon(self) -> None:
        """Fail the calls that are left, so that the agent does not wait for ever."""
        with suppress(AhpClientError):
            for key, call in self._open_calls(self._chat.confirmed_state):
                result = failed(call.tool_name, "unavailable", _WITHDRAWN)
                await self._chat.dispatch(_completion(key, result), wait=False)


def _completion(key: _Key, result: ahp.ToolCallResult) -> ahp.ChatToolCallCompleteAction:
    return ahp.ChatToolCallCompleteAction(turn_id=key[0], tool_call_id=key[1], result=result)
