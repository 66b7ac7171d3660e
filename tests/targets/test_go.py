"""The Go mirror's names and text, and, with a compiler, what the shared corpus cannot reach."""

import random
import shutil

import pytest

from ahpgen.diagnostics import InputError
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target
from ahpgen.targets.go.comments import comment
from ahpgen.targets.go.names import exported, package_name
from ahpgen.targets.go.syntax import empty_function
from tests.mirrors.corpus import Suite
from tests.mirrors.harness import write_mirror
from tests.mirrors.languages import go


def render(tmp_path, sources, **settings):
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    options = TargetOptions(package="my_wire", settings=settings)
    return render_target("go", load_protocol([tmp_path]), options)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("turnId", "TurnID"),
        ("resourceUris", "ResourceURIs"),
        ("MAX_SIZE", "MaxSize"),
        ("3d", "X3d"),
        ("名前", "X名前"),
    ],
)
def test_names_are_exported(source, name):
    assert exported(source) == name


def test_package_can_be_imported():
    assert [package_name(each) for each in ("my_wire", "main", "Func")] == [
        "mywire",
        "maintypes",
        "functypes",
    ]


def test_module_path(tmp_path):
    sources = {"a.ts": "export interface A {}"}
    assert "\nmodule generated/mywire\n" in render(tmp_path, sources)["go.mod"]
    assert "\nmodule a.test/b\n" in render(tmp_path, sources, module="a.test/b")["go.mod"]


def test_folder_names_keep_no_file_from_the_build(tmp_path):
    folders = ("on_linux", "_own", "wire", "aux")
    sources = {f"{name}/a.ts": f"export interface A{n} {{}}" for n, name in enumerate(folders)}
    files = render(tmp_path, sources)
    assert {"on-linux.go", "own.go", "wire-types.go", "aux-types.go"} <= files.keys()


def test_a_union_lists_its_members(tmp_path):
    source = "export interface A {} \n/** Either. */ export type U = A | string"
    listed = "// Value holds one of:\n//\n//   - [*A]\n//   - [UString]\ntype U struct"
    assert f"// Either.\n//\n{listed}" in render(tmp_path, {"a.ts": source})["types.go"]


def test_a_field_may_hold_a_map_with_template_keys(tmp_path):
    source = "export interface A { headers: { [key: `x-${string}`]: number } }"
    assert "\tHeaders map[string]" in render(tmp_path, {"a.ts": source})["types.go"]


def test_enum_past_64_bits_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"Size\.Vast"):
        render(tmp_path, {"a.ts": "export enum Size { Vast = 18446744073709551616 }"})


@pytest.mark.mirrors
def test_behaviour(tmp_path):
    go.install()
    suite = Suite("behaviour", load_protocol([go.DRIVERS / "go_behaviour.ts"]))
    go.assert_formatted(write_mirror("go", suite, tmp_path))
    shutil.copy(go.DRIVERS / "go_behaviour_test.go", tmp_path)
    go.go("test", "-vet=all", "-timeout=2m", cwd=tmp_path)


@pytest.mark.mirrors
def test_gofmt_leaves_any_comment_and_marker_alone(tmp_path):
    go.install()
    pieces = [
        *["\n"] * 6,
        *["\n\n"] * 4,
        *(
            " ",
            "    ",
            "\t",
            "\r",
            "\0",
            "\ufeff",
            "\u00a0",
            "\u2028",
            "- ",
            "* ",
            "• ",
            "1. ",
            "2) ",
        ),
        *("# ", "#", "\n```\n", "\n```ts\n", "`", "'", "Word", "Two Words", "é", "word.", "{", "}"),
        *("\\", ":", "[a]", "[a]: https://example.com", "+build x", "go:build x", "*/", "//", "+"),
        *("\n- ", "\n-\n", "\n1234567890. ", "\n-|-\n", "|", "~~~"),
    ]
    chance = random.Random(1)
    texts = ("".join(chance.choices(pieces, k=chance.randint(1, 24))) for _ in range(5000))
    parts = [f"{comment(text)}type T{index} int\n" for index, text in enumerate(texts)]
    for letter in "Aé":
        parts += [empty_function(f"func (*{letter * n}) is()") + "\n" for n in range(30, 110)]
    (tmp_path / "a.go").write_bytes("\n".join(["package a\n", *parts]).encode())
    go.assert_formatted(tmp_path)
