"""Methods from unions of messages, what the config states, and how a connection carries them."""

import json

import pytest

import ahpgen
from ahpgen import ir
from ahpgen.diagnostics import InputError
from tests.cli.projects import write_tree
from tests.support.npm import npm_package
from tests.support.packages import build_package
from tests.support.real_sources import real_source

MESSAGES = """
interface Call { jsonrpc: "2.0"; id: number }
interface Note { jsonrpc: "2.0" }
export interface Sum { total: number }
export interface AddRequest extends Call { method: "math/add"; params: { terms: number[] } }
export type AddResult = Sum;
export interface AskRequest extends Call { method: "user/ask"; params?: { text: string } }
export interface AskResponse extends Call { result: string | null }
export interface Tick extends Note { method: "tick" }
export interface Odd extends Call { method: "odd" }
export type ClientRequest = AddRequest | Odd;
export type ServerRequest = AskRequest;
export type ClientNotification = Tick;
export type ServerNotification = Tick;
"""
TO_SERVER, TO_CLIENT, BOTH = ir.Direction


def read(folder, source, rpc=None):
    config = {"sources": "p.ts", "rpc": rpc}
    write_tree(folder, {"p.ts": source, "ahpgen.yaml": json.dumps(config)})
    warnings = []
    protocol = ahpgen.load(config=folder / "ahpgen.yaml", on_warning=warnings.append)
    return protocol, [each.message for first in warnings for each in first.unfolded()]


def methods(protocol):
    return {each.name: each for table in protocol.method_maps for each in table.methods}


def assert_no_guess(warning):
    assert "cannot work out" not in warning.message


def sent_by(protocol, peer):
    return {each.name for each in protocol.methods_sent_by(peer)}


def test_a_union_gives_params_results_and_directions(tmp_path):
    protocol, warnings = read(tmp_path, MESSAGES)
    found = {
        name: (each.params, each.params_required, each.result, each.direction)
        for name, each in methods(protocol).items()
    }
    text = ir.Nullable(ir.Primitive.STRING)
    assert found == {
        "math/add": (ir.Ref("AddRequestParams"), True, ir.Ref("AddResult"), TO_SERVER),
        "odd": (None, False, ir.Primitive.ANY, TO_SERVER),
        "user/ask": (ir.Ref("AskRequestParams"), False, text, TO_CLIENT),
        "tick": (None, False, None, BOTH),
    }
    assert warnings == ["cannot work out the result of `odd`, so it is any JSON value"]


def test_a_union_that_names_no_peer_leaves_the_direction_to_the_config(tmp_path):
    source = (
        MESSAGES.partition("export type ClientRequest")[0] + "export type M = AddRequest | Tick;"
    )
    protocol, warnings = read(tmp_path, source)
    assert {each.direction for each in methods(protocol).values()} == {BOTH}
    assert [each.split("`")[1] for each in warnings] == ["math/add", "tick"]

    stated = {
        "math/add": {"direction": "client-to-server"},
        "tick": {"direction": "server-to-client"},
    }
    protocol, warnings = read(tmp_path, source, {"methods": stated})
    assert [sent_by(protocol, peer) for peer in ir.Peer] == [{"math/add"}, {"tick"}]
    assert warnings == []


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Sum", ir.Ref("Sum")),
        (None, ir.Primitive.NULL),
        ("unknown", ir.Primitive.ANY),
        ("Sum[] | null", ir.Nullable(ir.ArrayOf(ir.Ref("Sum")))),
    ],
)
def test_the_config_states_a_result(tmp_path, written, expected):
    protocol, warnings = read(tmp_path, MESSAGES, {"methods": {"odd": {"result": written}}})
    assert (methods(protocol)["odd"].result, warnings) == (expected, [])


def test_the_config_overrules_a_method_map(tmp_path):
    source = "export interface ClientMethods { a: { params: [] }; b: { params: [] } }"
    stated = {
        "a": {"direction": "server-to-client"},
        "b": {"direction": "both", "result": "string"},
    }
    protocol, _ = read(tmp_path, source, {"methods": stated})
    assert [sent_by(protocol, peer) for peer in ir.Peer] == [{"b"}, {"a", "b"}]
    assert methods(protocol)["b"].result is ir.Primitive.STRING


@pytest.mark.parametrize(
    ("rpc", "complaint"),
    [
        ({"methods": {"math/ad": {}}}, "(?s)`math/ad`, which is no method.*math/add"),
        ({"methods": {"odd": {"result": "Summ"}}}, "cannot find the type `Summ`"),
        ({"methods": {"odd": {"result": "Sum | Odd"}}}, "cannot find the type"),
        ({"methods": {"odd": {"direction": "up"}}}, "must be one of client-to-server"),
        ({"framing": "header"}, "must be one of content-length, lines"),
        ({"cancellation": "odd"}, "`odd`, which is no notification"),
        ({"cancellation": "tick"}, "cannot find the key of `tick`"),
    ],
)
def test_a_mistake_in_the_config_is_shown_at_its_place(tmp_path, rpc, complaint):
    with pytest.raises(InputError, match=r"ahpgen.yaml:1:\d+: error: ") as caught:
        read(tmp_path, MESSAGES, rpc)
    caught.match(complaint)


