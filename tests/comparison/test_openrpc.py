"""Changes to the params of an OpenRPC method."""

import pytest

from tests.comparison.api_documents import changes

VIA = "{name: via, schema: {type: string, maxLength: 9}}"
RPC = "methods: [{name: move, paramStructure: %s, params: [%s], result: {name: r, schema: {}}}]"
FROM, TO = (
    f"{{name: {name}, required: true, schema: {{type: string}}}}" for name in ("from", "to")
)


@pytest.mark.parametrize(
    ("structure", "params", "rules"),
    [
        ("by-position", f"«{FROM}, {TO}→{TO}, {FROM}»", ["order-changed"]),
        ("either", f"«{FROM}, {TO}→{TO}, {FROM}»", ["order-changed"]),
        ("by-position", FROM.replace("string", "string, default: «a→b»"), ["default-changed"]),
        ("by-position", f"{FROM}«→, {VIA}»", ["optional-field-added"]),
        ("either", f"{FROM}«→, {VIA}»", ["optional-field-added"]),
        ("by-position", f"{FROM}«, {VIA}→»", ["request-field-removed"]),
        ("by-position", f"{FROM}«→, {TO}»", ["required-field-added"]),
        ("by-position", FROM.replace("string", "«string→number»"), ["type-changed"]),
        ("either", FROM.replace("string", "«string→number»"), ["type-changed"]),
        ("either", f"«→{VIA}, »{FROM}", ["order-changed", "optional-field-added"]),
        ("by-name", f"«{FROM}, {TO}→{TO}, {FROM}»", []),
        ("by-position", f"{FROM}, {TO}".replace("to", "«to→end»"), ["parameter-renamed"]),
        ("either", f"{FROM}, {TO}".replace("to", "«to→end»"), ["field-renamed"]),
    ],
)
def test_positional_params(tmp_path, structure, params, rules):
    found = changes(RPC % (structure, params), tmp_path, "openrpc: 1.3.2")
    assert [each.rule.id for each in found] == rules
