"""The manual's links lead somewhere, and its examples work.

Pages on the client, a target or another protocol have their programs run beside those tests.
"""

import re
import shlex
import sys
from urllib.parse import unquote

import pytest

from ahpgen.config import load_config
from tests.cli.projects import AHPGEN, execute, write_tree
from tests.support import REPO
from tests.support.markdown import code_blocks, parse

DOCS = sorted(path.relative_to(REPO).as_posix() for path in (REPO / "docs").rglob("*.md"))
PAGES = ["README.md", "CHANGELOG.md", "client/README.md", "examples/view_contract/README.md", *DOCS]


def sections(page):
    return parse((REPO / page).read_text(encoding="utf-8"))


def local_links(page):
    addresses = (address for each in sections(page) for _, address in each.links)
    return [unquote(address) for address in addresses if not re.match("https?://", address)]


def run_ahpgen(command, cwd, status=0):
    return execute(*AHPGEN, *shlex.split(command)[1:], cwd=cwd, status=status)


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for address in local_links(page):
        name, _, anchor = address.partition("#")
        target = (REPO / page).parent / name if name else REPO / page
        assert target.exists(), address
        assert not anchor or anchor in [each.anchor for each in sections(target)], address


def test_the_readme_lists_every_page():
    assert set(DOCS) <= set(local_links("README.md"))


def test_the_readme_example(tmp_path):
    [source], program = code_blocks("README.md", "yaml"), code_blocks("README.md", "python")[0]
    [command] = re.findall("ahpgen generate [^#]+", code_blocks("README.md", "sh")[0])
    write_tree(tmp_path, {"chat.yaml": source})
    run_ahpgen(command, tmp_path)
    execute(sys.executable, "-S", "-c", program, cwd=tmp_path / "out" / "python")


@pytest.mark.parametrize(
    "page", ["docs/config.md", "docs/json-schema.md", "docs/schema-bundles.md", "docs/diff.md"]
)
def test_config_examples_load(page, tmp_path):
    configs = [
        text for text in code_blocks(page, "yaml") if not text.startswith(("- uses:", "openapi:"))
    ]
    assert configs
    write_tree(tmp_path, {"types/a.ts": "", "schema/a.json": ""})
    for text in configs:
        write_tree(
            tmp_path, {"ahpgen.yaml": text if "sources:" in text else f"sources: types\n{text}"}
        )
        assert load_config(tmp_path / "ahpgen.yaml").sources


def test_the_config_mistake(tmp_path):
    [shown] = code_blocks("docs/config.md", "console")
    command, _, printed = shown.removeprefix("$ ").partition("\n")
    write_tree(
        tmp_path, {"ahpgen.yaml": "version: 1\nsources: types\nout: out\npakage: my_protocol"}
    )
    assert run_ahpgen(command, tmp_path, status=2) == printed


def run_block(page, number, cwd):
    for command in code_blocks(page, "sh")[number].splitlines():
        run_ahpgen(command, cwd)


def test_the_first_steps_after_installing(tmp_path):
    run_block("docs/install.md", 1, tmp_path)
    assert (tmp_path / "generated/python/pyproject.toml").exists()


def test_the_drift_gate_example(tmp_path):
    run_block("docs/drift-gate.md", 0, tmp_path)
    source = tmp_path / "types/protocol.ts"
    text = source.read_text("utf-8")
    write_tree(tmp_path, {source: text.replace("note?: string", "note: string")})
    assert "changed: generated/" in run_ahpgen("ahpgen check", tmp_path, status=1)


def test_the_bundle_example(tmp_path):
    run_ahpgen("ahpgen init", tmp_path)
    run_block("docs/schema-bundles.md", 0, tmp_path)
    [program] = code_blocks("docs/schema-bundles.md", "python")
    execute(sys.executable, "-c", program, cwd=tmp_path)


