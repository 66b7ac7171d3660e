"""`ahpgen diff`: exit status, formats, accepted breaks, git and the version gate."""

import json

import pytest

from tests.cli.projects import commit, execute, read_tree, write_tree
from tests.comparison.pairs import edit, exported

pytestmark = pytest.mark.usefixtures("empty")

BREAK = "interface A {\nx: «string→number»}"
ACTIONS = "/** @clientDispatchable */ interface A {k: 'a'}\ninterface B {k: 'b'}\n"


@pytest.fixture
def pair(empty, run):
    def diff(template, *flags):
        old, new = map(exported, edit(template))
        write_tree(empty, {"old.ts": old, "new.ts": new})
        return run("diff", "old.ts", "new.ts", *flags)

    return diff


def save(folder, files):
    write_tree(folder, files)
    execute("git", "init", cwd=folder)
    execute("git", "add", ".", cwd=folder)
    commit(folder)


def test_text(pair):
    result = pair(BREAK)
    assert result.status == 1
    assert result.out == (
        "new.ts:2:1: wire: `A.x` changed from `string` to `number`. "
        "Breaks old clients and old hosts. [type-changed]\n"
        "1 wire break, 0 code breaks, 0 compatible changes.\n"
    )
    assert pair("interface A {}")[:2] == (0, "No changes.\n")


@pytest.mark.parametrize(
    ("template", "failing"),
    [
        (BREAK, ["wire", "code", "any"]),
        ("interface «A→B» {x: 1}", ["code", "any"]),
        ("interface A {«→x?: 1»}", ["any"]),
    ],
)
def test_fail_on(pair, template, failing):
    lines = ("wire", "code", "any", "never")
    assert [line for line in lines if pair(template, "--fail-on", line).status == 1] == failing


def test_json(pair):
    report = json.loads(pair(BREAK, "--format", "json").out)
    assert (report["failed"], report["counts"]) == (True, {"wire": 1, "code": 0, "compatible": 0})
    assert report["findings"] == [
        {
            "rule": "type-changed",
            "class": "wire",
            "breaks": ["old clients", "old hosts"],
            "type": "A",
            "field": "x",
            "message": "`A.x` changed from `string` to `number`.",
            "location": {"side": "new", "path": "new.ts", "line": 2, "column": 1},
            "accepted": None,
        }
    ]


HOSTILE = r"interface A {«→'a|`<b>\n::error::100%': 1»}"


def test_a_key_stays_text_in_markdown(pair):
    row = pair(HOSTILE, "--format", "markdown").out.splitlines()[-1]
    assert row.startswith(r"| ``A.a\|`<b>\n::error::100%`` is a new required field. | old clients")


def test_a_key_stays_text_in_an_annotation(pair):
    annotation, _ = pair(HOSTILE, "--format", "github").out.splitlines()
    head = "::error file=new.ts,line=1,col=21,title=required-field-added::"
    assert annotation.startswith(head + r"``A.a|`<b>\n::error::100%25``")


def test_an_accepted_break(pair, empty):
    accept = [
        {"rule": "type-changed", "at": "A.x", "reason": "Nobody <b>sent</b> it."},
        {"rule": "type-changed", "at": "A.y", "reason": "Stale."},
    ]
    write_tree(
        empty, {"ahpgen.yaml": json.dumps({"sources": "new.ts", "diff": {"accept": accept}})}
    )
    result = pair(BREAK, "--config", "ahpgen.yaml", "--format", "markdown")
    assert result.status == 0
    assert "| Nobody &lt;b>sent&lt;/b> it. |" in result.out
    assert "nothing matches the accepted `type-changed` at `A.y`" in result.err
    assert pair(BREAK.replace("x:", "z:"), "--config", "ahpgen.yaml").status == 1


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("{rule: type-change, at: A, reason: r}", "Did you mean `type-changed`?"),
        ("{rule: 'typo-*', at: A, reason: r}", "no rule is named `typo-*`"),
        ("{rule: type-changed, at: A}", "has no `reason`"),
    ],
)
def test_a_bad_accepted_break(pair, empty, entry, problem):
    write_tree(empty, {"ahpgen.yaml": f"sources: new.ts\ndiff:\n  accept: [{entry}]"})
    result = pair(BREAK, "--config", "ahpgen.yaml")
    assert result.status == 2
    assert "ahpgen.yaml:3:" in result.err
    assert problem in result.err


