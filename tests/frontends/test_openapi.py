"""OpenAPI and Swagger: what operations carry, and discriminators."""

import pytest

from ahpgen import ir
from ahpgen.diagnostics import Report
from ahpgen.options import ReadOptions, TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target
from tests.support.packages import build_package

SCHEMAS = "#/components/schemas"
SHOP = """
openapi: 3.1.0
paths:
  /pets/{id}:
    parameters:
      - {name: id, in: path, schema: {type: integer}}
      - {name: tone, in: query, schema: {type: integer}}
    put:
      operationId: save-pet
      parameters:
        - {name: tone, in: query, description: How loud., schema: {enum: [low, high]}}
        - $ref: "#/components/parameters/page_size"
        - {name: X-Trace, in: header, required: true, content: {a/b: {schema: {type: string}}}}
      requestBody:
        content:
          application/xml: {schema: {$ref: "#/components/schemas/Pet"}}
          text/plain: {schema: {type: string}}
          application/json: {schema: {$ref: "#/components/schemas/Pet"}}
      responses:
        200:
          headers: {ETag: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
        404: {$ref: "#/components/responses/NotFound"}
        409: {content: {application/json: {schema: {properties: {by: {type: string}}}}}}
        x-note: 1
      callbacks:
        saved:
          "{$request.body#/url}": {post: {requestBody: {$ref: "#/components/requestBodies/Pet"}}}
    delete: {responses: {204: {description: Gone.}}}
webhooks:
  newPet: {post: {requestBody: {$ref: "#/components/requestBodies/Pet"}}}
components:
  parameters:
    page_size: {name: size, in: query, schema: {type: integer, nullable: true}}
  requestBodies:
    Pet: {content: {application/json: {schema: {items: {$ref: "#/components/schemas/Pet"}}}}}
  responses:
    NotFound: {description: No such pet., content: {application/json: {schema: {required: [why]}}}}
  schemas:
    Pet:
      required: [id, name, pin]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        pin: {type: string, writeOnly: true}
"""
OWL_AND_FOX = """
    Owl: {properties: {kind: {type: string}, wings: {type: integer}}, required: [kind]}
    Fox: {properties: {kind: {type: string}}, required: [kind]}
"""
MEMBERS = f"[{{$ref: '{SCHEMAS}/Owl'}}, {{$ref: '{SCHEMAS}/Fox'}}]"
FAMILY = f"""
    Pen:
      properties: {{all: {{items: {{$ref: '{SCHEMAS}/Pet'}}}}, dog: {{$ref: '{SCHEMAS}/Dog'}}}}
    Pet:
      properties: {{kind: {{type: string}}}}
      required: [kind]
      discriminator: {{propertyName: kind}}
    Cat: {{allOf: [{{$ref: '{SCHEMAS}/Pet'}}, {{required: [lives]}}]}}
    Dog: {{allOf: [{{$ref: '{SCHEMAS}/Pet'}}, {{properties: {{bark: {{type: string}}}}}}]}}
    Pup: {{allOf: [{{$ref: '{SCHEMAS}/Dog'}}, {{required: [age]}}], x-discriminator-value: pup}}
    Pair: {{oneOf: [{{$ref: '{SCHEMAS}/Cat'}}, {{$ref: '{SCHEMAS}/Dog'}}]}}
"""


def components(schemas):
    return f"openapi: 3.0.3\ncomponents:\n  schemas:{schemas}"


