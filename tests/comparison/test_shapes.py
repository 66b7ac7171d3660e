"""Shapes are compared, not text, and each change is found once."""

import json

import pytest

from ahpgen.comparison.compare import compare
from ahpgen.pipeline import load_protocol
from tests.cli.projects import write_tree
from tests.comparison.pairs import brief, edit, findings

AB = "interface A {k: 'a'}\ninterface B {k: 'b'}\n"
OPEN = "/** @nonexhaustive */ "
KINDS = "interface A {k: K.A}\ninterface B {k: K.B}\n"

UNCHANGED = {
    "fields moved into a base": "«interface A {x: 1; y: {z: 2}}→"
    "interface Base {y: {z: 2}}\ninterface A extends Base {x: 1}»",
    "an object named": "interface A {x: «{y: string}→Y»}\n«→interface Y {y: string}»",
    "an enum named": "interface A {x: «'a' | 'b'→E»}\n«→enum E {One = 'a', Two = 'b'}»",
    "a union named": AB + "interface C {x?: «A | B→U»}\n«→type U = B | A»",
    "members named": "type U = «{k: 'a'} | {k: 'b'}→B | A»\n«→" + AB + "»",
    "a label renamed": "type T = [«from→start»: 1, to: 2]",
    "fields reordered": "interface A {«x: 1; y: 2→y: 2; x: 1»}",
    "untagged members reordered": "type U = «{x: string} | {x: number}→{x: number} | {x: string}»",
    "comments": "/** «One→Two» */ interface A {/** «Old→New» */ x: 1}",
    "an alias put between": "interface A {x: «string→Id»; y: «B[]→Bs»}\ninterface B {}\n"
    "«→type Id = string\ntype Bs = B[]»",
    "a sub-union made": AB + "interface C {k: 'c'}\ntype U = «A | B→V» | C\ntype V = A | B",
    "a member split": "type U = «{k: 'a' | 'b'; x: 1}→{k: 'a'; x: 1} | {k: 'b'; x: 1}» | {k: 'c'}",
    "undefined for ?": "interface A {«x?: string→x: string | undefined»}",
    "a record": "interface A {\n/** @notArray */\nx: «object→Record<string, unknown>»}",
    "a recursive alias": (
        "type J = «string | J[] | {[k: string]: J}→{[k: string]: J} | J[] | string»"
    ),
    "a recursive type unrolled": "interface A {next?: «A→{next?: A}»}",
    "a bound spelled otherwise": (
        "interface A {\n/** @integer\n@«minimum 1→exclusiveMinimum 0» */\nx: number}"
    ),
    "a bound moved to an alias": "interface A {\n«/** @maximum 5 */→»\nx: «number→N»}\n"
    "«→/** @maximum 5 */ type N = number»",
}

