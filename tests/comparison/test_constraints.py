"""A change to a constraint is found once, in its direction where it has one."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

import ahpgen
from ahpgen.comparison.compare import compare
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.schema import render
from tests.cli.projects import write_tree
from tests.comparison.pairs import BOTH, CLIENTS, HOSTS, brief, edit, exported, schema_findings

TIGHTER, LOOSER = "constraint-tightened A.x", "constraint-loosened A.x"
UNKNOWN = "constraint-changed A.x"
OBJECT = "type: object, properties: {a: {type: string}, b: {type: string}}"

# The schema of the field `A.x`, and then any more definitions, in YAML.
CASES = {
    "type: string«→, pattern: ^a»": TIGHTER,
    "type: string«, pattern: ^a→»": LOOSER,
    "type: string, pattern: ^«a→b»": UNKNOWN,
    "type: string«→, format: uri»": TIGHTER,
    "type: string, format: «uri→date»": UNKNOWN,
    "type: number, multipleOf: «0.1→0.5»": TIGHTER,
    "type: number, multipleOf: «2→3»": UNKNOWN,
    "type: array, uniqueItems: «false→true»": TIGHTER,
    "type: array, contains: {enum: [1«→, 2»]}": LOOSER,
    "type: array, contains: {const: 1}, minContains: «1→2»": TIGHTER,
    "type: array, items: {type: string«→, maxLength: 3»}": "bound-tightened A.x[]",
    "type: array, prefixItems: [{}, {type: number, minimum: «2→1»}]": "bound-loosened A.x[1]",
    "type: object, additionalProperties: {type: string«→, pattern: a»}": f"{TIGHTER}[*]",
    "anyOf: [{type: string, minLength: «1→2»}, {type: number}]": "bound-tightened A.x",
    "anyOf: [{type: string, pattern: a}, {type: string, maxLength: «2→3»}]": LOOSER,
    "anyOf: [{type: string, format: uri}, {type: string, format: «date→time»}]": UNKNOWN,
    "anyOf: [{type: array, items: {minimum: 1}}, {type: array, items: {minimum: «2→3»}}]": TIGHTER,
    "«anyOf→oneOf»: [{type: number}, {type: integer}]": TIGHTER,
    "«anyOf→oneOf»: [{type: number}, {type: string}]": "",
    "«→type: object, »properties: {a: {}}": TIGHTER,
    OBJECT + "«→, dependentRequired: {a: [b]}»": TIGHTER,
    OBJECT + ", «dependencies→dependentRequired»: {a: [b]}": "",
    OBJECT + ", dependentSchemas: {a: {required: [b«, c→»]}}": LOOSER,
    OBJECT + ", propertyNames: {maxLength: «3→2»}": TIGHTER,
    OBJECT + ", minProperties: «1→2»": "bound-tightened A.x",
    OBJECT + "«→, unevaluatedProperties: false»": "object-closed A.x",
    OBJECT + ", «additionalProperties→unevaluatedProperties»: false": "",
    OBJECT + ", additionalProperties: false, patternProperties: {^x: {}«→, ^y: {}»}": LOOSER,
    OBJECT + ", patternProperties: {^x: {type: «string→number»}}": f"{UNKNOWN}[/^x/]",
    OBJECT + "«→, if: {required: [a]}, then: {required: [b]}»": TIGHTER,
    OBJECT + ", if: {required: [a]}, then: {required: [«→b»]}": TIGHTER,
    OBJECT + ", if: {required: [«a→c»]}, then: {required: [b]}": UNKNOWN,
    "type: [object, 'null'], properties: {a: {}«→, b: {}»}, additionalProperties: false": (
        "closed-object-field-added A.x.b"
    ),
    "type: object, properties: {«→xy: {}»}, patternProperties: {^x: {}, ^y: {}}, "
    "additionalProperties: false, required: [x]": "optional-field-added A.x.xy",
    "type: string, not: {enum: [a«→, b»]}": TIGHTER,
    "type: string, not: {enum: [«a, b→b, a»], description: «one→two»}": "",
    "type: string«→, minimum: 3»": "",
    "items: {type: string}«→, pattern: a»": TIGHTER,
    "anyOf: [{enum: [a, b]}«, {type: string}→»]": "enum-closed A.x",
    "anyOf: [«→{enum: [a, b]}, »{type: string}]": "type-restated A.x",
    "oneOf: [{required: [a]}, {required: [b]}«→, {required: [a]}»]": UNKNOWN,
    "type: array, prefixItems: [{}, {}], minItems: «1→2»": "type-narrowed A.x",
    "properties: {a: {}}«→, minLength: 2»": "bound-tightened A.x",
    "anyOf: [{properties: {k: {const: a«→, pattern: b»}}, required: [k]}, "
    "{properties: {k: {const: b}}, required: [k]}]": f"{TIGHTER}.k",
    # References
    "patternProperties: {^x: {$ref: '#/other/B'}}; B: {}}, other: {B: {pattern: «a→b»}": (
        f"{UNKNOWN}[/^x/]"
    ),
    "type: string, not: {$ref: '#/$defs/B'}; B: {enum: [a«→, b»]}": (
        f"{TIGHTER}, enum-value-added B"
    ),
    "type: string, not: {$ref: '#/other'}; }, other: {pattern: «a→b»": UNKNOWN,
    "type: string, not: {«$ref: '#/other'→pattern: a»}; }, other: {pattern: a": "",
    "not: {$ref: '#/other'}; }, other: {items: {$ref: '#/other'}, maxItems: «1→2»": TIGHTER,
    "not: {$ref: '#/nowhere«→2»'}": UNKNOWN,
    OBJECT + ", patternProperties: {^x: {$ref: '#/$defs/B'}}; "
    "B: {type: object, properties: {a: {}«→, b: {}»}}": "optional-field-added B.b",
    # Where a constraint is written does not matter, and it is reported where it is written.
    "«type: string, pattern: a→$ref: '#/$defs/B'»; «→B: {type: string, pattern: a}»": "",
    "type: array, items: {«type: string, pattern: a→$ref: '#/$defs/B'»}; "
    "«→B: {type: string, pattern: a}»": "",
    "$ref: '#/$defs/B'; B: {type: string, pattern: «a→b»}": "constraint-changed B",
    "$ref: '#/$defs/B'«→, pattern: a»; B: {type: string}": TIGHTER,
    "allOf: [{$ref: '#/$defs/B'}, {properties: {a: {maxLength: «1→2»}}}]; B: {" + OBJECT + "}": (
        "bound-loosened A.x.a"
    ),
    "allOf: [{$ref: '#/$defs/B'}, {required: [a]}];\nB: {" + OBJECT + ", maxProperties: «1→2»}": (
        "bound-loosened B"
    ),
}


def sources(template):
    field, _, more = template.partition(";")
    holder = f"A: {{type: object, properties: {{x: {{{field}}}}}}}"
    texts = edit(f"{{$defs: {{{holder}, {more}}}}}")
    return [json.dumps(yaml.safe_load(each), indent=1) for each in texts]


@pytest.mark.parametrize("template", CASES)
def test_findings(tmp_path, template):
    assert ", ".join(brief(schema_findings(tmp_path, *sources(template)))) == CASES[template]


@pytest.mark.parametrize("template", CASES)
def test_a_bundle_keeps_the_constraints_of_its_source(tmp_path, template):
    (source := tmp_path / "source.json").write_text(sources(template)[1])
    protocol = load_protocol([source])
    (bundle := tmp_path / "p.json").write_text(
        render(protocol, TargetOptions(package="p"))["p.schema.json"]
    )
    Draft202012Validator.check_schema(json.loads(bundle.read_text()))
    reread = load_protocol([bundle])
    assert list(reread.types) == list(protocol.types)
    assert brief(compare(protocol, reread)) == []


@pytest.mark.parametrize(
    ("old", "new", "victims"),
    [
        ("string", "`a${string}`", CLIENTS),
        ("`a${string}`", "string", HOSTS),
        ("`a${string}`", "`b${string}`", BOTH),
    ],
)
def test_who_breaks(diff, old, new, victims):
    template = f"interface ClientMethods {{a: {{params: {{ids: «{old}→{new}»[]}}}}}}"
    assert [each.victims for each in diff(*edit(template))] == [victims]


def test_closed_bundles_refuse_whatever_is_new(tmp_path):
    old, new = edit(
        exported(
            "interface A {e: 'a' | 'b'«→ | 'c'»; «→n?: number;» u: U}\n"
            "type U = {k: 'a'} | {k: 'b'}«→ | {k: 'c'}»"
        )
    )
    config = "sources: [new.ts]\npackage: p\nschema: {closed: true}\n"
    write_tree(tmp_path, {"old.ts": old, "new.ts": new, "ahpgen.yaml": config})
    assert ahpgen.diff(tmp_path / "old.ts", tmp_path / "new.ts").ok
    assert brief(ahpgen.diff(tmp_path / "old.ts", config=tmp_path / "ahpgen.yaml").findings) == [
        "closed-enum-value-added A.e",
        "closed-object-field-added A.n",
        "closed-union-member-added U",
    ]


def test_inspect_shows_constraints(run, tmp_path):
    write_tree(tmp_path, {"a.json": sources("type: array, items: {pattern: a}")[0]})
    source = ("--source", str(tmp_path / "a.json"))
    assert 'constraint on x: {"items": {"pattern": "a"}}' in run("inspect", "A", *source).out
    [field] = json.loads(run("inspect", "A", "--json", *source).out)["fields"]
    assert field["constraints"] == {"items": {"pattern": "a"}}


def test_a_possible_break_can_be_accepted(tmp_path):
    old, new = sources("type: string, pattern: ^«a→b»")
    accept = "diff: {accept: [{rule: constraint-changed, at: A.x, reason: Checked.}]}"
    config = f"sources: [new.json]\npackage: p\n{accept}\n"
    write_tree(tmp_path, {"old.json": old, "new.json": new, "ahpgen.yaml": config})
    assert not ahpgen.diff(tmp_path / "old.json", tmp_path / "new.json").ok
    result = ahpgen.diff(tmp_path / "old.json", config=tmp_path / "ahpgen.yaml")
    assert result.ok
    assert [each.message for each in result.findings] == [
        'The `pattern` of `A.x` changed from `"^a"` to `"^b"`, so it may take other values.'
    ]
