"""Questions that every language must answer in the same way."""

import re

import pytest

from ahpgen.cli import main
from ahpgen.diagnostics import InputError
from ahpgen.options import Metadata, ReadOptions, TargetOptions
from ahpgen.targets import TARGETS, generated_names, render_target

LANGUAGES = [name for name in TARGETS if name not in ("schema", "docs")]
KEEP_WIRE_KEYS = ("typescript", "typeddict")
FIXED_WIDTH = ("csharp", "go", "rust", "kotlin", "swift")
COMMENT = re.compile(r'(?s:""".*?"""|/\*\*.*?\*/)|^\s*//.*', re.MULTILINE)
METHODS = """
export interface Params {{ a: string }}
export interface CommandMap {{
  /** {} */ "file/read": {{ params: Params; result: string }};
  "file/ping": {{ params{}: Params }};
}}
"""

every_language = pytest.mark.parametrize("target", LANGUAGES)


def last_word(name):
    return re.split(r"\.|::|#", name)[-1].strip("`")


@every_language
def test_a_new_field_takes_the_name_of_an_old_one_only_where_the_table_shows_it(generate, target):
    before = generate.names(target, "export interface Item { _meta?: string }")
    source = "export interface Item { meta?: number; _meta?: string }"
    after = generate.names(target, source)
    old, new = ("field", "Item", "_meta"), ("field", "Item", "meta")
    if target in KEEP_WIRE_KEYS:
        assert (before[old], after[old], after[new]) == ("Item._meta", "Item._meta", "Item.meta")
    else:
        assert before[old] == after[new] != after[old]
    assert re.search(rf"\b{last_word(after[old])}\b", generate.code(target, source))


@pytest.mark.parametrize("target", sorted({*LANGUAGES} - {*KEEP_WIRE_KEYS}))
def test_a_renamed_field_or_member_has_first_call_on_its_name(generate, target):
    before = generate.names(
        target, 'export interface A { _meta?: string } export enum E { Old = "o" }'
    )
    source = "export interface A { meta?: number; _meta?: string }"
    source += 'export enum E { Old = "n", Was = "o" }'
    reading = ReadOptions(rename={"A._meta": "meta", "E.Was": "Old"})
    assert before.items() <= generate.names(target, source, reading).items()


@every_language
def test_the_name_of_an_inline_type_goes_with_it(generate, target):
    side = "export interface Side { uri: string }"
    inline = f"{side} export interface Edit {{ was?: {{ uri: string }} }}"
    named = f"{side} export interface Edit {{ was?: Side }}"
    assert generate.names(target, inline)["type", "EditWas", ""] == "EditWas"
    assert "EditWas" not in generate.names(target, named).values()
    assert "EditWas" in generate.code(target, inline)
    assert "EditWas" not in generate.code(target, named)


@every_language
@pytest.mark.parametrize(
    ("old", "new"),
    [("_meta?: string", "meta?: string; _meta?: string"), ("was?: { uri: string }", "was?: Side")],
    ids=["moved", "gone"],
)
def test_diff_reports_both_as_code_breaks(tmp_path, target, old, new):
    for name, fields in (("old.ts", old), ("new.ts", new)):
        source = f"export interface Side {{ uri: string }} export interface Edit {{ {fields} }}"
        (tmp_path / name).write_text(source)
    (tmp_path / "ahpgen.yaml").write_text(f"sources: [new.ts]\npackage: demo\ntargets: [{target}]")
    sides = [str(tmp_path / name) for name in ("old.ts", "new.ts")]
    status = main(["diff", *sides, "--config", str(tmp_path / "ahpgen.yaml"), "--fail-on", "code"])
    assert status == (0 if "meta" in old and target in KEEP_WIRE_KEYS else 1)


@every_language
@pytest.mark.parametrize("tag", ["", "/** @bitset */"])
def test_a_member_past_64_bits_is_kept_or_refused_by_name(generate, target, tag):
    source = f"{tag}\nexport enum Size {{ Small = 1, Vast = {2**64} }}"
    if target in FIXED_WIDTH:
        with pytest.raises(
            InputError, match=r"input\.ts:2:\d+: error: .*`Size\.Vast` does not fit"
        ):
            generate.files(target, source)
    else:
        assert str(2**64) in generate.code(target, source)