CHANGED = {
    # Once, at the innermost declared type
    "interface N {v: «string→number»; kids: N[]; up?: N}\ninterface T {root: N}": (
        "type-changed N.v"
    ),
    "interface A {b?: B}\ninterface B {a?: A; «→x: 1»}": "required-field-added B.x",
    "type J = string | J[]«→ | number»\ninterface A {j: J}": "closed-union-member-added J",
    "type Id = «string→number»\ninterface A {a: Id; b: Id[]; c: Id | null}": "type-changed Id",
    "/** @maxLength «9→5» */ type Id = string\ninterface A {a: Id; b: Id | null}": (
        "bound-tightened Id"
    ),
    "type U = {k: 'a'; x: {y: {z: «1→2»}[]}} | {k: 'b'}\ntype V = U | {k: 'c'}": (
        "type-changed U.x.y[].z"
    ),
    "type U = {x: {a: «1→2»}} | {x: {b: 1}} | string[]": "type-changed U.x.a",
    "interface P {x: «1→2»}\ninterface A extends P {}\ninterface B extends P {}": (
        "type-changed P.x"
    ),
    "interface P {«→x: 1»}\ninterface A extends P {}\ninterface B extends A {}": (
        "required-field-added P.x"
    ),
    "interface P {«x: 1→»}\ninterface A extends P {}\ninterface B extends A {}": (
        "required-field-removed P.x"
    ),
    "interface P {x: {y: «1→2»}}\ninterface A extends P {}\ntype B = P & {z: 1}": (
        "type-changed P.x.y"
    ),
    "interface P {x: 1}\ninterface A «→extends P» {y: 1}": "required-field-added A.x",
    "interface P {x: 1}\ninterface A «extends P→» {y: 1}": "required-field-removed A.x",
    "interface A {t: [string, «1→2»]}": "type-changed A.t[1]",
    "interface A {t: [string«→, number?»]}": "type-widened A.t",
    "interface A {t: [«from: 1, to: 2→to: 2, from: 1»]}": "order-changed A.t",
    "interface A {s: [x: 1, y: 1]; t: [«from: 1, to: 1→to: 1, from: 1»][]}": "order-changed A.t[]",
    "type T = [from: 1, «→via: 1, »to?: 1]": "order-changed T",
    "interface A {m: Record<string, «1→2»>}": "type-changed A.m[*]",
    # Unions
    "type U = «→{k: 'z'; x: 1} | »{k: 'a'; x: 1} | {k: 'b'}": "union-member-added U",
    "type U = «→{z: 1} | »{x: 1} | {y: 1}": "closed-union-member-added U",
    "type U = «→{x: 1; z: 1} | »{x: 1} | {y: 1}": "union-member-added U",
    "type U = «→number | »string | {y: 1}": "closed-union-member-added U",
    AB + "«→interface C {k: 'c'}»\ntype U = «→C | »A | B\ntype V = U | {k: 'v'}": (
        "union-member-added U"
    ),
    KINDS
    + "enum K {A = 'a', B = 'b'«→, C = 'c'»}\ntype U = «→{k: K.C} | »A | B": "union-member-added U",
    KINDS + "/** @exhaustive */ enum K {A = 'a', B = 'b'«→, C = 'c'»}\n"
    "type U = «→{k: K.C} | »A | B": "closed-union-member-added U",
    KINDS + "enum K {A = 'a', B = '«b→c»'}\ntype U = A | B": "enum-value-changed K.B",
    KINDS + "«→/** @exhaustive */» enum K {A = 'a', B = 'b'}\ntype U = A | B": "enum-closed K",
    "interface A {k: 'a'«→ | 'c'»}\ninterface B {k: 'b'}\ntype U = A | B": "union-member-added U",
    "interface A {k: '«a→c»'}\ninterface B {k: 'b'}\ntype U = A | B": "type-changed A.k",
    AB + "interface C {x: A«→ | B»}": "closed-union-member-added C.x",
    "type U = {k: 'a'; ok: true} | {k: 'a'; ok: false; «→why: 1»} | {k: 'b'}": (
        "required-field-added U.why"
    ),
    # The reader's side says whether a set is open
    AB + "«/** @exhaustive */→» type U = A | B«→ | {k: 'c'}»": (
        "closed-union-member-added U, union-opened U"
    ),
    "«→/** @exhaustive */» type E = 'a' | 'b'«→ | 'c'»": "enum-closed E, enum-value-added E",
    "enum K {A = 'a', B = 'b', C = 'c', D = 'd'}\ninterface X {k: K.A | K.B«→ | K.C»}": (
        "closed-enum-value-added X.k"
    ),
    "interface A {k: 'a'«→ | 'b'»}": "closed-enum-value-added A.k",
    "interface A {k: «'a' | 'b'→string»}": "type-restated A.k",
    "/** @exhaustive */ type E = 'a' | 'b'\ninterface A {k: «string→E»}": "type-narrowed A.k",
    OPEN + "type U = {x: string} | {y: string}«→ | {z: 1}»": "union-member-added U",
    OPEN + "type U = {x: string} | {y: string}«→ | {x: 1; z: 1}»": "closed-union-member-added U",
    OPEN + "type U = {x: string} | {y: string}«→ | {x?: 1; z: 1}»": "closed-union-member-added U",
    OPEN + "type U = {x: string} | {y: string}«→ | {x: 'a'; z: 1}»": (
        "type-narrowed U, union-member-added U"  # An `x` of 'a' now needs its `z`.
    ),
    OPEN + "type U = {x: string} | {y: string}« | {z: 1}→»": "union-member-removed U",
    f"«→{OPEN}»type U = {{x: string}} | {{y: string}}": "union-opened U",
    f"«{OPEN}→»type U = {{x: string}} | {{y: string}}": "union-closed U",
    "interface A {x: «object→Record<string, unknown>»}": "union-member-removed A.x",
    # Null, numbers and flags
    "interface A {«x: string | null→x?: string»}": "field-made-optional A.x",
    "interface A {«x?: string→x: string | null»}": "field-made-required A.x",
    "interface A {x: («string→string | null»)[]}": "null-allowed A.x[]",
    "interface A {\n«→/** @integer */»\nx: number}": "type-narrowed A.x",
    "interface A {x: «true→boolean»}": "type-widened A.x",
    "interface A {x: «true→1»}": "type-changed A.x",
    "enum F {A = 1 << 0«→, B = 1 << 1»}": "enum-value-added F",
    "enum F {A = 1 << 0, B = 1 << «1→2»}": "enum-value-changed F.B",
    "enum F {A = 1 << 0}\ninterface X {f: «F→number»; g: F}": "type-widened X.f",
    "interface A {[k: string]: string | undefined; x: string; «→y?: string»}": (
        "optional-field-added A.y"
    ),
    # Renames
    "interface «A→B» {next?: «A→B»}\ninterface C {x: «A→B»[]}": "type-renamed B",
    "interface «A→B» {x: 1; y: 2; «→z: 3»}": "required-field-added B.z, type-renamed B",
    "interface «A→B» {x: «1→2»}\ninterface C {a: «A→B»}": "type-changed B.x, type-renamed B",
    "enum «E→F» {A = 'a'«→, B = 'b'»}\ninterface C {e: «E→F»}": (
        "enum-value-added F, type-renamed F"
    ),
    "interface «A→X» {k: 'a'; «→n: 1»}\ninterface B {k: 'b'}\ntype U = «A→X» | B": (
        "required-field-added X.n, type-renamed X"
    ),
    "interface «A→X» {b: «B→Y»; n: 1; m: 2}\ninterface «B→Y» {v: «1→2»}": (
        "type-changed Y.v, type-renamed X, type-renamed Y"
    ),
    "interface «A→B» {x: 1}\n«→interface A {y: 2}»\ninterface C {a: «A→B»}": (
        "type-added A, type-renamed B"
    ),
    "interface «A→B» {x: 1}\n«→interface A {y: 2}»": "type-added A, type-renamed B",
    "interface «A→B» {x: 1}\ninterface «B→A» {y: 2}\ninterface C {a: «A→B»; b: «B→A»}": (
        "type-renamed A, type-renamed B"
    ),
    "interface «A→B» {x: 1}\ninterface «B→A» {y: 2}": "type-renamed A, type-renamed B",
    "interface A {x: «1→2»}\n«→interface OldA {x: 1}»": "type-added OldA, type-changed A.x",
    "type «Id→Key» = string\ninterface A {x: «Id→Key»}": "type-renamed Key",
    "interface «A→B» {«x→y»: «1→'a'»}": "type-added B, type-removed A",
    "«interface Y {y: 1}→»\ninterface A {x: «Y→{y: 1}»}": "type-removed Y",
    # Neither type changed, so the place that swapped them did
    "interface A {x: 1; a?: A}\ninterface B {x: 2; a?: B}\ninterface C {v: «A→B»}": (
        "type-changed C.v.x"
    ),
}


