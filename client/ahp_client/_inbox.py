"""Sorts what a host sends unasked: actions, notifications and requests."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from ahp_client._channels import Channels
from ahp_client._protocol import ROOT
from ahp_client._secrets import Secrets
from ahp_client.errors import InvalidParamsError, MethodNotFoundError, ProtocolError
from ahp_client.events import BadFrame, Event, Notification
from ahp_types import SERVER_COMMAND_MAP, SERVER_NOTIFICATION_MAP, SessionRemovedParams, decode
from ahp_types._jsonrpc import Message, decode_params, untyped

Check: TypeAlias = Callable[[Message], None]
Handler: TypeAlias = Callable[[Any], Awaitable[Any]]
"""Answers one request from the host: it takes the params and returns the result."""


class Inbox:
    def __init__(
        self,
        channels: Channels,
        handlers: dict[str, Handler],
        publish: Callable[[Event], None],
        check: Check | None,
        secrets: Secrets,
    ) -> None:
        self._channels = channels
        self._handlers = handlers
        self._publish = publish
        self._check = check
        self._secrets = secrets

    async def on_request(self, method: str, params: Any) -> Any:
        if method not in self._handlers:
            raise MethodNotFoundError(f"this client does not serve {method}")
        known = SERVER_COMMAND_MAP.get(method)
        if known and isinstance(params, dict):
            # VS Code's host leaves the channel out of some requests.
            params = {"channel": ROOT, **params}
        if self._check:
            try:
                self._check({"jsonrpc": "2.0", "id": 0, "method": method, "params": params})
            except ProtocolError as error:
                raise InvalidParamsError(str(error)) from None
        return await self._handlers[method](decode_params(known or untyped(method), params))

    def on_notification(self, method: str, params: Any) -> None:
        if method == "action":
            self._channels.receive(params)
        else:
            known = SERVER_NOTIFICATION_MAP.get(method)
            params = decode(known.params, params) if known else params
            self._publish(Notification(method, params))
            if isinstance(params, SessionRemovedParams):
                self._channels.end_session(params.session)

    def on_bad_frame(self, error: ProtocolError, message: Message | None) -> None:
        self._channels.warn(BadFrame(ProtocolError(self._secrets.mask(str(error)))))
        fields = message or {}
        method = fields.get("method")
        is_response = "result" in fields or "error" in fields
        if method == "action" or not (isinstance(method, str) or is_response):
            self._channels.lose(fields.get("params"))
