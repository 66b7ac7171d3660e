"""Other people's published schemas: AHP 0.8.0 with its defects, and MCP."""

import json

import pytest

from ahpgen import ir
from ahpgen.diagnostics import InputError
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.support.corpus import same_json
from tests.support.packages import build_package

REPAIR = ReadOptions(drop_refs=("#/$defs/",), tags={"SessionStatus": ("bitset",)})


def test_the_error_points_at_the_dangling_reference(shared):
    with pytest.raises(InputError) as caught:
        load_protocol([shared / "ahp-0.8.0-schemas"])
    [error] = caught.value.diagnostics
    assert error.span.source.path.endswith("actions.schema.json")
    assert error.span.source.lines[error.span.line - 1][error.span.column - 1 :] == '"#/$defs/"'
    assert "drop_refs" in error.hint


def test_five_repaired_schemas_give_each_type_once(shared, tmp_path):
    folder = shared / "ahp-0.8.0-schemas"
    files = sorted(folder.glob("*.json"))
    names = {name for file in files for name in json.loads(file.read_bytes())["$defs"]}
    types = load_protocol([folder], REPAIR).types
    assert len(files) == 5
    assert {name for name, each in types.items() if not each.synthetic} == names
    assert isinstance(types["SessionStatus"], ir.Bitset)

    package = build_package([folder], tmp_path, REPAIR)
    delta = {"type": "chat/delta", "turnId": "t", "partId": "p", "content": "hi"}
    assert type(package.decode("StateAction", delta)) is package.ChatDeltaAction
    assert package.encode(package.decode("SessionStatus", 8 | 32 | 1024)) == 1064


def test_every_mcp_example_round_trips(shared, tmp_path):
    package = build_package([shared / "mcp/schema.json"], tmp_path)
    examples = sorted((shared / "mcp/examples").glob("*/*.json"))
    assert len(examples) > 100
    for example in examples:
        value = json.loads(example.read_bytes())
        assert same_json(package.encode(package.decode(example.parent.name, value)), value), example
