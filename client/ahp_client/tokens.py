"""Getting tokens from the application, and keeping the host supplied with them."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from ahp_client._callbacks import call
from ahp_client._following import despite_cuts
from ahp_client._log import log
from ahp_client._tasks import Tasks
from ahp_client.errors import AuthRequiredError, RpcError
from ahp_client.events import Connected, Event, Notification
from ahp_types import AuthenticateParams, AuthRequiredParams, ProtectedResourceMetadata

T = TypeVar("T")

_USABLE_SHARE_OF_LIFE = 0.9
# A host that challenges every token must not set off a busy loop.
_SECONDS_BETWEEN_CHALLENGES = 1


@dataclass(frozen=True, slots=True)
class Token:
    """What `authenticate` may return in place of a string, to say more about the token."""

    value: str = field(repr=False)
    expires_in: float | None = None
    """Seconds of life left. The function is called again shortly before they are up."""
    scopes: Sequence[str] | None = None


GetToken: TypeAlias = Callable[
    [ProtectedResourceMetadata], str | Token | Awaitable[str | Token | None] | None
]
"""Gives the token for a resource, or `None` to give none."""

Authenticate: TypeAlias = GetToken | Mapping[str, str | Token | GetToken | None]
"""One function for every resource, or a token or a function for each resource's URL."""


@dataclass
class _Grant:
    resource: ProtectedResourceMetadata
    is_required: bool = False
    """An agent or a command needs it. Any MCP server of the host's can ask for the others."""
    token: Token | None = None
    last_value: str | None = field(default=None, repr=False)
    obtained_at: float = 0
    is_delivered: bool = False
    challenged_at: float = -math.inf
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    renewal: asyncio.Task[None] | None = None

    def life_left(self, share: float = 1) -> float:
        if self.token is None or self.token.expires_in is None:
            return math.inf
        return self.obtained_at + self.token.expires_in * share - time.monotonic()


class Tokens:
    def __init__(
        self,
        source: Authenticate | None,
        request: Callable[[str, Any], Awaitable[Any]],
        tasks: Tasks,
    ) -> None:
        self._source = source
        self._request = request
        self._tasks = tasks
        self._grants: dict[str, _Grant] = {}

    async def require(self, resource: ProtectedResourceMetadata, *, fresh: bool = False) -> bool:
        """Like `supply`, for a resource that an agent or a command needs."""
        self._grant(resource).is_required = True
        return await self.supply(resource, fresh=fresh)

    async def supply(self, resource: ProtectedResourceMetadata, *, fresh: bool = False) -> bool:
        """See that the host has a token for the resource. False if the application gives none."""
        grant = self._grant(resource)
        if fresh:
            grant.token = None
        async with grant.lock:
            return await despite_cuts(lambda: self._supply(grant))

    async def supply_or_warn(
        self, resource: ProtectedResourceMetadata, *, fresh: bool = False
    ) -> bool:
        """For where no caller could take an error. The next prompt tries again, and raises."""
        try:
            return await self.supply(resource, fresh=fresh)
        except Exception as error:  # noqa: BLE001 (the application's function may raise anything)
            # Its own message may quote a token that was never sent, and so is not masked.
            reason = error if isinstance(error, RpcError) else type(error).__name__
            log.warning("cannot authenticate for %s: %s", resource.resource, reason)
            return False

    async def retrying(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try once more if the host asks for tokens, and the application has one of them."""
        began = time.monotonic()
        try:
            return await attempt()
        except AuthRequiredError as error:
            supplied = [
                await self.require(each, fresh=self._grant(each).obtained_at <= began)
                for each in (error.data.resources if error.data else ())
            ]
            if not any(supplied):
                raise
        return await attempt()

    def notice(self, event: Event) -> None:
        if self._source is None:
            return
        if isinstance(event, Connected):
            for grant in self._grants.values():
                # A host may tie a token to the connection. One that restarted gets a new one.
                grant.is_delivered = False
                if grant.token:
                    grant.token = grant.token if event.resumed else None
                    self._tasks.spawn(self.supply_or_warn(grant.resource))
        elif isinstance(event, Notification) and isinstance(event.params, AuthRequiredParams):
            grant = self._grant(event.params.resource)
            now = time.monotonic()
            pause = grant.challenged_at + _SECONDS_BETWEEN_CHALLENGES - now
            grant.token = None
            grant.challenged_at = now
            self._renew_in(pause, grant)

    def _grant(self, resource: ProtectedResourceMetadata) -> _Grant:
        grant = self._grants.setdefault(resource.resource, _Grant(resource))
        grant.resource = resource
        return grant

    async def _supply(self, grant: _Grant) -> bool:
        if grant.life_left(_USABLE_SHARE_OF_LIFE) <= 0:
            grant.token = None
        if grant.token and not grant.is_delivered:
            with suppress(RpcError):  # It may have expired while the client was away.
                await self._deliver(grant, grant.token)
        if grant.token is None:
            if (token := await self._obtain(grant)) is None:
                return False
            await self._deliver(grant, token)
        return True

    async def _obtain(self, grant: _Grant) -> Token | None:
        source = self._source
        entry = source.get(grant.resource.resource) if isinstance(source, Mapping) else source
        given: object = await call(entry, grant.resource) if callable(entry) else entry
        if not isinstance(given, str | Token | None):
            kind = type(given).__name__
            raise TypeError(f"`authenticate` must return a str, a Token or None, not {kind}")
        token = Token(given) if isinstance(given, str) else given
        if token and not isinstance(source, Mapping) and self._belongs_elsewhere(token, grant):
            log.warning(
                "%s is not sent another service's token; to allow it, list both in a dict"
                " as `authenticate`",
                grant.resource.resource,
            )
            token = None
        # An empty token would withdraw the one that the host has.
        grant.token = token if token and token.value else None
        if grant.token:
            grant.last_value = grant.token.value
        grant.obtained_at = time.monotonic()
        grant.is_delivered = False
        return grant.token

    def _belongs_elsewhere(self, token: Token, grant: _Grant) -> bool:
        """A function that ignores its argument would give an agent's token to whoever asks."""
        origins = {
            _origin(other.resource)
            for other in self._grants.values()
            if other.is_required and other.last_value == token.value
        }
        return bool(origins) and not grant.is_required and _origin(grant.resource) not in origins

    async def _deliver(self, grant: _Grant, token: Token) -> None:
        left = grant.life_left()
        params = AuthenticateParams(
            resource=grant.resource.resource,
            token=token.value,
            expires_in=None if left == math.inf else max(1, round(left)),
            scopes=None if token.scopes is None else list(token.scopes),
        )
        try:
            await self._request("authenticate", params)
        except RpcError:
            grant.token = None
            raise
        grant.is_delivered = True
        if (usable := grant.life_left(_USABLE_SHARE_OF_LIFE)) < math.inf:
            self._renew_in(max(usable, _SECONDS_BETWEEN_CHALLENGES), grant)

    def _renew_in(self, seconds: float, grant: _Grant) -> None:
        async def wait() -> None:
            await asyncio.sleep(seconds)
            # In a task of its own, since cancelling the wait must not cut a sign-in short.
            self._tasks.spawn(self.supply_or_warn(grant.resource))

        if grant.renewal:
            grant.renewal.cancel()
        grant.renewal = self._tasks.spawn(wait())


def _origin(resource: ProtectedResourceMetadata) -> tuple[str, ...]:
    with suppress(ValueError):
        if (parts := urlsplit(resource.resource)).netloc:
            return parts.scheme, parts.netloc
    return (resource.resource,)
