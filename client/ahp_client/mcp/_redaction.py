"""Finding the secrets in a config, and keeping them out of everything that is shown."""

import base64
import json
import logging
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MARK = "[redacted]"

# Shorter values would be found all over ordinary text.
_SHORTEST = 8
_SHORTEST_IF_NAMED = 4
_SECRET_NAME = re.compile(r"auth|cookie|credential|key|pass|secret|token", re.IGNORECASE)
_PUBLIC_NAME = re.compile(
    r"(NODE_|PYTHON)?PATH|HOME|LANG|LC_\w+|NODE_ENV|TMPDIR|TZ"
    r"|Accept(-\w+)?|Content-Type|User-Agent",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"([A-Za-z]+) +(\S+)")
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/]+)@")
# Pydantic quotes both ends of a value that it refuses, and half a secret matches no pattern.
_QUOTED_INPUT = re.compile(r"input_value=.{0,200}?, input_type=")


def variable_secrets(name: str, value: str) -> Iterator[str]:
    """The value if it counts as a secret, and each part that a server might quote alone."""
    if _PUBLIC_NAME.fullmatch(name):
        return
    shortest = _SHORTEST_IF_NAMED if _SECRET_NAME.search(name) else _SHORTEST
    parts = [value.strip()]
    if scheme := _SCHEME.fullmatch(parts[0]):
        parts.append(scheme[2])
        if scheme[1].lower() == "basic":
            with suppress(ValueError):
                parts.append(base64.b64decode(scheme[2]).decode().partition(":")[2])
    if name.lower() == "cookie":
        parts += [cookie.partition("=")[2].strip() for cookie in value.split(";")]
    yield from (part for part in parts if len(part) >= shortest)
    # Standard error is redacted a line at a time.
    yield from (line for line in map(str.strip, value.splitlines()) if len(line) >= _SHORTEST)
    for password in _URL_PASSWORD.findall(value):
        if len(password) >= _SHORTEST_IF_NAMED:
            yield from (password, unquote(password))
    with suppress(ValueError, RecursionError):
        if isinstance(members := json.loads(value), dict):
            yield from header_secrets({k: v for k, v in members.items() if isinstance(v, str)})


def header_secrets(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        yield from variable_secrets(name, value)


class Redactor:
    """It forgets nothing: a server that was removed may still be writing its last lines."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()

    def learn(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            raw = secret.encode(errors="replace")
            self._spellings |= {
                secret,
                json.dumps(secret)[1:-1],
                json.dumps(secret, ensure_ascii=False)[1:-1],
                repr(secret)[1:-1],
                quote(raw),
                quote(raw, safe=""),
                quote_plus(raw),
                base64.b64encode(raw).decode().rstrip("="),
            }

    def text(self, text: str) -> str:
        """Secrets that overlap go under one mark, so that no part of either is left."""
        spans = sorted(
            found.span()
            for spelling in self._spellings
            if spelling in text
            for found in re.finditer(re.escape(spelling), text)
        )
        kept, position = [], 0
        for start, end in spans:
            if start >= position:
                kept += [text[position:start], MARK]
            position = max(position, end)
        return "".join(kept) + text[position:]

    def message(self, text: str) -> str:
        """For text that a library may have worded."""
        return self.text(_QUOTED_INPUT.sub("input_type=", text))

    def data(self, value: Any) -> Any:
        """For JSON, keys included."""
        match value:
            case str():
                return self.text(value)
            case list():
                return [self.data(item) for item in value]
            case dict():
                return {self.text(key): self.data(item) for key, item in value.items()}
            case int() if not isinstance(value, bool) and str(value) in self._spellings:
                return MARK
        return value

    def blob(self, encoded: str) -> str:
        """For bytes in base64, such as a text file that is sent as binary."""
        try:
            text = base64.b64decode(encoded).decode(errors="surrogateescape")
        except ValueError:
            return self.text(encoded)
        clean = self.text(text)
        if clean == text:
            return self.text(encoded)
        return base64.b64encode(clean.encode(errors="surrogateescape")).decode()

    @contextmanager
    def over_sdk_logs(self) -> Iterator[None]:
        """Redact what the SDK logs from this task and those it starts, and from no other."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Redactor | None] = ContextVar("redactor", default=None)


def _redact_record(record: logging.LogRecord) -> bool:
    if redactor := _current.get():
        record.msg, record.args = redactor.message(record.getMessage()), None
        if record.exc_info:
            trace = "".join(traceback.format_exception(*record.exc_info))
            record.exc_info, record.exc_text = None, redactor.message(trace.rstrip())
    return True


# These log whole messages and response headers. A logger's filter does not apply to its children.
for _logger in (
    "client",
    "mcp.client.client",
    "mcp.client.sse",
    "mcp.client.streamable_http",
    "mcp.shared.jsonrpc_dispatcher",
    "httpx2",
    "httpcore2.http11",
):
    logging.getLogger(_logger).addFilter(_redact_record)
