"""Makes a turn's events from a chat's updates, so that each thing is told once. No I/O."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import ahp_types as ahp
from ahp_client.reducers._parts import parts_with_id, waiting_parts
from ahp_client.reducers._text import join_text
from ahp_client.sessions._replies import (
    PART_SEPARATOR,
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
        self._occurrences: Counter[tuple[_Kind, str]] = Counter()
        self._kinds_told: set[_Kind] = set()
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
            if action.turn_id == self._turn_id:
                progress = self._texts[self._next_key(action.part)] = _Progress()
                self._tell(_kind(action.part), progress, action.part.content)
            return True
        return False

    def catch_up(
        self, turn: ahp.Turn | ahp.ActiveTurn, action: ahp.StateAction | None = None
    ) -> None:
        """Tell whatever the turn holds that has not been told, given what last changed it."""
        # A resumed turn comes back with its parts.
        if isinstance(turn, ahp.Turn) or isinstance(action, ahp.ChatTurnResumeAction | None):
            self._read_whole(turn)
        else:
            for part in _changed_parts(turn, action):
                self._tell_step(part)
        if turn.usage is not None and turn.usage != self._usage:
            self._usage = turn.usage
            self._emit(UsageEvent(turn.usage))

    def _read_whole(self, turn: ahp.Turn | ahp.ActiveTurn) -> None:
        self._occurrences.clear()
        keys = {
            index: self._next_key(part)
            for index, part in enumerate(turn.response_parts)
            if isinstance(part, _TextPart)
        }
        # A host that rebuilds a turn from its records may give the same text under other ids.
        renamed: Counter[_Kind] = Counter()
        for key in self._texts.keys() - keys.values():
            renamed[key[0]] += self._texts.pop(key).told
        for index, part in enumerate(turn.response_parts):
            if isinstance(part, _TextPart):
                kind = _kind(part)
                progress = self._texts.setdefault(keys[index], _Progress())
                known = min(renamed[kind], max(0, len(part.content) - progress.told))
                renamed[kind] -= known
                progress.told += known
                rest = part.content[progress.told :]
                self._tell(kind, progress, rest, is_last=isinstance(turn, ahp.Turn))
            else:
                self._tell_step(part)

    def _next_key(self, part: _TextPart) -> _Key:
        name = _kind(part), part.id
        self._occurrences[name] += 1
        return *name, self._occurrences[name] - 1

    def _tell(self, kind: _Kind, progress: _Progress, text: str, is_last: bool = False) -> None:
        progress.held = ""
        if "\ud800" <= text[-1:] <= "\udbff" and not is_last:
            progress.held = text[-1]
            text = text[:-1]
        if not text:
            return
        follows_another = progress.told == 0 and kind in self._kinds_told
        progress.told += len(text)
        self._kinds_told.add(kind)
        self._emit(kind(PART_SEPARATOR + text if follows_another else text))

    def _tell_step(self, part: ahp.ResponsePart) -> None:
        if isinstance(part, ahp.ToolCallResponsePart):
            self._tell_call(part.tool_call)
        elif isinstance(part, ahp.InputRequestResponsePart):
            self._tell_question(part.request)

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


def _changed_parts(turn: ahp.ActiveTurn, action: ahp.StateAction) -> list[ahp.ResponsePart]:
    """Those that the action may have changed, found without reading the rest."""
    if isinstance(action, ahp.ChatResponsePartAction):
        return [action.part] if action.turn_id == turn.id else []
    if isinstance(action, ahp.ChatInputRequestedAction):
        return [part for _, part in waiting_parts(turn)]
    if call_id := getattr(action, "tool_call_id", None):
        return [part for _, part in parts_with_id(turn, call_id)]
    return []
