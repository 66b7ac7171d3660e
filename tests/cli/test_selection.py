"""Choosing and naming types from the command line and the config."""

import json
import shlex

import pytest

from ahpgen.api.settings import resolve_config
from ahpgen.options import TargetOptions
from ahpgen.targets import TARGETS, generated_names
from tests.cli.projects import write_tree
from tests.passes.loading import Loaded
from tests.support.packages import import_package

SDK = """\
export interface Post { "+1": number; signal?: AbortSignal }
export interface Upload { body: Uint8Array }
export interface Batch { uploads: Upload[] }
"""
COMMANDS = [
    ["generate", "my sdk.ts", "--out", "out", "--target", "schema"],
    ["inspect", "--source", "my sdk.ts"],
    ["validate", "Post", "post.json", "--source", "my sdk.ts"],
    ["diff", "my sdk.ts", "my sdk.ts"],
]


@pytest.fixture
def sdk(empty):
    write_tree(empty, {"my sdk.ts": SDK, "post.json": '{"+1": 1}'})
    return empty


@pytest.mark.parametrize("command", COMMANDS, ids=lambda it: it[0])
def test_errors_end_with_the_command_that_works(sdk, run, command):
    failed = run(*command)
    program, *offered = shlex.split(failed.err.splitlines()[-1])
    assert (failed.status, program, offered) == (2, "ahpgen", [*command, "--skip-unsupported"])
    worked = run(*offered)
    assert worked.status == 0
    # `validate` reads only what its type reaches.
    types = "" if command[0] == "validate" else "2 types (Upload, Batch) and "
    assert worked.err.count(f"unsupported: {types}1 optional field (Post.signal)") == 1


@pytest.mark.parametrize("source", ["export type A = { a: bigint }", "export type A = {"])
def test_no_command_is_offered_that_would_fail(empty, run, source):
    write_tree(empty, {"a.ts": source})
    assert "--skip-unsupported" not in run("inspect", "--source", "a.ts").err


def test_inspect_and_validate_say_why(sdk, run):
    flags = ("--source", "my sdk.ts", "--skip-unsupported")
    why = "`Uint8Array` cannot be sent as JSON  (my sdk.ts:2:33)"
    assert run("inspect", "Batch", *flags).out == f"Batch is left out: it needs Upload: {why}\n"
    assert why in run("inspect", *flags).out
    assert "Post.signal is left out: `AbortSignal`" in run("inspect", "Post", *flags).out
    left_out = json.loads(run("inspect", "--json", *flags).out)["left_out"]
    assert [(each["name"], each["field"]) for each in left_out][1:] == [
        ("Batch", None),
        ("Post", "signal"),
    ]
    assert "error: `Batch` is left out" in run("validate", "Batch", "post.json", *flags).err


def test_init_writes_short_names_and_the_selection(sdk, run):
    run("init", "my sdk.ts", "--include", "P*", "--skip-unsupported")
    read = resolve_config(None, None).read
    assert (read.include, read.skip_unsupported) == (("P*",), True)


def test_the_config_renames_and_overrides_with_no_change_on_the_wire(sdk, run):
    config = """\
sources: my sdk.ts
package: renamed_posts
targets: [python]
include: [Post, Upload]
skip_unsupported: true
overrides: {Uint8Array: string}
rename: {Post: Entry, "Post.+1": likes}
"""
    write_tree(sdk, {"ahpgen.yaml": config})
    assert (run("generate").status, run("check").status) == (0, 0)
    wire = import_package(sdk / "generated/python/renamed_posts")
    entry = wire.decode("Post", {"+1": 2, "signal": {}})
    assert (type(entry), entry.likes) == (wire.Entry, 2)
    assert wire.encode(entry) == {"+1": 2, "signal": {}}
    assert wire.decode(wire.Upload, {"body": "aGk="}).body == "aGk="


def test_a_mistake_in_an_override_is_shown_in_the_config(sdk, run):
    write_tree(sdk, {"ahpgen.yaml": "sources: my sdk.ts\noverrides:\n  Upload.body: strng[]\n"})
    assert "ahpgen.yaml:3:" in run("inspect", "--include", "Upload").err.splitlines()[0]


@pytest.mark.parametrize("target", [each for each in TARGETS if each not in ("docs", "schema")])
def test_pinned_names_keep_their_meaning_in_every_language(tmp_path, target):
    def meanings(source, **options):
        protocol = Loaded(tmp_path, source, **options).protocol
        symbols = generated_names(target, protocol, TargetOptions(package="wire"))
        return {(each.name, each.meaning) for each in symbols}

    old = meanings('export type Edit = { _meta?: 1; was: { a: 1 }; mode: "a-b" | "c" }')
    new = 'export type Edit = { meta?: 2; _meta?: 1; was: Side; mode: "A_B" | "a-b" | "c" }'
    new += "; export type Side = { a: 1 }"
    pins = {"Edit._meta": "meta", "Side": "EditWas", "EditMode.a-b": "a_b"}
    assert not old <= meanings(new)
    assert old <= meanings(new, rename=pins)


def test_diff_finds_no_code_break_once_a_name_is_pinned(empty, run):
    old = "export type Edit = { _meta?: string; was: { a: 1 } }"
    new = "export type Edit = { meta?: 1; _meta?: string; was: { a: 1 } }; export type EditWas = 1"
    write_tree(empty, {"old.ts": old, "new.ts": new, "ahpgen.yaml": "sources: new.ts\n"})
    assert run("diff", "old.ts", "--fail-on", "code").status == 1
    pins = "rename: {Edit._meta: meta, EditWasInline: EditWas, EditWas: One}"
    write_tree(empty, {"ahpgen.yaml": f"sources: new.ts\n{pins}\n"})
    result = run("diff", "old.ts", "--fail-on", "code")
    assert (result.status, result.err) == (0, ""), result.out
