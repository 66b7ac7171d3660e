"""Sending a call's requests, blocking or not."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import httpx2

from .headers import next_link
from .requests import Call, Requests, Settings
from .responses import Reading
from .results import Response
from .streams import AsyncStream, Stream


class Exchange(NamedTuple):
    """A call that succeeded."""

    session: Any
    requests: Requests
    url: httpx2.URL
    """Where the response came from, after any redirects."""
    response: Response[Any]

    def next_page(self, visited: set[httpx2.URL]) -> httpx2.URL | None:
        link = next_link(self.response.headers)
        if link is None:
            return None
        url = self.url.join(link)
        operation = self.requests.call.operation
        if not self.requests.is_own(url):
            raise httpx2.RemoteProtocolError(
                f"the next page of {operation} is at another origin,"
                f" {url.scheme}://{url.netloc.decode()}"
            )
        visited.add(self.url)
        if url in visited:
            raise httpx2.RemoteProtocolError(
                f"the pages of {operation} run in a circle"
            )
        visited.add(url)
        return url


_RECORDED: ContextVar[list[Exchange] | None] = ContextVar("recorded", default=None)


@contextmanager
def recording() -> Iterator[list[Exchange]]:
    """The exchanges that this thread or task makes meanwhile."""
    exchanges: list[Exchange] = []
    token = _RECORDED.set(exchanges)
    try:
        yield exchanges
    finally:
        _RECORDED.reset(token)


def _record(exchange: Exchange) -> Any:
    if (exchanges := _RECORDED.get()) is not None:
        exchanges.append(exchange)
    return exchange.response.body


def _reading(requests: Requests, response: httpx2.Response) -> Reading:
    call = requests.call
    service = requests.settings.service
    return Reading(response, call.operation, call.accept, service, requests.credentials)


class Session:
    def __init__(self, client: httpx2.Client, settings: Settings) -> None:
        self.client = client
        self.settings = settings

    def call(self, call: Call) -> Any:
        requests = Requests(call, self.settings, self.client)
        return _record(self.exchange(requests, requests.url))

    def exchange(self, requests: Requests, url: httpx2.URL) -> Exchange:
        response = self._send(requests.to(url), requests)
        while redirect := requests.after(response):
            response.close()
            response = self._send(redirect, requests)
        reading = _reading(requests, response)
        if content := reading.stream:
            result = reading.with_body(Stream(response, content, reading.refusal))
        else:
            try:
                response.read()
            finally:
                response.close()
            result = reading.result()
        return Exchange(self, requests, httpx2.URL(response.url), result)

    def _send(self, request: httpx2.Request, requests: Requests) -> httpx2.Response:
        return self.client.send(
            request, stream=True, auth=requests.auth, follow_redirects=False
        )


class AsyncSession:
    def __init__(self, client: httpx2.AsyncClient, settings: Settings) -> None:
        self.client = client
        self.settings = settings

    async def call(self, call: Call) -> Any:
        requests = Requests(call, self.settings, self.client)
        return _record(await self.exchange(requests, requests.url))

    async def exchange(self, requests: Requests, url: httpx2.URL) -> Exchange:
        response = await self._send(requests.to(url), requests)
        while redirect := requests.after(response):
            await response.aclose()
            response = await self._send(redirect, requests)
        reading = _reading(requests, response)
        if content := reading.stream:
            result = reading.with_body(AsyncStream(response, content, reading.refusal))
        else:
            try:
                await response.aread()
            finally:
                await response.aclose()
            result = reading.result()
        return Exchange(self, requests, httpx2.URL(response.url), result)

    async def _send(
        self, request: httpx2.Request, requests: Requests
    ) -> httpx2.Response:
        if not isinstance(request.stream, httpx2.AsyncByteStream):
            request.stream = _InThread(request.stream)
        return await self.client.send(
            request, stream=True, auth=requests.auth, follow_redirects=False
        )


class _InThread(httpx2.AsyncByteStream):
    """An ordinary file as the body of an async request."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = chunks

    async def __aiter__(self) -> AsyncIterator[bytes]:
        from anyio.to_thread import run_sync

        chunks = iter(self._chunks)
        while chunk := await run_sync(lambda: next(chunks, b"")):
            yield chunk
