"""The conventions of `types/` that upstream's data cannot vouch for."""

import json
import re

import pytest

from ahpgen import ir
from tests.protocol import later_additions
from tests.support import REPO

TYPES = REPO / "types"
SOURCES = sorted(TYPES.glob("*/*.ts"))
FIXTURES = sorted(TYPES.glob("test-cases/round-trips/*.json"))
REFUSALS = sorted(TYPES.glob("test-cases/refusals/*.json"))


def test_the_index_exports_every_file():
    exported = re.findall(r'export \* from "\./(.+)\.js"', (TYPES / "index.ts").read_text())
    files = [path.relative_to(TYPES).with_suffix("").as_posix() for path in SOURCES]
    assert sorted(exported) == sorted(files)


def test_every_link_has_a_target(protocol):
    text = "".join(path.read_text() for path in SOURCES)
    targets = set(re.findall(r"^export \w+ (\w+)", text, flags=re.MULTILINE))
    for name, found in protocol.types.items():
        if isinstance(found, ir.Struct):
            targets |= {f"{name}.{field.name}" for field in found.fields}
        elif isinstance(found, ir.Enum):
            targets |= {f"{name}.{member.name}" for member in found.members}
    links = set(re.findall(r"\{@link ([^}]+)\}", text))
    assert links
    assert links - targets == set()


def test_every_enum_says_whether_it_can_grow(protocol):
    text = "".join(path.read_text() for path in SOURCES)
    for name in re.findall(r"^export enum (\w+)", text, flags=re.MULTILINE):
        doc = protocol.types[name].doc
        assert doc.has("exhaustive") != doc.has("nonexhaustive"), name


def test_a_snapshot_can_hold_the_state_of_each_channel(protocol):
    channels = {name for name, found in protocol.types.items() if found.doc.has("channel")}
    states = protocol.declaration(protocol.types["Snapshot"].find("state").type)
    assert channels == {member.name for member in states.members}


def test_only_versions_that_the_types_fit_are_offered(protocol):
    constants = {constant.name: constant.value for constant in protocol.constants}
    assert constants["SUPPORTED_PROTOCOL_VERSIONS"] == [protocol.version, "0.10.0", "0.9.0"]
    assert protocol.version == "1.0.0"


def test_later_actions_have_the_version_that_first_had_them(protocol):
    assert {each.tag: each.since for each in protocol.actions if each.since >= "1"} == (
        later_additions.ACTIONS
    )


def test_a_type_has_the_fields_that_it_declares_again(protocol):
    for whole, part in [
        ("ChatState", "ChatSummary"),
        ("SessionConfigPropertySchema", "ConfigPropertySchema"),
        ("ToolCallCompletedState", "ToolCallResult"),
    ]:
        assert set(protocol.types[part].fields) <= set(protocol.types[whole].fields)


def test_methods_throw_known_errors(protocol):
    thrown = {
        note.split()[0]
        for table in protocol.method_maps
        for method in table.methods
        for note in method.doc.get_all("throws")
    }
    assert thrown
    assert thrown <= {error.name for error in protocol.error_codes}


def test_each_method_map_names_its_sender(protocol):
    assert {table.name: table.sender for table in protocol.method_maps} == {
        "CommandMap": ir.Peer.CLIENT,
        "ClientNotificationMap": ir.Peer.CLIENT,
        "ServerCommandMap": ir.Peer.HOST,
        "ServerNotificationMap": ir.Peer.HOST,
    }


@pytest.mark.parametrize(
    ("struct", "field"),
    [
        ("AuthenticateParams", "token"),
        ("McpOAuthClient", "clientSecret"),
        ("CanvasSourcePresentation", "url"),
        ("ChatCanvasState", "url"),
        ("ChatCanvasState", "uri"),
    ],
)
def test_secrets_are_marked(protocol, struct, field):
    assert protocol.types[struct].find(field).sensitive


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_a_fixture_names_a_type_and_expects_its_input_back(protocol, path):
    fixture = json.loads(path.read_bytes())
    assert path.stem.partition("-")[2] == fixture["name"]
    assert protocol.find(fixture["type"])
    # Compared as text, because `True == 1 == 1.0`.
    assert json.dumps(fixture["acceptableOutputs"]) == json.dumps([fixture["input"]])


@pytest.mark.parametrize("path", REFUSALS, ids=lambda path: path.stem)
def test_a_refusal_names_a_type(protocol, path):
    fixture = json.loads(path.read_bytes())
    assert list(fixture) == ["name", "description", "type", "input"]
    assert path.stem == fixture["name"]
    assert protocol.find(fixture["type"])
