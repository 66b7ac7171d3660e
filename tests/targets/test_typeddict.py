"""The `typeddict` target, held to the type checkers and to real values."""

import json
import subprocess
import sys
import typing

import pytest

from ahpgen.backend.samples import Samples
from ahpgen.cli import main
from ahpgen.ir import Ref
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import generated_names, render_target
from tests.support import REPO
from tests.support.npm import npm_tool
from tests.support.packages import import_package

SOURCES = {
    "ahp_dicts": [REPO / "types"],
    "awkward_dicts": [REPO / "tests" / "python" / "awkward.ts"],
    "union_dicts": [REPO / "tests" / "mirrors" / "unions.ts"],
    **{
        f"{case.name.replace('-', '_')}_dicts": inputs
        for case in (REPO / "tests" / "cases").iterdir()
        if (inputs := [*case.glob("input.*")])
    },
}
USER_CODE = """
from typing import assert_type

import ahp_dicts as ahp
import discriminator_mapping_dicts as mapped


def payee_of(entry: mapped.Entry) -> str | None:
    if entry["way"] == "out":
        return assert_type(entry, mapped.Payout).get("payee")
    return None


def text_of(envelope: ahp.ActionEnvelope, question: ahp.ChatInputQuestion) -> str:
    if question["kind"] == "integer":
        assert_type(question, ahp.ChatInputNumberQuestion)
    action = envelope["action"]
    if action["type"] == "chat/delta":
        assert_type(action, ahp.ChatDeltaAction)
        return action["content"]
    return ""


icon: ahp.Icon = {"src": "a"}
no_src: ahp.Icon = {}  # type: ignore[typeddict-item]
wrong: ahp.Icon = {"src": 1}  # type: ignore[typeddict-item]
"""


def run(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """A folder with every package, and code that assigns a sample of each type of AHP."""
    folder = tmp_path_factory.mktemp("dicts")
    for package, sources in SOURCES.items():
        protocol, options = load_protocol(sources), TargetOptions(package=package)
        for name, text in render_target("typeddict", protocol, options).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode())
    protocol = load_protocol(SOURCES["ahp_dicts"])
    samples = Samples(protocol)
    values = [
        f"value{index}: ahp.{each.name} = {samples.of(Ref(each.meaning.owner))!r}\n"
        for index, each in enumerate(generated_names("typeddict", protocol, options))
        if each.meaning.kind == "type"
    ]
    assert len(values) > 400
    (folder / "user_code.py").write_text(USER_CODE + "".join(values))
    return folder


def test_mypy_accepts_the_packages_and_narrows_by_tag(packages):
    run([sys.executable, "-m", "mypy", "--strict", "."], packages)


@pytest.mark.interop
def test_pyright_does_too(packages):
    (packages / "pyrightconfig.json").write_text(json.dumps({"typeCheckingMode": "strict"}))
    run([npm_tool("pyright", "pyright"), "--warnings", "--pythonpath", sys.executable], packages)


def test_every_annotation_resolves_at_run_time(packages):
    modules = {name: import_package(packages / name) for name in SOURCES}
    for module in modules.values():
        for each in filter(typing.is_typeddict, vars(module).values()):
            assert (
                typing.get_type_hints(each).keys()
                == each.__required_keys__ | each.__optional_keys__
            )
    delta = modules["ahp_dicts"].ChatDeltaAction
    assert delta.__required_keys__ == {"type", "turnId", "partId", "content"}
    assert delta.__optional_keys__ == {"_meta"}


def test_any_key_stays_as_the_wire_has_it(tmp_path):
    keys = ["from", "a-b", "__x", "str", "Item", "ﬁ", ""]
    types = "".join(
        f"export interface K{n} {{ {json.dumps(key)}: Item; b?: string | null }}"
        for n, key in enumerate(keys)
    )
    (tmp_path / "a.ts").write_text(f"export interface Item {{ id: string }} {types}")
    arguments = ["--out", str(tmp_path), "--package", "key_dicts", "--target", "typeddict"]
    assert main(["generate", str(tmp_path / "a.ts"), *arguments]) == 0
    module = import_package(tmp_path / "typeddict" / "key_dicts")
    for n, key in enumerate(keys):
        assert typing.get_type_hints(getattr(module, f"K{n}")) == {
            key: module.Item,
            "b": str | None,
        }


def test_the_manuals_example_runs(packages):
    page = (REPO / "docs" / "typeddict.md").read_text(encoding="utf-8")
    code = page.split("```python\n")[1].split("```")[0]
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=packages, capture_output=True, check=True
    )
    assert result.stdout.strip() == b"hi"