@every_language
@pytest.mark.parametrize(
    "source",
    [
        r'export enum Odd { A = "\ud800" }',
        r'export interface Odd { a: ["\ud800"] }',
        r'export const Odd = { a: "\ud800" }; export type B = string',
        r'/** @methods */ export interface Odd { "\ud800": { params: string } }',
    ],
)
def test_half_of_a_surrogate_pair_is_kept_or_refused_by_name(generate, target, source):
    if target in ("rust", "swift"):
        with pytest.raises(InputError, match=r"half surrogate pair.*`Odd`"):
            generate.files(target, source)
    elif target != "typeddict" or "methods" not in source:
        assert re.search(r"\\u\{?d800|\\xed\\xa0\\x80", generate.code(target, source))


@pytest.mark.parametrize("target", [name for name in LANGUAGES if name not in ("go", "swift")])
def test_a_manifest_keeps_a_prerelease(generate, target):
    """Go and Swift take a package's version from a git tag."""
    source = 'export const PROTOCOL_VERSION = "1.2.0-beta.1"; export type A = string'
    stated = re.compile(r"""version"?(?::| =|>) ?"?([0-9][^"<]*)""", re.IGNORECASE)

    def version(**options):
        files = generate.files(target, source, **options)
        [manifest] = (
            p for p in files if re.search(r"(pyproject|Cargo)\.toml|package\.json|proj$|^build", p)
        )
        return stated.findall(files[manifest].replace("LangVersion", ""))[0]

    assert version() == "1.2.0-beta.1"
    assert version(metadata=Metadata(version="3.1")) == "3.1.0"


@every_language
def test_a_link_cites_the_name_that_the_language_gave(generate, target):
    source = """
        export enum Kind { SomeValue = "a" }
        export const maxSize = 3;
        /** Cites {@link Kind.SomeValue}, {@link Item.turnId} and {@link maxSize}. */
        export interface Item { turnId: string }
    """
    names = generate.names(target, source)
    [line] = re.findall("Cites .*", generate.code(target, source))
    meanings = [("member", "Kind", '"a"'), ("field", "Item", "turnId"), ("constant", "maxSize", "")]
    if target == "typeddict":
        names[meanings[0]] = '"a"'  # A `Literal` has values, and no members to name.
    assert re.findall("(?:`|<c>)(.+?)(?:`|</c>)", line) == [names[each] for each in meanings]


@pytest.mark.parametrize("target", [name for name in LANGUAGES if name != "typeddict"])
@pytest.mark.parametrize(
    ("source", "role", "method"),
    [
        (METHODS.format("@readonly", ""), "readOnly", "file/read"),
        (METHODS.format("", "?"), "optionalParams", "file/ping"),
    ],
    ids=["read-only", "optional params"],
)
def test_the_facts_of_a_method_reach_the_code(generate, target, source, role, method):
    name = last_word(generate.names(target, source)["helper", "CommandMap", role])

    def listed(text):
        code = generate.code(target, text)
        start = re.search(
            rf"^.*(?:const|val|var|let|static .*|^) ?\b{name}\b *[:={{]", code, re.MULTILINE
        )
        body = re.split(r'\n\n|///|"""', code[start.end() :])[0]
        return re.findall(r'"(file/\w+)"', body)

    assert listed(source) == [method]
    assert listed(METHODS.format("", "")) == []


@every_language
def test_every_name_in_the_table_is_distinct_and_in_the_code(protocol, target):
    options = TargetOptions(package="demo")
    code = COMMENT.sub("", "\n".join(render_target(target, protocol, options).values()))
    symbols = generated_names(target, protocol, options)
    assert len(symbols) > len(protocol.types) * 2
    words = set(re.findall(r"\w+", code))
    assert [s.name for s in symbols if not {*re.findall(r"\w+", last_word(s.name))} <= words] == []
    # Go has one constant for a method that two maps list.
    others = [
        (s.name, s.meaning.kind) for s in symbols if (target, s.meaning.kind) != ("go", "method")
    ]
    assert len(set(others)) == len(others)


@pytest.mark.parametrize("target", ["python", "csharp"])
def test_the_runtime_masks_the_configured_keys(generate, target):
    reading = ReadOptions(sensitive=("apiKey",))
    code = generate.code(target, "export interface A { a: string }", reading)
    assert '"apiKey"' in code
    assert '"token"' not in code