@pytest.mark.parametrize(
    "source",
    [
        'type ClientRequest = { method: "GET"; url: string } | { method: "PUT"; url: string }',
        'type Payment = { method: "card"; params: { cvc: string } } | { method: "cash" }',
        'type ClientRequest = { method: "card" } | { method: "cash" }',
        'interface ServerInfoRequest { id: number; method: "info"; params: string[] }',
    ],
)
def test_other_uses_of_the_key_give_no_methods(tmp_path, source):
    protocol, warnings = read(tmp_path, f"export {source}")
    assert (protocol.method_maps, warnings) == ((), [])


@pytest.mark.parametrize(
    ("name", "params", "stated", "expected"),
    [
        ("$/cancelRequest", "id: number", {}, ("id", -32800)),
        ("$/cancel_request", "requestId: number", {}, ("requestId", -32800)),
        ("notifications/cancelled", "requestId?: number; why?: string", {}, ("requestId", None)),
        ("cancel", "id: number", {}, None),
        ("upload/cancel", "requestId: number", {}, None),
        ("cancelRequest", "id: number; session: string", {}, None),
        ("$/cancelRequest", "id: number", {"cancellation": None}, None),
        ("stop", "which: number", {"cancellation": "stop"}, ("which", -32800)),
        (
            "stop",
            "id: string; call: number",
            {"cancellation": {"method": "stop", "key": "call", "code": None}},
            ("call", None),
        ),
    ],
)
def test_which_notification_cancels(tmp_path, name, params, stated, expected):
    source = f'export interface ClientMethods {{ "{name}": {{ params: {{ {params} }} }} }}'
    found = read(tmp_path, source, stated)[0].rpc.cancellation
    assert (found and (found.key, found.code)) == expected


def test_a_cancellation_whose_params_may_be_a_list_is_found(tmp_path):
    params = [{"name": "id", "required": True, "schema": {"type": "integer"}}]
    methods = [{"name": "$/cancelRequest", "params": params}]
    info = {"title": "Jobs", "version": "1"}
    source = tmp_path / "openrpc.json"
    source.write_text(json.dumps({"openrpc": "1.3.2", "info": info, "methods": methods}))
    expected = ir.Cancellation(method="$/cancelRequest", key="id", code=-32800)
    assert ahpgen.load(source).rpc.cancellation == expected


def test_the_framing_follows_the_config_and_then_the_source(tmp_path):
    source = "export interface ClientMethods { a: { params: [] } }"
    tagged = f"/** @framing content-length */ {source}"
    assert read(tmp_path, source)[0].rpc.framing == "lines"
    assert read(tmp_path, tagged)[0].rpc.framing == "content-length"
    assert read(tmp_path, tagged, {"framing": "lines"})[0].rpc.framing == "lines"
    with pytest.raises(InputError, match="@framing must be content-length or lines"):
        read(tmp_path, f"/** @framing tcp */ {source}")


def test_mcps_schema(shared):
    protocol = ahpgen.load(shared / "mcp" / "schema.json", on_warning=assert_no_guess)
    found = methods(protocol)
    assert len(sent_by(protocol, ir.Peer.CLIENT)) == 11
    assert len(sent_by(protocol, ir.Peer.HOST)) == 8
    assert found["tools/list"].result == ir.Ref("ListToolsResult")
    answers = protocol.declaration(found["tools/call"].result).members
    assert set(answers) == {ir.Ref("CallToolResult"), ir.Ref("InputRequiredResult")}
    # In this revision it travels inside a result.
    assert "sampling/createMessage" not in found
    assert protocol.rpc.cancellation == ir.Cancellation(
        method="notifications/cancelled", key="requestId", code=None
    )
    error = next(each for each in protocol.error_codes if each.code == -32022)
    assert protocol.find_field(error.data, "supported")


@pytest.mark.interop
def test_mcps_typescript():
    source = npm_package("@modelcontextprotocol/sdk") / "dist/esm/spec.types.d.ts"
    protocol = ahpgen.load(source, on_warning=assert_no_guess)
    found = methods(protocol)
    assert len(found) == 31
    assert (found["ping"].direction, found["ping"].result) == (BOTH, ir.Ref("EmptyResult"))
    assert found["logging/setLevel"].result == ir.Ref("EmptyResult")
    assert found["roots/list"].direction is TO_CLIENT
    assert [each.code for each in protocol.error_codes if each.data] == [-32042]


@pytest.mark.interop
@pytest.mark.parametrize("version", ["acp_v1", "acp_v2"])
def test_the_agent_client_protocol(version):
    protocol = ahpgen.load(real_source(version))
    assert methods(protocol)["session/update"].direction is TO_CLIENT
    assert protocol.rpc.cancellation == ir.Cancellation(
        method="$/cancel_request", key="requestId", code=-32800
    )
    assert {each.code: each.name for each in protocol.error_codes}[-32002] == "ResourceNotFound"


def test_a_lone_enum_value_serves_as_a_constant(tmp_path):
    """As schemas that are derived from Rust write them. Their enums get names late."""

    def record(**fields):
        return {"type": "object", "properties": fields, "required": list(fields)}

    def call(method):
        lone = {key: {"enum": [it]} for key, it in {"jsonrpc": "2.0", "method": method}.items()}
        return record(**lone, params={"type": "object"})

    definitions = {
        "client-notification": {"oneOf": [call("a"), call("b")]},
        "BusyError": record(code={"enum": [-32001]}, message={"type": "string"}),
    }
    write_tree(tmp_path, {"p.json": json.dumps({"$defs": definitions})})
    wire = build_package([tmp_path / "p.json"], tmp_path)
    assert list(wire.CLIENT_NOTIFICATIONS) == ["a", "b"]
    assert wire.ERROR_CODES == {-32001: "BusyError"}
