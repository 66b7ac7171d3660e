"""Responses that are read an item at a time."""

from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import aclosing, suppress
from typing import Any, Generic, Self, TypeAlias, TypeVar

import httpx2

from .._errors import DecodeError
from .._wire import decode_as, parse_json
from .description import Events, JsonLines
from .media_types import record_separator
from .results import Event

T_co = TypeVar("T_co", covariant=True)
Refuse: TypeAlias = Callable[[DecodeError, Any], Exception]
"""Makes the error for an item that does not fit."""

_END_MARK = "[DONE]"
"""Many APIs end their events with this, which is not JSON."""


class Stream(Generic[T_co]):
    """An iterator of items as they arrive. To stop early, use `with` or call `close`."""

    def __init__(
        self, response: httpx2.Response, content: JsonLines | Events, refuse: Refuse
    ) -> None:
        self._response = response
        self._items = _items(response, _Reader(content, refuse))

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> T_co:
        item: T_co = next(self._items)
        return item

    def close(self) -> None:
        self._items.close()
        self._response.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncStream(Generic[T_co]):
    """Items as they arrive. To stop early, use `async with` or call `aclose`."""

    def __init__(
        self, response: httpx2.Response, content: JsonLines | Events, refuse: Refuse
    ) -> None:
        self._response = response
        self._items = _async_items(response, _Reader(content, refuse))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T_co:
        item: T_co = await anext(self._items)
        return item

    async def aclose(self) -> None:
        await self._items.aclose()
        await self._response.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()


class _Reader:
    """Turns what arrives into items. It does no I/O, so both kinds of stream use it."""

    def __init__(self, content: JsonLines | Events, refuse: Refuse) -> None:
        self._content = content
        self._refuse = refuse
        self._pending: list[bytes] = []

    def source(self, response: httpx2.Response, is_async: bool) -> Any:
        """An iterator of events, or of chunks of bytes."""
        if isinstance(self._content, JsonLines):
            return response.aiter_bytes() if is_async else response.iter_bytes()
        response.encoding = "utf-8-sig"
        events = httpx2.EventSource(response, max_event_size=None)
        return aiter(events) if is_async else iter(events)

    def feed(self, arrived: Any) -> Iterator[Any]:
        content = self._content
        raw = arrived
        try:
            if isinstance(content, Events):
                raw = arrived.data
                yield from _event_items(content, arrived)
            else:
                for raw in self._records(arrived, content):
                    yield decode_as(content.type, parse_json(raw))
        except DecodeError as error:
            raise self._refuse(error, raw) from None

    def finish(self) -> Iterator[Any]:
        """The last record may lack its line break."""
        if isinstance(self._content, JsonLines):
            yield from self.feed(record_separator(self._content.media_type))

    def _records(self, chunk: bytes, content: JsonLines) -> Iterator[bytes]:
        # Not `iter_lines`, which also breaks at characters that a JSON string may hold.
        separator = record_separator(content.media_type)
        *ends, rest = chunk.split(separator)
        for end in ends:
            if record := b"".join([*self._pending, end]).strip():
                yield record
            self._pending.clear()
        self._pending.append(rest)
        if separator != b"\n" and rest.endswith(b"\n"):
            # RFC 7464 marks only a record's start. Do not keep a whole one waiting.
            record = b"".join(self._pending)
            try:
                parse_json(record)
            except DecodeError:
                return
            self._pending.clear()
            yield record


def _event_items(content: Events, event: httpx2.ServerSentEvent) -> Iterator[Any]:
    if not event.data and event.event == "message":
        return  # It only set `id` or `retry`.
    if content.event:
        yield _whole_event(content.event, event)
        return
    type_ = content.data or content.by_name.get(event.event, content.by_name.get(None))
    if type_ and event.data in ("", _END_MARK):
        return
    data = decode_as(type_, parse_json(event.data)) if type_ else event.data
    if content.data:
        yield data
    else:
        yield Event(
            data=data, event=event.event, id=event.id or None, retry=event.retry
        )


def _whole_event(type_: str, event: httpx2.ServerSentEvent) -> Any:
    refusals = []
    for reading in _event_readings(event):
        try:
            return decode_as(type_, reading)
        except DecodeError as error:
            refusals.append(error)
    raise refusals[-1]


def _event_readings(event: httpx2.ServerSentEvent) -> Iterator[dict[str, Any]]:
    """An event as an object: first as the specification has it, then as documents do."""
    fields = {"event": event.event, "id": event.id or None, "retry": event.retry}
    named = {key: each for key, each in fields.items() if each is not None}
    spellings = [named]
    if event.event == "message":
        # That is what an event without a name is called.
        spellings.insert(
            0, {key: each for key, each in named.items() if key != "event"}
        )
    yield from ({**each, "data": event.data} for each in spellings)
    with suppress(DecodeError):
        data = parse_json(event.data)
        yield from ({**each, "data": data} for each in spellings)


def _items(response: httpx2.Response, reader: _Reader) -> Generator[Any, None, None]:
    try:
        for arrived in reader.source(response, is_async=False):
            yield from reader.feed(arrived)
        yield from reader.finish()
    finally:
        response.close()


async def _async_items(
    response: httpx2.Response, reader: _Reader
) -> AsyncGenerator[Any, None]:
    async with aclosing(response), aclosing(reader.source(response, True)) as source:
        async for arrived in source:
            for item in reader.feed(arrived):
                yield item
        for item in reader.finish():
            yield item
