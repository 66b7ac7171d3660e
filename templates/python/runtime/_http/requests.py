"""Turning a call into requests: the first, and those that redirects and pages lead to."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote, urljoin

import httpx2

from .._errors import EncodeError
from .._secrets import is_secret_name
from .._wire import write_json
from . import styles
from .bodies import Body, data_of, form_of, write_body
from .credentials import Keyring
from .description import (
    Cookie,
    Header,
    Operation,
    Parameter,
    Path,
    QueryString,
    Service,
)
from .media_types import essence
from .responses import accepted_types
from .styles import Pairs

_CHUNK_SIZE = 64 * 1024
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LEFT_AS_WRITTEN = "/:@!$&'()*+,;=%"


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings:
    service: Service
    base_url: str | None
    """`None` leaves each operation with the server that the document gives it."""
    keyring: Keyring
    headers: httpx2.Headers
    timeout: Any
    follow_redirects: bool
    hides_query_keys: bool
    """Only where the transport is known to send a URL's parts, and not its text."""


class _KeyedUrl(httpx2.URL):
    """Its text, which httpx2 logs, leaves out the API keys that its query holds."""

    def __init__(self, url: httpx2.URL, keys: Pairs) -> None:
        super().__init__(url)
        self._text = str(_without_keys(url, keys))

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return repr(httpx2.URL(self._text))


class _FileStream(httpx2.SyncByteStream):
    """A file that is sent again from the same place, after a redirect or a challenge."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._start = file.tell()

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(self._start)
        while chunk := self._file.read(_CHUNK_SIZE):
            yield chunk


@dataclass(frozen=True, repr=False)
class Call:
    operation: Operation
    arguments: Sequence[object]
    """One for each of the operation's parameters."""
    body: object = None
    content_type: str | None = None
    accept: str | None = None


