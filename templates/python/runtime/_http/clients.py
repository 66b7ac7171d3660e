"""The bases of the generated clients, and of their groups of operations."""

import copy
import sys
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Iterator,
    Mapping,
    Sequence,
)
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Final, ParamSpec, Self, TypeAlias, TypeVar

import httpx2

from .credentials import Keyring, Secret
from .description import Operation, Service
from .requests import Call, Settings, utf8_headers
from .results import Response
from .sessions import AsyncSession, Exchange, Session, recording

P = ParamSpec("P")
T = TypeVar("T")

Timeout: TypeAlias = float | httpx2.Timeout | None

DEFAULT_TIMEOUT: Final = httpx2.Timeout(60, connect=10)
_UNCHANGED: Any = httpx2.USE_CLIENT_DEFAULT


class Operations:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _call(
        self, operation: Operation, arguments: Sequence[object] = (), **options: Any
    ) -> Any:
        return self._session.call(Call(operation, arguments, **options))


class AsyncOperations:
    def __init__(self, session: AsyncSession) -> None:
        self._session = session

    async def _call(
        self, operation: Operation, arguments: Sequence[object] = (), **options: Any
    ) -> Any:
        return await self._session.call(Call(operation, arguments, **options))


class _Configurable:
    _service: ClassVar[Service]
    _session: Any
    _owns_connections: bool

    def with_options(
        self,
        *,
        base_url: str | httpx2.URL | None = None,
        auth: Mapping[str, Secret] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: Timeout = _UNCHANGED,
        follow_redirects: bool | None = None,
    ) -> Self:
        """A client on the same connections. `headers` add to these; the rest replace."""
        changed = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(changed, name)
        settings = _changed(
            self._session.settings, base_url, auth, headers, timeout, follow_redirects
        )
        changed._session = type(self._session)(self._session.client, settings)
        changed._owns_connections = False
        return changed

    def __repr__(self) -> str:
        url = httpx2.URL(self._session.settings.base_url or self._service.server)
        return f"<{type(self).__name__} {url.copy_with(userinfo=b'', query=None)}>"


class Client(Operations, _Configurable):
    def __init__(
        self,
        base_url: str | httpx2.URL | None = None,
        *,
        auth: Mapping[str, Secret] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: Timeout = _UNCHANGED,
        follow_redirects: bool | None = None,
        http_client: httpx2.Client | None = None,
    ) -> None:
        """Nothing is sent until an operation is called.

        Args:
            base_url: Takes the place of every server that the document names.
            auth: The value of each security scheme, by its name in the document.
            headers: Sent with every request.
            timeout: Seconds for each step of a request, or `None` for no limit.
            follow_redirects: Without it, a redirect raises `ApiError`.
            http_client: Your own, for retries, proxies or a test. Its `base_url`,
                `timeout` and `follow_redirects` are the defaults. You close it.
        """
        first = _first_settings(self._service, base_url, http_client, httpx2.Client)
        settings = _changed(first, None, auth, headers, timeout, follow_redirects)
        client = http_client or httpx2.Client(timeout=DEFAULT_TIMEOUT)
        super().__init__(Session(client, settings))
        self._owns_connections = http_client is None

    def with_response(
        self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Response[T]:
        """Call an operation, and get the status and the headers with its result."""
        with recording() as exchanges:
            body = operation(*args, **kwargs)
        return replace(_last(exchanges).response, body=body)

    def paginate(
        self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[T]:
        """An operation's result, and then each page that a `Link` header calls `next`."""
        with recording() as exchanges:
            operation(*args, **kwargs)
        exchange = _last(exchanges)
        yield exchange.response.body
        visited: set[httpx2.URL] = set()
        while url := exchange.next_page(visited):
            exchange = exchange.session.exchange(exchange.requests, url)
            yield exchange.response.body

    def close(self) -> None:
        if self._owns_connections:
            self._session.client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(AsyncOperations, _Configurable):
    def __init__(
        self,
        base_url: str | httpx2.URL | None = None,
        *,
        auth: Mapping[str, Secret] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: Timeout = _UNCHANGED,
        follow_redirects: bool | None = None,
        http_client: httpx2.AsyncClient | None = None,
    ) -> None:
        """It takes the arguments of `Client`."""
        first = _first_settings(
            self._service, base_url, http_client, httpx2.AsyncClient
        )
        settings = _changed(first, None, auth, headers, timeout, follow_redirects)
        client = http_client or httpx2.AsyncClient(timeout=DEFAULT_TIMEOUT)
        super().__init__(AsyncSession(client, settings))
        self._owns_connections = http_client is None

    async def with_response(
        self, operation: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs
    ) -> Response[T]:
        """Call an operation, and get the status and the headers with its result."""
        with recording() as exchanges:
            body = await operation(*args, **kwargs)
        return replace(_last(exchanges).response, body=body)

    async def paginate(
        self, operation: Callable[P, Awaitable[T]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[T]:
        """An operation's result, and then each page that a `Link` header calls `next`."""
        with recording() as exchanges:
            await operation(*args, **kwargs)
        exchange = _last(exchanges)
        yield exchange.response.body
        visited: set[httpx2.URL] = set()
        while url := exchange.next_page(visited):
            exchange = await exchange.session.exchange(exchange.requests, url)
            yield exchange.response.body

    async def aclose(self) -> None:
        if self._owns_connections:
            await self._session.client.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()


def _last(exchanges: list[Exchange]) -> Exchange:
    if not exchanges:
        raise TypeError("pass an operation of this client, and then its arguments")
    return exchanges[-1]


def _first_settings(
    service: Service,
    base_url: str | httpx2.URL | None,
    client: httpx2.Client | httpx2.AsyncClient | None,
    expected: type,
) -> Settings:
    if client is not None and not isinstance(client, expected):
        raise TypeError(f"`http_client` must be an httpx2.{expected.__name__}")
    if base_url is None and client is not None and client.base_url.host:
        base_url = client.base_url
    if base_url is None and "://" not in service.server:
        stated = f", only `{service.server}`" if service.server else ""
        raise ValueError(f"pass `base_url`: the document gives no server's URL{stated}")
    return Settings(
        service=service,
        base_url=None if base_url is None else _base_url(base_url, service),
        keyring=Keyring(service, {}),
        headers=httpx2.Headers(),
        timeout=httpx2.USE_CLIENT_DEFAULT,
        follow_redirects=client is not None and client.follow_redirects,
        # In a browser, httpx2 sends through `fetch`, which takes a URL as text.
        hides_query_keys=client is None and sys.platform != "emscripten",
    )


def _base_url(given: str | httpx2.URL, service: Service) -> str | None:
    url = httpx2.URL(given)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("`base_url` must begin with http:// or https:// and a host")
    return None if str(url).rstrip("/") == service.server.rstrip("/") else str(url)


def _changed(
    settings: Settings,
    base_url: str | httpx2.URL | None,
    auth: Mapping[str, Secret] | None,
    headers: Mapping[str, str] | None,
    timeout: Timeout,
    follow_redirects: bool | None,
) -> Settings:
    if base_url is not None:
        settings = replace(settings, base_url=_base_url(base_url, settings.service))
    if auth is not None:
        settings = replace(settings, keyring=Keyring(settings.service, auth))
    if headers is not None:
        merged = httpx2.Headers(settings.headers)
        merged.update(utf8_headers(headers))
        settings = replace(settings, headers=merged)
    if timeout is not _UNCHANGED:
        settings = replace(settings, timeout=timeout)
    if follow_redirects is not None:
        settings = replace(settings, follow_redirects=follow_redirects)
    return settings