def test_ahpgens_columns_of_the_comparison(tmp_path):
    changes = [
        '"new":1',
        '"speed":"drone"',
        '"payment":{"type":"coin"}',
        '"payment":{"type":"card"}',
        '"count":"2"',
        '"count":0',
        '"sku":"\\u0661"',
        '"placedAt":"2026-01-01T00:00:00.123456789+00:00"',
        '"amount":0.1234567890123456789',
    ]
    program = """
import sys
from order import DecodeError, Order, dumps, loads
for change in sys.argv[1:]:
    valid = ['"sku":"1"', '"payment":{"type":"card","last4":"1"}']
    text = "{" + ",".join([*(it for it in valid if it[:5] != change[:5]), change]) + "}"
    for strict in (False, True):
        try:
            print("Kept" if change in dumps(loads(Order, text, strict=strict)) else "Changed")
        except DecodeError:
            print("Refused")
"""
    write_tree(tmp_path, {"order.yaml": code_blocks("docs/comparison.md", "yaml")[0]})
    run_ahpgen("ahpgen generate order.yaml --out out --target python", tmp_path)
    printed = execute(sys.executable, "-c", program, *changes, cwd=tmp_path / "out/python")
    page = (REPO / "docs/comparison.md").read_text("utf-8").replace("Accepted", "Kept")
    cells = re.findall(r"^\|[^|]+\| (Kept|Refused) \| (Kept|Refused) \|", page, re.MULTILINE)
    assert printed.split() == [cell for row in cells for cell in row]


def test_the_validate_examples(tmp_path):
    [schema] = code_blocks("docs/validate.md", "yaml")
    orders, _ = code_blocks("docs/validate.md", "json")
    write_tree(tmp_path, {"order.yaml": schema, "orders.jsonl": orders})
    for shown in code_blocks("docs/validate.md", "console")[:2]:
        command, _, printed = shown.removeprefix("$ ").partition("\n")
        assert run_ahpgen(command, tmp_path, status=1) == printed


def test_the_openapi_example(tmp_path):
    blocks = (code_blocks("docs/openapi.md", kind) for kind in ("yaml", "sh", "python"))
    [source], [command], [program] = blocks
    changed = source.replace("in: query,", "in: query, required: true,")
    write_tree(tmp_path, {"zoo.yaml": source, "next.yaml": changed})
    run_ahpgen(command, tmp_path)
    execute(sys.executable, "-S", "-c", program, cwd=tmp_path / "generated" / "python")
    assert "old clients" in run_ahpgen("ahpgen diff zoo.yaml next.yaml", tmp_path, status=1)
    assert "GET /animals" in run_ahpgen("ahpgen inspect --source zoo.yaml", tmp_path)


def test_the_diff_example(tmp_path):
    source = code_blocks("docs/diff.md", "yaml")[0]
    changed = source.replace("in: query,", "in: query, required: true,")
    write_tree(tmp_path, {"old.yaml": source, "new.yaml": changed})
    [shown] = code_blocks("docs/diff.md", "console")
    command, _, printed = shown.removeprefix("$ ").partition("\n")
    assert run_ahpgen(command, tmp_path, status=1) == printed


def test_setting_up_the_gates(tmp_path):
    def run_all(commands):
        for command in commands.splitlines():
            run_ahpgen(command, tmp_path)

    def edit(name, old, new):
        write_tree(tmp_path, {name: (tmp_path / name).read_text("utf-8").replace(old, new)})

    first_release, gates, draft, second_release = code_blocks("docs/gates.md", "sh")
    [version], [shown] = (code_blocks("docs/gates.md", kind) for kind in ("ts", "console"))
    run_ahpgen("ahpgen init", tmp_path)
    edit("types/protocol.ts", "Ping | Pong;\n", f"Ping | Pong;\n{version}")
    run_all(first_release)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        execute(*git, *arguments, cwd=tmp_path)

    edit("types/protocol.ts", "note?: string", "note: string")
    command, _, printed = shown.removeprefix("$ ").partition("\n")
    assert run_ahpgen(command, tmp_path, status=1) == printed
    edit("types/protocol.ts", "1.0.0", "2.0.0")
    edit("CHANGELOG.md", "## [1.0.0]", "## [2.0.0] - Unreleased\n\n## [1.0.0]")
    run_all(draft + gates + second_release)
    assert "`Pong.note` is now required" in (tmp_path / "CHANGELOG.md").read_text("utf-8")


def test_the_reducer_example():
    program, models = (
        code_blocks("docs/reducers.md", "python")[0],
        str(REPO / "generated" / "python"),
    )
    execute(sys.executable, "-c", program, cwd=REPO / "client", PYTHONPATH=models)
