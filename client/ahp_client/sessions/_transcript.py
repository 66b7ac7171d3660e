"""Makes a turn's events from a chat's updates, so that each thing is told once. No I/O."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import ahp_types as ahp
from ahp_client.reducers._text import join_text
from ahp_client.sessions._replies import (
    QuestionEvent,
    ReasoningEvent,
    TextEvent,
    ToolCallEvent,
    TurnEvent,
    UsageEvent,
    tool_call,
)

_Kind: TypeAlias = type[TextEvent | ReasoningEvent]
_Key: TypeAlias = tuple[_Kind, str, int]
"""A text part's kind, its id, and how many parts before it have the same two."""
_TextPart: TypeAlias = ahp.MarkdownResponsePart | ahp.ReasoningResponsePart


@dataclass(slots=True)
class _Progress:
    told: int = 0
    held: str = ""
    """The first half of a character that a host, counting in UTF-16, has cut in two."""


class Transcript:
    def __init__(self, turn_id: str, emit: Callable[[TurnEvent], None]) -> None:
        self._turn_id = turn_id
        self._emit = emit
        self._texts: dict[_Key, _Progress] = {}
        self._statuses: dict[str, object] = {}
        self._questions: set[str] = set()
        self._usage: ahp.UsageInfo | None = None

    def take_text(self, action: ahp.StateAction | None) -> bool:
        """Tell the text that an action adds, at a cost of its own length. False if it is none."""
        if isinstance(action, ahp.ChatDeltaAction | ahp.ChatReasoningAction):
            kind = TextEvent if isinstance(action, ahp.ChatDeltaAction) else ReasoningEvent
            progress = self._texts.get((kind, action.part_id, 0))
            if progress and action.turn_id == self._turn_id:
                self._tell(kind, progress, join_text(progress.held, action.content))
            return True
        if isinstance(action, ahp.ChatResponsePartAction) and isinstance(action.part, _TextPart):
            key = (_kind(action.part), action.part.id, 0)
            if action.turn_id == self._turn_id and key not in self._texts:
                self._texts[key] = progress = _Progress()
                self._tell(key[0], progress, action.part.content)
                return True
        return False

    def catch_up(
        self, turn: ahp.Turn | ahp.ActiveTurn, action: ahp.StateAction | None = None
    ) -> None:
        """Tell whatever the turn holds that has not been told, given what last changed it."""
        is_last = isinstance(turn, ahp.Turn)
        # Reading a text joins its pieces, so it is left alone unless it may have changed.
        reads_text = is_last or isinstance(action, ahp.ChatResponsePartAction | None)
        keys = _keys(turn.response_parts)
        # A host that rebuilds a turn from its records may give the same text under other ids.
        renamed: Counter[_Kind] = Counter()
        for key in self._texts.keys() - keys.values():
            renamed[key[0]] += self._texts.pop(key).told
        for index, part in enumerate(turn.response_parts):
            if isinstance(part, _TextPart) and reads_text:
                kind = _kind(part)
                progress = self._texts.setdefault(keys[index], _Progress())
                known = min(renamed[kind], max(0, len(part.content) - progress.told))
                renamed[kind] -= known
                progress.told += known
                rest = part.content[progress.told :]
                self._tell(kind, progress, rest, is_last)
            elif isinstance(part, ahp.ToolCallResponsePart):
                self._tell_call(part.tool_call)
            elif isinstance(part, ahp.InputRequestResponsePart):
                self._tell_question(part.request)
        if turn.usage is not None and turn.usage != self._usage:
            self._usage = turn.usage
            self._emit(UsageEvent(turn.usage))

    def _tell(self, kind: _Kind, progress: _Progress, text: str, is_last: bool = False) -> None:
        is_cut = "\ud800" <= text[-1:] <= "\udbff" and not is_last
        text, progress.held = (text[:-1], text[-1]) if is_cut else (text, "")
        if text:
            progress.told += len(text)
            self._emit(kind(text))

    def _tell_call(self, state: ahp.ToolCallState) -> None:
        if isinstance(state, ahp.UnknownVariant):
            return
        if self._statuses.get(state.tool_call_id) != state.status and (call := tool_call(state)):
            self._statuses[call.id] = call.status
            self._emit(ToolCallEvent(call))

    def _tell_question(self, request: ahp.ChatInputRequest) -> None:
        if request.id not in self._questions:
            self._questions.add(request.id)
            self._emit(QuestionEvent(request))


def _kind(part: _TextPart) -> _Kind:
    return TextEvent if isinstance(part, ahp.MarkdownResponsePart) else ReasoningEvent


def _keys(parts: list[ahp.ResponsePart]) -> dict[int, _Key]:
    keys: dict[int, _Key] = {}
    seen: Counter[tuple[_Kind, str]] = Counter()
    for index, part in enumerate(parts):
        if isinstance(part, _TextPart):
            name = _kind(part), part.id
            keys[index] = (*name, seen[name])
            seen[name] += 1
    return keys