class Requests:
    """The requests of one call. Credentials go only to the origin of the first."""

    def __init__(
        self, call: Call, settings: Settings, client: httpx2.Client | httpx2.AsyncClient
    ) -> None:
        self.call = call
        self.settings = settings
        self._client = client
        self._path: dict[str, str] = {}
        self._query: list[str] = []
        self._cookies: Pairs = []
        self._headers = httpx2.Headers(settings.headers, encoding="utf-8")
        self._has_left = False
        self._redirects = 0

        operation = call.operation
        security = operation.security
        self.credentials = settings.keyring.choose(
            settings.service.security if security is None else security
        )
        self._headers.update(utf8_headers(self.credentials.headers))
        for parameter, value in zip(operation.parameters, call.arguments, strict=True):
            if value is not None or parameter.required:
                self._add(parameter, _argument(parameter, value))
        self._body = None
        if operation.body and (call.body is not None or operation.body_required):
            self._body = write_body(operation, call.body, call.content_type)
        self.url = self._first_url()
        self.credentials.secrets.add(self.url.password)
        for name, value in self._headers.items():
            if is_secret_name(name):
                # A token often comes behind a word, such as `Bearer`.
                self.credentials.secrets.add(value.rpartition(" ")[2])

    @property
    def auth(self) -> Any:
        """For httpx2's `send`. The `auth` of the user's own client stays at the origin too."""
        if self._has_left:
            return None
        return self.credentials.digest or httpx2.USE_CLIENT_DEFAULT

    def to(self, url: httpx2.URL) -> httpx2.Request:
        """The call's request, at its own URL or at that of a later page."""
        self._has_left = False
        self._redirects = 0
        headers = httpx2.Headers(self._headers)
        is_chosen = "Accept" in headers or self._client.headers.get("Accept") != "*/*"
        accept = self.call.accept
        if not (accept or is_chosen):
            accept = ", ".join(accepted_types(self.call.operation))
        if accept:
            headers["Accept"] = styles.header_value("`accept`", accept)
        request = self._build(url.copy_with(query=None), headers)
        # httpx2 would spell the query again in its own way, so it is added afterwards.
        request.url = _with_query(url, _query_items(request.url))
        self._authorize(request)
        return request

    def after(self, response: httpx2.Response) -> httpx2.Request | None:
        """The request that a redirect asks for, if redirects are followed.

        httpx2 could follow them, but would take an API key's header to any host.
        """
        request = response.next_request
        if request is None or not self.settings.follow_redirects:
            return None
        self._redirects += 1
        if self._redirects > self._client.max_redirects:
            raise httpx2.TooManyRedirects(
                f"{self.call.operation} redirects without end"
            )
        self._has_left = self._has_left or not self.is_own(request.url)
        if not self._has_left:
            self._authorize(request)
            return request
        for name in self._headers:
            request.headers.pop(name, None)
        # A cookie jar does not tell one port from another, and a `Location` may quote a key.
        request.headers.pop("Cookie", None)
        request.url = _without_keys(request.url, self.credentials.query)
        return request

    def is_own(self, url: httpx2.URL) -> bool:
        own = self.url
        return (url.scheme, url.host, url.port) == (own.scheme, own.host, own.port)

    def _add(self, parameter: Parameter, data: Any) -> None:
        name = parameter.name
        if isinstance(parameter, Path):
            self._path[name] = styles.in_path(parameter, data)
        elif isinstance(parameter, Header):
            self._headers.update(
                utf8_headers({name: styles.in_header(parameter, data)})
            )
        elif isinstance(parameter, Cookie):
            self._cookies += styles.in_cookie(parameter, data)
        elif not isinstance(parameter, QueryString):
            escape = styles.query_escape(parameter.allow_reserved)
            found = styles.pairs(name, data, parameter.style, parameter.explode, escape)
            self._query.append(styles.query_of(found))
        elif isinstance(data, dict):
            self._query.append(form_of(data, {}))
        else:
            self._query.append(styles.percent_encode(styles.text_of(data)))

    def _first_url(self) -> httpx2.URL:
        operation = self.call.operation
        # Some documents tell operations apart by a query or a fragment in the path.
        template, _, query = operation.path.partition("#")[0].partition("?")
        segments = re.split(r"/(?![^{}]*\})", template.removeprefix("/"))
        path = "/".join(map(self._segment, segments))
        query = _PLACEHOLDER.sub(lambda found: self._path[found[1]], query)
        base = httpx2.URL(self._server())
        base_path = base.raw_path.decode().partition("?")[0].rstrip("/")
        url = base.copy_with(path=f"{base_path}/{path}", fragment=None)
        items = [*_query_items(base), *filter(None, [query, *self._query])]
        return _with_query(url.copy_with(query=None), items)

    def _server(self) -> str:
        own = self.call.operation.server
        base = self.settings.base_url
        if base is None:
            return urljoin(self.settings.service.server, own or "")
        # A relative server is another place on the same host, wherever that is.
        return urljoin(base, own) if own and "://" not in own else base

    def _segment(self, template: str) -> str:
        pieces = _PLACEHOLDER.split(template)
        names = pieces[1::2]
        pieces[::2] = (quote(each, safe=_LEFT_AS_WRITTEN) for each in pieces[::2])
        pieces[1::2] = (self._path[name] for name in names)
        segment = "".join(pieces)
        # Servers and proxies resolve these even when they are percent-encoded.
        if names and segment.upper().replace("%2E", ".") in ("", ".", ".."):
            raise ValueError(
                f"`{names[0]}` cannot be empty, `.` or `..`:"
                f" it would change the path of {self.call.operation}"
            )
        return segment

    def _build(self, url: httpx2.URL, headers: httpx2.Headers) -> httpx2.Request:
        body = self._body or Body("")
        content: Any = body.content
        if body.parts is not None:
            boundary = secrets.token_hex(16)
            headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
            content = None if body.parts else f"--{boundary}--\r\n".encode()
        elif body.media_type:
            headers["Content-Type"] = body.media_type
        request = self._client.build_request(
            self.call.operation.method,
            url,
            content=content,
            files=body.parts,
            headers=headers,
            timeout=self.settings.timeout,
        )
        if hasattr(content, "seekable") and content.seekable():
            request.stream = _FileStream(content)
        if body.parts is not None:
            written = request.headers["Content-Type"].partition(";")[2]
            request.headers["Content-Type"] = f"{essence(body.media_type)};{written}"
        return request

    def _authorize(self, request: httpx2.Request) -> None:
        """Add what httpx2 does not carry from one request to the next."""
        keys = [f"{name}={value}" for name, value in self.credentials.query]
        if keys:
            # A key of an object that is spread over the query may have a credential's name.
            others = _without_keys(request.url, self.credentials.query)
            request.url = _with_query(others, keys)
        if keys and self.settings.hides_query_keys:
            request.url = _KeyedUrl(request.url, self.credentials.query)
        if cookies := [*self._cookies, *self.credentials.cookies]:
            names = {name for name, _ in cookies}
            stored = request.headers.get("Cookie", "").split("; ")
            items = [each for each in stored if each and _key(each) not in names]
            items += (f"{name}={value}" for name, value in cookies)
            request.headers.update(utf8_headers({"Cookie": "; ".join(items)}))
            # httpx2 keeps its first guess at their encoding, which may no longer hold.
            request.headers = httpx2.Headers(request.headers.raw)


def utf8_headers(headers: Mapping[str, str]) -> httpx2.Headers:
    """httpx2 takes only ASCII as text, and quotes what else it refuses."""
    return httpx2.Headers(
        [
            (name.encode(), styles.header_value(f"the header `{name}`", text).encode())
            for name, text in headers.items()
        ]
    )


def _argument(parameter: Parameter, value: object) -> Any:
    try:
        data = data_of(parameter.type, value)
    except EncodeError as error:
        error.add_note(f"in the parameter `{parameter.name}`")
        raise
    return write_json(data) if parameter.as_json else data


def _query_items(url: httpx2.URL) -> list[str]:
    return url.query.decode().split("&") if url.query else []


def _key(item: str) -> str:
    return item.partition("=")[0]


def _with_query(url: httpx2.URL, items: Sequence[str]) -> httpx2.URL:
    """The URL with those of the items whose names it does not have yet."""
    present = _query_items(url)
    names = set(map(_key, present))
    query = "&".join([*present, *(each for each in items if _key(each) not in names)])
    return url.copy_with(query=query.encode()) if query else url


def _without_keys(url: httpx2.URL, keys: Pairs) -> httpx2.URL:
    names = {name for name, _ in keys}
    kept = [each for each in _query_items(url) if _key(each) not in names]
    return _with_query(url.copy_with(query=None), kept)
