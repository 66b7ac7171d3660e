"""Changes to the channels and messages of an AsyncAPI document."""

import pytest

from tests.comparison.api_documents import changes
from tests.comparison.pairs import brief

CHANNELS = """
channels:
  lights: {address: %s, description: %s, messages: {dim: {$ref: '#/components/messages/dim'}}}
  %s
components:
  messages: {dim: {payload: {properties: {description: {type: %s}, to: {$ref: '%s'}}}}}
  schemas: {Level: {properties: {a: {}%s}}}
"""
SAME = ["a", "Text", "", "string", "#/components/schemas/Level", ""]


@pytest.mark.parametrize(
    ("blank", "change", "expected"),
    [
        (0, "«a→b»", ["not-compared channels.lights.address"]),
        (1, "«Old→New»", []),
        (2, "«→sound: {address: b}»", ["operation-added channels.sound"]),
        (2, "«sound: {address: b}→»", ["not-compared channels.sound"]),
        (
            3,
            "«string→number»",
            ["not-compared components.messages.dim.payload.properties.description.type"],
        ),
        (5, "«→, b: {}»", ["optional-field-added Level.b"]),
    ],
)
def test_asyncapi(tmp_path, blank, change, expected):
    template = CHANNELS % (*SAME[:blank], change, *SAME[blank + 1 :])
    assert brief(changes(template, tmp_path, "asyncapi: 3.0.0")) == expected
