"""Each folder of `cases/` is a small source, with values to round-trip and values to refuse."""

import dataclasses
import json
from pathlib import Path

import pytest

from tests.support.corpus import same_json
from tests.support.packages import build_package

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/case.json"))


def class_names(value, wire):
    """The model classes in a decoded value, outermost first."""
    if isinstance(value, wire.WireModel):
        yield type(value).__name__
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from class_names(item, wire)


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_case(folder, tmp_path):
    case = json.loads((folder / "case.json").read_bytes())
    wire = build_package(folder.glob("input.*"), tmp_path)

    for index, value in enumerate(case["roundtrip"]):
        model = wire.decode(case["type"], value)
        assert same_json(wire.encode(model), value)
        assert same_json(json.loads(wire.dumps(wire.loads(case["type"], json.dumps(value)))), value)
        if "classes" in case:
            found = list(class_names(model, wire))
            # A case lists only names that its source gives, so not a variant named after the type.
            if (
                found
                and found[0].startswith(case["type"])
                and found[0] not in case["classes"][index]
            ):
                del found[0]
            assert [name for name in found if name != case["type"]] == case["classes"][index]
    for value in case["reject"]:
        with pytest.raises(wire.DecodeError):
            wire.decode(case["type"], value)
