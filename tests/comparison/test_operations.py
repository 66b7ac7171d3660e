"""Changes to an OpenAPI document: each rule, and whom a change breaks."""

import pytest

from tests.comparison.api_documents import changes
from tests.comparison.pairs import BOTH, CLIENTS, HOSTS, brief

NOTE = "{properties: {text: {type: string}}, type: object}"
JSON = "{content: {application/json: {schema: %s}}}"
OK = JSON % NOTE
LOOSENED = JSON % "{properties: {text: {type: string}}, required: [«text→»], type: object}"
TIGHTENED = JSON % "{properties: {text: {type: string}}, required: [«→text»], type: object}"
VARIABLE = "{url: 'https://{region}.a.test', variables: {region: {%s}}}"
SCHEMES = """
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth: {type: oauth2, flows: {password: {tokenUrl: /token, scopes: {read: R, write: W}}}}
"""


def get(rest):
    return f"paths: {{/notes: {{get: {{operationId: list, {rest}}}}}}}"


def query(parameters):
    return get(f"parameters: [{parameters}]")


def listed(rest):
    return query(f"{{name: q, in: query, schema: {{type: array}}, {rest}}}")


def path(template, *names):
    parameters = ", ".join(
        f"{{name: {each}, in: path, schema: {{type: string}}}}" for each in names
    )
    return f"paths: {{'/{template}': {{get: {{operationId: list, parameters: [{parameters}]}}}}}}"


def served(servers):
    return f"servers: [{servers}]\n" + get("tags: []")


def secured(choices):
    return get(f"security: [{choices}]") + SCHEMES


def answer(content):
    return get(f"responses: {{200: {{content: {{{content}}}}}}}")


def events(fields):
    schema = f"{{type: object, properties: {{{fields}}}}}"
    data = f"{{type: string, contentMediaType: application/json, contentSchema: {schema}}}"
    return answer(f"text/event-stream: {{itemSchema: {{properties: {{data: {data}}}}}}}")


def form(encoding):
    schema = "{type: object, properties: {tags: {type: array, items: {type: string}}}}"
    media = f"multipart/form-data: {{schema: {schema}, encoding: {{{encoding}}}}}"
    return get(f"requestBody: {{content: {{{media}}}}}")


def nested(message, field, required):
    """A body with the field `x` in a named type, two levels down."""
    body = JSON % "{properties: {all: {type: array, items: {$ref: '#/components/schemas/Inner'}}}}"
    inner = f"{{type: object, required: [{required}], properties: {{x: {{{field}}}}}}}"
    return get(message % body) + f"\ncomponents: {{schemas: {{Inner: {inner}}}}}"


def sent(field, required=""):
    return nested("requestBody: %s", field, required)


def got(field, required=""):
    return nested("responses: {200: %s}", field, required)


