"""Changes to an OpenAPI document: each rule, and whom a change breaks."""

import pytest

from ahpgen.comparison.compare import compare
from ahpgen.pipeline import load_protocol
from tests.comparison.pairs import BOTH, CLIENTS, HOSTS, edit

NOTE = "{properties: {text: {type: string}}, type: object}"
JSON = "{content: {application/json: {schema: %s}}}"
OK = JSON % NOTE
LOOSENED = JSON % "{properties: {text: {type: string}}, required: [«text→»], type: object}"
TIGHTENED = JSON % "{properties: {text: {type: string}}, required: [«→text»], type: object}"


def get(rest):
    return f"paths: {{/notes: {{get: {{operationId: list, {rest}}}}}}}"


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
}


def changes(template, folder):
    for name, text in zip(("old", "new"), edit(template), strict=True):
        (folder / f"{name}.yaml").write_text(f"openapi: 3.1.0\n{text}\n", encoding="utf-8")
    return compare(*(load_protocol([folder / f"{name}.yaml"]) for name in ("old", "new")))


@pytest.mark.parametrize("case", OPERATION_CASES)
def test_one_change_gives_one_finding(case, tmp_path):
    template, victims = OPERATION_CASES[case]
    found = [(each.rule.id, each.victims) for each in changes(template, tmp_path)]
    assert found == [(case.split()[0], victims)]
