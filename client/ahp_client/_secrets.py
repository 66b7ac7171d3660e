"""Keeps the tokens that a client has sent out of its errors and logs."""

from collections import deque
from collections.abc import Iterator
from typing import Any


class Secrets:
    """The latest tokens sent, since the other end may quote one in an error."""

    def __init__(self) -> None:
        self._tokens: deque[str] = deque(maxlen=32)

    def collect(self, params: Any) -> None:
        token = params.get("token") if isinstance(params, dict) else None
        if token and isinstance(token, str) and token not in self._tokens:
            self._tokens.append(token)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tokens)

    def mask(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        if isinstance(value, dict):
            return {key: self.mask(item) for key, item in value.items()}
        if isinstance(value, str):
            for token in sorted(self._tokens, key=len, reverse=True):
                value = value.replace(token, "***")
        return value
