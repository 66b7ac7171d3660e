"""Each rule: its id, its subject and its place. `¶` marks the place in the source."""

import pytest

from ahpgen.comparison.rules import RULES
from ahpgen.report.formats import rule_reference
from tests.comparison.pairs import edit, exported, schema_findings
from tests.comparison.test_operations import OPERATION_CASES
from tests.comparison.test_routes import ROUTE_CASES
from tests.support import REPO

CALL = "interface Methods { get: {params: P; result: R} }\ninterface P {}\n"
TAGGED = "interface A {k: 'a'}\ninterface B {k: 'b'}\ninterface C {k: 'c'}\n"
ACTIONS = "/** @clientDispatchable */ interface A {k: 'a'}\ninterface B {k: 'b'}\n"
ERRORS = "const ErrorCodes = {Gone: -1, Busy: -2} as const\n"

NAME_RULES = {f"generated-name-{fate}" for fate in ("removed", "moved", "reused")}

CASES = {
    "required-field-added A.b": "interface A {a: string\n«→¶b: number»}",
    "required-field-removed A.b": "\ninterface ¶A {a: string; «b: number→»}",
    "request-field-removed A.b": "\ninterface ¶A {a: string; «b?: number→»}",
    "optional-field-removed R.b": CALL + "interface ¶R {a: string; «b?: number→»}",
    "optional-field-added A.b": "interface A {a: string\n«→¶b?: number»}",
    "field-renamed A.title": "interface A {\n«name→¶title»?: string}",
    "field-made-required A.a": "interface A {\n¶a«?→»: string}",
    "field-made-optional A.a": "interface A {\n¶a«→?»: string}",
    "type-changed A.a": "interface A {\n¶a: «string→number»}",
    "type-widened A.a": "interface A {\n¶a: «'x'→string»}",
    "type-narrowed A.a[]": "interface A {\n¶a: «unknown→string»[]}",
    "type-restated A.a": "interface A {\n¶a: «B→C»}\ninterface B {x: 1}\ninterface C {x: 1}",
    "null-allowed A.a": "interface A {\n¶a: string«→ | null»}",
    "null-refused A.a": "interface A {\n¶a: string« | null→»}",
    "null-meaning-changed A.a": "interface A {\n¶a?: string«→ | null»}",
    "bound-tightened A.a": "interface A {\n/** @maximum «9→5» */\n¶a: number}",
    "bound-loosened A.a": "interface A {\n/** @minLength «2→1» */\n¶a: string}",
    "constraint-tightened A.a": "interface A {\n¶a: «string→`id-${string}`»}",
    "constraint-loosened A.a": "interface A {\n/** @multipleOf «4→2» */\n¶a: number}",
    "constraint-changed A.a": "interface A {\n/** @format «uri→date» */\n¶a: string}",
    "field-forbidden A.b": "interface A {a: string\n«→¶b?: never»}",
    "method-made-read-only a": "interface Methods {«→/** @readonly */»\n¶a: {params: {}}}",
    "method-no-longer-read-only a": "interface Methods {«/** @readonly */→»\n¶a: {params: {}}}",
    "enum-value-added E": "\ntype ¶E = 'a' | 'b'«→ | 'c'»",
    "closed-enum-value-added E": "/** @exhaustive */\ntype ¶E = 'a' | 'b'«→ | 'c'»",
    "enum-value-removed E": "\ntype ¶E = 'a' | 'b'« | 'c'→»",
    "enum-value-changed E.B": "\nenum ¶E {A = 1, B = «2→3»}",
    "enum-member-renamed E.B": "\nenum ¶E {A = 1, «B→C» = 2}",
    "enum-closed E": "«→/** @exhaustive */»\ntype ¶E = 'a' | 'b'",
    "enum-opened E": "«/** @exhaustive */→»\ntype ¶E = 'a' | 'b'",
    "union-member-added U": TAGGED + "type ¶U = «→C | »A | B",
    "closed-union-member-added U": TAGGED + "/** @exhaustive */ type ¶U = «→C | »A | B",
    "union-member-removed U": TAGGED + "type ¶U = «C | →»A | B",
    "union-closed U": TAGGED + "«→/** @exhaustive */» type ¶U = A | B",
    "union-opened U": TAGGED + "«/** @exhaustive */→» type ¶U = A | B",
    "action-added C": ACTIONS + "«→interface ¶C {k: 'c'}»\ntype U = A | B«→ | C»",
    "action-removed C": ACTIONS + "«interface ¶C {k: 'c'}→»\ntype U = A | B« | C→»",
    "action-made-dispatchable C": ACTIONS
    + "«→/** @clientDispatchable */» interface ¶C {k: 'c'}\ntype U = A | B | C",
    "action-made-host-only C": ACTIONS
    + "«/** @clientDispatchable */→» interface ¶C {k: 'c'}\ntype U = A | B | C",
    "method-added b": "interface Methods {a: {params: {}}\n«→¶b: {params: {}}»}",
    "method-removed b": "interface Methods {a: {params: {}}\n«¶b: {params: {}}→»}",
    "method-renamed b": "interface Methods {\n«a→¶b»: {params: {x: string}}}",
    "method-kind-changed a": "interface Methods {\n¶a: {params: {}«→; result: null»}}",
    "error-code-added ErrorCodes.B": "\nenum ¶ErrorCodes {A = -1«→, B = -2»}",
    "error-code-removed ErrorCodes.B": "\nenum ¶ErrorCodes {A = -1«, B = -2→»}",
    "error-code-changed ErrorCodes.A": "\nenum ¶ErrorCodes {A = «-1→-2»}",
    "error-code-renamed ErrorCodes.B": "\nenum ¶ErrorCodes {«A→B» = -1}",
    "error-data-added ErrorCodes.Gone": ERRORS.replace("Err", "¶Err")
    + "«→interface Data {[ErrorCodes.Gone]: {why: string}}»",
    "error-data-removed ErrorCodes.Gone": ERRORS.replace("Err", "¶Err")
    + "«interface Data {[ErrorCodes.Gone]: {why: string}}→»",
    "type-added B": "interface A {}\n«→interface ¶B {b: C}\ninterface C {}»",
    "type-removed B": "interface A {}\n«interface ¶B {b: C}\ninterface C {}→»",
    "type-renamed B": "\ninterface «A→¶B» {a: string}",
    "deprecated A.a": "interface A {\n«→/** @deprecated */»\n¶a: string}",
    "constant-added B": "const A = 1\n«→const ¶B = 2»",
    "constant-removed B": "const A = 1\n«const ¶B = 2→»",
    "constant-renamed B": "\nconst «A→¶B» = 1",
    "constant-changed A": "\nconst ¶A = «1→true»",
    "constant-extended A": "\nconst ¶A = [«→'b', »'a'] as const",
}