def test_errors_of_both_sides_come_together(pair):
    result = pair("interface A {x: «Lost→Gone»}")
    assert result.status == 2
    assert "old.ts:1:" in result.err
    assert "new.ts:1:" in result.err


def gate_findings(result):
    found = json.loads(result.out)["findings"]
    gate = [(f["rule"], f["type"], f["location"]["line"]) for f in found if f["class"] == "gate"]
    assert result.status == bool(gate)
    return gate


@pytest.mark.parametrize(
    ("versions", "rule"),
    [
        ("0.9.0→0.9.0", "version-not-bumped"),
        ("0.9.0→0.9.1", "version-not-bumped"),
        ("0.9.3→0.10.0", None),
        ("0.9.0→1.0.0", None),
        ("1.0.0→1.1.0", "version-not-bumped"),
        ("1.4.0→2.0.0", None),
        ("0.10.0→0.9.0", "version-decreased"),
        ("0.9.0→0.10", "version-invalid"),
        ("1.4.0→2.0.0-beta.1", None),
        ("1.4.0→1.5.0-beta.1", "version-not-bumped"),
        ("2.0.0-beta.2→2.0.0-beta.10", None),
        ("2.0.0-beta.1→2.0.0-beta.1", "version-not-bumped"),
        ("2.0.0-rc.1→2.0.0", None),
        ("0.3.0-rc.1→0.3.0-rc.2", None),
        ("1.5.0-rc.1→1.5.0", "version-not-bumped"),
        ("2.0.0→2.0.0-rc.1", "version-decreased"),
        ("1.0.0+a→1.0.0+b", "version-not-bumped"),
        ("2025-06-18→2025-11-25", None),
        ("2025-06-18.basil→2025-11-25.clover", None),
        ("2025-11-25→2025-11-25", "version-not-bumped"),
        ("2025-11-25→2025-06-18", "version-decreased"),
        ("2025-06-18→2025-13-01", "version-invalid"),
        ("1.0.0→2025-11-25", "version-invalid"),
    ],
)
def test_a_wire_break_needs_its_bump(pair, versions, rule):
    template = f"\nconst PROTOCOL_VERSION = '«{versions}»'\n{BREAK}"
    result = pair(template, "--version-gate", "--format", "json")
    assert gate_findings(result) == ([(rule, "PROTOCOL_VERSION", 2)] if rule else [])
    assert pair(template).status == 1


def test_a_break_with_no_version_fails_the_gate(pair):
    result = pair(BREAK, "--version-gate", "--format", "json")
    assert gate_findings(result) == [("version-invalid", "A", 2)]


@pytest.mark.parametrize(
    ("tag", "rule"),
    [
        ("", "action-since-missing"),
        ("@since 1.0.0", "action-since-wrong"),
        ("@since 1.2.0", "action-since-wrong"),
        ("@since soon", "action-since-wrong"),
        ("@since 1.1.0", None),
    ],
)
def test_a_new_action_needs_its_version(pair, tag, rule):
    template = f"{ACTIONS}«→/** {tag} */ interface C {{k: 'c'}}»\ntype U = A | B«→ | C»\n"
    template += "const PROTOCOL_VERSION = '1.«0→1».0'"
    result = pair(template, "--version-gate", "--format", "json")
    assert gate_findings(result) == ([(rule, "C", 3)] if rule else [])


@pytest.mark.parametrize(
    ("since", "is_right"), [("1.1.0", True), ("1.1.0-rc.1", True), ("1.1.0-rc.2", False)]
)
def test_a_new_action_in_a_pre_release(pair, since, is_right):
    template = f"{ACTIONS}«→/** @since {since} */ interface C {{k: 'c'}}»\ntype U = A | B«→ | C»\n"
    template += "const PROTOCOL_VERSION = '1.«0.0→1.0-rc.1»'"
    assert (gate_findings(pair(template, "--version-gate", "--format", "json")) == []) is is_right


