"""The reference for an API: operations and methods by tag."""

import json

import pytest

from ahpgen.pipeline import load_protocol
from tests.support.markdown import Site

SHOP = """
openapi: 3.2.0
info: {title: Shop, version: "1", description: Sells *pets*.}
servers:
  - url: https://{region}.shop.example
    variables: {region: {default: eu, enum: [eu, us]}}
tags: [{name: pets, description: All that is for sale. And more.}]
security: [{key: []}]
paths:
  /pets/{id}:
    put:
      operationId: pets/update
      tags: [pets]
      summary: Change a pet
      deprecated: true
      security: [{oauth: [write], key: []}, {}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
        - {name: sort, in: query, explode: false, schema: {type: array, items: {type: string}}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {required: [name], properties: {name: {type: string}}}
      responses:
        200:
          description: The pet.
          headers: {ETag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Pet"}}
        4XX: {description: Refused.}
  /v1/orders:
    get:
      operationId: watchOrders
      servers: [{url: "https://live.shop.example"}]
      responses:
        200:
          content:
            application/jsonl: {itemSchema: {$ref: "#/components/schemas/Pet"}}
webhooks:
  sold:
    post: {operationId: onSold}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: /token, scopes: {write: ""}}}
  schemas:
    Pet:
      properties:
        id: {type: integer, readOnly: true}
        pin: {type: string, writeOnly: true}
"""


def site_of(tmp_path, text):
    (tmp_path / "api.yaml").write_text(text, encoding="utf-8")
    site = Site(load_protocol([tmp_path / "api.yaml"]))
    assert site.broken_links() == []
    assert site.foreign_markup() == []
    return site


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("shop"), SHOP)


def test_pages_are_named_by_tag_or_else_by_path(shop):
    assert set(shop.files) == {
        *("README.md", "all-types.md", "reference.md"),
        *("pets.md", "orders.md", "webhooks.md"),
    }
    [operations] = [each for each in shop.pages["README.md"] if each.title == "Operations"]
    assert operations.rows[2] == ["pets", "1", "All that is for sale."]
    assert shop.follow("pets.md", "#operations").rows[1] == [
        "pets/update",
        "PUT /pets/{id}",
        "Change a pet",
    ]


def test_an_operation_shows_all_that_it_sends_and_gets(shop):
    section = shop.section("pets/update")
    for fact in ("PUT /pets/{id}", "Deprecated", "Security: oauth (write) and key, or none"):
        assert fact in section.text
    assert "Body: PetsUpdateRequestBody as application/json" in section.text
    assert ["id", "path", "integer", "At least 1."] in section.rows
    assert ["sort?", "query", "string[]", "Style: form, not exploded."] in section.rows
    assert ["name", "string"] in section.rows
    assert section.rows[-2:] == [
        [
            "200",
            "Pet (PetsUpdateResponse) as application/json",
            "PetsUpdateResponseHeaders: ETag",
            "The pet.",
        ],
        ["4XX", "", "", "Refused."],
    ]


def test_streams_servers_and_webhooks(shop):
    watch = shop.section("watchOrders").text
    assert "Server: https://live.shop.example" in watch and "a stream of Pet" in watch
    assert "POST webhook sold · Sent by: host" in shop.section("onSold").text
    assert shop.section("Servers").rows[1] == ["https://{region}.shop.example", "region: eu or us"]
    assert shop.section("Security").rows[1] == ["key", "A key in the header, as X-Key"]


def test_a_type_shows_which_way_its_fields_travel_and_who_carries_it(shop):
    section = shop.section("Pet")
    assert section.rows[1] == ["id?", "integer", "Read-only."]
    assert section.rows[2][2].startswith("Write-only.")
    assert ("pets/update", "pets.md#petsupdate") in section.links


def test_every_type_is_named_where_its_link_leads(shop):
    links = {label: to for page, label, to in shop.links() if page == "all-types.md"}
    for name in shop.protocol.types:
        section = shop.follow("all-types.md", links[name])
        assert name in section.title + section.text


def test_an_operations_text_stays_text(tmp_path):
    odd = "a`|<b>\n# x"
    operation = {
        "operationId": odd,
        "tags": [odd, "README"],
        "security": [{odd: [odd]}],
        "servers": [{"url": odd}],
        "parameters": [{"name": odd, "in": "query"}],
        "responses": {odd: {"description": odd, "content": {odd: {}}, "headers": {odd: {}}}},
    }
    document = {
        "openapi": "3.1.0",
        "paths": {f"/{odd}": {"get": operation}, "/readme": {"get": {}}},
        "components": {"securitySchemes": {odd: {"type": "apiKey", "in": "query", "name": odd}}},
    }
    site = site_of(tmp_path, json.dumps(document))
    assert "readme-operations.md" in site.files
    assert "x" not in [each.title for page in site.pages.values() for each in page]


def test_json_rpc_methods_are_listed_by_tag_with_their_params(tmp_path):
    params = [{"name": name, "schema": {"type": "string"}} for name in ("from", "to")]
    result = {"name": "done", "schema": {"type": "boolean"}}
    method = {"name": "move", "tags": [{"name": "files"}], "params": params, "result": result}
    site = site_of(tmp_path, json.dumps({"openrpc": "1.3.2", "methods": [method]}))
    section = site.follow("files.md", "#move")
    assert "Params (optional): MoveParams, or as a list of from, to" in section.text
    assert section.rows[1:] == [["from?", "string"], ["to?", "string"]]
