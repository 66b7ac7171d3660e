"""Responses are checked as the result of the request that they answer."""

import pytest

from ahpgen.validation import log
from ahpgen.validation.log import LogChecker
from tests.support.corpus import read_trace

ROOT = {"channel": "ahp-root://"}
FILE = {**ROOT, "uri": "file:///a"}
CONTENT = {"data": "", "encoding": "utf-8"}
NO_ITEMS = '$.result: missing required key "items" (in the response to `listSessions`)'


def request(id_, method, params=ROOT):
    return {"jsonrpc": "2.0", "id": id_, "method": method, "params": params}


def result(id_, value):
    return {"jsonrpc": "2.0", "id": id_, "result": value}


def failure(id_, code, **more):
    return {"jsonrpc": "2.0", "id": id_, "error": {"code": code, "message": "", **more}}


def record(direction, frame, connection=1):
    return {"conn": connection, "dir": direction, "frame": frame}


@pytest.fixture
def check(protocol):
    def run(*entries, closed=False):
        checker = LogChecker(protocol, closed=closed)
        return {n: str(f) for n, entry in enumerate(entries, 1) for f in checker.faults(entry)}

    return run


@pytest.mark.parametrize("wrapped", [True, False])
def test_vs_codes_trace_has_one_fault(shared, protocol, wrapped):
    checker = LogChecker(protocol)
    entries = [entry if wrapped else entry["frame"] for entry in read_trace()]
    found = [(n, f.message) for n, entry in enumerate(entries, 1) for f in checker.faults(entry)]
    assert found == [(99, 'missing required key "channel"')]
    assert checker.unpaired == 0


def test_a_result_is_typed_by_its_request(check):
    asked = request(1, "listSessions"), request("1", "ping")
    assert check(*asked, result("1", None), result(1.0, {})) == {4: NO_ITEMS}


@pytest.mark.parametrize(("client", "host"), [("out", "in"), ("in", "out"), ("c2s", "s2c")])
def test_the_two_directions_number_their_ids_apart(check, client, host):
    found = check(
        record(client, request(1, "listSessions")),
        record(host, request(1, "resourceRead", FILE)),
        record(host, result(1, CONTENT)),
        record(client, result(1, CONTENT)),
    )
    assert found == {3: NO_ITEMS.replace("$", "$.frame")}


def test_connections_number_their_ids_apart(check):
    found = check(
        record("out", request(1, "listSessions"), "a"),
        record("out", request(1, "ping"), "b"),
        record("in", result(1, None), "b"),
        record("in", result(1, {}), "a"),
    )
    assert list(found) == [4]


@pytest.mark.parametrize("order", [1, -1])
def test_bare_frames_are_paired_by_what_fits(check, order):
    asked = request(1, "listSessions"), request(1, "resourceRead", FILE)
    assert check(*asked, *[result(1, {"items": []}), result(1, CONTENT)][::order]) == {}
    assert check(*asked, result(1, CONTENT), result(1, CONTENT)) == {4: NO_ITEMS}
    assert check(*asked, failure(1, -32008), result(1, {"items": []})) == {}


def test_an_answer_that_fits_both_requests_condemns_neither(check):
    asked = request(1, "resourceMkdir", FILE), request(1, "resourceRead", FILE)
    assert check(*asked, result(1, CONTENT), result(1, {})) == {}


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ({**request(1, "ping"), "jsonrpc": "1.0"}, '$.jsonrpc: expected "2.0", got "1.0"'),
        (request([], "ping"), "$.id: expected a string or a number, got an array"),
        (request(1, "unsubscribe"), "$.id: no value is allowed here"),
        (request(1, {}), "$.method: expected a string, got an object"),
        ({"jsonrpc": "2.0", "method": "ping", "params": ROOT}, '$: missing required key "id"'),
        (failure(1, -32005, data={}), '$.error.data: missing required key "supportedVersions"'),
        (failure(None, []), "$.error.code: expected an integer, got an array"),
        ({**failure(1, 1), "result": 1}, "$.result: no value is allowed here"),
        ({"id": 1}, '$: expected a JSON-RPC message, with "method", "result" or "error"'),
        ([request(1, "ping"), 5], "$[1]: expected an object, got a number"),
        (record("in", [5]), "$.frame[0]: expected an object, got a number"),
        ([], "$: expected an object, got an array"),
    ],
)
def test_the_envelope_is_checked(check, message, fault):
    assert check(message) == {1: fault}


def test_only_closed_reports_a_method_that_the_receiver_does_not_have(check):
    entries = [
        record("out", request(1, "ping")),
        record("in", request(1, "ping")),
        record("out", request(2, "pnig")),
        record("in", result(2, "anything")),
    ]
    assert check(*entries) == {}
    assert check(*entries, closed=True) == {
        2: "$.frame.method: only the client sends `ping`",
        3: "$.frame.method: unknown method",
    }


def test_unanswered_requests_are_forgotten_oldest_first(protocol, monkeypatch):
    monkeypatch.setattr(log, "MAX_REMEMBERED", 10)
    checker = LogChecker(protocol)
    for id_ in range(25):
        checker.faults(request(id_, "listSessions"))
    assert [id_ for id_ in range(25) if checker.faults(result(id_, {}))] == [*range(15, 25)]
    assert checker.unpaired == 15
