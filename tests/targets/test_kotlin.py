"""What the Kotlin target decides. `tests/mirrors` compiles and runs what it writes."""

import pytest

from ahpgen.cli import main
from ahpgen.diagnostics import InputError
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target
from ahpgen.targets.kotlin import package_name, syntax


@pytest.fixture
def models(tmp_path):
    def render(text):
        (tmp_path / "input.ts").write_text(text, encoding="utf-8")
        protocol = load_protocol([tmp_path / "input.ts"])
        files = render_target("kotlin", protocol, TargetOptions(package="wire"))
        return files["src/main/kotlin/wire/Models.kt"]

    return render


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a/*b */ /*/", "a/&#42;b &#42;/ /&#42;/"),
        ("@param x, a@b", "&#64;param x, a@b"),
        ("<b> [x] `<b> [x]`", "\\<b> \\[x] `<b> [x]`"),
        ("[site](https://example.com)", "[site](https://example.com)"),
        ("a\u202eb\ud800\rc", "a\ufffdb\ufffd\ufffdc"),
    ],
)
def test_doc_text_stays_text(text, expected):
    assert syntax.kdoc(text) == f"/** {expected} */\n"


def test_strings_hold_no_templates_or_hidden_characters():
    assert syntax.string('${x}"\\\n\ud800é\U000e0001') == r'"\${x}\"\\\n\ud800é\udb40\udc01"'


@pytest.mark.parametrize(
    ("package", "expected"), [("ahp_types", "ahptypes"), ("Kotlin", "kotlintypes")]
)
def test_default_package(package, expected):
    assert package_name(TargetOptions(package=package)) == expected


def _generate(folder, package):
    (folder / "input.ts").write_text("export interface A { a: string }")
    config = folder / "ahpgen.yaml"
    config.write_text(f"sources: input.ts\ntargets: [kotlin]\nkotlin:\n  package: {package}\n")
    return main(["generate", "--config", str(config)])


def test_configured_package(tmp_path):
    assert _generate(tmp_path, "in.example.wire") == 0
    path = tmp_path / "generated/kotlin/src/main/kotlin/in/example/wire/Models.kt"
    assert "\npackage `in`.example.wire\n" in path.read_text()


@pytest.mark.parametrize("package", ["../up", "a..b", "kotlin.wire", "java", "1a", '"a\\n"'])
def test_bad_package_is_refused(tmp_path, package):
    assert _generate(tmp_path, package) == 2
    assert not (tmp_path / "generated").exists()


def test_names_that_clash(models):
    text = models(
        "export interface List { in: string; extraFields: string; a_b: string; aB: string }"
        "export interface Url {} export interface URL {}"
    )
    for expected in ("class ListType(", "class Url(", "class URL_(", "val `in`:", "val aB_:"):
        assert expected in text
    assert 'required("extraFields", extraFields_)' in text
    assert 'required("aB", aB)' in text


def test_a_tag_is_on_the_interface_only_if_every_member_has_it(models):
    shared = models('export type U = { k: "a" } | { k: "b" }')
    assert "sealed interface U : WireValue {\n    val k: String\n" in shared
    assert "override val" not in models('export type U = { k: "a" } | { k: "b" } | string')


@pytest.mark.parametrize(
    ("field", "most"), [("f#: string;", 240), ("\n/** @integer */ f#: number;", 120)]
)
def test_a_struct_is_split_only_past_the_constructor_limit(models, field, most):
    def source(count):
        return f"export interface A {{{''.join(field.replace('#', str(n)) for n in range(count))}}}"

    assert "Part1" not in models(source(most))
    assert "val part2: Part2," in models(source(most + 1))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (f"A = {2**63}", "a value that Kotlin's `Long` cannot hold"),
        (",".join(f"M{n}" for n in range(5001)), "5001 members"),
    ],
    ids=["value", "members"],
)
def test_what_the_jvm_cannot_hold_is_an_error(models, members, message):
    with pytest.raises(InputError, match=rf"input\.ts:1:\d+: error: `E` has {message}"):
        models(f"export enum E {{ {members} }}")
