"""Reaching a remote server, over the SDK's two HTTP transports."""

import ipaddress
import re
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from ahp_client.mcp._config import Address
from ahp_client.mcp._process import MAX_MESSAGE_SIZE
from ahp_mcp_config import RemoteTransport

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_HEADER_VALUE = re.compile(r"([!-~]([\t -~]*[!-~])?)?")


def check_address(url: str, headers: Mapping[str, str]) -> None:
    """No error quotes the URL or a header, since a secret may be in the wrong place."""
    try:
        parts = httpx2.URL(url)
    except httpx2.InvalidURL:
        raise ValueError("the URL is not valid") from None
    if parts.scheme not in ("http", "https") or not parts.host:
        raise ValueError("the URL must start with https:// or http:// and a host")
    if parts.userinfo:
        raise ValueError("the URL has a user or a password; put its credentials in `headers`")
    if headers and parts.scheme == "http" and not _is_loopback(parts.host):
        raise ValueError("headers are sent only over https, or to a loopback address")
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("a header's name has a character that HTTP does not allow")
        if not isinstance(value, str) or not _HEADER_VALUE.fullmatch(value):
            raise ValueError(
                f"the value of {name} must be printable ASCII with no space at either end"
            )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@asynccontextmanager
async def http_streams(
    address: Address, on_status: Callable[[str | None], None]
) -> AsyncIterator[Any]:
    """`on_status` gets each post's HTTP error or `None`, which the SDK's errors leave out."""

    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            on_status(describe_status(response) if response.is_error else None)

    def make_client(*_: Any, **__: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers=dict(address.headers),
            # The server's own time limits apply, and an event stream may be silent for hours.
            timeout=None,
            # A proxy would see the headers of a plain request, and has a loopback of its own.
            trust_env=not _is_loopback(httpx2.URL(address.url).host),
            event_hooks={"response": [note]},
        )

    if address.transport is RemoteTransport.SSE:
        async with sse_client(
            address.url, httpx_client_factory=make_client, max_sse_event_size=MAX_MESSAGE_SIZE
        ) as streams:
            yield streams
    else:
        async with (
            make_client() as client,
            streamable_http_client(
                address.url,
                http_client=client,
                max_sse_event_size=MAX_MESSAGE_SIZE,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams


def describe_status(response: httpx2.Response) -> str:
    return f"HTTP {response.status_code} {response.reason_phrase}".rstrip()