OPERATION_CASES = {
    "operation-added": (f"paths: {{/a: {{get: {{}}«→, put: {{requestBody: {OK}}}»}}}}", ""),
    "operation-removed": (f"paths: {{/a: {{get: {{}}«, put: {{requestBody: {OK}}}→»}}}}", CLIENTS),
    "operation-removed of a webhook": ("webhooks: {a: {get: {}«, put: {}→»}}", HOSTS),
    "operation-moved": ("paths: {/«a→b»: {get: {operationId: list}}}", BOTH),
    "response-added": (get(f"responses: {{200: {OK}«→, 404: {OK}»}}"), ""),
    "response-removed": (get(f"responses: {{200: {OK}«, 404: {OK}→»}}"), ""),
    "success-response-removed": (get(f"responses: {{200: {OK}«, 204: {{}}→»}}"), CLIENTS),
    "media-type-added": (get("requestBody: {content: {a/b: {}«→, c/d: {}»}}"), ""),
    "media-type-removed": (get("requestBody: {content: {a/b: {}«, c/d: {}→»}}"), CLIENTS),
    "field-made-required in a request": (get(f"requestBody: {TIGHTENED}"), CLIENTS),
    "field-made-required in a response": (get(f"responses: {{200: {TIGHTENED}}}"), HOSTS),
    "field-made-optional in a response": (get(f"responses: {{200: {LOOSENED}}}"), CLIENTS),
    "field-made-optional in a shared response": (
        get("responses: {200: {$ref: '#/components/responses/Page'}}")
        + f"\ncomponents: {{responses: {{Page: {LOOSENED}}}}}",
        CLIENTS,
    ),
    "field-made-required in a webhook": (
        f"webhooks: {{noted: {{post: {{requestBody: {TIGHTENED}}}}}}}",
        HOSTS,
    ),
    "field-made-required body": (
        get("requestBody: {required: «false→true», content: {a/b: {}}}"),
        CLIENTS,
    ),
    "required-field-added as the first parameter": (
        get("parameters: [«→{name: q, in: query, required: true}»]"),
        CLIENTS,
    ),
    "optional-field-added as a second parameter": (
        get("parameters: [{name: q, in: query}«→, {name: r, in: query}»]"),
        "",
    ),
    "request-field-removed": (get("parameters: [«{name: q, in: header}→»]"), CLIENTS),
    "deprecated": (get("deprecated: «false→true»"), ""),
    "deprecation-withdrawn": (get("deprecated: «true→false»"), ""),
    "default-changed of items": (sent("type: array, items: {default: «a→b»}"), ""),
    "default-changed of a type": ("components: {schemas: {A: {default: «a→b»}}}", ""),
    "operation-renamed": ("paths: {/a: {get: {operationId: «list→all»}}}", ""),
    "required-field-removed from a request": (
        query("«{name: q, in: query, required: true}→»"),
        BOTH,
    ),
    # Order and names
    "order-changed": (path("«{owner}/{id}→{id}/{owner}»", "owner", "id"), BOTH),
    "parameter-renamed": (path("{«id→noteId»}", "«id→noteId»"), ""),
    "field-renamed in a query": (query("{name: «limit→Limit», in: query}"), BOTH),
    "type-changed under a header's other case": (
        query("{name: «X-A→x-a», in: header, schema: {type: «string→integer»}}"),
        BOTH,
    ),
    # Servers
    "server-removed by its host": (served("{url: 'https://«a→b».test'}"), CLIENTS),
    "server-removed by its path": (served("{url: 'https://a.test/v«1→2»'}"), CLIENTS),
    "server-removed by its scheme": (served("{url: 'http«→s»://a.test'}"), CLIENTS),
    "server-removed as the root gains a path": (served("«→{url: /v1}»"), CLIENTS),
    "server-removed as a variable's default": (served(VARIABLE % "default: «eu→us»"), CLIENTS),
    "server-removed as a choice": (served(VARIABLE % "default: eu, enum: [eu«, us→»]"), CLIENTS),
    "server-removed from one operation": (get("servers: [«→{url: /beta}»]"), CLIENTS),
    "server-added": (served("{url: 'https://a.test'}«→, {url: 'https://b.test'}»"), ""),
    "server-added where there was none": (served("«→{url: 'https://a.test'}»"), ""),
    "default-changed server": (served(VARIABLE % "default: «eu→us», enum: [eu, us]"), ""),
    # Security
    "security-tightened": (secured("«→{key: []}»"), CLIENTS),
    "security-tightened by a scope": (secured("{oauth: [read«→, write»]}"), CLIENTS),
    "security-tightened by a second scheme": (secured("{key: []«→, oauth: []»}"), CLIENTS),
    "security-tightened by a lost choice": (secured("{key: []}«, {oauth: []}→»"), CLIENTS),
    "security-tightened as it stops being optional": (secured("{key: []}«, {}→»"), CLIENTS),
    "security-tightened by the document": (
        secured("").replace("security: []", "tags: []") + "\nsecurity: [«→{key: []}»]",
        CLIENTS,
    ),
    "security-loosened": (secured("«{key: []}→»"), ""),
    "security-loosened from optional": (secured("«{key: []}, {}→»"), ""),
    "security-loosened by a choice": (secured("{key: []}«→, {oauth: []}»"), ""),
    "security-scheme-changed header": (
        secured("{key: []}").replace("X-Key", "X-«Key→Token»"),
        CLIENTS,
    ),
    "security-scheme-changed place": (
        secured("{key: []}").replace("header", "«header→query»"),
        CLIENTS,
    ),
    "security-scheme-changed URL": (secured("{oauth: []}").replace("/token", "/«a→b»"), CLIENTS),
    "security-scheme-extended": (
        secured("{oauth: []}").replace("write: W", "write: W«→, x: X»"),
        "",
    ),
    "security-scheme-renamed": (secured("{key: []}").replace("key:", "«key→token»:"), ""),
    # Serialization
    "serialization-changed by explode": (listed("explode: «true→false»"), BOTH),
    "serialization-changed by style": (listed("explode: false«→, style: pipeDelimited»"), BOTH),
    "serialization-changed to JSON": (
        query("{name: q, in: query, «schema: {}→content: {application/json: {schema: {}}}»}"),
        BOTH,
    ),
    "serialization-changed in a form": (form("«→tags: {explode: false}»"), BOTH),
    "serialization-changed in a part": (form("tags: {contentType: «text/csv→text/xml»}"), BOTH),
    "constraint-tightened by allowReserved": (listed("allowReserved: «true→false»"), CLIENTS),
    # Statuses and media types
    "media-type-added as a request's range": (
        get("requestBody: {content: {image/«png→*»: {}}}"),
        "",
    ),
    "media-type-added as a response's range": (answer("image/«png→*»: {}"), ""),
    "media-type-added as a response narrows": (answer("'«*/*→image/png»': {}"), ""),
    "type-changed in a stream": (answer("a/b: {itemSchema: {type: «string→number»}}"), BOTH),
    "type-changed in a stream with a schema": (
        answer("a/b: {schema: {type: string}, itemSchema: {type: «string→number»}}"),
        BOTH,
    ),
    "type-changed in an event's data": (events("a: {type: «string→number»}"), BOTH),
    "optional-field-added in an event's data": (events("a: {}«→, b: {}»"), ""),
    # Enums, which a server holds a request to
    "type-narrowed to an enum": (sent("type: string«→, enum: [a, b]»"), CLIENTS),
    "type-widened from an enum": (sent("type: string«, enum: [a, b]→»"), HOSTS),
    "type-restated in a response": (got("type: string«→, enum: [a, b]»"), ""),
    "closed-enum-value-added in a request": (sent("enum: [a, b«→, c»]"), HOSTS),
    "enum-value-added in a response": (got("enum: [a, b«→, c»]"), ""),
    "null-refused in a request": (sent("type: [string«, 'null'→»]"), CLIENTS),
    "null-meaning-changed in a response": (got("type: [string«, 'null'→»]"), ""),
    # Which way a nested field travels, and its default
    "field-made-read-only": (sent("type: string«→, readOnly: true»"), CLIENTS),
    "field-made-read-only and required": (sent("type: string«→, readOnly: true»", "x"), CLIENTS),
    "field-made-required by losing readOnly": (
        sent("type: string«, readOnly: true→»", "x"),
        CLIENTS,
    ),
    "field-made-write-only": (got("type: string«→, writeOnly: true»", "x"), CLIENTS),
    "field-made-required by losing writeOnly": (
        got("type: string«, writeOnly: true→»", "x"),
        HOSTS,
    ),
    "field-access-changed in a response": (got("type: string«→, readOnly: true»", "x"), ""),
    "field-access-changed in a request": (sent("type: string«, readOnly: true→»"), ""),
    "request-default-changed": (query("{name: q, in: query, schema: {default: «10→20»}}"), CLIENTS),
    "default-changed from none": (sent("type: string«→, default: a»"), ""),
    "default-changed in a response": (got("type: string, default: «a→b»"), ""),
    # What no model holds
    "not-compared xml": (got("type: string, xml: {name: «a→b»}"), BOTH),
    "not-compared empty value": (listed("allowEmptyValue: «true→false»"), BOTH),
    "not-compared remote schema": (
        answer("a/b: {schema: {$ref: 'https://a.test/«a→b».json'}}"),
        BOTH,
    ),
    "not-compared remote parameter": (query("{$ref: 'https://a.test/«a→b».json'}"), BOTH),
    "not-compared part's header": (form("tags: {headers: {«→X-A: {required: true}»}}"), BOTH),
    "not-compared remote path": ("paths: {/a: {get: {}}«, /b: {$ref: 'https://a.test/b'}→»}", BOTH),
    "not-compared remote callback": (get("callbacks: {c: {$ref: 'https://a.test/«a→b»'}}"), BOTH),
    "not-compared unknown method": ("paths: {/a: {get: {}}«, /b: {GET: {}}→»}", BOTH),
    "not-compared beside a reference": (
        "paths: {/a: {get: {}}, /b: {$ref: '#/paths/~1a'«, put: {}→»}}",
        BOTH,
    ),
    "not-compared unknown key": (get("consumes: «a→b»"), BOTH),
    "extension-changed": (get("x-owner: «a→b»"), ""),
}

