"""No source is skipped, misread or overwritten in silence."""

import json
import re

import pytest

from tests.cli.projects import write_tree

CONFIG = {"ahpgen.yaml": "sources: [s]\npackage: demo\ntargets: [schema]\n"}
GOOD = {**CONFIG, "s/good.yaml": "title: Good\nproperties: {a: {type: string}}\n"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("api.yaml", "title: A\nproperties:\n  a: {type: string}\n b: {type: string}\n"),
        ("api.yaml", "title: A\n<<<<<<< ours\ntype: string\n=======\ntype: integer\n>>>>>>> b\n"),
        ("api.json", '{"title": "A", "type": "string",}'),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--include", "Good"], ["--skip-unsupported"]])
def test_a_file_that_does_not_parse_is_an_error(empty, run, name, text, flags):
    write_tree(empty, {**GOOD, f"s/{name}": text})
    for command in ("generate", "check"):
        status, _, err = run(command, *flags)
        assert (status, err.startswith(f"s/{name}:"), "`ignore`" in err) == (2, True, True)
    write_tree(empty, {"ahpgen.yaml": f"{CONFIG['ahpgen.yaml']}ignore: {name}"})
    assert run("generate", *flags)[::2] == (0, "")


def test_each_file_that_is_taken_for_data_is_named(empty, run):
    data = {"s/a.json": '{"name": "x", "type": "object", "size": 3}', "s/b.yaml": "- 1"}
    write_tree(empty, {**GOOD, **data})
    status, _, err = run("generate")
    assert status == 0
    assert all(f"skipped {name}, which looks like data" in err for name in data)


@pytest.mark.parametrize(
    ("name", "named", "pattern"),
    [
        ("test/deep/a.ts", "s/test", "test/*"),
        ("v1/tests/a.ts", "s/v1/tests", "v1/tests/*"),
        ("a.spec.ts", "s/a.spec.ts", "a.spec.ts"),
        ("a.test.ts", "s/a.test.ts", "a.test.ts"),
    ],
)
def test_a_skipped_test_is_named_with_both_remedies(empty, run, name, named, pattern):
    write_tree(empty, {**GOOD, f"s/{name}": "export interface Exam { a: string }"})
    status, _, err = run("generate")
    assert (status, f"skipped {named}, which looks like a" in err) == (0, True)
    assert f'add "{pattern}" to `ignore`' in err
    assert run("inspect", "Exam", "--source=s", f"--source={named}")[::2] == (0, "")
    write_tree(empty, {"ahpgen.yaml": f"{CONFIG['ahpgen.yaml']}ignore: {pattern}"})
    assert run("generate")[::2] == (0, "")


def test_a_linked_folder_and_a_file_of_another_kind_are_named(empty, run):
    others = {"far/a.ts": "", "s/view.tsx": "", "s/a.jsonc": "", "s/test/notes.md": ""}
    write_tree(empty, {**GOOD, **others})
    (empty / "s/link").symlink_to(empty / "far", target_is_directory=True)
    assert re.findall(r"skipped (\S+),", run("generate").err) == [
        "s/link",
        "s/a.jsonc",
        "s/view.tsx",
    ]
    write_tree(empty, {"ahpgen.yaml": f"{CONFIG['ahpgen.yaml']}ignore: [link/*, '*x', '*c']"})
    assert run("generate")[::2] == (0, "")


def test_a_file_that_a_reference_leads_to_is_not_called_data(empty, run):
    user = "title: User\nproperties: {id: {$ref: 'parts.yaml#/Id'}}"
    write_tree(empty, {**CONFIG, "s/user.yaml": user, "s/parts.yaml": "Id: {type: string}"})
    assert run("generate")[::2] == (0, "")


@pytest.mark.parametrize("name", ["color.json", "packages.json"])
def test_a_schema_with_an_unknown_keyword_is_read(empty, run, name):
    schema = {"title": "Color", "type": "string", "enum": ["a", "b"], "enumDescriptions": ["", ""]}
    schema |= {"markdownEnumDescriptions": [], "enumItemLabels": [], "scope": "user"}
    fewer = {**schema, "enum": ["a"]}
    write_tree(empty, {f"old/{name}": json.dumps(schema), f"new/{name}": json.dumps(fewer)})
    assert "Color" in run("diff", "old", "new").out


@pytest.mark.parametrize("targets", ["[schema]", "[docs]"])
def test_an_output_that_became_a_source_is_never_written_or_removed(empty, run, targets):
    write_tree(empty, GOOD)
    assert run("generate").status == 0
    source = "generated/schema/demo.schema.json"
    mine = (empty / source).read_text().replace('"a"', '"mine"') + "\n\n"
    config = f"sources: [{source}]\npackage: demo\ntargets: {targets}\n"
    write_tree(empty, {source: mine, "ahpgen.yaml": config})
    status, _, err = run("generate")
    assert (empty / source).read_text() == mine
    if targets == "[schema]":
        assert (status, f"cannot write {source}: it is one of the sources" in err) == (2, True)
    else:
        assert (status, run("check").status) == (0, 0)


def test_an_edited_output_is_named_when_it_is_replaced(empty, run):
    write_tree(empty, GOOD)
    run("generate")
    write_tree(empty, {"s/good.yaml": GOOD["s/good.yaml"].replace("a:", "b:")})
    assert run("generate")[::2] == (0, "")
    output = empty / "generated/schema/demo.schema.json"
    output.write_text(output.read_text() + "\n")
    assert "replaced generated/schema/demo.schema.json, which was edited" in run("generate").err
    output.write_text(output.read_text() + "\n")
    write_tree(empty, {"ahpgen.yaml": CONFIG["ahpgen.yaml"].replace("demo", "other")})
    assert "removed generated/schema/demo.schema.json, which was edited" in run("generate").err


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ("{type: string, enum: [200, 404]}", 'in quotes, as in "200", or change `type` to integer'),
        ("{type: integer, const: '1'}", "none of its values has the type integer"),
        ("{type: array, enum: [a]}", "move the keyword under `items`"),
        ("{type: string, enum: [a, 404]}", "404 can never be sent"),
        ("{type: string, enum: [a, 007]}", 'as in "007"'),
        ("{type: string, enum: [1.10]}", 'as in "1.10"'),
        ("{enum: []}", "its `enum` is empty"),
        ("{items: {allOf: [{type: string}, {type: object}]}}", "both string and object"),
        ("{allOf: [{enum: [a]}, {enum: [b]}]}", "none in common"),
        ("{allOf: [{properties: {k: {const: 1}}}, {properties: {k: {const: 2}}}]}", "in common"),
        ("{type: object, oneOf: [{type: string}, {type: integer}]}", "each branch of `oneOf`"),
        ("{type: integer, minimum: 5, maximum: 1}", "`maximum` of 1 is below"),
        ("{required: [k], additionalProperties: false}", 'it requires "k"'),
        ("false", ""),
        ("{allOf: [{not: {}}, {type: string}]}", ""),
        ("{type: string, nullable: true, enum: [null]}", ""),
        ("{type: string, oneOf: [{type: string}, {type: integer}]}", ""),
    ],
)
def test_an_empty_schema_is_a_warning_unless_it_was_asked_for(empty, run, schema, said):
    write_tree(empty, {**CONFIG, "s/a.yaml": f"title: A\nproperties:\n  code: {schema}\n"})
    status, _, err = run("generate")
    assert status == 0
    assert (said in err and err.startswith("s/a.yaml:3:")) if said else "no value" not in err


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("export interface A { code: string & number }", "code"),
        ("export type A = { kind: 'a' } & { kind: 'b' }", "A"),
        ("export type A = { id?: string } & { id?: number }", "id"),
        ("type K = 'a' | 'b'; export interface A { kind: Extract<K, 'c'> }", "kind"),
        ("export interface A { code?: never }", ""),
        ("export type A = { id?: string; a: 1 } & { id?: never }", ""),
    ],
)
def test_an_empty_typescript_type_is_a_warning_unless_it_was_asked_for(empty, run, source, name):
    write_tree(empty, {**CONFIG, "s/a.ts": source})
    status, _, err = run("generate")
    assert status == 0
    assert f"no value fits `{name}`" in err if name else err == ""


