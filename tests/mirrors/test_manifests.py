"""Each ecosystem's own tool packs a manifest with `metadata`, and finds the same text in it."""

import json
import tarfile
import tomllib
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from tests.mirrors.languages import csharp, rust
from tests.mirrors.toolchains import run
from tests.targets.test_metadata import AWKWARD, METADATA, generate

pytestmark = pytest.mark.mirrors

VERSION, LICENSE, URL = (METADATA[key] for key in ("version", "license", "url"))


def test_cargo_packs_the_rust_crate(tmp_path):
    rust.install()
    crate = generate(tmp_path, METADATA, ["rust"]) / "rust"
    rust.use_local_crates(tmp_path)
    rust.cargo(crate, "package", "--no-verify")
    name = f"wire-types-{VERSION}"
    with tarfile.open(crate / f"target/package/{name}.crate") as archive:
        packed = tomllib.load(archive.extractfile(f"{name}/Cargo.toml"))["package"]
    found = [packed[key] for key in ("description", "license", "homepage", "authors")]
    assert found == [AWKWARD, LICENSE, URL, METADATA["authors"]]


def test_npm_packs_the_typescript_package(tmp_path):
    package = generate(tmp_path, METADATA, ["typescript"]) / "typescript"
    run("npm", "pack", "--ignore-scripts", "--offline", cwd=package)
    with tarfile.open(package / f"wire-{VERSION}.tgz") as archive:
        packed = json.load(archive.extractfile("package/package.json"))
    assert [packed[key] for key in ("description", "license", "homepage")] == [
        AWKWARD,
        LICENSE,
        URL,
    ]


def test_dotnet_packs_the_csharp_project(tmp_path):
    csharp.install()
    project = generate(tmp_path, METADATA, ["csharp"]) / "csharp"
    assert csharp.dotnet(project, "build", "-getProperty:PackageProjectUrl") == f"{URL}\n"
    csharp.dotnet(project, "pack")
    with zipfile.ZipFile(project / f"bin/Release/WireTypes.{VERSION}.nupkg") as archive:
        packed = ElementTree.fromstring(archive.read("WireTypes.nuspec"))
    keys = "description", "license", "projectUrl", "authors"
    found = [packed.findtext(f".//{{*}}{key}") for key in keys]
    # NuGet writes any URL in its display form.
    assert found == [AWKWARD, LICENSE, unquote(URL), 'Zoë "Z" $A, Example Team']
