"""`ahpgen changelog`."""

import json

import pytest

from tests.cli.projects import read_tree, write_tree
from tests.support import REPO

SOURCE = "export const PROTOCOL_VERSION = '0.2.0'\nexport interface A {x: 1}\n"
OLD = "## [0.1.0] - 2025-01-01\n\n- First.\n\n[0.1.0]: https://example.invalid/0.1.0\n"
NEW = "## [0.2.0] - 2025-02-03\n\n"


@pytest.fixture(autouse=True)
def project(empty):
    log = f"# Changelog\n\n## [0.2.0] - Unreleased\n\n{OLD}"
    write_tree(empty, {"ahpgen.yaml": "sources: a.ts", "a.ts": SOURCE, "CHANGELOG.md": log})
    return empty


def add(project, name, type, message, **more):
    text = json.dumps({"type": type, "message": message, **more})
    write_tree(project, {f".changes/{name}.json": text})


def release(run, project):
    result = run("changelog", "release", "--date", "2025-02-03")
    assert result.status == 0, result.err
    return (project / "CHANGELOG.md").read_bytes().decode()


def test_release(project, run):
    add(project, "a", "fixed", "A fix.", issues=[7, 9])
    add(project, "b", "added", "`A.x`, for all.", targets=["go", "rust"])
    entries = "### Added\n\n- go, rust: `A.x`, for all.\n\n### Fixed\n\n- A fix. (#7, #9)\n"
    assert run("changelog").out == entries
    assert run("changelog", "check")[:2] == (0, "0.2.0 is unreleased; 2 fragments checked\n")
    assert release(run, project) == f"# Changelog\n\n{NEW}{entries}\n{OLD}"
    assert list((project / ".changes").iterdir()) == []
    assert "0.2.0 is released already" in run("changelog", "release").err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# Log\n\n{OLD}", f"# Log\n\n{NEW}### Added\n\n- New.\n\n{OLD}"),
        ("# Log\n", f"# Log\n\n{NEW}### Added\n\n- New.\n"),
        (
            f"## [Unreleased]\n\nNote.\n\n### Added\n\n- Typed.\n\n{OLD}",
            f"## [Unreleased]\n\n{NEW}Note.\n\n### Added\n\n- Typed.\n- New.\n\n{OLD}",
        ),
        ("## Unreleased\n", f"## Unreleased\n\n{NEW}### Added\n\n- New.\n"),
        (
            f"```\n## [0.2.0] - 2020-01-01\n```\n\n{OLD}",
            f"```\n## [0.2.0] - 2020-01-01\n```\n\n{NEW}### Added\n\n- New.\n\n{OLD}",
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_release_keeps_what_is_there(project, run, before, after, line_end):
    write_tree(project, {"CHANGELOG.md": before.replace("\n", line_end)})
    add(project, "a", "added", "New.")
    assert release(run, project) == after.replace("\n", line_end)


COMPARE = "https://example.invalid/team/repo/compare"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"[Unreleased]: {COMPARE}/v0.1.0...HEAD",
            f"[Unreleased]: {COMPARE}/v0.2.0...HEAD\n[0.2.0]: {COMPARE}/v0.1.0...v0.2.0",
        ),
        (
            f"[unreleased]: <{COMPARE}/api@0.1.0..main>",
            f"[unreleased]: <{COMPARE}/api@0.2.0..main>\n[0.2.0]: <{COMPARE}/api@0.1.0..api@0.2.0>",
        ),
        (
            f"[Unreleased]: {COMPARE}/0.1.0-rc.1...HEAD\n[0.2.0]: {COMPARE}/0.1.0...HEAD",
            f"[Unreleased]: {COMPARE}/0.2.0...HEAD\n[0.2.0]: {COMPARE}/0.1.0...0.2.0",
        ),
        (f"[Unreleased]: {COMPARE}/stable...main",) * 2,
    ],
)
def test_release_moves_the_links_on(project, run, before, after):
    write_tree(project, {"CHANGELOG.md": f"## [Unreleased]\n\n- New.\n\n{OLD}{before}\n"})
    assert release(run, project).endswith(f"{OLD}{after}\n")


def test_a_message_stays_text(project, run):
    add(project, "a", "added", "## [9.0.0] <!-- `<ok>` `open")
    assert run("changelog").out.endswith("- \\## \\[9.0.0\\] &lt;!-- `<ok>` \\`open\n")