HARMLESS = {
    "a header's case": query("{name: «X-A→x-a», in: header, required: true}"),
    "a response header's case": get("responses: {200: {headers: {«ETag→etag»: {}}}}"),
    "a key's header's case": secured("{key: []}").replace("X-Key", "«X-Key→x-key»"),
    "a parameter called Accept": query("«→{name: Accept, in: header, required: true}»"),
    "one called Authorization": query("«{name: authorization, in: header, required: true}→»"),
    "a charset": answer("'application/json«→; charset=UTF-8»': {}"),
    "a media type's case": answer("«Image/PNG→image/png»: {}"),
    "a prefix moved to the server": "servers: [{url: 'https://a.test«→/v1»'}]\n"
    "paths: {«/v1→»/a: {get: {operationId: list}}}",
    "a server's spelling": served("{url: '«https://a.test→https://A.test:443/»'}"),
    "the order of choices": secured("«{key: []}, {oauth: []}→{oauth: []}, {key: []}»"),
    "explode on a lone value": query(
        "{name: q, in: query, schema: {type: string}«→, explode: false»}"
    ),
    "a default style spelled out": listed("required: false«→, style: form, explode: true»"),
    "a default part type spelled out": form("«→tags: {contentType: text/plain}»"),
    "a default's spelling": sent("type: number, default: «1→1.0»"),
    "code samples": get("x-codeSamples: [«a→b»]"),
}