OBJECT = '{"title": "A", "type": "object", "properties": {"a": {}%s}%s}'
CLOSED = ', "additionalProperties": false'
SCHEMA_CASES = {
    "object-closed A": OBJECT % ("", '«→, \n¶"additionalProperties": false»'),
    "object-opened A": "¶" + OBJECT % ("", f"«{CLOSED}→»"),
    "closed-object-field-added A.b": OBJECT % ('«→,\n¶"b": {}»', CLOSED),
    "closed-object-field-removed A.b": "¶" + OBJECT % ('«, "b": {}→»', CLOSED),
}


@pytest.mark.parametrize("expected", SCHEMA_CASES)
def test_rule_of_closed_objects(tmp_path, expected):
    old, new = edit(SCHEMA_CASES[expected])
    [found] = schema_findings(tmp_path, old.replace("¶", ""), new.replace("¶", ""))
    assert f"{found.rule.id} {found.site.name}" == expected
    assert found.site.span.position == (new.partition("¶")[0].count("\n") + 1, 1)


@pytest.mark.parametrize("expected", CASES)
def test_rule(diff, expected):
    old, new = edit(CASES[expected])
    [found] = diff(old.replace("¶", ""), new.replace("¶", ""))
    assert f"{found.rule.id} {found.site.name}" == expected

    name, text = ("new.ts", new) if "¶" in new else ("old.ts", old)
    before = exported(text.replace("¶", "Z_")).partition("Z_")[0].split("\n")
    assert str(found.site.span).endswith(f"{name}:{len(before)}:{len(before[-1]) + 1}")
    assert found.site.old == (name == "old.ts")


def test_every_rule_has_a_case():
    """Those on generated names have a file of their own, and the connection's needs a config."""
    assert {
        case.split()[0] for case in CASES | SCHEMA_CASES | OPERATION_CASES | ROUTE_CASES if case
    } == set(RULES) - NAME_RULES - {"connection-changed"}


def test_the_reference_is_current():
    page = (REPO / "docs/diff-rules.md").read_text(encoding="utf-8")
    assert page == rule_reference() + "\n", "Run: ahpgen diff --rules > docs/diff-rules.md"
