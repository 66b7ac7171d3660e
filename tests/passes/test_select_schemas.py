"""`include`, `skip_unsupported` and `overrides` on JSON Schemas."""

import pytest

from ahpgen.diagnostics import InputError
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from tests.passes.loading import Loaded


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def record(**properties):
    return {"type": "object", "properties": properties}


def choice(key):
    return {"anyOf": [record(**{f"{key}{n}": {"type": "string"}}) for n in range(12)]}


DEFINITIONS = {
    "Order": record(lines={"type": "array", "items": ref("Line")}),
    "Line": record(sku={"type": "string"}, at={"type": "string", "description": "When."}),
    "Remote": record(body={"$ref": "https://example.com/gone.json"}, file={"$ref": "bad.json"}),
    "Heir": {"allOf": [ref("Remote"), record(more={"type": "string"})]},
    "Odd": {"$ref": "#/$defs/Line", "$dynamicRef": "#/$defs/Line"},
    "Special": {"allOf": [ref("Line"), record(note={"type": "string"})]},
}
FILES = {"main.json": {"$defs": DEFINITIONS}, "bad.json": "{"}


def errors(*arguments, **options):
    with pytest.raises(InputError) as raised:
        Loaded(*arguments, **options)
    return [each.message for each in raised.value.diagnostics if each.severity == "error"]


def test_include_says_nothing_of_the_rest(tmp_path):
    loaded = Loaded(tmp_path, FILES, include=("Ord*",))
    assert (loaded.names, loaded.warnings) == (["Order", "Line"], [])
    assert len(Loaded(tmp_path, FILES, include=("Odd",)).warnings) == 1


def test_a_fault_in_a_base_is_one_in_the_type_that_extends_it(tmp_path):
    assert len(errors(tmp_path, FILES, include=("Heir",))) == 3


def test_skipping_leaves_out_what_is_too_large_or_leads_nowhere(tmp_path):
    huge = {"Huge": {"allOf": list(map(choice, "abcd"))}, "User": record(huge=ref("Huge"))}
    files = {**FILES, "main.json": {"$defs": huge | DEFINITIONS}}
    loaded = Loaded(tmp_path, files, skip_unsupported=True)
    assert loaded.names == ["Order", "Line", "Odd", "Special"]
    assert {each.name: each.needs for each in loaded.protocol.left_out} == {
        "Remote": None,
        "Heir": "Remote",
        "Huge": None,
        "User": "Huge",
    }


def test_an_included_base_brings_the_subtypes_that_can_stand_for_it(tmp_path):
    definitions = {
        "Home": record(pet=ref("Pet")),
        "Pet": {**record(kind={"type": "string"}), "discriminator": {"propertyName": "kind"}},
        "Cat": {"allOf": [ref("Pet"), record(lives={"type": "integer"})]},
        "Car": record(),
    }
    loaded = Loaded(tmp_path, {"main.json": {"$defs": definitions}}, include=("Home",))
    assert set(loaded.names) == {"Home", "Pet", "Cat", "AnyPet"}


def test_overrides_replace_a_schema_with_its_faults(tmp_path):
    overrides = {"Remote": "{ body?: [Line, 1?] }", "Line.at": "number | null"}
    loaded = Loaded(tmp_path, FILES, overrides=overrides, include=("Heir", "Special"))
    assert loaded.fields("Heir") == {"body": "[Line, 1?]", "more": "string"}
    assert loaded.fields("Special")["at"] == "number | null"
    assert (loaded.protocol.types["Line"].find("at").doc.text, loaded.warnings) == ("When.", [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lime[]", "cannot find the type `Lime`"),
        ("keyof Line", "the override of `Order` has a type that a schema cannot take"),
    ],
)
def test_an_override_that_a_schema_cannot_take(tmp_path, text, message):
    assert errors(tmp_path, FILES, overrides={"Order": text}, skip_unsupported=True) == [message]


def api(**schemas):
    def returning(operation, name):
        body = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
        return {"get": {"operationId": operation, "responses": {"200": {"content": body}}}}

    paths = {"/a": returning("pets/list", "Pet"), "/b": returning("toys/list", "Toy")}
    return {"a.json": {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}}


@pytest.mark.parametrize("pattern", ["pets/*", "PetsListResponse", "Pets*"])
def test_include_reads_only_what_it_reaches(tmp_path, pattern, monkeypatch):
    read = []
    check = Catalog._check
    monkeypatch.setattr(Catalog, "_check", lambda self, it: [read.append(it.path), check(self, it)])
    files = api(Pet={"properties": {"a": {}}}, Toy={"properties": {"b": {}}})
    tags = {"ToysListResponse": ("sensitive",), "Toy.b": ("sensitive",)}
    loaded = Loaded(tmp_path, files, include=(pattern,), tags=tags)
    assert (set(loaded.names), loaded.warnings) == ({"Pet", "PetsListResponse"}, [])
    assert not [path for path in read if "Toy" in path or "/b" in path]


def test_a_fault_is_an_error_also_if_only_an_included_operation_leads_to_it(tmp_path):
    with pytest.raises(InputError, match="`type` must be"):
        Loaded(tmp_path, api(Pet={"type": "animal"}, Toy={}), include=("pets/*",))
