"""Other people's packages, taken whole with `--skip-unsupported` or in part with `--include`."""

import re
import shlex
import shutil
import sys
from functools import cache

import pytest

import ahpgen
from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.targets import generated_names
from tests.cli.projects import AHPGEN, execute
from tests.support.markdown import code_blocks
from tests.support.real_sources import SCHEMAS, TYPESCRIPT, installed_package, real_source

pytestmark = pytest.mark.interop

HOW_TO = "docs/sdk-to-package.md"


@cache
def short_names(name):
    protocol = ahpgen.load(real_source(name), skip_unsupported=True)
    symbols = generated_names("python", protocol, TargetOptions(package="wire"))
    return [each.name for each in symbols if each.meaning.kind in ("type", "helper")]


def test_every_typescript_source_generates_imports_and_passes_mypy(tmp_path):
    """One interpreter and one mypy for all, since starting them costs more than a small package."""
    packages = tmp_path / "packages"
    for name in TYPESCRIPT:
        out = tmp_path / name
        ahpgen.generate(
            real_source(name), out=out, package=name, targets="python", skip_unsupported=True
        )
        shutil.move(out / "python" / name, packages / name)
    execute(
        sys.executable, "-SB", "-W", "error", "-c", f"import {','.join(TYPESCRIPT)}", cwd=packages
    )
    execute(sys.executable, "-m", "mypy", "--strict", "--cache-dir=/dev/null", ".", cwd=packages)


def test_including_one_type_gives_only_what_it_reaches():
    warnings = []
    protocol = ahpgen.load(real_source("openai"), include="Response", on_warning=warnings.append)
    reached = ["Response"]
    for name in reached:
        used = (it for each in ir.types_in(protocol.types[name]) for it in ir.names_in(each))
        reached += set(used).difference(reached)
    assert (set(protocol.types), warnings) == (set(reached), [])
    assert "ResponseOutputMessage" in reached
    assert "ResponseStreamEvent" not in reached


@pytest.mark.parametrize("name", [*TYPESCRIPT, *SCHEMAS])
def test_at_most_one_short_name_in_a_hundred_is_long(name):
    names = short_names(name)
    assert sum(len(each) > 60 for each in names) * 100 <= len(names)


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("a2a", "AgentCard", "CJdXl9vi|^A2a"),
        ("asyncapi", "KafkaV050Server", "Asyncapi|Json$"),
        ("aws_lambda", "AttributeValueWithM", "MergeOfObject"),
        ("claude_tools", "AskUserQuestionInputQuestionsItem", r"At\d|Inline"),
        ("discord", "APIEmbed", r"AddUndefined|RestV10|[a-z]{4}[2-9]$"),
        ("webhooks", "PackagePublishedPackageVersion", "PackagePackage"),
    ],
)
def test_short_names_of_real_packages(name, wanted, unwanted):
    written = {"RPCSubscribeVoiceSettingsUpdate2"}
    assert wanted in short_names(name)
    assert {each for each in short_names(name) if re.search(unwanted, each)} <= written


def test_the_how_to(tmp_path):
    install, inspect, init, generate = map(shlex.split, code_blocks(HOW_TO, "sh"))
    [shown], [config], [program] = (code_blocks(HOW_TO, it) for it in ("text", "yaml", "python"))
    shutil.copytree(installed_package(install[-1]).parents[1], tmp_path / "node_modules")
    listing = execute(*AHPGEN, *inspect[1:], cwd=tmp_path)
    assert all(line in listing for line in [*shown.splitlines(), "33 types"])
    execute(*AHPGEN, *init[1:], cwd=tmp_path)
    with (tmp_path / "ahpgen.yaml").open("a", encoding="utf-8") as file:
        file.write(config)
    assert "warning" not in execute(*AHPGEN, *generate[1:], cwd=tmp_path)
    assert len(ahpgen.load(config=tmp_path / "ahpgen.yaml").types) == 29
    execute(sys.executable, "-S", "-c", program, cwd=tmp_path / "generated" / "python")
