"""The inputs: a coding agent's traffic, and a protocol several times the size of `types/`."""

import json
import random
import re
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks import REPO

TURNS = 200

_CHANNEL = "ahp-chat:/5f0c2d9e-41b7-4c58-9a63-7d1e8b24f0a6"
_WORDS = """
    the a to of and in is that it for with this test file function returns error value parser
    module import because should change `config.py` `main()` "quoted" failing → line café
"""
_DECLARED = re.compile(r"(?m)^(?:export )?(?:const enum|interface|type|enum|const) ([A-Z]\w*)")


@dataclass(frozen=True, slots=True)
class Payload:
    label: str
    type_name: str
    data: dict[str, Any]

    @property
    def text(self) -> str:
        return json.dumps(self.data, separators=(",", ":"), ensure_ascii=False)


def payloads() -> list[Payload]:
    return [chat_state(TURNS), tool_call(), delta()]


def chat_state(turns: int) -> Payload:
    traffic = _Traffic()
    state = {
        "resource": _CHANNEL,
        "title": traffic.words(5),
        "status": 1,
        "modifiedAt": "2026-03-02T09:12:48.974Z",
        "origin": {"kind": "user"},
        "turns": [traffic.turn(number) for number in range(turns)],
    }
    return Payload(f"{turns}-turn state", "ChatState", state)


def tool_call() -> Payload:
    traffic = _Traffic()
    action = {
        "type": "chat/toolCallComplete",
        "turnId": traffic.id(),
        "toolCallId": traffic.id(),
        "result": traffic.tool_result(),
        "_meta": {"toolKind": "terminal"},
    }
    return _envelope("tool call", action)


def delta() -> Payload:
    traffic = _Traffic()
    ids = {"turnId": traffic.id(), "partId": traffic.id()}
    return _envelope("delta", {"type": "chat/delta", **ids, "content": "the parser "})


def from_a_newer_peer(payload: Payload) -> Payload:
    """With an unknown key, and with unknown tags for its action or its response parts."""
    text = re.sub(r'"(type":"chat/|kind":"markdown)', r'"\1new', payload.text)
    return replace(payload, data={**json.loads(text), "newKey": [None]})


def malformed(payload: Payload) -> Payload:
    """With a number for an id, inside a variant whose tag is known."""
    text = re.sub(r'("(?:toolCallId|partId)"):"[^"]*"', r"\1:7", payload.text)
    return replace(payload, data=json.loads(text))


def _envelope(label: str, action: dict[str, Any]) -> Payload:
    envelope = {"channel": _CHANNEL, "action": action, "serverSeq": 4711}
    return Payload(label, "ActionEnvelope", envelope)


class _Traffic:
    """Seeded, and no two texts are alike, so that a string cache gains what it would in use."""

    def __init__(self) -> None:
        self._random = random.Random(0)

    def id(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128)))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(_WORDS.split(), k=count))

    def turn(self, number: int) -> dict[str, Any]:
        message: dict[str, Any] = {"text": self.words(20), "origin": {"kind": "user"}}
        if number % 4 == 0:
            uri = f"file:///project/src/module_{number}.py"
            message["attachments"] = [{"type": "resource", "label": self.words(1), "uri": uri}]
        return {
            "id": self.id(),
            "startedAt": f"2026-03-02T09:{number // 60 % 60:02}:{number % 60:02}.000Z",
            "duration": self._random.randrange(500, 60_000),
            "message": message,
            "responseParts": [
                {"kind": "reasoning", "id": self.id(), "content": self.words(30)},
                self._tool_call_part(),
                self._tool_call_part(),
                {"kind": "markdown", "id": self.id(), "content": self.words(60)},
            ],
            "usage": {
                "inputTokens": self._random.randrange(1000, 90_000),
                "outputTokens": self._random.randrange(50, 2000),
                "model": "large",
            },
            "state": "complete",
        }

    def tool_result(self) -> dict[str, Any]:
        terminal = {"type": "terminal", "resource": f"ahp-terminal:/{self.id()}", "title": "Shell"}
        output = "\n".join(self.words(8) for _ in range(3))
        return {
            "success": True,
            "pastTenseMessage": {"markdown": f"Ran {self.words(3)}"},
            "content": [terminal, {"type": "text", "text": output}],
        }

    def _tool_call_part(self) -> dict[str, Any]:
        call = {
            "status": "completed",
            "toolCallId": self.id(),
            "toolName": "bash",
            "displayName": "Run Shell Command",
            "invocationMessage": f"Running {self.words(3)}",
            "toolInput": json.dumps({"command": self.words(4)}),
            "confirmed": "not-needed",
            **self.tool_result(),
        }
        return {"kind": "toolCall", "toolCall": call}


def write_scaled_protocol(folder: Path, copies: int) -> None:
    """Write `types/` this many times, each copy with names of its own."""
    root = REPO / "types"
    sources = {path.relative_to(root): path.read_text("utf-8") for path in root.rglob("*.ts")}
    declared = {name for text in sources.values() for name in _DECLARED.findall(text)}
    names = re.compile(rf"\b(?:{'|'.join(sorted(declared))})\b")
    for number in range(copies):
        for path, text in sources.items():
            copy = folder / f"copy{number}" / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            # The first keeps its names, since conventions recognise some types by name.
            copy.write_text(names.sub(rf"C{number}\g<0>", text) if number else text, "utf-8")
