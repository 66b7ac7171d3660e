"""A JSON-RPC log: calls are typed by their method, and responses by the request they answer."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ahpgen import ir
from ahpgen.validation.checker import Checker
from ahpgen.validation.envelopes import Call, Envelopes
from ahpgen.validation.problems import Fault
from ahpgen.validation.source import SourceSchemas
from ahpgen.wording import did_you_mean

MAX_REMEMBERED = 100_000
"""How many unanswered requests, and how many connections, are kept. The oldest go first."""

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class _Request:
    side: int | ir.Peer | None
    """The log's own label for its direction, or else the only peer that sends its method."""
    calls: tuple[Call, ...]
    """What it may be: more than one where the log leaves that open."""


def _digest(*parts: object) -> int:
    """A key of fixed size, however long the ids are. It keeps `1` and `"1"` apart."""
    return hash(repr([int(p) if type(p) is float and p.is_integer() else p for p in parts]))


def _remember(table: OrderedDict[int, _T], key: int, value: _T) -> None:
    table[key] = value
    table.move_to_end(key)
    if len(table) > MAX_REMEMBERED:
        table.popitem(last=False)


def _below(step: str | int, faults: list[Fault]) -> list[Fault]:
    return [replace(fault, path=(step, *fault.path)) for fault in faults]


class LogChecker:
    def __init__(
        self, protocol: ir.Protocol, *, closed: bool = False, source: SourceSchemas | None = None
    ) -> None:
        self._envelopes = Envelopes(protocol)
        self._checker = Checker(self._envelopes.protocol, closed=closed, source=source)
        self._closed = closed
        self._waiting: OrderedDict[int, tuple[_Request, ...]] = OrderedDict()
        self._known_sides: OrderedDict[int, tuple[int, ir.Peer | None]] = OrderedDict()
        self.unpaired = 0
        """Results whose request was not seen, so that only their envelope could be checked."""
        self.unknown_calls = 0
        """Calls that passed, though the source has no such method to check them by."""

    def faults(self, entry: Any) -> list[Fault]:
        """Check the next entry: a message, a `{conn, dir, frame}` record, or a list of either."""
        if isinstance(entry, list) and entry:
            return [f for n, each in enumerate(entry) for f in _below(n, self._entry(each))]
        return self._entry(entry)

    def _entry(self, entry: Any) -> list[Fault]:
        if not isinstance(entry, dict) or "frame" not in entry or "jsonrpc" in entry:
            return self._message(entry, None, None)
        frame = entry["frame"]
        connection = entry.get("conn")
        label = None if entry.get("dir") is None else _digest(entry["dir"])
        if isinstance(frame, list) and frame:
            batch = (self._message(each, connection, label) for each in frame)
            return _below("frame", [f for n, found in enumerate(batch) for f in _below(n, found)])
        return _below("frame", self._message(frame, connection, label))

    def _message(self, message: Any, connection: object, label: int | None) -> list[Fault]:
        if not isinstance(message, dict):
            return self._checker.faults(ir.Primitive.OBJECT, message)
        if "method" in message:
            return self._call(message, connection, label)
        if "result" in message or "error" in message:
            return self._response(message, _digest(connection, message.get("id")), label)
        return [Fault((), 'expected a JSON-RPC message, with "method", "result" or "error"')]

    def _call(self, message: dict[str, Any], connection: object, label: int | None) -> list[Fault]:
        name = message["method"]
        known = self._envelopes.calls.get(name, []) if isinstance(name, str) else []
        senders = {call.sender for call in known}
        only_sender = senders.pop() if len(senders) == 1 else None
        sender = only_sender if label is None else self._sender(connection, label, only_sender)
        own = [call for call in known if sender in (None, call.sender)]
        calls = own or known or [self._envelopes.unknown_call]
        if "id" in message:
            key = _digest(connection, message["id"])
            request = _Request(sender if label is None else label, tuple(calls))
            # A peer that uses an id again has given up on its earlier request.
            earlier = self._waiting.get(key, ())
            others = [each for each in earlier if each.side is None or each.side != request.side]
            _remember(self._waiting, key, (*others[-1:], request))
        faults = min((self._checker.faults(call.message, message) for call in calls), key=len)
        if self._closed and not own and isinstance(name, str):
            if known:
                return [Fault(("method",), f"only the {only_sender} sends `{name}`"), *faults]
            hint = did_you_mean(name[:100], self._envelopes.calls)
            return [Fault(("method",), "unknown method", hint), *faults]
        if not known:
            self.unknown_calls += 1
        return faults

    def _sender(
        self, connection: object, label: int, only_sender: ir.Peer | None
    ) -> ir.Peer | None:
        """Either peer may have written the log, so the first one-way method says who `out` is."""
        key = _digest(connection)
        if key not in self._known_sides:
            if only_sender:
                _remember(self._known_sides, key, (label, only_sender))
            return only_sender
        known_label, peer = self._known_sides[key]
        return peer if label == known_label else next(p for p in ir.Peer if p is not peer)

    def _response(self, message: dict[str, Any], key: int, label: int | None) -> list[Fault]:
        waiting = self._waiting.pop(key, ())
        asked = [each for each in waiting if label is None or each.side != label]
        left = [each for each in waiting if label is not None and each.side == label]
        if "error" in message:
            faults = self._failure(message)
            fitting = asked
        elif asked:
            verdicts = [(self._result(message, request), request) for request in asked]
            faults = min((found for found, _ in verdicts), key=len)
            fitting = [request for found, request in verdicts if not found]
        else:
            self.unpaired += 1
            faults = self._checker.faults(self._envelopes.any_response, message)
            fitting = []
        if len(asked) == 2 and len(fitting) == 1:
            left += [each for each in asked if each is not fitting[0]]
        elif len(asked) == 2:
            # Both peers await this id and the answer could be to either, and so could the next.
            left.append(_Request(None, tuple(dict.fromkeys(asked[0].calls + asked[1].calls))))
        if left:
            self._waiting[key] = tuple(left)
        return faults

    def _result(self, message: dict[str, Any], request: _Request) -> list[Fault]:
        def against(call: Call) -> list[Fault]:
            found = self._checker.faults(call.response or self._envelopes.any_response, message)
            note = f" (in the response to `{call.name}`)" if call.name else ""
            return [replace(fault, message=fault.message + note) for fault in found]

        return min(map(against, request.calls), key=len)

    def _failure(self, message: dict[str, Any]) -> list[Fault]:
        error = message["error"]
        code = error.get("code") if isinstance(error, dict) else None
        typed = self._envelopes.failures.get(int(code)) if isinstance(code, int | float) else None
        return self._checker.faults(typed or self._envelopes.any_failure, message)
