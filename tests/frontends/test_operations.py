"""What the IR knows of an HTTP operation or a JSON-RPC method, beyond its types."""

import json

import pytest

import ahpgen
from ahpgen import ir
from ahpgen.cli import main

SWAGGER = """
swagger: "2.0"
info: {title: Shop, version: 1.4.0}
host: shop.example
basePath: /v1
schemes: [https]
consumes: [application/json]
produces: [application/xml, application/json]
securityDefinitions:
  key: {type: apiKey, in: header, name: X-Key}
  login: {type: basic}
security: [{key: []}]
paths:
  /pets:
    get:
      tags: [pets]
      parameters:
        - {name: a, in: query, type: array, items: {type: string}}
        - {name: b, in: query, type: array, items: {type: string}, collectionFormat: multi}
        - {name: c, in: query, type: array, items: {type: string}, collectionFormat: tsv}
      responses: {200: {description: All., schema: {type: string}}}
    post:
      security: [{login: []}]
      consumes: [multipart/form-data]
      parameters: [{name: photo, in: formData, type: file, required: true}]
      responses: {default: {description: Done.}}
"""
OPENAPI = """
openapi: 3.2.0
info: {title: Shop, version: "2025-11-25"}
servers: [{url: "https://{region}.example", variables: {region: {default: eu, enum: [eu, us]}}}]
components:
  securitySchemes:
    oauth:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: /token, scopes: {read: Reads., write: Writes.}}}
paths:
  /pets/{id}:
    get:
      operationId: watch
      security: [{oauth: [read]}, {}]
      parameters:
        - {name: id, in: path, required: true, style: matrix, explode: true, schema: {}}
        - {name: near, in: query, style: deepObject, schema: {type: object}}
        - {name: size, in: query, schema: {type: integer, default: 20, maximum: 50}}
      responses:
        2XX: {content: {application/jsonl: {itemSchema: {type: integer}}}}
    additionalOperations:
      COPY:
        operationId: copy
        servers: [{url: /other}]
        parameters:
          - {name: q, in: querystring, content: {application/json: {schema: {type: string}}}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="api.yaml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return ahpgen.load(tmp_path / name)

    return load


def styles(operation):
    return {
        each.name: (each.serialization.style, each.serialization.explode)
        for group in operation.parameters
        for each in group.each
    }


def test_swagger_is_read_in_the_terms_of_openapi_3(load):
    protocol = load(SWAGGER)
    listing, upload = protocol.operations
    assert protocol.version == "1.4.0"
    assert (listing.method, listing.path, listing.tags) == ("GET", "/pets", ("pets",))
    assert [each.url for each in listing.servers] == ["https://shop.example/v1"]
    assert styles(listing) == {
        "a": ("form", False),
        "b": ("form", True),
        "c": ("tabDelimited", False),
    }
    [response] = listing.responses
    assert [it.media_type for it in response.contents] == ["application/json", "application/xml"]
    [[key]] = listing.security
    assert (key.scheme.location, key.scheme.parameter) == ("header", "X-Key")
    [[login]] = upload.security
    assert (login.scheme.kind, login.scheme.http_scheme) == ("http", "basic")
    [form] = upload.body.contents
    assert form.media_type == "multipart/form-data"
    assert protocol.find_field(form.type, "photo").required


def test_openapi_3_2_has_streams_whole_queries_and_more_methods(load):
    protocol = load(OPENAPI)
    operations = {each.name: each for each in protocol.operations}
    watch, copy = operations["watch"], operations["copy"]
    assert protocol.version == "2025-11-25"
    assert watch.servers[0].variables[0].choices == ("eu", "us")
    assert [[each.scopes for each in choice] for choice in watch.security] == [[("read",)], []]
    assert styles(watch) == {
        "id": ("matrix", True),
        "near": ("deepObject", False),
        "size": ("form", True),
    }
    size = protocol.find_field(watch.parameters[1].type, "size")
    assert (size.usage.default.value, size.constraints.maximum) == (20, 50)
    [stream] = watch.responses[0].contents
    assert protocol.resolve(stream.item_type) is ir.Primitive.INTEGER
    assert (copy.method, copy.servers[0].url) == ("COPY", "/other")
    [query] = copy.parameters
    assert (query.location, query.each[0].media_type) == ("querystring", "application/json")
    assert protocol.resolve(query.type) is ir.Primitive.STRING


EVENTS = """
openapi: 3.2.0
paths:
  /feed:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                photo: {type: string, contentMediaType: image/png}
                icon: {type: string, contentMediaType: image/png, contentEncoding: base64}
      responses:
        200:
          content:
            text/event-stream:
              itemSchema:
                properties: {data: {type: string}, event: {type: string}}
                oneOf:
                  - properties: {event: {const: note}}
                  - properties:
                      event: {enum: [tick, tock]}
                      data:
                        contentMediaType: application/json
                        contentSchema: {$ref: "#/components/schemas/Tick"}
components:
  schemas:
    Tick: {properties: {n: {type: integer}}}
"""


def test_the_json_in_a_server_sent_event_has_a_type(load):
    [feed] = load(EVENTS).operations
    [events] = feed.responses[0].contents
    found = {each.name: each.type for each in events.event_data}
    assert found == {"note": None, "tick": ir.Ref("Tick"), "tock": ir.Ref("Tick")}


def test_a_content_media_type_without_an_encoding_marks_a_file(load):
    protocol = load(EVENTS)
    form = protocol.declaration(protocol.operations[0].body.contents[0].type)
    assert [each.constraints.format for each in form.fields] == ["binary", None]


def test_inspect_shows_an_operation_as_data(load, tmp_path, capsys):
    load(OPENAPI)
    assert main(["inspect", "--json", "--source", str(tmp_path / "api.yaml")]) == 0
    shown = json.dumps(json.loads(capsys.readouterr().out))
    for fact in ("deepObject", "application/jsonl", "querystring", "/token", "COPY", "{region}"):
        assert fact in shown


def test_a_method_in_the_maps_of_both_peers_goes_both_ways(load):
    source = """
        export interface ClientMethods { ping: { params: {} }; move: { params: Move } }
        export interface ServerMethods { ping: { params: {} }; tell: { params: {} } }
        export type Move = [from: string, to: string];
    """
    methods = {it.name: it for table in load(source, "a.ts").method_maps for it in table.methods}
    assert {name: each.direction for name, each in methods.items()} == {
        "ping": "both",
        "move": "client to host",
        "tell": "host to client",
    }
    assert methods["move"].positions == ("from", "to")


def test_an_operation_beside_a_reference_is_named(tmp_path):
    (tmp_path / "api.yaml").write_text("""
openapi: 3.1.0
paths:
  /a: {get: {}}
  /b: {$ref: "#/paths/~1a", put: {}}
""")
    warnings = []
    ahpgen.load(tmp_path / "api.yaml", on_warning=warnings.append)
    assert [each.message for each in warnings] == ['"put" stands beside a `$ref`, and is not read']