@pytest.mark.parametrize(
    "lines",
    [
        "example: 12e4567",
        "default: 12e4567",
        "description:",
        "description: 404",
        "x-amazon-integration: {uri: !Sub 'arn:${A}', parts: !Join [a, b]}",
        "example: !!binary aGk=",
        'description: "\\ud83d\\ude00"',
        "type: string",
        "examples: [{a: 1, a: 2, b: .nan}]",
    ],
)
def test_yaml_is_not_refused_for_what_does_not_matter(empty, run, lines):
    schema = f"title: A\nproperties:\n  a:\n    type: string\n    {lines}\n"
    write_tree(empty, {**CONFIG, "s/a.yaml": schema})
    assert run("generate")[::2] == (0, "")
    bundle = json.loads((empty / "generated/schema/demo.schema.json").read_bytes())
    field = bundle["$defs"]["A"]["properties"]["a"]
    assert (field.get("description") == "😀") == ("ud83d" in lines)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ('{"type": "string", "type": "string", "example": [1e999, NaN]}', 0),
        ('{"type": "string", "type": "integer"}', 2),
        ('{"const": 1, "const": true}', 2),
        ('{"properties": {"example": {"const": 1e999}}}', 2),
    ],
)
@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_what_matters_is_still_refused(empty, run, text, status, suffix):
    write_tree(empty, {**CONFIG, f"s/a.{suffix}": text})
    assert run("generate").status == status
