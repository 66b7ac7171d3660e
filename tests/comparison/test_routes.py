"""Tags that only a discriminator, a condition or a catch-all's `not` holds."""

import pytest

from ahpgen.comparison.compare import compare
from ahpgen.pipeline import load_protocol
from tests.comparison.pairs import brief, edit

API = """
openapi: 3.1.0
components:
  schemas:
    A: {type: object, required: [k], properties: {k: {type: string}, a: {type: string}}}
    B: {type: object, required: [k], properties: {k: {type: string}, b: {type: string}}}
    C: {type: object, required: [k, c], properties: {k: {type: string}, c: {type: number}}}
    U: %s
"""
A, B, C = (f"{{$ref: '#/components/schemas/{name}'}}" for name in "ABC")
TEXT = "{type: object, required: [k, t], properties: {k: {const: text}, t: {type: string}}}"
WHEN = "{if: {properties: {k: {const: %s}}}, then: {required: [%s], properties: {%s: {type: %s}}}}"


def mapped(mapping, members=f"{A}, {B}"):
    return f"{{oneOf: [{members}], discriminator: {{propertyName: k, mapping: {{{mapping}}}}}}}"


def conditional(*cases):
    conditions = ", ".join(WHEN % (tag, key, key, kind) for tag, key, kind in cases)
    base = "type: object, required: [k], properties: {k: {type: string}}"
    return f"{{{base}, allOf: [{conditions}]}}"


ROUTE_CASES = {
    "tag-remapped U": mapped("«a→x»: A, b: B"),
    "tag-remapped U, tag-remapped U": mapped("a: «A→B», b: «B→A»"),
    "union-member-added U": mapped("a: A, b: B«→, c: A»"),
    "union-member-removed U": mapped("a: A, b: B«, c: A→»"),
    "union-member-added U ": mapped("a: A, b: B«→, c: C»", f"{A}, {B}«→, {C}»"),
    "": mapped("«a: A, b: B→b: B, a: A»"),
    "type-widened U": f"{{anyOf: [{TEXT}, {{type: object, required: [k, u], properties: "
    "{k: {type: string}}«, not: {required: [k], properties: {k: {const: text}}}→»}]}",
    "type-changed U.y": conditional(("a", "x", "string"), ("b", "y", "«string→number»")),
}


def findings(folder, template):
    protocols = []
    for text in edit(API % template):
        (folder / "api.yaml").write_text(text)
        protocols.append(load_protocol([folder / "api.yaml"]))
    return compare(*protocols)


@pytest.mark.parametrize("expected", ROUTE_CASES)
def test_findings(tmp_path, expected):
    assert ", ".join(brief(findings(tmp_path, ROUTE_CASES[expected]))) == expected.strip()


@pytest.mark.parametrize(
    "template",
    [
        f"{{oneOf: [{A}, {B}]«→, discriminator: {{propertyName: k}}»}}",
        f"{{oneOf: [{A}, {B}], discriminator: {{propertyName: «k→a»}}}}",
        conditional(("«a→c»", "x", "string"), ("b", "y", "string")),
        conditional(("«a→b»", "x", "string"), ("«b→a»", "y", "number")),
    ],
)
def test_a_break_for_both_peers(tmp_path, template):
    assert len({peer for each in findings(tmp_path, template) for peer in each.breaks}) == 2


def test_the_message_names_the_tags(tmp_path):
    [found] = findings(tmp_path, ROUTE_CASES["tag-remapped U"])
    assert found.message == '`U` now chooses `A` by `k: "x"`, and no longer by `k: "a"`.'