@pytest.mark.parametrize(
    ("log", "problem"),
    [
        (f"## [Unreleased]\n\n{OLD}", "0.2.0, has no heading"),
        ("## [0.2.01] - 2025-01-01\n", "0.2.0, has no heading"),
        ("<!--\n## [0.2.0] - Unreleased\n-->\n", "0.2.0, has no heading"),
        ("## [0.2.0] - 2025-13-01\n", "0.2.0 has no valid date"),
        ("## [0.2.0] - Unreleased\n## 0.2.0\n", "CHANGELOG.md:2:1: error: 0.2.0 has a second"),
    ],
)
def test_the_version_needs_its_heading(project, run, log, problem):
    write_tree(project, {"CHANGELOG.md": log})
    result = run("changelog", "check")
    assert result.status == 1
    assert problem in result.err


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"type": "add", "message": "m"}', "Did you mean `added`?"),
        ('{"type": ["added"], "message": "m"}', "`type` must be one of"),
        ('{"type": "added"}', "`message` must be one line"),
        ('{"type": "added", "message": "a\\nb"}', "`message` must be one line"),
        ('{"type": "added", "message": "- m"}', "starts with a bullet"),
        ('{"type": "added", "message": "m", "issue": [1]}', "unknown key `issue`"),
        ('{"type": "added", "message": "m", "issues": [true]}', "list of whole numbers"),
        ('{"type": "added", "message": "m", "issues": [1, 1]}', "lists 1 twice"),
        ('{"type": "added", "message": "m", "targets": "go"}', "list of names"),
        ("[]", "must be an object"),
        ("{", "error:"),
    ],
)
def test_a_bad_fragment_stops_everything(project, run, text, problem):
    add(project, "good", "added", "Fine.")
    write_tree(project, {".changes/bad.json": text})
    result = run("changelog", "check")
    assert result.status == 1
    assert result.err.startswith(".changes/bad.json:1:")
    assert problem in result.err
    before = read_tree(project)
    assert run("changelog", "release").status == 2
    assert read_tree(project) == before


def test_draft_writes_each_change_once(project, run):
    write_tree(project, {"old.ts": "export interface A {y?: string; z: string[]}"})
    assert run("changelog", "draft", "old.ts").out.endswith("3 changes, 3 new fragments\n")
    assert run("changelog").out == (
        "### Added\n\n- Breaks old clients and old hosts: `A.x` is a new required field.\n\n"
        "### Removed\n\n"
        "- Breaks old clients and old hosts: The optional field `A.y` was removed.\n"
        "- Breaks old clients and old hosts: The required field `A.z` was removed.\n"
    )
    add(project, next((project / ".changes").iterdir()).stem, "added", "Reworded.")
    assert run("changelog", "draft", "old.ts").out == "3 changes, 0 new fragments\n"


def test_fragments_among_the_sources_are_no_schemas(project, run):
    write_tree(project, {"ahpgen.yaml": "sources: .\nchangelog: {fragments: news}"})
    write_tree(project, {"news/a.json": '{"type": "added", "message": "m"}'})
    assert run("changelog", "check") == (0, "0.2.0 is unreleased; 1 fragment checked\n", "")


def test_this_protocol_has_its_heading_and_valid_fragments(run):
    result = run("changelog", "check", "--config", REPO / "ahpgen.yaml")
    assert result.status == 0, result.err


def fields(count, suffix=""):
    return "export interface A {" + "".join(f"f{n}{suffix}: {n};" for n in range(count)) + "}"


def test_a_large_upgrade_is_drafted_as_a_few_lists(project, run):
    write_tree(project, {"old.ts": "export interface A {gone: string}", "a.ts": fields(150, "?")})
    assert run("changelog", "draft", "old.ts").out.endswith("151 changes, 2 new fragments\n")
    shown = run("changelog").out
    assert "- 150 additions:\n  - `A.f0` is a new optional field.\n" in shown
    assert "- 1 breaking removal:\n  - Breaks old clients and old hosts: The required" in shown

    for path in (project / ".changes").iterdir():
        path.write_text(json.dumps(json.loads(path.read_text()) | {"details": ["Reworded."]}))
    write_tree(project, {"a.ts": fields(151, "?")})
    assert run("changelog", "draft", "old.ts").out.endswith("152 changes, 1 new fragment\n")


def test_one_change_in_many_places_is_one_fragment(project, run):
    def source(more):
        return "".join(f"export interface T{n} {{p{n}: 1; {more}}}\n" for n in range(20))

    write_tree(project, {"old.ts": source(""), "a.ts": source("id?: string")})
    assert run("changelog", "draft", "old.ts").out.endswith("20 changes, 1 new fragment\n")
    assert "Likewise `T1.id`, `T2.id`, `T3.id` and 16 more." in run("changelog").out
    assert run("changelog", "draft", "old.ts").out == "20 changes, 0 new fragments\n"


def test_a_document_is_released_under_its_dated_version(project, run):
    document = "openapi: 3.1.0\ninfo: {version: 2025-11-25}\npaths: {/a: {get: {}}}"
    log = f"## [Unreleased]\n\n[Unreleased]: {COMPARE}/v2025-06-18...HEAD\n"
    write_tree(project, {"ahpgen.yaml": "sources: a.yaml", "a.yaml": document, "CHANGELOG.md": log})
    released = release(run, project)
    assert "## [2025-11-25] - 2025-02-03\n" in released
    assert f"[2025-11-25]: {COMPARE}/v2025-06-18...v2025-11-25\n" in released
    assert run("changelog", "check").out.startswith("2025-11-25 is released")