SWAGGER = {
    "basePath: /«a→b»\n" + get("tags: []"): "server-removed",
    "basePath: /«→v1»\npaths: {«/v1→»/a: {get: {operationId: list}}}": "",
    "schemes: [https«, http→»]\n" + get("tags: []"): "server-removed",
    "schemes: [http«→, https»]\nbasePath: /v1\n" + get("tags: []"): "server-added",
    "schemes: [http]\n" + get("schemes: [«→https»]"): "server-removed",
    "schemes: [«http, https→https, http»]\n" + get("tags: []"): "",
    "host: a.test\nschemes: [https«, http→»]\n" + get("tags: []"): "server-removed",
    query(
        "{name: q, in: query, type: array, collectionFormat: «csv→multi»}"
    ): "serialization-changed",
    query(
        "{name: q, in: formData, type: array«→, collectionFormat: ssv»}"
    ): "serialization-changed",
    query(
        "{name: q, in: query, type: array, items: {collectionFormat: «csv→ssv»}}"
    ): "not-compared",
    query("«→{name: Authorization, in: header, required: true}»"): "required-field-added",
    "consumes: [a/b«, c/d→»]\n" + query("{name: b, in: body, schema: {}}"): "media-type-removed",
}


@pytest.mark.parametrize("case", OPERATION_CASES)
def test_one_change_gives_one_finding(case, tmp_path):
    template, victims = OPERATION_CASES[case]
    found = [(each.rule.id, each.victims) for each in changes(template, tmp_path)]
    assert found == [(case.split()[0], victims)]


@pytest.mark.parametrize("case", HARMLESS)
def test_another_spelling_is_no_change(case, tmp_path):
    assert brief(changes(HARMLESS[case], tmp_path)) == []


@pytest.mark.parametrize("template", SWAGGER)
def test_swagger(template, tmp_path):
    found = changes(template, tmp_path, "swagger: '2.0'")
    assert " ".join(each.rule.id for each in found) == SWAGGER[template]


@pytest.mark.parametrize(
    ("responses", "is_break"),
    [
        ("2XX: TEXT«→, 200: NUMBER»", True),
        ("2XX: TEXT«→, 204: {}»", True),
        ("2XX: TEXT«→, 200: TEXT»", False),
        ("2XX: TEXT«, 200: NUMBER→»", True),
        ("«200→2XX»: TEXT", False),
        ("«2XX→200»: TEXT", False),
        ("«200→201»: TEXT", True),
        ("default: TEXT«→, 200: NUMBER»", True),
        ("200: TEXT, default: TEXT«→, 404: NUMBER»", True),
        ("200: TEXT, default: TEXT«→, 404: {}»", False),
        ("200: TEXT, default: NUMBER«→, 201: TEXT»", False),
    ],
)
def test_a_status_is_compared_with_the_range_that_covered_it(tmp_path, responses, is_break):
    responses = responses.replace("TEXT", JSON % "{type: string}")
    responses = responses.replace("NUMBER", JSON % "{type: number}")
    found = changes(get(f"responses: {{{responses}}}"), tmp_path)
    assert found
    assert any(each.breaks for each in found) == is_break


