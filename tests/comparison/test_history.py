"""`git:REF` and the last release, in repositories as people really have them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.cli.projects import execute, write_tree
from tests.comparison.test_diff_command import save

pytestmark = pytest.mark.usefixtures("empty")

RETYPED = "`Core.id` changed from `string` to `number`"
CORE = "export interface Core { id: string }"
RETYPED_CORE = CORE.replace("string", "number")
LOG = "# Changelog\n\n## [1.0.0] - 2025-01-01\n\n- First.\n"


def git(folder, *arguments):
    return execute("git", "-c", "protocol.file.allow=always", *arguments, cwd=folder)


def user_of(specifier):
    return {
        ".gitignore": "node_modules\ndist\n",
        "ahpgen.yaml": "sources: api/a.ts",
        "api/a.ts": f"import type {{ Core }} from '{specifier}'\n"
        "export const PROTOCOL_VERSION = '1.0.0'\nexport interface A { core: Core }",
    }


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


@pytest.mark.parametrize(
    ("specifier", "installed", "target"),
    [
        ("core", "node_modules/core", "../core"),
        ("@team/core", "node_modules/@team/core", "../../core"),
        ("core", "api/node_modules/core", "{root}/core"),
    ],
)
def test_a_workspace_package_is_read_at_the_commit(empty, run, specifier, installed, target):
    save(empty, {**user_of(specifier), "core/index.ts": CORE})
    link(empty / installed, target.format(root=empty))
    assert run("diff", "git:HEAD") == (0, "No changes.\n", "")
    write_tree(empty, {"core/index.ts": RETYPED_CORE})
    result = run("diff", "git:HEAD", "--version-gate")
    assert (result.status, RETYPED in result.out) == (1, True)


def test_a_workspace_package_behind_another(empty, run):
    save(empty, {**user_of("mid"), "mid/index.ts": "export * from 'core'", "core/index.ts": CORE})
    link(empty / "api/node_modules/mid", "../../mid")
    link(empty / "mid/node_modules/core", "../../core")
    write_tree(empty, {"core/index.ts": RETYPED_CORE})
    assert RETYPED in run("diff", "git:HEAD").out


def test_a_workspace_package_that_is_only_built(empty, run):
    manifest = '{"types": "dist/index.d.ts"}'
    save(empty, {**user_of("core"), "core/package.json": manifest, "core/dist/index.d.ts": CORE})
    link(empty / "node_modules/core", "../core")
    result = run("diff", "git:HEAD")
    assert result.status == 2
    assert "`core` links to core, so it was read as committed at HEAD" in result.err


LOCKS = {
    "package.json": '{"dependencies": {"@team/core": "^%s"}}',
    "package-lock.json": '{"packages": {"node_modules/@team/core": {"version": "%s"}}}',
    "pnpm-lock.yaml": "packages:\n  '@team/core@%s': {}\n  '@team/core-utils@7.0.0': {}\n",
    "yarn.lock": '"@team/core@^1.0.0":\n  version "%s"\n',
    "bun.lock": '{"packages": {"@team/core": ["@team/core@%s"],}}',
}
IN_A_PACKAGE = "sources: node_modules/@team/core/index.d.ts"


def package(version):
    manifest = json.dumps({"version": version})
    folder = "node_modules/@team/core"
    return {f"{folder}/index.d.ts": CORE, f"{folder}/package.json": manifest}


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize("config", ["sources: api/a.ts", IN_A_PACKAGE])
def test_an_upgraded_package_fails_until_it_is_accepted(empty, run, lock, config):
    project = {**user_of("@team/core"), "ahpgen.yaml": config}
    save(empty, {**project, lock: LOCKS[lock] % "1.51.0", **package("1.51.0")})
    write_tree(empty, {lock: (LOCKS[lock] % "1.51.0").replace("7.0.0", "8.0.0") + "\n"})
    assert run("diff", "git:HEAD") == (0, "No changes.\n", "")

    write_tree(empty, {lock: LOCKS[lock] % "1.68.0", **package("1.68.0")})
    result = run("diff", "git:HEAD")
    assert result.status == 1
    assert re.match(rf"{lock}:.* `@team/core` changed from `.?1.51.0` to `.?1.68.0`", result.out)
    assert run("diff", "git:HEAD", "git:HEAD").status == 0

    accept = "diff: {accept: [{rule: not-compared, at: '@team/core', reason: Read its notes.}]}"
    write_tree(empty, {"ahpgen.yaml": f"{config}\n{accept}"})
    assert run("diff", "git:HEAD").status == 0


def test_a_package_that_is_not_the_locked_one(empty, run):
    lock = {"package-lock.json": LOCKS["package-lock.json"] % "1.51.0"}
    save(empty, {**user_of("@team/core"), **lock, **package("1.68.0")})
    assert "[not-compared]" in run("diff", "git:HEAD").out


SETTINGS = {
    "overrides: {A.id: number}": "type-changed",
    "tags: {Kind: exhaustive}": "enum-closed",
    "rename: {A: B}": "type-renamed",
    "rename: {A.id: key}": "generated-name-removed",
    "exclude: Kind": "type-widened",
    "include: Kind": "type-removed",
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_each_side_is_read_with_its_own_config(empty, run, setting):
    source = "export type Kind = 'a' | 'b'\nexport interface A {id: string; kind: Kind}"
    save(empty, {"ahpgen.yaml": "sources: a.ts", "a.ts": source})
    write_tree(empty, {"ahpgen.yaml": f"sources: a.ts\n{setting}"})
    assert f"[{SETTINGS[setting]}]" in run("diff", "git:HEAD").out
    save(empty, {})
    assert run("diff", "git:HEAD").out == "No changes.\n"
    assert f"[{SETTINGS[setting]}]" in run("diff", "git:HEAD~", "git:HEAD").out


def test_a_flag_applies_to_both_sides_and_a_source_may_leave_the_config(empty, run):
    files = {"a.ts": CORE, "b.ts": "export interface B {}"}
    save(empty, {"ahpgen.yaml": "sources: [a.ts, b.ts]", **files})
    assert run("diff", "git:HEAD", "--exclude", "B").out == "No changes.\n"
    write_tree(empty, {"ahpgen.yaml": "sources: a.ts"})
    assert "The type `B` was removed." in run("diff", "git:HEAD").out


def test_a_commit_is_read_where_no_symbolic_link_can_be_made(empty, run, monkeypatch):
    files = {**user_of("mid"), "mid/index.ts": "export * from '@team/core'\nexport type M = 1"}
    save(empty, {**files, **package("1.0.0")})
    link(empty / "node_modules/mid", "../mid")

    def refuse(*arguments):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    assert run("diff", "git:HEAD") == (0, "No changes.\n", "")
    write_tree(empty, {"mid/index.ts": RETYPED_CORE})
    assert RETYPED in run("diff", "git:HEAD").out


def test_a_way_back_into_the_work_tree_is_named(empty, run):
    save(empty, {**user_of(empty / "core"), "core.ts": CORE})
    assert run("diff", "git:HEAD").status == 0
    write_tree(empty, {"core.ts": RETYPED_CORE})
    result = run("diff", "git:HEAD")
    assert (result.status, "cannot read core.ts as it was at HEAD" in result.err) == (2, True)


def test_a_source_that_git_ignores(empty, run):
    save(empty, {".gitignore": "dist", "ahpgen.yaml": "sources: dist/a.ts", "dist/a.ts": CORE})
    result = run("diff", "git:HEAD")
    assert (result.status, "git ignores dist/a.ts" in result.err) == (2, True)


@pytest.fixture
def with_submodule(empty, monkeypatch):
    """The submodule is one commit, which retypes a field, past what HEAD records."""
    save(empty / "origin", {"index.ts": CORE})
    save(empty / "main", user_of("../core/index"))
    git(empty / "main", "submodule", "add", empty / "origin", "core")
    save(empty / "main", {})
    save(empty / "main/core", {"index.ts": RETYPED_CORE})
    monkeypatch.chdir(empty / "main")
    return empty / "main"


@pytest.mark.parametrize("sources", ["api/a.ts", "core/index.ts", "."])
def test_a_submodule_is_read_at_the_recorded_commit(with_submodule, run, sources):
    write_tree(with_submodule, {"ahpgen.yaml": f"sources: {sources}"})
    assert RETYPED in run("diff", "git:HEAD").out


def test_a_submodule_that_is_not_there_is_named(with_submodule, run):
    git(with_submodule, "submodule", "deinit", "--force", "core")
    result = run("diff", "git:HEAD", "git:HEAD")
    assert result.status == 2
    assert "cannot read core at HEAD: the submodule is not checked out" in result.err


def test_a_blobless_clone_fetches_once(empty, run, monkeypatch):
    def files(text):
        names = [f"{number}.{suffix}" for number in range(40) for suffix in ("png", "json")]
        return {f"assets/{name}": f'"{name} {text}"' for name in names} | {"a.ts": text}

    save(empty / "origin", {"ahpgen.yaml": "sources: a.ts", **files(CORE)})
    save(empty / "origin", files(RETYPED_CORE))
    git(empty / "origin", "config", "uploadpack.allowFilter", "true")
    git(empty, "clone", "--filter=blob:none", (empty / "origin").as_uri(), "clone")
    packs = empty / "clone/.git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    assert RETYPED in run("diff", "git:HEAD~", "--config", "clone").out
    assert len(list(packs.glob("*.pack"))) == before + 1
    absent = git(empty / "clone", "rev-list", "--objects", "--missing=print", "HEAD")
    assert absent.count("?") == 40


@pytest.fixture
def broken(empty):
    """A release, and then a break that no version announces."""
    source = "export const PROTOCOL_VERSION = '1.0.0'\n"
    config = {"api/ahpgen.yaml": "sources: types", "api/CHANGELOG.md": LOG}
    save(empty, {**config, "api/types/a.ts": source + CORE})
    save(empty, {"api/types/a.ts": source + RETYPED_CORE})
    return empty


def assert_caught(run, config):
    result = run("diff", "--version-gate", "--config", config)
    assert (result.status, RETYPED in result.out) == (1, True), result


@pytest.mark.parametrize("how", ["staged", "committed", "rewritten", "copied", "twice"])
def test_moving_the_changelog_is_no_release(broken, run, how):
    api, name = broken / "api", "NEWS.md"
    if how == "copied":
        shutil.copy(api / "CHANGELOG.md", api / name)
    else:
        git(api, "mv", "CHANGELOG.md", name)
    if how == "twice":
        save(broken, {})
        git(api, "mv", name, name := "../HISTORY.md")
    if how == "rewritten":
        write_tree(api, {name: LOG + "- Said at length.\n" * 50})
    write_tree(api, {"ahpgen.yaml": f"sources: types\nchangelog: {{file: {name}}}"})
    if how != "staged":
        save(broken, {})
    assert_caught(run, "api")


def test_moving_the_whole_project_is_no_release(broken, run):
    git(broken, "mv", "api", "protocol")
    assert_caught(run, "protocol")
    save(broken, {})
    assert_caught(run, "protocol")


def test_another_package_s_changelog_is_not_ours(empty, run):
    source = "export const PROTOCOL_VERSION = '1.0.0'\n"
    save(empty, {"ahpgen.yaml": "sources: a.ts", "a.ts": source + CORE, "other/CHANGELOG.md": LOG})
    later = {"CHANGELOG.md": LOG, "other/CHANGELOG.md": LOG + "- More.\n"}
    save(empty, {"a.ts": source + RETYPED_CORE, **later})
    assert run("diff").out == "No changes.\n"


def test_another_framing_in_the_config(empty, run):
    source = "export interface Methods {ping: {params: {}}}"
    save(empty, {"ahpgen.yaml": "sources: a.ts", "a.ts": source})
    write_tree(empty, {"ahpgen.yaml": "sources: a.ts\nrpc: {framing: content-length}"})
    result = run("diff", "git:HEAD")
    assert (result.status, "[connection-changed]" in result.out) == (1, True)
