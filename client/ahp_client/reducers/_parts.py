"""Finding and changing the parts of a running turn, at a cost that does not grow with it."""

from collections.abc import Iterable
from itertools import chain
from typing import Self

import ahp_types as ahp
from ahp_types import ActiveTurn, ResponsePart

from ._lazy import Source, source_of, with_source
from ._lists import with_item
from ._models import id_of, replace

_FEW = 32
"""Up to this many parts, searching and copying a list is cheaper than keeping an index."""
_CHUNK = 128

_TEXT_PARTS = (ahp.MarkdownResponsePart, ahp.ReasoningResponsePart)
_BLOCKED_CALLS = (
    ahp.ToolCallPendingConfirmationState,
    ahp.ToolCallPendingResultConfirmationState,
    ahp.ToolCallAuthRequiredState,
)


class _Parts(Source):
    """A list that never changes, and shares all but one chunk with the one it was made from."""

    __slots__ = ("_chunks", "_list", "_places", "size", "waiting")

    def __init__(
        self,
        chunks: list[list[ResponsePart]],
        places: dict[str, set[int]],
        waiting: frozenset[int],
    ) -> None:
        self._chunks = chunks
        self._places = places
        """Where each id has stood in any of the lists that share it, so each hit is checked."""
        self._list: list[ResponsePart] | None = None
        self.size = _CHUNK * (len(chunks) - 1) + len(chunks[-1])
        self.waiting = waiting

    @classmethod
    def of(cls, parts: list[ResponsePart]) -> Self:
        chunks = [parts[start : start + _CHUNK] for start in range(0, len(parts), _CHUNK)]
        waiting = frozenset(index for index, part in enumerate(parts) if _awaits_client(part))
        indexed = cls(chunks, {}, waiting)
        for index, part in enumerate(parts):
            indexed._note_place(index, part)
        return indexed

    def read(self) -> list[ResponsePart]:
        if self._list is None:
            self._list = list(chain.from_iterable(self._chunks))
        return self._list

    def at(self, indexes: Iterable[int]) -> list[tuple[int, ResponsePart]]:
        return [
            (index, self._chunks[index // _CHUNK][index % _CHUNK])
            for index in sorted(indexes)
            if index < self.size
        ]

    def places_of(self, part_id: str) -> Iterable[int]:
        return self._places.get(part_id, ())

    def with_part(self, index: int, part: ResponsePart) -> "_Parts":
        """An index just past the end appends."""
        number, offset = divmod(index, _CHUNK)
        chunks = self._chunks.copy()
        if number == len(chunks):
            chunks.append([part])
        else:
            chunks[number] = chunks[number].copy()
            chunks[number][offset : offset + 1] = [part]
        waiting = self.waiting
        if _awaits_client(part) != (index in waiting):
            waiting ^= {index}
        self._note_place(index, part)
        return _Parts(chunks, self._places, waiting)

    def _note_place(self, index: int, part: ResponsePart) -> None:
        if isinstance(part_id := _id(part), str):
            self._places.setdefault(part_id, set()).add(index)


def parts_with_id(turn: ActiveTurn, part_id: str) -> list[tuple[int, ResponsePart]]:
    """Each part with this id, of any kind, and its index. A tool call goes by the call's id."""
    candidates: Iterable[tuple[int, ResponsePart]]
    if isinstance(parts := source_of(turn), _Parts):
        candidates = parts.at(parts.places_of(part_id))
    else:
        candidates = enumerate(turn.response_parts)
    return [(index, part) for index, part in candidates if _id(part) == part_id]


def waiting_parts(turn: ActiveTurn) -> list[tuple[int, ResponsePart]]:
    """Each part that waits for the user or for a client's tool, and its index."""
    if isinstance(parts := source_of(turn), _Parts):
        return parts.at(parts.waiting)
    return [(index, part) for index, part in enumerate(turn.response_parts) if _awaits_client(part)]


def with_part(turn: ActiveTurn, index: int, part: ResponsePart) -> ActiveTurn:
    if parts := _indexed(turn):
        return with_source(turn, "response_parts", parts.with_part(index, part))
    return replace(turn, response_parts=with_item(turn.response_parts, index, part))


def with_new_part(turn: ActiveTurn, part: ResponsePart) -> ActiveTurn:
    if parts := _indexed(turn):
        return with_source(turn, "response_parts", parts.with_part(parts.size, part))
    return replace(turn, response_parts=[*turn.response_parts, part])


def with_usage(turn: ActiveTurn, usage: ahp.UsageInfo) -> ActiveTurn:
    if parts := _indexed(turn):
        return with_source(turn, "response_parts", parts, usage=usage)
    return replace(turn, usage=usage)


def awaits_user(part: ResponsePart) -> bool:
    if isinstance(part, ahp.ToolCallResponsePart):
        return isinstance(part.tool_call, _BLOCKED_CALLS)
    return isinstance(part, ahp.InputRequestResponsePart) and part.response is None


def _awaits_client(part: ResponsePart) -> bool:
    call = part.tool_call if isinstance(part, ahp.ToolCallResponsePart) else None
    if isinstance(call, ahp.ToolCallRunningState):
        return isinstance(call.contributor, ahp.ToolCallClientContributor)
    return awaits_user(part)


def _indexed(turn: ActiveTurn) -> _Parts | None:
    if isinstance(parts := source_of(turn), _Parts):
        return parts
    return _Parts.of(turn.response_parts) if len(turn.response_parts) > _FEW else None


def _id(part: ResponsePart) -> object:
    if isinstance(part, _TEXT_PARTS):
        return part.id
    if isinstance(part, ahp.ToolCallResponsePart):
        call = part.tool_call
        return call.raw.get("toolCallId") if call.status is None else call.tool_call_id
    return id_of(part)
