"""Each config and snippet in docs/other-protocols.md, run on the real source."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from ahpgen.cli import main
from tests.support import REPO
from tests.support.markdown import Site, parse
from tests.support.npm import npm_package

PAGE = parse((REPO / "docs" / "other-protocols.md").read_text(encoding="utf-8"))
SECTIONS = {section.title: section for section in PAGE if "yaml" in dict(section.fences)}
NPM_INSTALL = re.compile(r"npm install ((\S+)@\S+)")
CHECKS = (
    ["mypy", "--strict", "."],
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["black", "--check", "--fast", "."],
)
PROTOCOLS = [
    pytest.param(title, marks=[pytest.mark.interop] if NPM_INSTALL.search(section.text) else [])
    for title, section in SECTIONS.items()
]


@pytest.fixture(scope="module", params=PROTOCOLS)
def project(request, tmp_path_factory):
    """The folder that a reader of one section ends up with, and that section's snippet."""
    section, folder = SECTIONS[request.param], tmp_path_factory.mktemp("protocol")
    if install := NPM_INSTALL.search(section.text):
        shutil.copytree(npm_package(install[1]), folder / "node_modules" / install[2])
    else:
        shutil.copy(request.getfixturevalue("shared") / "mcp" / "schema.json", folder)
    blocks = dict(section.fences)
    (folder / "ahpgen.yaml").write_text(blocks["yaml"], encoding="utf-8")
    printed = python("-m", "ahpgen", "generate", cwd=folder).stderr
    assert re.findall("warning: .*", printed) == blocks.get("text", "").splitlines()
    return folder, blocks["python"]


def python(*arguments, cwd):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_the_page_shows_five_short_configs():
    assert len(SECTIONS) == 5
    assert all(dict(each.fences)["yaml"].count("\n") <= 4 for each in SECTIONS.values())


def test_the_snippet_runs(project):
    folder, snippet = project
    python("-W", "error", "-c", snippet, cwd=folder / "generated" / "python")


@pytest.mark.interop
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: " ".join(check[:2]))
def test_the_package_passes(project, check):
    python("-m", *check, cwd=project[0] / "generated" / "python")


def test_the_schema_is_valid(project):
    bundles = list((project[0] / "generated" / "schema").glob("*.schema.json"))
    assert bundles
    for bundle in bundles:
        Draft202012Validator.check_schema(json.loads(bundle.read_bytes()))


def test_the_reference_is_sound(project):
    pages = (project[0] / "generated" / "docs").glob("*.md")
    site = Site(files={page.name: page.read_text(encoding="utf-8") for page in pages})
    assert len(list(site.links())) > 300
    assert site.broken_links() == []
    assert site.foreign_markup() == []
    assert max(map(len, site.files.values())) < 400_000


def test_validate_accepts_mcps_own_examples(shared, capsys):
    source = str(shared / "mcp" / "schema.json")
    for name in ("CallToolRequest", "CallToolResult", "Tool"):
        files = [str(file) for file in (shared / "mcp" / "examples" / name).iterdir()]
        assert main(["validate", name, *files, "--source", source]) == 0
        assert main(["validate", "Resource", *files, "--source", source]) == 1
    assert 'missing required key "uri"' in capsys.readouterr().out
