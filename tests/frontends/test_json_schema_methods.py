"""Method maps from OpenRPC's `methods` and from `x-method`."""

import asyncio
import importlib
import json

import pytest

from ahpgen import ir
from ahpgen.cli import main
from ahpgen.diagnostics import Report
from ahpgen.pipeline import load_protocol
from tests.support.packages import build_package

INTEGER = {"type": "integer"}
PARAMS = [
    {"$ref": "#/components/contentDescriptors/Id"},
    {"name": "style", "schema": {"enum": ["long", "short"]}},
]
OPENRPC = {
    "openrpc": "1.3.2",
    "methods": [
        {
            "name": "pet.get",
            "params": PARAMS,
            "result": {"name": "age", "schema": INTEGER},
            "errors": [{"code": 100, "message": "pets busy"}, {"$ref": "#/components/errors/Gone"}],
        },
        {"name": "named", "paramStructure": "by-name", "params": PARAMS},
        {"name": "listed", "paramStructure": "by-position", "params": PARAMS},
        {"name": "ping", "params": [], "result": {"name": "any", "schema": {}}},
    ],
    "components": {
        "contentDescriptors": {"Id": {"name": "id", "required": True, "schema": INTEGER}},
        "errors": {"Gone": {"code": 101, "message": "No such pet"}},
    },
}


def marked(method, side, *required):
    return {"type": "object", "x-method": method, "x-side": side, "properties": {}} | (
        {"required": list(required)} if required else {}
    )


MARKED = {
    "$defs": {
        "StartRequest": marked("start", "agent", "cwd"),
        "StartResponse": marked("start", "agent", "id"),
        "AskRequest": marked("ask", "client"),
        "NewsNotification": marked("news", "client"),
        "CancelNotification": marked("cancel", "protocol"),
        "Odd": marked("odd", "agent"),
    }
}


def saved(document, folder):
    (folder / "api.json").write_text(json.dumps(document))
    return folder / "api.json"


def test_openrpc_gives_typed_calls_and_error_codes(tmp_path):
    source = saved(OPENRPC, tmp_path)
    errors = load_protocol([source]).error_codes
    assert [(each.name, each.code) for each in errors] == [("Gone", 101), ("PetsBusy", 100)]
    wire = build_package([source], tmp_path)

    class Client(importlib.import_module(f"{wire.__name__}.calls").ClientMethodsSender):
        async def request(self, method, params):
            return method.name, wire.encode(params)

    assert asyncio.run(Client().pet_get(id=1)) == ("pet.get", {"id": 1})


@pytest.mark.parametrize(
    ("method", "valid", "invalid"),
    [
        ("pet.get", [{"id": 1}, [1], [1, "long"]], [{}, [], ["1"], [1, 2]]),
        ("named", [{"id": 1}], [[1]]),
        ("listed", [[1]], [{"id": 1}]),
        ("ping", [[], {}], []),
    ],
)
def test_params_come_by_name_or_by_position(method, valid, invalid, tmp_path):
    source, log = saved(OPENRPC, tmp_path), tmp_path / "log.jsonl"
    for params in (*valid, *invalid):
        request = {"id": 1} if method in ("pet.get", "ping") else {}
        log.write_text(json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | request))
        assert main(["validate", "--log", str(log), "--source", str(source)]) == (params in invalid)


def test_x_side_names_the_peer_that_answers(tmp_path):
    report = Report()
    protocol = load_protocol([saved(MARKED, tmp_path)], report=report)
    found = {
        (table.name, table.sender, each.name): (each.params.name, each.params_required, each.result)
        for table in protocol.method_maps
        for each in table.methods
    }
    assert found == {
        ("ClientRequests", "client", "start"): ("StartRequest", True, ir.Ref("StartResponse")),
        ("ClientNotifications", "client", "cancel"): ("CancelNotification", False, None),
        ("AgentRequests", "host", "ask"): ("AskRequest", False, ir.Primitive.ANY),
        ("AgentNotifications", "host", "news"): ("NewsNotification", False, None),
        ("AgentNotifications", "host", "cancel"): ("CancelNotification", False, None),
    }
    assert protocol.types.keys() == MARKED["$defs"].keys()
    assert [each.message for each in report.diagnostics] == ["this `x-method` is not read"]
