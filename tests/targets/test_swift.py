"""What can be checked of the Swift target without a compiler."""

import re

import pytest

from ahpgen.diagnostics import InputError
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target
from ahpgen.targets.swift.names import RESERVED_TYPES
from ahpgen.targets.swift.syntax import doc_comment, string


@pytest.fixture
def render(tmp_path):
    def render(sources, package="demo"):
        for name, text in sources.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return render_target("swift", load_protocol([tmp_path]), TargetOptions(package=package))

    return render


def test_every_type_that_the_runtime_names_is_reserved(render):
    files = render({"a.ts": "export type A = string"})
    runtime = "".join(text for path, text in files.items() if "/Runtime/" in path)
    code = re.sub(r'//.*|"(?:\\.|[^"\\])*"', "", runtime)
    local = {"T", "Key", "Value", "Wrapped", "Params", "Response", "Choice", "Outcome"}
    local |= {"Inner", "Keyed", "Place", "Unkeyed"}
    assert set(re.findall(r"(?<![\w.])[A-Z]\w*", code)) - RESERVED_TYPES == local


def test_a_type_does_not_hide_a_standard_one_or_take_a_declared_name(render):
    source = "export interface Error { a: ErrorValue }\nexport interface ErrorValue {}"
    text = render({"a.ts": source})["Sources/Demo/Models.swift"]
    assert re.findall(r"public struct (\w+)", text) == ["ErrorValue_", "ErrorValue"]


def test_file_names_differ_across_the_whole_module(render):
    folders = ["tables", "jsonValue", "main", "a-b", "a_b"]
    files = render(
        {f"{name}/a.ts": f"export interface T{i} {{}}" for i, name in enumerate(folders)}
    )
    stems = [path.rpartition("/")[2].casefold() for path in files]
    assert len(set(stems)) == len(stems)
    assert "main.swift" not in stems
    assert all(f"public struct T{i}:" in "".join(files.values()) for i in range(len(folders)))


def test_the_module_is_not_named_like_one_that_it_imports(render):
    files = render({"a.ts": "export type A = string"}, package="foundation")
    assert '.target(name: "FoundationTypes")' in files["Package.swift"]


def test_text_stays_text():
    assert string('\\(x)"\r\u202e') == r'"\\(x)\"\u{d}\u{202e}"'
    assert doc_comment("a\rb\u2028<i> `<i>`\n@Metadata\0") == (
        "/// a\n/// b\n/// \\<i> `<i>`\n/// \\@Metadata\\u{0}\n"
    )


def test_a_key_that_swift_cannot_hold_is_an_error_at_its_type(render):
    with pytest.raises(InputError, match=r"a\.ts:2:.*half surrogate pair"):
        render({"a.ts": '\nexport interface A { "\\ud800": string }'})
