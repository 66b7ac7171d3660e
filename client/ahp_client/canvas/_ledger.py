"""Request ids: one connection's memory of what it has been answered."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import ahp_types as ahp
from ahp_client._tasks import Tasks
from ahp_client.canvas._faults import Report, for_client
from ahp_client.canvas._limits import check_request_id
from ahp_client.errors import ConflictError, InternalError, rpc_error


class _Request(NamedTuple):
    digest: bytes
    answer: asyncio.Task[str]
    """As text, which no provider can change later and which keeps no traceback alive."""


class Ledger:
    def __init__(self, size: int, tasks: Tasks, report: Report) -> None:
        self._size = size
        self._tasks = tasks
        self._report = report
        self._requests: dict[str, _Request] = {}

    async def once(
        self, method: ahp.WireMethod, params: Any, work: Callable[[Any], Awaitable[Any]]
    ) -> Any:
        """Do the work, unless this request id has been seen. It goes on if the caller leaves."""
        check_request_id(params.request_id)
        digest = hashlib.sha256(ahp.dumps([method.name, params]).encode()).digest()
        request = self._requests.get(params.request_id)
        if request is None:
            self._make_room()
            request = _Request(digest, self._tasks.spawn(self._answer(work, params)))
            self._requests[params.request_id] = request
        elif request.digest != digest:
            raise ConflictError("this requestId has been used for a different request")
        answer = ahp.loads(dict[str, Any], await asyncio.shield(request.answer))
        if "error" in answer:
            raise rpc_error(*answer["error"])
        return method.result and ahp.decode(method.result, answer["result"])

    def _make_room(self) -> None:
        if len(self._requests) < self._size:
            return
        # Forgetting a request that is still running would let its repeat run beside it.
        oldest = next((key for key, each in self._requests.items() if each.answer.done()), None)
        if oldest is None:
            raise InternalError(f"{self._size} canvas requests are under way already")
        del self._requests[oldest]

    async def _answer(self, work: Callable[[Any], Awaitable[Any]], params: Any) -> str:
        try:
            return ahp.dumps({"result": await work(params)})
        except Exception as cause:  # noqa: BLE001 (a provider may raise anything)
            error = for_client(cause, self._report)
            return ahp.dumps({"error": [error.code, error.message, error.data]})
