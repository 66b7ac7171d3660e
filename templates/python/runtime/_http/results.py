"""What a call gives or raises, beside the models."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import httpx2

from .._errors import DecodeError
from .description import HeaderModel
from .headers import read_headers

T_co = TypeVar("T_co", covariant=True)


@dataclass(eq=False, repr=False)
class Response(Generic[T_co]):
    """An operation's result, with the status and the headers that came with it."""

    status: int
    headers: httpx2.Headers
    """Names are compared without regard to case."""
    body: T_co
    content: bytes
    """The body as it came. It is empty for a stream."""
    _header_model: HeaderModel | None

    @property
    def parsed_headers(self) -> Any:
        """The headers as the model that the status declares, or `None` if it has none.

        Raises `DecodeError` if they do not fit, which never fails the call itself.
        """
        return self._header_model and read_headers(self._header_model, self.headers)

    def __repr__(self) -> str:
        return f"<Response {self.status}: {type(self.body).__name__}>"


class _ResponseError(Exception):
    """Its text is fit for a log. Its attributes are as the server sent them."""

    def __init__(self, message: str, response: Response[Any]) -> None:
        Exception.__init__(self, message)
        self.status = response.status
        self.headers = response.headers
        self.body = response.body
        self.content = response.content
        self._response = response

    @property
    def parsed_headers(self) -> Any:
        """As for a `Response`."""
        return self._response.parsed_headers

    def __str__(self) -> str:
        return str(self.args[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self._response), vars(self)


class ApiError(_ResponseError):
    """The server answered with a status outside 2xx.

    `body` is the model that the status declares. If there is none or it does not fit,
    `body` is parsed JSON, text or bytes, or `None` if it is empty.
    """


class InvalidResponseError(_ResponseError, DecodeError):
    """The request succeeded, but the answer does not fit the document. `body` is raw."""


@dataclass(frozen=True, kw_only=True)
class Event(Generic[T_co]):
    """A server-sent event."""

    data: T_co
    event: str = "message"
    id: str | None = None
    """The last id that the stream gave, which is what `Last-Event-ID` resumes from."""
    retry: int | None = None
