"""Seeded states and action sequences, drawn from the protocol's types so that ids often fit."""

from ahp_types import ACTION_TYPES
from ahpgen import ir
from tests.client.reducers.support import without_nulls
from tests.protocol import canvas_additions, later_additions
from tests.support.corpus import state_type
from tests.support.values import UNKNOWN, Values

_RELEASED = [name for name in ACTION_TYPES if name not in canvas_additions.ACTIONS]
UPSTREAM_ACTIONS = {
    "0.9.0": [name for name in _RELEASED if name not in later_additions.ACTIONS],
    "1.2.0": _RELEASED,
}
"""The actions that each version of upstream's reducers knows."""

_IDS = ("a", "b", "b", "c", "")
_ID_FIELDS = {"id", "resource", "chat", "defaultChat", "session", "primarySession"}
_ID_FIELDS |= {"directory", "replacement"}
_ID_LISTS = {"workingDirectories", "sessions", "order", "files", "chats"}
_TEXT_FIELDS = {"content", "data", "output", "value", "partialInput"}
_TEXTS = ("", "word ", "\ud83d", "\ude42", "\ude42 and \ud83d", "\ude42\ud83d", "é🙂")
_TIMES = (
    "2031-05-06T07:08:09.010Z",
    "2031-12-31T23:59:59.999Z",
    "2032-02-28T23:59:59Z",
    "2031-05-06T07:08:09.987654+05:30",
    "2031-05-06T07:08-08:00",
    "1969-12-31T23:59:59.990Z",
    "9999-12-31T23:59:59.999Z",
    "2031-05-06",
)
_DURATIONS = (-5, 0, 1, 2.5, 999, 86_400_000, 2**31)

# Chance alone seldom takes a tool call or a turn through several states.
_FOLLOWED_BY = {
    "turnStarted": ["toolCallStart", "toolCallStart", "responsePart", "inputRequested"],
    "responsePart": ["delta", "reasoning", "responsePart"],
    "delta": ["delta", "toolCallStart"],
    "reasoning": ["reasoning", "toolCallStart"],
    "toolCallStart": ["toolCallDelta", "toolCallReady", "toolCallReady"],
    "toolCallDelta": ["toolCallDelta", "toolCallReady"],
    "toolCallReady": [
        "toolCallReady",
        "toolCallConfirmed",
        "toolCallConfirmed",
        "toolCallComplete",
        "toolCallAuthRequired",
        "toolCallContentChanged",
    ],
    "toolCallConfirmed": ["toolCallComplete", "toolCallAuthRequired", "toolCallContentChanged"],
    "toolCallContentChanged": ["toolCallAuthRequired", "toolCallComplete"],
    "toolCallAuthRequired": ["toolCallAuthResolved", "toolCallComplete"],
    "toolCallComplete": ["toolCallResultConfirmed"],
    "toolCallAuthResolved": ["toolCallComplete", "toolCallReady"],
    "inputRequested": ["inputRequested", "inputAnswerChanged", "inputCompleted"],
    "inputAnswerChanged": ["inputAnswerChanged", "inputCompleted"],
    "pendingMessageSet": [
        "pendingMessageSet",
        "pendingMessageRemoved",
        "queuedMessagesReordered",
        "turnStarted",
    ],
    "error": ["turnResume"],
    "turnComplete": ["turnStarted"],
    "turnCancelled": ["turnStarted"],
    "truncated": ["turnStarted"],
}


def tag_prefix(reducer):
    return "canvas/" if reducer == "chatCanvas" else f"{reducer}/"


class Sequences(Values):
    def __init__(self, protocol, seed, version):
        if version == "0.9.0":
            protocol = later_additions.without_later_additions(protocol)
        super().__init__(protocol, seed, depth=10)
        self._actions = UPSTREAM_ACTIONS[version]
        self._is_newer = version != "0.9.0"
        self._fit = 0

    def sequence(self, reducer, length):
        self._fit = self._pick([0.3, 0.7, 0.95, 0.95] if reducer == "chat" else [0.3, 0.6])
        own = [name for name in self._actions if name.startswith(tag_prefix(reducer))]
        name, actions = "chat/truncated", []
        for _ in range(length):
            followers = _FOLLOWED_BY.get(name.removeprefix("chat/")) if reducer == "chat" else None
            if followers and self._chance(0.85 if actions else 0.4):
                name = f"chat/{self._pick(followers)}"
            else:
                name = self._pick(own if self._chance(0.97) else self._actions)
            action = self.valid(ir.Ref(self._pick(ACTION_TYPES[name]).__name__))
            actions.append(action | {"type": f"{name}Again"} if self._chance(0.01) else action)
        initial = self.valid(ir.Ref(state_type(reducer)))
        return {"reducer": reducer, "initial": initial, "actions": actions}

    def _id(self):
        return "a" if self._chance(self._fit) else self._pick(_IDS)

    def _struct(self, struct, depth):
        value = super()._struct(struct, depth)
        for key, old in value.items():
            if isinstance(old, str) and (key in _ID_FIELDS or key.endswith("Id")):
                value[key] = self._id()
            elif isinstance(old, str) and key in _TEXT_FIELDS:
                value[key] = self._pick(_TEXTS)
            elif isinstance(old, str) and key in ("startedAt", "modifiedAt"):
                value[key] = "some time ago" if self._chance(0.02) else self._pick(_TIMES)
            elif key == "duration" and "Reasoning" not in struct.name:
                value[key] = 2**53 - 1 if self._chance(0.02) else self._pick(_DURATIONS)
            elif key in _ID_LISTS and isinstance(old, list) and set(map(type, old)) == {str}:
                value[key] = [self._pick("abc") for _ in range(self.dice.randint(1, 4))]
        if struct.name == "ErrorResponsePart" and self._chance(0.5):
            value["resumable"] = True
        if struct.name == "ChatToolCallStartAction" and self._chance(0.4):
            value["contributor"] = {"kind": "mcp", "customizationId": self._id()}
        if struct.name == "ChatToolCallCompleteAction" and self._chance(0.4):
            value["requiresResultConfirmation"] = True
        if struct.name == "SessionState" and self._is_newer and self._chance(0.5):
            chat = self.valid(ir.Ref("ChatSummary"))
            value["chats"] = [chat | {"resource": uri} for uri in "ab"]
        if struct.name == "SessionChatsReorderedAction" and self._chance(0.5):
            value["chats"] = self.dice.sample("ab", 2)
        if struct.name == "McpServerCustomization" and self._is_newer and self._chance(0.5):
            value["state"] = {"kind": "starting", "blocking": True}
        # Keys that are unknown where they come, and that a reducer reads or has a field for.
        if struct.name == "SystemNotificationResponsePart" and self._chance(0.3):
            value["id"] = self._id()
        if struct.name == "ToolCallResult" and self._chance(0.1):
            value["_meta"] = {"from": "the result"}
        return value

    def _union(self, union, depth):
        # A kind that is known at one level of the customizations is unknown at the other.
        levels = {"Customization": "ChildCustomization", "ChildCustomization": "Customization"}
        if union.name in levels and self._chance(0.1):
            return without_nulls(super()._union(self.protocol.types[levels[union.name]], depth))
        value = super()._union(union, depth)
        if not (isinstance(value, dict) and "payload" in value):
            return value
        # An unknown variant that looks like a known one, with an id to match and children to edit.
        disguised = without_nulls(self._value(self._pick(union.members), depth - 1)) | value
        if union.name == "ToolCallState":
            # Without it, the reference would cancel the call into a state that is not valid.
            disguised.setdefault("invocationMessage", UNKNOWN)
        return disguised