@pytest.fixture
def write(tmp_path):
    def write(text, name="api.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return [tmp_path / name]

    return write


def parameter_types(operation):
    return {group.location: group.type.name for group in operation.parameters}


def content_types(message):
    return [content.type.name for content in message.contents]


def required(struct):
    return {each.name: each.required for each in struct.fields}


def test_each_thing_that_an_operation_carries_has_a_type(write):
    report = Report()
    protocol = load_protocol(write(SHOP), report=report)
    operations = {each.title: each for each in protocol.operations}
    assert not report.diagnostics
    assert {route: each.sender for route, each in operations.items()} == {
        "PUT /pets/{id}": "client",
        "POST {$request.body#/url} (callback saved of PUT /pets/{id})": "host",
        "DELETE /pets/{id}": "client",
        "POST webhook newPet": "host",
    }
    save = operations["PUT /pets/{id}"]
    assert parameter_types(save) == {
        "path": "SavePetPathParams",
        "query": "SavePetQueryParams",
        "header": "SavePetHeaderParams",
    }
    assert content_types(save.body) == [*["SavePetRequestBody"] * 2, "SavePetRequestBodyPlain"]
    assert {each.status: content_types(each) for each in save.responses} == {
        "200": ["SavePetResponse"],
        "404": ["NotFoundResponse"],
        "409": ["SavePet409Response"],
    }
    assert save.responses[0].headers.type.name == "SavePetResponseHeaders"
    assert parameter_types(operations["DELETE /pets/{id}"])["path"] == "DeletePetsByIdPathParams"
    assert protocol.types["PostNewPetRequestBody"].type == ir.Ref("PetRequestBody")
    assert protocol.types["NotFoundResponse"].doc.text == "No such pet."

    tone, size = protocol.types["SavePetQueryParams"].fields
    assert (tone.type, tone.doc.text) == (ir.Ref("SavePetQueryParamsTone"), "How loud.")
    assert size.type == ir.Ref("PageSizeParameter")
    assert required(protocol.types["SavePetPathParams"]) == {"id": True}


def test_a_body_need_not_have_what_does_not_travel_its_way(write):
    types = load_protocol(write(SHOP)).types
    assert required(types["Pet"]) == {"id": True, "name": True, "pin": True}
    assert required(types["PetInput"]) == {"id": False, "name": True, "pin": True}
    assert required(types["PetOutput"]) == {"id": True, "name": True, "pin": False}
    assert types["SavePetRequestBody"].type == ir.Ref("PetInput")
    assert types["SavePetResponse"].type == ir.Ref("PetOutput")
    assert types["PetRequestBody"].type == ir.ArrayOf(ir.Ref("PetInput"))


def test_only_what_differs_by_direction_has_a_second_form(write):
    text = f"""
openapi: 3.0.3
paths:
  /a:
    post:
      requestBody: {{content: {{application/json: {{schema: {{$ref: '{SCHEMAS}/Tree'}}}}}}}}
      responses:
        200: {{content: {{application/json: {{schema: {{$ref: '{SCHEMAS}/Leaf'}}}}}}}}
        409: {{content: {{application/json: {{schema: {{$ref: '{SCHEMAS}/Key'}}}}}}}}
components:
  schemas:
    Leaf: {{properties: {{seen: {{type: string, readOnly: true}}}}}}
    Key: {{required: [pin], properties: {{pin: {{type: string, writeOnly: true}}}}}}
    Tree:
      properties:
        leaf: {{$ref: '{SCHEMAS}/Leaf'}}
        size: {{enum: [big, small]}}
        kids: {{additionalProperties: {{$ref: '{SCHEMAS}/Tree'}}}}
        stamp: {{required: [at], properties: {{at: {{type: string, readOnly: true}}}}}}
"""
    protocol = load_protocol(write(text), ReadOptions(tags={"Tree.size": ("sensitive",)}))
    forms = {name for name in protocol.types if "Input" in name or "Output" in name}
    assert forms == {"TreeInput", "TreeInputStamp", "KeyOutput"}
    tree = protocol.types["TreeInput"]
    assert tree.find("kids").type == ir.MapOf(ir.Ref("TreeInput"))
    assert (tree.find("size").type, tree.find("size").sensitive) == (ir.Ref("TreeSize"), True)
    assert required(protocol.types["TreeInputStamp"]) == {"at": False}
    assert content_types(protocol.operations[0].responses[1]) == ["KeyOutput"]


@pytest.mark.parametrize(("version", "limit"), [("3.0.3", None), ("3.1.0", 2)])
def test_keywords_beside_a_reference_count_from_3_1(write, version, limit):
    text = components(f"""
    Name: {{type: string}}
    Pet: {{properties: {{name: {{$ref: '{SCHEMAS}/Name', maxLength: 2}}}}}}
""").replace("3.0.3", version)
    report = Report()
    [field] = load_protocol(write(text), report=report).types["Pet"].fields
    assert field.constraints.max_length == limit
    assert any("has no effect" in it.message for it in report.diagnostics) == (limit is None)


@pytest.mark.parametrize("on_base", [False, True])
def test_a_default_mapping_takes_unknown_and_missing_tags(write, tmp_path, on_base):
    rule = "discriminator: {propertyName: kind, defaultMapping: Stray}"
    members = f"oneOf: [{{$ref: '{SCHEMAS}/Cat'}}, {{$ref: '{SCHEMAS}/Stray'}}]"
    text = components(f"""
    Pen: {{properties: {{pet: {{$ref: '{SCHEMAS}/{"Base" if on_base else "Pet"}'}}}}}}
    Pet: {{{members}, {rule}}}
    Base: {{properties: {{kind: {{type: string}}}}, {rule if on_base else ""}}}
    Cat: {{allOf: [{{$ref: '{SCHEMAS}/Base'}}, {{properties: {{lives: {{type: integer}}}}}}]}}
    Stray: {{allOf: [{{$ref: '{SCHEMAS}/Base'}}]}}
""")
    wire = build_package(write(text), tmp_path)
    pets = ({"kind": "Cat"}, {"kind": "newt", "lives": 1}, {"lives": 1})
    found = [type(wire.decode("Pen", {"pet": each}).pet).__name__ for each in pets]
    assert found == ["Cat", "Stray" if on_base else "Base", "Stray" if on_base else "Base"]


@pytest.mark.parametrize("kind", ["type: string", "enum: [Fish, Eel, Cat]"])
def test_a_subtype_that_adds_nothing_is_chosen_by_its_name(write, tmp_path, kind):
    text = components(f"""
    Pen: {{properties: {{pet: {{$ref: '{SCHEMAS}/Pet'}}}}}}
    Pet: {{properties: {{kind: {{{kind}}}}}, discriminator: {{propertyName: kind}}}}
    Fish: {{allOf: [{{$ref: '{SCHEMAS}/Pet'}}]}}
    Eel: {{allOf: [{{$ref: '{SCHEMAS}/Pet'}}, {{type: object}}]}}
    Cat: {{allOf: [{{$ref: '{SCHEMAS}/Pet'}}, {{properties: {{lives: {{type: integer}}}}}}]}}
""")
    wire = build_package(write(text), tmp_path)
    for name in ("Fish", "Eel", "Cat"):
        assert type(wire.decode("Pen", {"pet": {"kind": name}}).pet).__name__ == name


def test_swagger(write):
    text = """
swagger: "2.0"
paths:
  /a:
    post:
      parameters:
        - {name: q, in: query, required: true, type: array, items: {type: integer}}
        - {name: pet, in: body, schema: {$ref: "#/definitions/Pet"}}
      responses: {200: {schema: {type: file}}}
    put: {parameters: [{name: photo, in: formData, type: file}]}
definitions:
  Pet: {discriminator: kind, required: [kind], properties: {kind: {type: string}}}
  Cat: {allOf: [{$ref: "#/definitions/Pet"}, {required: [lives]}]}
"""
    types = load_protocol(write(text)).types
    assert types["PostAQueryParams"].fields[0].type == ir.ArrayOf(ir.Primitive.INTEGER)
    assert types["PostARequestBody"].type == ir.Ref("AnyPet")
    assert types["PostAResponse"].type == types["PutARequestBody"].fields[0].type == "string"
    assert types["AnyPet"].tag == "kind"


def test_an_operation_takes_no_name_from_a_schema(write):
    body = "{content: {application/json: {schema: {required: [new]}}}}"
    text = components("""
    add_response: {required: [old]}
    AddRequest: {properties: {body: {required: [old]}}}
""")
    post = f"{{operationId: add, requestBody: {body}, responses: {{200: {body}}}}}"
    types = load_protocol(write(f"paths: {{/a: {{post: {post}}}}}\n{text}")).types
    assert [*required(types["AddRequestBody"]), *required(types["add_response"])] == ["old"] * 2
    assert {"AddRequestBodyType", "AddResponseType"} <= types.keys()


def test_a_fault_in_an_operation_is_a_warning_at_its_place(write):
    text = """openapi: 3.0.0
paths:
  /a: {$ref: gone.yaml}
  /b:
    fetch: {}
    get:
      parameters: [7, {in: query}]
      requestBody: {$ref: "#/paths/~1b/get/requestBody"}
      responses:
        200: {content: {a/b: {schema: {properties: {x: {required: true}, y: {$ref: "#/no"}}}}}}
        201: {content: {a/b: {schema: {$ref: "#/paths/~1b/get/responses/201/content/a~1b/schema"}}}}
"""
    report = Report()
    protocol = load_protocol(write(text), report=report)
    found = [each for first in report.diagnostics for each in first.unfolded()]
    assert sorted(each.span.line for each in found) == [3, 5, 7, 7, 8, 10, 10, 11]
    assert required(protocol.types["GetBResponse"]) == {"x": False, "y": False}


def test_a_document_in_several_files_and_in_a_folder(write, tmp_path):
    write("get: {responses: {200: {content: {a/b: {schema: {$ref: Pet.yaml}}}}}}", "item.yaml")
    write("properties: {name: {type: string}}", "Pet.yaml")
    write("openapi: 3.1.0\npaths: {/pets: {$ref: item.yaml}}")
    assert load_protocol([tmp_path]).types["GetPetsResponse"].type == ir.Ref("Pet")


def test_operations_follow_exclude_and_include(write):
    protocol = load_protocol(write(SHOP), ReadOptions(exclude=("*Params", "PostNewPet")))
    assert not [name for name in protocol.types if name.endswith("Params")]
    assert len(protocol.operations) == 3
    protocol = load_protocol(write(SHOP), ReadOptions(include=("DeletePetsById",)))
    assert set(protocol.types) == {"DeletePetsByIdPathParams", "DeletePetsByIdQueryParams"}


def test_a_discriminator_chooses_and_leaves_its_members_as_they_are(write, tmp_path):
    text = components(f"""{OWL_AND_FOX}
    Named: {{oneOf: {MEMBERS}, discriminator: {{propertyName: kind}}}}
    Mapped: {{anyOf: {MEMBERS}, discriminator: {{propertyName: kind, mapping: {{a: Fox, b: Fox}}}}}}
    Wider:
      oneOf: [{{$ref: '{SCHEMAS}/Named'}}, {{required: [kind], properties: {{kind: {{const: x}}}}}}]
""")
    wire = build_package(write(text), tmp_path)

    def chosen(union, tag):
        return type(wire.decode(union, {"kind": tag, "wings": 2})).__name__

    assert [chosen("Named", tag) for tag in ("Fox", "Owl", "fox")] == ["Fox", "Owl", "UnknownNamed"]
    assert [chosen("Mapped", tag) for tag in ("a", "b", "Owl")] == ["Fox", "Fox", "Owl"]
    assert [chosen("Wider", tag) for tag in ("Fox", "x")] == ["Fox", "WiderX"]
    assert chosen("Fox", "anything") == "Fox"


def test_a_mapping_may_have_numbers_and_strays(write):
    discriminator = "{propertyName: kind, mapping: {1: Owl, 2: Fox, 3: Animal}}"
    text = f"{OWL_AND_FOX}    Animal: {{oneOf: {MEMBERS}, discriminator: {discriminator}}}"
    report = Report()
    protocol = load_protocol(write(components(text.replace("string", "integer"))), report=report)
    switch = dict(protocol.types["Animal"].routes)[ir.Kind.OBJECT]
    assert [(tag.value, to.member.name) for tag, to in switch.cases] == [(1, "Owl"), (2, "Fox")]
    assert "leads to no member" in report.diagnostics[0].message


def test_a_base_stays_a_class_and_its_uses_take_subtypes(write, tmp_path):
    wire = build_package(write(components(FAMILY)), tmp_path)
    pets = [
        {"kind": "Cat", "lives": 9},
        {"kind": "Dog"},
        {"kind": "pup", "age": 0},
        {"kind": "eel"},
    ]
    pen = wire.decode("Pen", {"all": pets, "dog": pets[2]})
    assert " ".join(type(each).__name__ for each in (*pen.all, pen.dog)) == "Cat Dog Pup Pet Pup"
    assert wire.encode(wire.Pen(all=[wire.Pet(kind="eel")])) == {"all": [pets[3]]}
    assert type(wire.decode("Pair", {"kind": "Dog", "lives": 9})) is wire.Dog
    with pytest.raises(wire.DecodeError, match="lives"):
        wire.decode("AnyPet", {"kind": "Cat"})


def test_a_bundle_keeps_the_routes_of_a_discriminator(write):
    protocol = load_protocol(write(components(FAMILY)))
    [bundle] = render_target("schema", protocol, TargetOptions(package="pets")).values()
    again = load_protocol(write(bundle, "pets.schema.json"))
    for name in ("AnyPet", "AnyDog", "Pair"):
        assert again.types[name].routes == protocol.types[name].routes


@pytest.mark.parametrize("tag", ['C {"k": ["a"]}', "A", "A [1]", 'A {"k": "a"}', 'A {"k": [[]]}'])
def test_a_mirror_s_chooses_tag_warns_if_it_is_wrong(tag, write):
    members = "export interface A { k: string }\nexport interface B { k: string; n: number }"
    report = Report()
    source = write(f"{members}\n/** @chooses {tag} */\nexport type U = A | B", "a.ts")
    assert load_protocol(source, report=report).types["U"].tag is None
    assert "`@chooses`" in report.diagnostics[0].message


def test_asyncapi_gets_one_warning_that_names_what_is_not_read(write):
    text = "asyncapi: 3.0.0\nchannels: {a: {}}\ncomponents: {messages: {m: {}}, schemas: {A: {}}}"
    report = Report()
    assert list(load_protocol(write(text), report=report).types) == ["A"]
    [warning] = report.diagnostics
    assert warning.message == "AsyncAPI's `channels`, `components.messages` are not read"
