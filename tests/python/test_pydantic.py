"""The models under pydantic and FastAPI."""

import dataclasses
import json
import runpy
import subprocess
import sys
from typing import Annotated

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator
from pydantic import BaseModel, TypeAdapter, ValidationError

from tests.support import REPO
from tests.support.corpus import same_json
from tests.support.markdown import code_blocks
from tests.support.packages import build_package
from tests.support.real_sources import real_source

DELTA = {"type": "chat/delta", "turnId": "t", "partId": "p", "content": "hi", "later": 2**70}
ENVELOPE = {"channel": "c", "serverSeq": 1, "action": DELTA, "origin": None}
UNION_CASES = [
    "catch-all-member-with-not",
    "discriminator-mapping",
    "discriminator-on-base",
    "if-then-on-a-tag",
    "optional-or-missing-tag",
    "shared-tag-value",
    "subtype-after-base",
    "unknown-enum-and-tag",
    "untagged-object-union",
]


def echoing(**types):
    """A client of an app with a route for each type, which answers with what it was sent."""
    app = FastAPI()
    for name, type_ in types.items():

        def echo(body):
            return body

        echo.__annotations__ = {"body": type_, "return": type_}
        app.post(f"/{name}")(echo)
    return TestClient(app)


@pytest.fixture(scope="module")
def client(ahp):
    class Batch(BaseModel):
        first: ahp.ActionEnvelope | None = None
        actions: list[ahp.StateAction]
        kind: ahp.ActionType

    marked = Annotated[ahp.StateAction, ahp.AsWire]
    return echoing(envelope=ahp.ActionEnvelope, action=ahp.StateAction, marked=marked, batch=Batch)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("envelope", ENVELOPE),
        ("action", DELTA),
        ("action", {"type": "future/thing", "a": [1]}),
        ("marked", DELTA),
        ("marked", {"type": "future/thing"}),
        ("batch", {"first": ENVELOPE, "actions": [DELTA, {"type": "new"}], "kind": "new"}),
        ("batch", {"first": None, "actions": [], "kind": "chat/delta"}),
    ],
)
def test_a_body_comes_back_whole(client, route, body):
    answer = client.post(f"/{route}", json=body)
    assert answer.status_code == 200, answer.text
    assert same_json(answer.json(), body)


def test_an_error_is_a_422_with_its_path(client):
    bad = {**DELTA, "turnId": 5}
    [error] = client.post("/envelope", json={**ENVELOPE, "action": bad}).json()["detail"]
    assert (error["loc"], error["input"]) == (["body", "action", "turnId"], "<a number>")
    assert error["msg"] == "$.action.turnId: expected a string, got a number"
    refusal = client.post("/action", json=bad)
    assert (refusal.status_code, "$.turnId: expected a string" in refusal.text) == (422, True)
    assert len(client.post("/marked", json=bad).json()["detail"]) == 1


def test_openapi_shows_the_wire(client):
    document = client.get("/openapi.json").json()
    delta = document["components"]["schemas"]["ChatDeltaAction"]
    assert delta["required"] == ["type", "turnId", "partId", "content"]
    assert delta["properties"]["type"]["const"] == "chat/delta"
    assert "extra_fields" not in json.dumps(document)
    body = document["paths"]["/envelope"]["post"]["requestBody"]["content"]["application/json"]
    schema = {**document, **body["schema"]}
    assert Draft202012Validator(schema).is_valid(ENVELOPE)
    assert not Draft202012Validator(schema).is_valid({**ENVELOPE, "serverSeq": "1"})


def test_a_model_built_by_hand_is_checked(ahp):
    adapter = TypeAdapter(ahp.TerminalResizedAction)
    model = ahp.TerminalResizedAction(cols=80, rows=24)
    assert adapter.validate_python(model) is model
    with pytest.raises(ValidationError, match=r"\$\.cols: cannot encode a string"):
        adapter.validate_python(dataclasses.replace(model, cols="80"))


