"""Real AHP payloads, each with the name of its type."""

import json
from typing import NamedTuple

from tests.support import REPO, SHARED

UPSTREAM = SHARED / "ahp-0.9.0"
OWN_FIXTURES = REPO / "types" / "test-cases"


class Payload(NamedTuple):
    label: str
    type: str
    value: object


def same_json(left, right):
    """Equality that keeps `true`, `1` and `1.0` apart, and takes no enum for its value."""
    if type(left) is not type(right):
        return False
    if isinstance(left, dict):
        return left.keys() == right.keys() and all(same_json(left[k], right[k]) for k in left)
    if isinstance(left, list):
        return len(left) == len(right) and all(map(same_json, left, right))
    return left == right


def read_fixtures(folder):
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))}


def round_trip_payloads(root=UPSTREAM):
    fixtures = read_fixtures(root / "round-trips")
    return [Payload(name, fixture["type"], fixture["input"]) for name, fixture in fixtures.items()]


def refused_payloads():
    """Our fixtures that every target must refuse."""
    fixtures = read_fixtures(OWN_FIXTURES / "refusals")
    return [Payload(name, fixture["type"], fixture["input"]) for name, fixture in fixtures.items()]


def state_type(reducer):
    """The state that a reducer fixture's `reducer` key stands for."""
    return f"{reducer[0].upper()}{reducer[1:]}State"


def reducer_payloads(root=UPSTREAM):
    payloads = []
    for name, fixture in read_fixtures(root / "reducers").items():
        for part in ("initial", "expected"):
            payloads.append(
                Payload(f"{name}:{part}", state_type(fixture["reducer"]), fixture[part])
            )
        for index, action in enumerate(fixture["actions"]):
            payloads.append(Payload(f"{name}:action{index}", "StateAction", action))
    return payloads


def read_trace():
    lines = (UPSTREAM / "vscode-trace.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def trace_payloads():
    """The params, results and error data that the host sent, typed by upstream's tables.

    Left out is its `resourceRead` request, which lacks the required `channel`.
    """
    tables = json.loads((UPSTREAM / "tables.json").read_bytes())
    methods = tables["methods"]
    from_host = methods["ServerCommandMap"] | methods["ServerNotificationMap"]
    error_data = {
        tables["errorCodes"]["AhpErrorCodes"][k]: v for k, v in tables["errorData"].items()
    }
    asked = {}
    payloads = []
    for line, entry in enumerate(read_trace(), 1):
        frame, label = entry["frame"], f"trace:{line}"
        if entry["dir"] == "out":
            if "method" in frame and "id" in frame:
                asked[entry["conn"], frame["id"]] = frame["method"]
        elif "method" in frame:
            if frame["method"] != "resourceRead":
                payloads.append(
                    Payload(label, from_host[frame["method"]]["params"], frame["params"])
                )
        elif "error" in frame:
            payloads.append(Payload(label, "JsonRpcErrorResponse", frame))
            if "data" in frame["error"] and frame["error"]["code"] in error_data:
                error = frame["error"]
                payloads.append(Payload(f"{label}:data", error_data[error["code"]], error["data"]))
        else:
            result = methods["CommandMap"][asked[entry["conn"], frame["id"]]]["result"]
            if result != "null":
                payloads.append(Payload(label, result, frame["result"]))
    return payloads


def upstream_payloads():
    """Every payload in the shared data. Ask for the `shared` fixture first."""
    return round_trip_payloads() + reducer_payloads() + trace_payloads()