def test_a_request_may_not_narrow_a_range(tmp_path):
    found = changes(get("requestBody: {content: {image/«*→png»: {}}}"), tmp_path)
    assert [(each.rule.id, each.victims) for each in found if each.breaks] == [
        ("media-type-removed", CLIENTS)
    ]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("/users/{id}/posts/{post}", "/users/{user}/posts/{id}", ["parameter-renamed"] * 2),
        ("/users/{user}/posts/{id}", "/users/{id}/posts/{user}", ["order-changed"]),
        ("/pets/{owner}/{id}", "/pets/{id}/{keeper}", ["order-changed"]),
    ],
)
def test_a_name_that_moves_in_a_path(tmp_path, old, new, rules):
    template = f"paths: {{'«{old}→{new}»': {{get: {{operationId: one}}}}}}"
    assert [each.rule.id for each in changes(template, tmp_path)] == rules


@pytest.mark.parametrize(("style", "is_break"), [("matrix", True), ("label", False)])
def test_a_placeholder_s_name_travels_in_the_matrix_style(tmp_path, style, is_break):
    template = path("{«id→key»}", "«id→key»").replace("in: path", f"in: path, style: {style}")
    found = [each.rule.id for each in changes(template, tmp_path) if each.breaks]
    assert found == (["serialization-changed"] if is_break else [])


def test_a_new_media_type_may_take_the_name_of_the_body(tmp_path):
    content = f"«→application/json: {{schema: {{type: array}}}}, »a/b: {{schema: {NOTE}}}"
    found = changes(get(f"requestBody: {{content: {{{content}}}}}"), tmp_path)
    assert [each.rule.id for each in found] == ["type-renamed", "media-type-added"]


def test_a_type_that_only_a_new_response_carries_travels_one_way(tmp_path):
    body = JSON % "{$ref: '#/components/schemas/Note'}"
    note = "{type: object, required: [«→a»], properties: {a: {}}}"
    template = get(f"responses: {{204: {{}}«→, 200: {body}»}}")
    found = changes(f"{template}\ncomponents: {{schemas: {{Note: {note}}}}}", tmp_path)
    assert [each.victims for each in found if each.breaks] == [HOSTS]


def test_the_params_of_unrelated_operations_are_no_rename(tmp_path):
    template = "paths: {/«a→b»: {get: {parameters: [{name: page, in: query}]}}, /c: {get: {}}}"
    assert brief(changes(template, tmp_path)) == [
        "operation-added GET /b",
        "operation-removed GET /a",
    ]


def test_the_types_of_a_renamed_operation_follow_it(tmp_path):
    template = query("{name: page, in: query}").replace("list", "«list→all»")
    assert brief(changes(template, tmp_path)) == [
        "operation-renamed GET /notes",
        "type-renamed AllQueryParams",
    ]


def test_a_field_that_the_server_fills_in_asks_nothing_of_clients(tmp_path):
    inner = "{type: object, required: [«→id»], properties: {a: {}«→, id: {readOnly: true}»}}"
    body = JSON % "{$ref: '#/components/schemas/Note'}"
    template = get(f"requestBody: {body}, responses: {{200: {body}}}")
    found = changes(f"{template}\ncomponents: {{schemas: {{Note: {inner}}}}}", tmp_path)
    assert [(each.rule.id, each.site.name, each.victims) for each in found] == [
        ("required-field-added", "Note.id", HOSTS)
    ]


def test_a_finding_names_the_operations_that_it_reaches(tmp_path):
    body = JSON % "{$ref: '#/components/schemas/Note'}"
    paths = f"/a: {{get: {{responses: {{200: {body}}}}}, put: {{requestBody: {body}}}, post: {{}}}}"
    note = "{properties: {a: {type: «string→number»}}}"
    [found] = changes(f"paths: {{{paths}}}\ncomponents: {{schemas: {{Note: {note}}}}}", tmp_path)
    assert [each.title for each in found.reaches] == ["GET /a", "PUT /a"]