@pytest.mark.parametrize("name", UNCHANGED)
def test_no_finding(diff, name):
    assert brief(diff(*edit(UNCHANGED[name]))) == []


@pytest.mark.parametrize("template", CHANGED)
def test_findings(diff, template):
    assert ", ".join(brief(diff(*edit(template)))) == CHANGED[template]


@pytest.mark.parametrize("template", [*UNCHANGED.values(), *CHANGED])
def test_a_source_equals_itself(diff, template):
    assert diff(*[edit(template)[1]] * 2) == []


def test_a_type_moved_to_another_file(tmp_path):
    user = "export interface A {b: B}\n"
    used = "export interface B {x: string}\n"
    imported = "import type {B} from './sub/b.js'\n"
    write_tree(
        tmp_path, {"old/a.ts": user + used, "new/a.ts": imported + user, "new/sub/b.ts": used}
    )
    assert compare(*(load_protocol([tmp_path / name]) for name in ("old", "new"))) == []


def test_a_schema_against_typescript(tmp_path):
    fields = {"x": {"type": "string"}, "y": {"type": "array", "items": {"type": "number"}}}
    schema = {"$defs": {"A": {"type": "object", "properties": fields, "required": ["x", "y"]}}}
    typescript = "export interface A {x: string; y?: number[]}"
    write_tree(tmp_path, {"a.json": json.dumps(schema), "a.ts": typescript})
    found = compare(*(load_protocol([tmp_path / name]) for name in ("a.json", "a.ts")))
    assert brief(found) == ["field-made-optional A.y"]


def test_a_nominal_integer_is_an_integer(tmp_path):
    template = "interface A {\n«→/** @format float */»\nx: number\n«→/** @integer */»\ny: number}"
    assert brief(findings(tmp_path, *edit(template), numbers="integer")) == ["type-widened A.x"]
