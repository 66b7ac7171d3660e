"""Keeping the secrets of a config out of everything that is shown."""

import base64
import json
import logging
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib.parse import quote, quote_plus

from ahp_client._credentials import Span, replace_spans

MARK = "[redacted]"

# A shorter secret counts only as a word of its own, or a password `test` would spoil `latest`.
_SHORTEST_WITHIN_WORDS = 8
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2}))"
# Pydantic quotes both ends of a value that it refuses, and half a secret matches no pattern.
_QUOTED_INPUT = re.compile(r"input_value=.{0,200}?, input_type=")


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
        return replace_spans(text, self._spans(text), MARK)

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
                return dict(zip(self._keys(value), map(self.data, value.values()), strict=True))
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

    def _spans(self, text: str) -> Iterator[Span]:
        for spelling in self._spellings:
            if spelling in text:
                pattern = re.escape(spelling)
                if len(spelling) < _SHORTEST_WITHIN_WORDS and spelling.isalnum():
                    pattern = f"{_WORD_START}{pattern}(?![A-Za-z0-9])"
                yield from (found.span() for found in re.finditer(pattern, text))

    def _keys(self, members: dict[str, Any]) -> Iterator[str]:
        """A redacted key that another has already is numbered, so that no member is lost."""
        taken = set(members)
        for key in members:
            shown = redacted = self.text(key)
            if redacted != key:
                number = 1
                while shown in taken:
                    number += 1
                    shown = f"{redacted} ({number})"
                taken.add(shown)
            yield shown


_current: ContextVar[Redactor | None] = ContextVar("redactor", default=None)


def _redact_record(record: logging.LogRecord) -> bool:
    if redactor := _current.get():
        record.msg = redactor.message(record.getMessage())
        record.args = None
        if record.exc_info:
            trace = "".join(traceback.format_exception(*record.exc_info))
            record.exc_info = None
            record.exc_text = redactor.message(trace.rstrip())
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
