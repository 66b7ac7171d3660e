"""What the config and the flags make of the findings, and how the reports show them."""

import json

import pytest

import ahpgen
from tests.cli.projects import write_tree
from tests.comparison.pairs import edit
from tests.support.npm import npm_package

pytestmark = pytest.mark.usefixtures("empty")

API = """\
openapi: 3.1.0
info: {title: Notes, version: %(version)s}
paths:
  /notes:
    get: {operationId: notes/list, responses: {200: &note {content: {a/b: {schema: NOTE}}}}}
    post: {operationId: notes/add, parameters: [%(parameter)s], responses: {201: *note}}
  /beta/notes:
    get: {operationId: beta/list, parameters: [%(beta)s], responses: {200: *note}}
components:
  schemas:
    Note: {type: object, required: [%(required)s], properties: {text: {%(text)s}}}
""".replace("NOTE", "{$ref: '#/components/schemas/Note'}")
FOR_CLIENTS = "{name: q, in: query, required: «false→true»}"
FOR_HOSTS = "«→text»"
RETYPED = "type: «string→number»"


@pytest.fixture
def api(empty, run):
    def diff(*flags, config=None, **edits):
        blanks = dict.fromkeys(["parameter", "beta", "required", "text"], "")
        old, new = edit(API % {**blanks, "version": "1.0.0", **edits})
        settings = json.dumps({"sources": "new.yaml", "diff": config or {}})
        write_tree(empty, {"old.yaml": old, "new.yaml": new, "ahpgen.yaml": settings})
        return run("diff", "old.yaml", *flags)

    return diff


@pytest.mark.parametrize(
    ("edits", "failing"),
    [
        ({"parameter": FOR_CLIENTS}, ["clients", "both"]),
        ({"required": FOR_HOSTS}, ["hosts", "both"]),
        ({"text": RETYPED}, ["clients", "hosts", "both"]),
    ],
)
def test_whom_to_protect(api, edits, failing):
    peers = ("clients", "hosts", "both")
    assert [each for each in peers if api("--protect", each, **edits).status] == failing
    assert [each for each in peers if api(config={"protect": each}, **edits).status] == failing
    assert api(**edits).status == 1


def test_the_flag_wins_and_the_gate_follows_it(api):
    config = {"protect": "clients"}
    result = api("--version-gate", config=config, required=FOR_HOSTS)
    assert result.status == 0
    assert (
        "compatible: `Note.text` is now required. Breaks old hosts (not protected)." in result.out
    )
    assert api("--version-gate", "--protect", "both", config=config, required=FOR_HOSTS).status == 1
    with pytest.raises(ahpgen.InputError, match="`protect` must be one of"):
        ahpgen.diff("old.yaml", protect="servers")


def test_what_leaves_the_models_still_breaks_code(api):
    edits = {"text": "enum: [a, b«, c→»]"}
    assert api("--protect", "clients", **edits).status == 0
    assert api("--protect", "clients", "--fail-on", "code", **edits).status == 1


def test_a_rule_may_have_another_class(api):
    lenient = {"rules": {"field-made-required": "code"}}
    assert api(config=lenient, parameter=FOR_CLIENTS).status == 0
    assert api("--fail-on", "code", config=lenient, parameter=FOR_CLIENTS).status == 1
    strict = {"rules": {"deprecated": "wire"}, "protect": "clients"}
    assert api("--version-gate", config=strict, text="deprecated: «false→true»").status == 1


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ({"deprecate": "wire"}, "Did you mean `deprecated`?"),
        ({"deprecated": "error"}, "wire, code, compatible"),
        ({"version-not-bumped": "compatible"}, "has no class"),
    ],
)
def test_a_bad_class(api, rules, problem):
    result = api(config={"rules": rules})
    assert (result.status, problem in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("rule", "at", "edits", "is_accepted"),
    [
        ("type-*", "Note.*", {"text": RETYPED}, True),
        ("field-*", "Note.*", {"text": RETYPED}, False),
        ("*", "Note", {"text": RETYPED}, False),
        ("*", "* /beta/*", {"beta": FOR_CLIENTS}, True),
        ("*", "beta/*", {"beta": FOR_CLIENTS}, True),
        ("*", "beta/*", {"parameter": FOR_CLIENTS}, False),
        ("*", "beta/*", {"text": RETYPED}, False),
        ("*", "Note.text[]", {"text": f"type: array, items: {{{RETYPED}}}"}, True),
        ("*", "Note.text[*]", {"text": f"type: array, items: {{{RETYPED}}}"}, False),
    ],
)
def test_patterns_accept(api, rule, at, edits, is_accepted):
    result = api(config={"accept": [{"rule": rule, "at": at, "reason": "Known."}]}, **edits)
    assert (result.status == 0) == is_accepted
    assert ("nothing matches" in result.err) != is_accepted


@pytest.mark.parametrize(
    ("version", "status"),
    [("1.0.0", 1), ("«1.9→1.10»", 1), ("«v1→v2»", 0), ("«2025-06-18→2025-11-25»", 0)],
)
def test_the_gate_reads_the_documents_version(api, version, status):
    result = api("--version-gate", version=version, text=RETYPED)
    assert result.status == status
    assert ("new.yaml:2:31: gate: `info.version`" in result.out) == bool(status)


def test_json_lists_all_that_a_change_reaches(api):
    [finding] = json.loads(api("--format", "json", text=RETYPED).out)["findings"]
    assert finding["reaches"] == [
        {"endpoint": "GET /notes", "name": "notes/list"},
        {"endpoint": "POST /notes", "name": "notes/add"},
        {"endpoint": "GET /beta/notes", "name": "beta/list"},
    ]


def test_markdown_groups_folds_and_warns(api):
    stale = {"accept": [{"rule": "type-changed", "at": "<b>", "reason": "Stale."}]}
    edits = {"parameter": FOR_CLIENTS, "beta": FOR_CLIENTS, "text": "enum: [a, b«→, c, d»]"}
    assert api("--format", "markdown", config=stale, **edits).out == (
        """\
## Protocol changes from `old.yaml` to `new.yaml`

2 wire breaks, 0 code breaks, 2 compatible changes.

### Breaks the wire

#### `GET /beta/notes` and `POST /notes`

| Change | Breaks | Where | Rule |
| --- | --- | --- | --- |
| `NotesAddQueryParams.q` is now required. Likewise `BetaListQueryParams.q`. | old clients \
| `new.yaml:6` | `field-made-required` |

### Compatible

#### `GET /beta/notes` and 2 more operations

<details>
<summary>All 3</summary>

- `GET /beta/notes`
- `GET /notes`
- `POST /notes`

</details>

| Change | Where | Rule |
| --- | --- | --- |
| `Note.text` has the new values `"c"` and `"d"`. | `new.yaml:11` | `enum-value-added` |

### Warnings

- nothing matches the accepted `type-changed` at `<b>`
"""
    )


@pytest.mark.interop
def test_githubs_issues_from_22_to_24():
    old, new = (
        npm_package(f"@octokit/openapi@{version}") / "generated/api.github.com.json"
        for version in ("22.0.0", "24.0.0")
    )
    result = ahpgen.diff(old, new, include="issues/*", protect="clients")
    assert [each.site.name for each in result.findings if each.rule.impact == "wire"] == [
        "issue-field-value.data_type",
        "pull-request-review-comment.user",
    ]
    assert not [
        each for each in result.findings if each.rule.id in ("type-renamed", "not-compared")
    ]
    assert len(result.report("markdown")) < 65_536  # The longest comment that GitHub takes.