@pytest.fixture
def repository(empty, monkeypatch):
    """The config is in a subfolder, and the sources import from outside of it."""
    save(empty, {"README": ""})
    save(
        empty,
        {
            "api/ahpgen.yaml": "sources: types",
            "api/types/a.ts": "import type {Id} from '../../id.js'\nexport interface A {x: Id}\n"
            "export interface Gone {g: 1}",
            "id.ts": "export type Id = string",
        },
    )
    monkeypatch.chdir(empty / "api")
    return empty


def test_a_commit_is_read_without_touching_anything(repository, run):
    write_tree(repository, {"api/types/a.ts": "export interface A {x: number}"})
    before = read_tree(repository)
    result = run("diff", "git:HEAD")
    assert read_tree(repository) == before
    assert result.status == 1
    assert "types/a.ts:1:21: wire: `A.x` changed from `Id` to `number`." in result.out
    assert "HEAD:types/a.ts:3:18: code: The type `Gone` was removed." in result.out
    assert run("diff", "git:HEAD", "types") == result
    assert run("diff", "git:HEAD", "git:HEAD").out == "No changes.\n"


def test_sources_that_did_not_exist_yet(repository, run):
    result = run("diff", "git:HEAD~1")
    assert (result.status, result.out.count("[type-added]")) == (0, 2)
    assert "warning: there is no types at HEAD~1" in result.err


def test_sources_that_have_moved_and_tags_for_a_new_type(repository, run):
    (repository / "api/types").rename(repository / "api/protocol")
    config = "sources: protocol\ntags: {E: exhaustive}"
    write_tree(repository / "api", {"ahpgen.yaml": config, "protocol/e.ts": "export enum E {A}"})
    assert run("diff", "git:HEAD").out.endswith("0 code breaks, 1 compatible change.\n")


@pytest.mark.parametrize("ref", ["nowhere", "--output=x", "-h", "HEAD:id.ts", "HEAD..HEAD"])
def test_a_ref_that_is_no_commit(repository, run, ref):
    before = read_tree(repository)
    result = run("diff", f"git:{ref}")
    assert (result.status, read_tree(repository)) == (2, before)
    assert f"`{ref}` names no commit" in result.err


def test_a_branch_that_starts_with_a_dash(repository, run):
    execute("git", "update-ref", "refs/heads/-odd", "HEAD", cwd=repository)
    assert run("diff", "git:-odd")[:2] == (0, "No changes.\n")


def test_an_error_at_a_commit_names_the_commit(repository, run):
    save(repository, {"api/types/a.ts": "export interface A {x: Lost}"})
    write_tree(repository, {"api/types/a.ts": "export interface A {}"})
    result = run("diff", "git:HEAD")
    assert result.status == 2
    assert result.err.startswith("HEAD:types/a.ts:1:24: error:")


def test_the_baseline_is_the_last_release(empty, run):
    def source(version, type_):
        return {
            "a.ts": exported(f"const PROTOCOL_VERSION = '{version}'\ninterface A {{x: {type_}}}")
        }

    save(empty, {"ahpgen.yaml": "sources: a.ts", **source("0.1.0", "1")})
    assert "no release to compare with" in run("diff", "--version-gate").err
    assert run("changelog", "release").status == 0
    save(empty, {})
    save(empty, source("0.1.1", "2"))
    save(empty, {"notes": "A later commit does not hide the break."})
    assert run("diff", "--version-gate").status == 1
    assert run("changelog", "release").status == 1

    execute("git", "clone", "--depth", "1", empty.as_uri(), "shallow", cwd=empty)
    assert "git fetch --unshallow" in run("diff", "--config", "shallow").err

    write_tree(empty, source("0.2.0", "3"))
    assert run("diff", "--version-gate").status == 0
    assert run("changelog", "release").status == 0
    execute("git", "add", "a.ts", "CHANGELOG.md", cwd=empty)
    commit(empty)
    assert run("diff").out == "No changes.\n"