def test_enums(ahp):
    assert TypeAdapter(ahp.ActionType).validate_python("chat/delta") is ahp.ActionType.CHAT_DELTA
    assert TypeAdapter(ahp.ActionType).validate_json('"new"') == "new"
    status = TypeAdapter(ahp.SessionStatus)
    assert status.dump_json(status.validate_json("1048577")) == b"1048577"
    assert {"type": "string"} in TypeAdapter(ahp.ActionType).json_schema()["anyOf"]


def test_a_subclass_stays_itself(ahp):
    class Mine(ahp.Icon):
        pass

    adapter = TypeAdapter(Mine)
    mine = adapter.validate_python({"src": "a", "x": 1})
    assert (type(mine), adapter.dump_python(mine)) == (Mine, {"src": "a", "x": 1})


def passes_strictly(wire, type_, value):
    try:
        wire.decode(type_, value, strict=True)
    except wire.DecodeError:
        return False
    return True


@pytest.mark.parametrize("name", UNION_CASES)
def test_pydantic_agrees_with_the_decoder(name, tmp_path):
    folder = REPO / "tests" / "cases" / name
    case = json.loads((folder / "case.json").read_bytes())
    wire = build_package(folder.glob("input.*"), tmp_path)
    type_ = getattr(wire, case["type"])
    for mark in (None, wire.AsWire, wire.Tolerant):
        adapter = TypeAdapter(Annotated[type_, mark] if mark else type_)
        for value in case["roundtrip"]:
            is_valid = passes_strictly(wire, type_, value)
            if not is_valid and mark is not wire.Tolerant:
                with pytest.raises(ValidationError):
                    adapter.validate_python(value)
                continue
            model = adapter.validate_json(json.dumps(value))
            assert model == adapter.validate_python(value) == wire.decode(type_, value)
            assert same_json(json.loads(adapter.dump_json(model, warnings="error")), value)
            assert Draft202012Validator(adapter.json_schema()).is_valid(value) == is_valid
        for value in case["reject"]:
            with pytest.raises(ValidationError):
                adapter.validate_python(value)


def test_the_package_does_not_import_pydantic():
    program = "import sys, ahp_types; sys.exit(any('pydantic' in name for name in sys.modules))"
    subprocess.run([sys.executable, "-c", program], cwd=REPO / "generated/python", check=True)


def test_the_manual_page_runs(tmp_path):
    (tmp_path / "page.py").write_text("\n".join(code_blocks("docs/fastapi.md", "python")))
    assert runpy.run_path(str(tmp_path / "page.py"))["error"]["loc"] == ["body", "turnId"]


@pytest.mark.interop
@pytest.mark.parametrize("source", ["acp_v1", "acp_v2"])
def test_an_app_on_the_agent_client_protocol(source, tmp_path):
    wire = build_package([real_source(source)], tmp_path)
    relayed = Annotated[wire.PromptRequest, wire.Tolerant]
    client = echoing(prompt=wire.PromptRequest, block=wire.ContentBlock, relay=relayed)
    text = {"type": "text", "text": "hi", "_meta": {"a": 1}, "annotations": None}
    prompt = {"sessionId": "s", "prompt": [text, {"type": "future"}], "later": []}
    for route, body in [
        ("relay", prompt),
        ("prompt", {**prompt, "prompt": [text]}),
        ("block", text),
    ]:
        assert client.post(f"/{route}", json=body).json() == body
    # Only the second version's schema allows blocks of other types.
    status = client.post("/block", json={"type": "future"}).status_code
    assert status == {"acp_v1": 422, "acp_v2": 200}[source]
    bad = {**text, "text": 5}
    assert client.post("/block", json=bad).status_code == 422
    [error] = client.post("/prompt", json={**prompt, "prompt": [bad]}).json()["detail"]
    assert error["loc"] == ["body", "prompt", 0, "text"]
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    assert "sessionId" in schemas["PromptRequest"]["properties"]
