"""Names, tags, files and the messages for bad schemas."""

import json
import socket

import pytest

import ahpgen
from ahpgen import ir
from ahpgen.diagnostics import InputError, Report
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol

STRING = {"type": "string"}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def holding(**properties):
    return {"type": "object", "properties": properties}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write files and read the folder, or only `sources`."""
    monkeypatch.chdir(tmp_path)

    def load(files, sources=(".",), report=None, **options):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_protocol([tmp_path / each for each in sources], ReadOptions(**options), report)

    return load


def errors(load, schema, **options):
    with pytest.raises(InputError) as caught:
        load({"a.json": schema}, ["a.json"], **options)
    return [each for each in caught.value.diagnostics if each.severity == "error"]


def test_a_root_is_named_by_its_title_or_else_its_file(load):
    protocol = load(
        {
            "a.json": {"title": "Titled", **holding(x=STRING)},
            "plain.schema.json": holding(x=STRING),
            "library.json": {"title": "Only definitions", "$defs": {"Inner": STRING}},
        }
    )
    assert len(protocol.types) == 3
    assert all(protocol.find(name) for name in ("Titled", "plain", "Inner"))


def test_a_root_that_points_at_its_namesake_is_one_type(load):
    protocol = load({"a.json": {"title": "A", **ref("A"), "$defs": {"A": holding(x=STRING)}}})
    assert [(name, type(each)) for name, each in protocol.types.items()] == [("A", ir.Struct)]


def test_the_outer_of_two_namesakes_keeps_the_name(load):
    inner = {"A": holding(x=STRING), "B": {**holding(y=STRING), "$defs": {"B": STRING}}}
    protocol = load({"a.json": {"title": "A", **holding(z=ref("A")), "$defs": inner}})
    assert len(protocol.types) == 4
    assert [protocol.types[name].fields[0].name for name in "AB"] == ["z", "y"]


def test_a_folder_may_hold_data_and_configs(load):
    protocol = load(
        {
            "a.yaml": "title: A\ntype: object\nproperties:\n  on: {type: string}\n",
            "data.json": {"type": "string", "value": "not a schema"},
            "feature.json": {"type": "Feature", "properties": {"name": "x"}},
            "settings.json": {"$schema": "./a.yaml", "on": "x"},
            "list.json": [1],
            "broken.json": "{oops",
            "ci.yml": "jobs: !secret x\n",
        },
        ignore=("broken.json", "ci.yml"),
    )
    assert list(protocol.types) == ["A"]
    assert protocol.types["A"].fields[0].name == "on"


def test_a_broken_schema_in_a_folder_is_an_error(load):
    with pytest.raises(InputError, match=r"b\.json:1:\d+: error"):
        load({"a.json": holding(x=STRING), "b.json": '{"$defs": {,}}'})


def test_typescript_and_schemas_mix(load):
    protocol = load({"a.ts": "export interface A { x: string }", "B.json": holding(y=STRING)})
    assert set(protocol.types) == {"A", "B"}


def test_equal_definitions_merge_and_unequal_ones_do_not(load):
    def library(leaf):
        ring = {"A": holding(b=ref("B")), "B": holding(a=ref("A"))}
        return {"$defs": {**ring, "Leaf": leaf, "Stem": holding(leaf=ref("Leaf"))}}

    protocol = load({"one.json": library(STRING), "two.json": library({"type": "number"})})
    assert len(protocol.types) == 6
    assert {"A", "B"} <= set(protocol.types)


def test_only_what_is_used_of_a_referenced_file_is_read(load):
    files = {
        "A.json": holding(x={"$ref": "lib/my%20lib.yaml#/$defs/Used"}),
        "lib/my lib.yaml": "$defs:\n  Used: {type: string}\n  Unused: {$ref: nowhere.json}\n",
    }
    assert set(load(files, ["A.json"]).types) == {"A", "Used"}


@pytest.mark.parametrize(
    ("reference", "file", "identifier"),
    [
        ("b.json", "b.json", "https://example.com/s/b.json"),
        ("https://example.com/s/sub/b.json", "sub/b.json", "https://example.com/s/sub/b.json"),
        ("/other/thing", "b.json", "https://example.com/other/thing"),
        ("urn:example:b", "b.json", "urn:example:b"),
    ],
)
def test_ids_resolve_among_local_files(load, reference, file, identifier):
    files = {
        "A.json": {"$id": "https://example.com/s/a.json", **holding(x={"$ref": reference})},
        file: {"$id": identifier, "title": "B", **STRING},
    }
    assert load(files, ["A.json"]).types["A"].fields[0].type == ir.Ref("B")


def test_a_remote_reference_is_an_error_and_is_never_fetched(load, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    [error] = errors(load, holding(x={"$ref": "https://schemas.invalid/x.json"}))
    assert "nothing is fetched from the network" in error.message


def test_every_fault_is_reported_at_its_place(load):
    text = """{"properties": {
"a": {"$ref": "#/$defs/Persn"},
"b": {"type": "text"},
"c": "string",
"d": {"required": true},
"e": {"$ref": "gone.json"},
"f": {"$ref": "#nowhere"},
"g": {"$ref": "#/properties/c"}
}, "$defs": {"Person": {}}}"""
    found = errors(load, text)
    assert [(each.span.line, each.span.column) for each in found] == [
        *((2, 15), (3, 15), (4, 6), (5, 19), (6, 15), (7, 15), (8, 15))
    ]
    assert 'the closest is "Person"' in found[0].message


@pytest.mark.parametrize("text", ["[]", '"text"', '{"name": "data"}'])
def test_a_named_file_must_be_a_schema(load, text):
    [error] = errors(load, text)
    assert error.message == "this is not a JSON Schema"


def nested(depth):
    return {"items": nested(depth - 1)} if depth else STRING


def chain(length, link):
    return {"$defs": {**{f"T{n}": link(ref(f"T{n + 1}")) for n in range(length)}, f"T{length}": {}}}


def choice(n):
    return {"anyOf": [{"required": [f"a{n}"]}, {"required": [f"b{n}"]}]}


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"$ref": "#"}, "leads back to itself"),
        ({"$defs": {"A": {"allOf": [ref("B")]}, "B": {"allOf": [ref("A")]}}}, "leads back"),
        ({"$defs": {"A": {"anyOf": [ref("A"), STRING]}}}, "itself"),
        ({"allOf": [choice(n) for n in range(40)]}, "expands to more than"),
        (nested(150), "nested more than"),
        (chain(3000, lambda base: {"allOf": [base]}), "chained more than"),
    ],
    ids=["ref", "allOf", "anyOf", "product", "nesting", "chain"],
)
def test_runaway_schemas_end_in_one_located_error(load, schema, words):
    [error] = errors(load, schema)
    assert words in error.message
    assert error.span.source.path == "a.json"


def test_a_base_that_is_inherited_many_times_is_read_once(load):
    assert len(load({"a.json": chain(40, lambda base: {"allOf": [base, base]})}).types) == 41


def test_what_models_do_not_check_warns_once_for_each_keyword(load):
    report = Report()
    text = {**STRING, "pattern": "^a"}
    flags = {"unevaluatedProperties": False, "propertyNames": False, "contains": True}
    schema = holding(a=text, b=text, c={"uniqueItems": False, "propertyNames": True}, d=flags)
    load({"a.json": schema}, report=report)
    found = {each.message.split("`")[1]: len(each.unfolded()) for each in report.diagnostics}
    assert found == {"pattern": 2, **dict.fromkeys(flags, 1)}


def test_a_bound_on_an_inline_item_is_a_constraint(load):
    report = Report()
    struct = load({"A.json": holding(b={"items": {"minimum": 0}})}, ["A.json"], report).types["A"]
    assert struct.find("b").constraints.items.minimum == 0
    assert not report.diagnostics


def test_draft_7_hides_a_bound_and_an_id_beside_a_reference(load):
    report = Report()
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **holding(x={"$id": "other/", "$ref": "B.json", "maxLength": 1}),
    }
    files = {"A.json": schema, "B.json": STRING, "other/B.json": {"type": "number"}}
    protocol = load(files, ["A.json"], report)
    [field] = protocol.types["A"].fields
    assert protocol.resolve(field.type) is ir.Primitive.STRING
    assert field.constraints == ir.UNCONSTRAINED
    assert "`maxLength` has no effect" in report.diagnostics[0].message


def test_variants_leave_the_names_of_shared_fields_alone(load):
    plain = holding(kind={"enum": ["a", "b"]}, size=holding(n=STRING)) | {"required": ["kind"]}
    condition = {"if": holding(kind={"const": "a"}), "then": {"required": ["size"]}}
    report = Report()
    before, after = (load({"T.json": it}, report=report).types for it in (plain, plain | condition))
    assert after.keys() - before.keys() == {"TA", "TB"}
    assert after["T"].tag == "kind"
    assert after["TA"].find("size").type == after["TB"].find("size").type == ir.Ref("TSize")
    assert not report.diagnostics
    assert not any(each.constraints for each in map(after.get, ("T", "TA", "TB")))


def test_a_field_under_a_condition_is_optional_and_the_condition_is_kept(load):
    report = Report()
    schema = holding(a=STRING) | {"dependentSchemas": {"a": holding(b=STRING)}}
    schema |= {"if": {"required": ["a"]}, "then": holding(c=STRING, d=ref("Gone"))}
    struct = load({"A.json": schema}, report=report).types["A"]
    assert [(each.name, each.required) for each in struct.fields] == [(k, False) for k in "acdb"]
    assert [each.keyword for each in struct.constraints.residual] == [
        "dependentSchemas",
        "x-unchecked",
    ]
    assert len(report.diagnostics) == 3


def test_titled_codes_beside_an_integer_are_error_codes(load):
    codes = [{"const": -32700, "title": "Parse error"}, {"type": "integer", "title": "Other"}]
    protocol = load({"ErrorCode.json": {"anyOf": codes}})
    assert protocol.types["ErrorCode"].open
    assert [(each.name, each.code) for each in protocol.error_codes] == [("ParseError", -32700)]


def test_a_template_may_be_filled_in_twice_without_ids(load):
    def filled(item):
        return {"$defs": {"item": {"$dynamicAnchor": "item", **item}}}

    page = holding(rows={"items": {"$dynamicRef": "#item"}}) | filled({})
    pages = {
        "Texts": filled(STRING) | ref("Page"),
        "Flags": filled({"type": "boolean"}) | ref("Page"),
    }
    protocol = load({"a.json": {"$defs": {**pages, "Page": page}}})
    items = [protocol.types[name].fields[0].type.item for name in ("Texts", "Flags", "Page")]
    assert [*map(protocol.resolve, items)] == ["string", "boolean", "any"]


def test_a_definition_may_be_as_large_as_it_is_written(load, monkeypatch):
    monkeypatch.setattr("ahpgen.frontends.json_schema.lower.shaper.MAX_PARTS", 10)
    assert load({"A.json": holding(**dict.fromkeys("abcdefghijklmnop", STRING))}).types["A"]


def test_a_dropped_reference_leaves_a_union_and_opens_a_field(load):
    schema = {"$defs": {"A": holding(x={"oneOf": [ref("Gone"), STRING]}, y=ref("Gone"))}}
    fields = load({"a.json": schema}, drop_refs=("#/$defs/Gone",)).types["A"].fields
    assert [field.type for field in fields] == [ir.Primitive.STRING, ir.Primitive.ANY]


def test_an_excluded_definition_may_be_broken(load):
    schema = {"$defs": {"A": holding(x=ref("Bad")), "Bad": {"type": 1, **ref("Gone")}}}
    protocol = load({"a.json": schema}, exclude=("Bad",))
    assert list(protocol.types) == ["A"]
    assert protocol.types["A"].fields[0].type is ir.Primitive.ANY


def test_keywords_become_bounds_and_tags(load):
    size = {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}
    key = {**STRING, "description": "A key.", "x-sensitive": True, "deprecated": True}
    base = holding(size=size, key=key, ratio={"type": "number", "minimum": 0, "maximum": 9})
    tighter = holding(ratio={"maximum": 1, "exclusiveMaximum": True})
    struct = load({"A.json": {"allOf": [base, tighter]}}).types["A"]
    assert struct.find("size").constraints == ir.Constraints(minimum=1)
    assert struct.find("ratio").constraints == ir.Constraints(
        minimum=0, maximum=9, exclusive_maximum=1
    )
    assert struct.find("key").sensitive
    assert struct.find("key").doc.text == "A key."
    assert struct.find("key").doc.has("deprecated")


def test_enum_members_take_their_names(load):
    schema = {"enum": [1, 2], "x-enum-varnames": ["Read", "Write"], "x-bitset": True}
    flags = load({"Access.json": schema}).types["Access"]
    assert isinstance(flags, ir.Bitset)
    assert flags.members == (ir.Member("Read", 1), ir.Member("Write", 2))


def test_openapi_components_are_definitions(load):
    schemas = {"A": holding(b={"$ref": "#/components/schemas/B"}), "B": STRING}
    document = {"openapi": "3.1.0", "components": {"schemas": schemas}}
    assert list(load({"api.json": document}, ["api.json"]).types) == ["A", "B"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_any_way_of_saving_gives_the_same_types(load, encoding):
    def read(folder, save):
        texts = {"A.json": holding(é={"$ref": "bé.json"}), "bé.json": {"title": "B", **STRING}}
        files = {f"{folder}/{name}": save(schema) for name, schema in texts.items()}
        return load(files, [f"{folder}/A.json"]).types

    def untidy(schema):
        text = json.dumps(schema, indent="\t", ensure_ascii=False)
        return f"\n\n{text}\n\n".replace("\n", "\r\n").encode(encoding)

    assert read("données #1 100%", untidy) == read("clean", json.dumps)


def test_a_file_of_a_folder_that_is_not_utf_8_may_be_no_schema(tmp_path):
    (tmp_path / "data.json").write_bytes('{"n": "café"}'.encode("latin-1"))
    with pytest.raises(InputError, match=r"Save the file as UTF-8\. If .* list it under `ignore`"):
        ahpgen.load(tmp_path)
