"""The config's `metadata` reaches every manifest, and stays text there."""

import json
import re
import tomllib
from email import message_from_string, policy
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.metadata.spec import get_core_metadata_constructors
from hatchling.plugin.manager import PluginManager

import ahpgen
from ahpgen.targets import TARGETS
from tests.cli.projects import write_tree

AWKWARD = """Naïve 🦊 "q" 'a' \\n ${x} $(Y) @(Z); 100%41 <b>&amp; */ {{ header }}"""
METADATA = {
    "version": "1.4.0-beta.2",
    "description": f"{AWKWARD}\n",
    "license": "MIT OR Apache-2.0",
    "authors": ['Zoë "Z" $A <z@example.com>', "Example Team"],
    "url": "https://example.com/a?b=1&c=%20",
}
PACKAGED = [each for each in TARGETS if each not in ("schema", "docs")]


def generate(folder, metadata, targets):
    config = {"sources": "a.ts", "package": "wire", "targets": targets, "metadata": metadata}
    files = {"a.ts": "export interface A { a: string }"}
    write_tree(folder, {**files, "ahpgen.yaml": json.dumps(config, ensure_ascii=False)})
    return ahpgen.generate(config=folder).out


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("metadata"), METADATA, PACKAGED)


@pytest.mark.parametrize("target", PACKAGED)
def test_one_file_of_each_package_has_it(out, target):
    texts = [path.read_text("utf-8") for path in (out / target).iterdir() if path.is_file()]
    wanted = ("1.4.0", "Naïve", "MIT OR Apache-2.0", "Zoë", "Example Team", "example.com/a")
    assert sum(all(each in text for each in wanted) for text in texts) == 1


@pytest.mark.parametrize("target", sorted({"python", "typeddict"} & set(TARGETS)))
def test_pythons_build_backend_reads_it(out, target):
    project = ProjectMetadata(str(out / target), PluginManager())
    built = get_core_metadata_constructors()["2.4"](project)
    fields = message_from_string(built, policy=policy.default)
    assert (fields["Version"], fields["Summary"]) == (METADATA["version"], AWKWARD)
    assert (fields["License-Expression"], fields["Author"]) == (METADATA["license"], "Example Team")
    assert fields["Author-email"].endswith("<z@example.com>")
    assert fields["Project-URL"] == f"Homepage, {METADATA['url']}"


def test_npm_and_cargo(out):
    npm = json.loads((out / "typescript/package.json").read_bytes())
    cargo = tomllib.loads((out / "rust/Cargo.toml").read_text("utf-8"))["package"]
    assert [npm["author"], *npm["contributors"]] == cargo["authors"] == METADATA["authors"]
    for manifest in (npm, cargo):
        assert (manifest["version"], manifest["description"]) == ("1.4.0-beta.2", AWKWARD)
        assert (manifest["license"], manifest["homepage"]) == (METADATA["license"], METADATA["url"])


def test_msbuild_and_gradle_expand_nothing(out):
    [project] = (out / "csharp").glob("*.csproj")
    properties = {each.tag: each.text for each in ElementTree.parse(project).find("PropertyGroup")}
    assert not re.search("[$@;]", properties["Description"])
    assert unquote(properties["Description"]) == AWKWARD
    assert unquote(properties["PackageProjectUrl"]) == METADATA["url"]
    assert not re.search(r"(?<!\\)\$", (out / "kotlin/build.gradle.kts").read_text("utf-8"))


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"version": 1.4}, "Put it in quotes"),
        ({"version": "latest"}, "`metadata.version` must be a version"),
        ({"license": "Apache 2.0"}, "must be an SPDX expression"),
        ({"licence": "MIT"}, "Did you mean `license`"),
        ({"url": "example.com"}, "must be a URL"),
        ({"authors": ["A", "<a@example.com>"]}, "must be a name"),
        ({"description": "a\x1b"}, "must be printable text"),
    ],
)
def test_what_a_registry_would_refuse_is_an_error(tmp_path, metadata, message):
    with pytest.raises(ahpgen.InputError, match=message) as caught:
        generate(tmp_path, metadata, ["go"])
    assert caught.value.diagnostics[0].span.column > 1
