"""Reading a response by its status and its media type."""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, assert_never

import httpx2

from .._errors import DecodeError
from .._secrets import masked
from .._wire import decode_as, parse_json
from .credentials import Credentials
from .description import (
    Anything,
    Binary,
    Content,
    Events,
    Form,
    Json,
    JsonLines,
    Multipart,
    Operation,
    Service,
    Text,
)
from .media_types import best_match, is_json, is_json_sequence, is_range, is_text
from .results import ApiError, InvalidResponseError, Response

_WITHOUT_A_BODY = (204, 205)
_LONGEST_EXCERPT = 500


def accepted_types(operation: Operation) -> list[str]:
    """The first media type of each success."""
    declared = (operation.responses[status] for status in _successes(operation))
    return list(dict.fromkeys(each[0].media_type for each in declared if each))


def _successes(operation: Operation) -> list[str]:
    """`default` stands for a success only where no other does."""
    found = [status for status in operation.responses if status.startswith("2")]
    return found or [status for status in operation.responses if status == "default"]


def _declared_status(operation: Operation, response: httpx2.Response) -> str | None:
    code = str(response.status_code)
    choices = [code, f"{code[0]}XX"]
    if response.is_success:
        # A server that begins to answer 201 in place of 200 still sends the same thing.
        successes = _successes(operation)
        choices += sorted(successes, key=lambda each: not operation.responses[each])
    else:
        choices.append("default")
    return next((each for each in choices if each in operation.responses), None)


def _is_charset(name: str) -> bool:
    """httpx2 takes any codec of Python's for one, even `hex`."""
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        return False
    return True


class Reading:
    """One response, matched with what the operation declares."""

    def __init__(
        self,
        response: httpx2.Response,
        operation: Operation,
        accept: str | None,
        service: Service,
        credentials: Credentials,
    ) -> None:
        self._response = response
        self._operation = operation
        self._credentials = credentials
        self._media_type = response.headers.get("Content-Type", "")
        status = _declared_status(operation, response)
        name = operation.headers.get(status or "", "")
        self._header_model = service.header_models.get(name)
        declared = operation.responses[status] if status else [Anything()]
        self._content = self._choose(declared, accept)
        self._charset = response.charset_encoding or "utf-8"
        if not _is_charset(self._charset):
            self._charset = response.encoding = "utf-8"

    def _choose(
        self, declared: Sequence[Content], accept: str | None
    ) -> Content | None:
        response = self._response
        if response.status_code in _WITHOUT_A_BODY or self._operation.method == "HEAD":
            return None
        if found := best_match(declared, self._media_type):
            return found
        # Servers mislabel bodies. It is most likely other JSON, or what was asked for.
        likely = [best_match(declared, accept or "unknown/unknown"), *declared]
        as_json = [each for each in declared if isinstance(each, Json)]
        if not response.is_success:
            return next(iter(as_json), Anything())
        if is_json(self._media_type):
            likely = [*as_json, *likely]
        return next(filter(None, likely), None)

    @property
    def stream(self) -> JsonLines | Events | None:
        """If the body is to be read item by item, what it holds."""
        content = self._content
        if not self._response.is_success:
            return None
        if isinstance(content, Anything) and is_json_sequence(self._media_type):
            return JsonLines(Any, self._media_type)
        if isinstance(content, Anything) and best_match([Events()], self._media_type):
            return Events()
        if isinstance(content, Events) and not best_match([content], self._media_type):
            return None
        return content if isinstance(content, JsonLines | Events) else None

    def result(self) -> Response[Any]:
        """For a response that has been read in full."""
        if not self._response.is_success:
            raise self._api_error()
        try:
            return self.with_body(self._body(), self._response.content)
        except DecodeError as error:
            raise self.refusal(error, self._raw(), self._response.content) from None

    def with_body(self, body: Any, content: bytes = b"") -> Response[Any]:
        status = self._response.status_code
        return Response(
            status, self._response.headers, body, content, self._header_model
        )

    def refusal(self, error: DecodeError, raw: Any, content: bytes = b"") -> Exception:
        redact = self._credentials.redact
        message = (
            f"{self._summary()}, but not as the document says: {redact(str(error))}"
        )
        refusal = InvalidResponseError(message, self.with_body(raw, content))
        vars(refusal).update(vars(error))
        return refusal

    def _body(self) -> Any:
        response = self._response
        match content := self._content:
            case None:
                return None
            case Json():
                data = self._json() if response.content else None
                return decode_as(content.type, data)
            case Text() if is_range(content.media_type):
                raw = self._raw()
                return raw if isinstance(raw, str) else response.text
            case Text() | Form():
                return response.text
            case Binary() | Multipart():
                return response.content
            case Anything():
                return self._raw()
            case JsonLines() | Events():
                raise DecodeError(
                    content.media_type, self._media_type or "no media type"
                )
            case _:
                assert_never(content)

    def _json(self) -> Any:
        """A byte that is not valid is refused, since replacing it would alter a value."""
        content = self._response.content
        if codecs.lookup(self._charset).name == "utf-8":
            return parse_json(content)
        try:
            return parse_json(content.decode(self._charset))
        except UnicodeError:
            raise DecodeError(f"text in {self._charset}", "other bytes") from None

    def _raw(self) -> Any:
        response = self._response
        if not response.content:
            return None
        if is_json(self._media_type):
            with suppress(DecodeError):
                return self._json()
        is_readable = is_json(self._media_type) or is_text(self._media_type)
        return response.text if is_readable else response.content

    def _api_error(self) -> ApiError:
        raw = body = self._raw()
        if self._content and self._response.content:
            with suppress(DecodeError):
                body = self._body()
        message = self._summary()
        if raw is not None:
            # A model hides the fields that the document marks as secret.
            shown = body if isinstance(body, str) else repr(masked(body))
            excerpt = " ".join(self._credentials.redact(shown).split())
            if len(excerpt) > _LONGEST_EXCERPT:
                excerpt = excerpt[:_LONGEST_EXCERPT] + "..."
            message += f": {excerpt}"
        return ApiError(message, self.with_body(body, self._response.content))

    def _summary(self) -> str:
        """It has the path's template and not the URL, which may hold a key."""
        code = self._response.status_code
        status = f"{code} {httpx2.codes.get_reason_phrase(code)}".strip()
        return f"{self._operation} answered {status}"
