"""A record of every frame, in the form that `ahpgen validate --log` reads."""

import json
import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, TextIO, TypeAlias

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client._credentials import credential_spans, is_named_key, option_values, replace_spans
from ahp_client._files import private
from ahp_client._log import log
from ahp_client._secrets import Secrets
from ahp_client.transports import Transport
from ahp_types._jsonrpc import Message
from ahp_types._secrets import is_secret_name

LogTarget: TypeAlias = str | os.PathLike[str] | TextIO

_MASK = "***"
# A shorter one would be found inside tags and ids, and masking those would spoil the frame.
_SHORTEST_QUOTED = 8
_METHODS = {
    "out": {**ahp.COMMAND_MAP, **ahp.CLIENT_NOTIFICATION_MAP},
    "in": {**ahp.SERVER_COMMAND_MAP, **ahp.SERVER_NOTIFICATION_MAP},
}


class FrameLog:
    def __init__(self, target: LogTarget, tokens: Secrets) -> None:
        self._target = target
        self._tokens = tokens
        self._file: TextIO | None = None

    def open(self) -> None:
        if isinstance(self._target, str | os.PathLike):
            self._file = open(self._target, "a", encoding="utf-8", opener=_open_privately)  # noqa: SIM115
        else:
            self._file = self._target

    def close(self) -> None:
        file = self._file
        self._file = None
        if file and file is not self._target:
            with suppress(OSError):  # Each line was flushed, and a failure reported then.
                file.close()

    def record(self, transport: Transport) -> Transport:
        return _Recorded(transport, self, self._tokens)

    def write(self, record: dict[str, Any]) -> None:
        if self._file:
            try:
                self._file.write(json.dumps(record) + "\n")
                self._file.flush()
            except (OSError, ValueError) as error:
                log.warning("the frame log ends here, since it cannot be written: %s", error)
                self.close()


def _open_privately(path: str, flags: int) -> int:
    """A file that is there already would keep its mode."""
    descriptor = private(path, flags)
    try:
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.fchmod(descriptor, 0o600)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


class _Recorded:
    """One connection, which has its own request ids."""

    def __init__(self, transport: Transport, frame_log: FrameLog, tokens: Secrets) -> None:
        self._transport = transport
        self._log = frame_log
        self._tokens = tokens
        self._name = uuid.uuid4().hex[:8]
        self._result_types: dict[tuple[bool, str], Any] = {}

    async def send(self, frame: str, /) -> None:
        self._note("out", frame)
        await self._transport.send(frame)

    async def receive(self) -> str | bytes:
        frame = await self._transport.receive()
        self._note("in", frame)
        return frame

    async def aclose(self) -> None:
        await self._transport.aclose()

    def _note(self, direction: str, frame: str | bytes) -> None:
        shown: Any
        try:
            shown = self._masked(direction, ahp.loads(dict[str, Any], frame))
        except (ahp.DecodeError, RecursionError):
            # There is no telling where its secrets are.
            shown = f"a frame of length {len(frame)} that cannot be read"
        self._log.write({"time": timestamp(), "conn": self._name, "dir": direction, "frame": shown})

    def _masked(self, direction: str, message: Message) -> Any:
        keys: frozenset[str] = frozenset()
        secrets = {token for token in self._tokens if len(token) >= _SHORTEST_QUOTED}
        try:
            secrets.update(_secrets_in(self._payload(direction, message)))
        except ahp.DecodeError:
            keys = _keys_that_can_be_secret()
        if "error" in message:
            message["error"] = self._tokens.mask(message["error"])
        return _mask(message, sorted(secrets, key=len, reverse=True), keys)

    def _payload(self, direction: str, message: Message) -> object:
        """The params or result as a model, since the models know which fields are secret."""
        is_ours = direction == "out"
        number = repr(message.get("id"))
        if "method" not in message:
            result_type = self._result_types.pop((not is_ours, number), None)
            has_result = result_type is not None and "result" in message
            return ahp.decode(result_type, message["result"]) if has_result else None
        if (method := _METHODS[direction].get(str(message["method"]))) is None:
            return None
        if "id" in message:
            self._result_types[is_ours, number] = method.result
        return ahp.decode(method.params, message.get("params"))


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, ahp.WireModel):
        for name in value._secrets:
            if isinstance(secret := getattr(value, name), str) and secret:
                yield secret
        value = [getattr(value, name) for name in (*value.__slots__, "extra_fields")]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _secrets_in(each)


@cache
def _keys_that_can_be_secret() -> frozenset[str]:
    models: list[Any] = [getattr(ahp, name) for name in dir(ahp)]
    return frozenset(
        model.__slots__[name] for model in models for name in getattr(model, "_secrets", ())
    )


def _mask(value: Any, secrets: list[str], keys: frozenset[str], name: str = "") -> Any:
    """`name` is what the value goes by. A secret's name is carried on to the strings in it."""
    is_secret = is_secret_name(name)
    if isinstance(value, list):
        options = {} if is_secret else dict(option_values(value))
        return [
            _mask(each, secrets, keys, options.get(index, name)) for index, each in enumerate(value)
        ]
    if isinstance(value, dict):
        masked = {}
        for key, each in value.items():
            inherits = is_secret and not isinstance(each, int | float)
            inner = f"{name} {key}" if inherits else _name_of(key, value)
            masked[key] = _mask(each, secrets, keys, inner)
        return masked
    if isinstance(value, str) and value:
        if is_secret or name in keys or is_named_key(name, value):
            return _MASK
        for secret in secrets:
            if len(secret) >= _SHORTEST_QUOTED:
                value = value.replace(secret, _MASK)
        return replace_spans(value, credential_spans(value), _MASK)
    return _MASK if is_secret and type(value) in (int, float) else value


def _name_of(key: str, members: dict[str, Any]) -> str:
    """Variables and headers are often listed as `{"name": ..., "value": ...}`."""
    name = members.get("name")
    return name if key == "value" and isinstance(name, str) else key
