"""The Rust target's decisions that need no compiler. `tests/mirrors` compiles and runs it."""

import re
import tomllib
from dataclasses import replace

import pytest

from ahpgen.diagnostics import InputError
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.rust import render
from ahpgen.targets.rust.names import RUST, module_name, type_name
from ahpgen.targets.rust.syntax import doc_comment, literal


@pytest.fixture
def protocol_of(tmp_path):
    def load(source):
        (tmp_path / "input.ts").write_text(source, encoding="utf-8")
        return load_protocol([tmp_path / "input.ts"])

    return load


@pytest.fixture
def models(protocol_of):
    return lambda source: render(protocol_of(source), TargetOptions(package="p"))["src/models.rs"]


def test_names_are_idiomatic_and_distinct():
    assert [type_name(each) for each in ("URI", "Option", "3d", "名前")] == [
        "Uri",
        "OptionType",
        "Type3d",
        "Type名前",
    ]
    keys = ["type", "self", "extra", "toolID", "tool_id", "3d"]
    assert RUST.fields.each(keys) == [
        "r#type",
        "self_",
        "extra_",
        "tool_id_",
        "tool_id",
        "field_3d",
    ]
    assert RUST.members.each(["Self", "in-progress"]) == ["SelfValue", "InProgress"]
    assert [module_name(each) for each in ("", "serde", "a/b-c")] == [
        "models",
        "serde_types",
        "a_b_c",
    ]


def test_a_string_literal_escapes_what_the_compiler_rejects():
    assert literal('"\\\n\u202eé') == r'"\"\\\n\u{202e}é"'


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("```\nrun();\n```", ["```text", "run();", "```"]),
        ("~~~rust\n```\nopen", ["````text", "```", "open", "````"]),
        ("a\n\n    run();", ["a", "", "run();"]),
        ("- a\nb\n  - c", ["- a", "  b", "  - c"]),
        ("- ```\n  run();", [r"\-", "```text", "run();", "```"]),
        ("<b> [a] `<b> [a]`", [r"\<b> \[a\] `<b> [a]`"]),
        ("https://a.test. [b](https://b.test)", ["<https://a.test>. [b](https://b.test)"]),
        ("a\rb\u202e", [r"a\\rb\\u{202e}"]),
    ],
)
def test_comments_stay_text_for_rustdoc(text, lines):
    assert doc_comment(text).splitlines() == [f"/// {line}".rstrip() for line in lines]


def test_only_a_cycle_is_boxed(models):
    code = models("export interface A { a?: A; all: A[]; b: B }\nexport interface B {}")
    for field in ("a: Option<Box<A>>", "all: Vec<A>", "b: B"):
        assert f"    pub {field},\n" in code


def test_a_tag_is_neither_a_field_nor_an_argument(models):
    code = models('export interface A { kind: "a"; id: string }')
    assert 'tag "kind" = "a";' in code
    assert "kind:" not in code


def test_a_key_that_rust_cannot_spell_is_an_error_at_its_place(models):
    with pytest.raises(InputError, match=r"input.ts:2:\d+: error: .*surrogate"):
        models('export interface A {\n  "\\ud800": string }')


@pytest.mark.parametrize(
    ("version", "expected"),
    [(None, "0.0.0"), ("1.2", "1.2.0"), ("2026-07-28", "2026.7.28"), ('draft"', "0.0.0")],
)
def test_the_manifest_has_a_version_that_cargo_takes(protocol_of, version, expected):
    protocol = replace(protocol_of("export type A = string"), version=version)
    manifest = tomllib.loads(render(protocol, TargetOptions(package="my_types"))["Cargo.toml"])
    assert manifest["package"] == {"name": "my-types", "version": expected, "edition": "2021"}


def test_no_feature_is_on_by_default(protocol_of):
    files = render(protocol_of("export type A = string"), TargetOptions(package="p"))
    assert tomllib.loads(files["Cargo.toml"])["features"]["default"] == []


def test_rustdoc_shows_what_is_on_the_wire(models):
    code = models(
        'export interface A { kind: "a"; /** Whose. */ userId: string; name: string }\n'
        'export interface B { kind: "b" }\n'
        'export type U = A | B\nexport enum E { One = "`1" }'
    )
    assert '/// Tag: `"kind": "a"`\n#[derive' in code
    assert '    /// Whose.\n    ///\n    /// Wire key: `"userId"`\n    pub user_id' in code
    assert '`"name"`' not in code
    assert '    /// Tag: `"kind": "b"`\n    B(B),' in code
    assert '    /// Wire value: ``"`1"``\n    One,' in code


def test_a_union_converts_from_each_member_that_is_a_type_of_its_own(models):
    code = models(
        "export interface A { u: U }\n"
        "/** @integer */ export type Id = number\n"
        "export type U = A | string | Id[] | boolean[]"
    )
    held = re.findall("From<(.*)> for U ", code)
    assert sorted(held) == ["&str", "A", "String", "Vec<Id>", "Vec<bool>"]


def test_a_bitset_prints_its_flags(models):
    code = models("export enum Bits { A = 1 << 0 }")
    assert '("A", Self::A),' in code
    assert "Debug," not in code
