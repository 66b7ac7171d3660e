import json
import os
import shlex
import shutil
import subprocess

import pytest

from ahpgen import __version__
from tests.cli.projects import AHPGEN, PROJECT, execute, read_tree, write_tree


def test_version(run):
    assert run("--version") == (0, f"ahpgen {__version__}\n", "")


def test_the_config_is_found_from_below(generated, project, run, monkeypatch):
    monkeypatch.chdir(project / "types/log")
    assert run("check").status == 0
    monkeypatch.chdir(project.parent)
    assert run("check", "--config", project / "ahpgen.yaml").status == 0


def test_check_names_all_drift_and_generate_fixes_it(generated, project, run):
    shutil.rmtree(project / "types/extra")
    (generated / "py.typed").unlink()
    with (generated / "log.py").open("a") as file:
        file.write("edited = '\x1b[2J'\n")
    before = read_tree(project)
    status, out, _ = run("check")
    assert (status, read_tree(project)) == (1, before)
    assert "changed: generated/python/demo/log.py\n" in out
    assert "    -edited = '\\u001b[2J'\n" in out
    assert "missing: generated/python/demo/py.typed\n" in out
    assert "stale: generated/python/demo/extra.py\n" in out
    assert out.endswith("Run: ahpgen generate\n")
    assert run("generate").status == 0
    assert not (generated / "extra.py").exists()
    assert run("check").status == 0
    assert "written" not in run("generate").out


def test_the_advised_command_fixes_the_drift(project, run):
    arguments = ["types/log", "--out", "my out", "--numbers", "integer"]
    advice = run("check", *arguments).out.rpartition("Run: ahpgen ")[2]
    assert not (project / "my out").exists()
    assert run(*shlex.split(advice)).status == 0
    assert (project / "my out/python/log/__init__.py").exists()
    assert run("check", *arguments).status == 0


def test_an_error_in_a_source_writes_nothing(generated, project, run):
    write_tree(project, {"types/new.ts": "export interface New { a: Missing }"})
    before = read_tree(project)
    status, _, err = run("generate", "--package", "renamed")
    assert (status, read_tree(project)) == (2, before)
    assert err.startswith("types/new.ts:1:27: error:")


@pytest.mark.parametrize("out", [".", "generated"])
def test_output_inside_the_source_folder_is_not_read_back(project, run, monkeypatch, out):
    files = {"out.ts": "export type ["}
    monkeypatch.setattr("ahpgen.api.generating.render_target", lambda *_: files)
    assert run("generate", ".", "--out", out).status == 0
    assert run("check", ".", "--out", out).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate types", "need --out"),
        ("generate types --out ''", "the path is empty"),
        ("generate --out ahpgen.yaml", "it is not a folder"),
        ("generate --out ahpgen.yaml/below", "cannot write ahpgen.yaml/below: Not a directory"),
        ("generate types --out o --config ahpgen.yaml", "cannot be combined"),
        ("generate --config nowhere.yaml", "cannot read nowhere.yaml"),
        ("generate nowhere.ts --out o", "nowhere.ts does not exist"),
        ("generate --target pyton", "Did you mean `python`?"),
        ("generate --package ../up", "cannot name a package"),
        ("generate --numbers float", "--numbers"),
        ("init", "ahpgen.yaml already exists"),
        ("inspect mesage", "Did you mean `Message`"),
        ("inspect types/message.ts", "--source types/message.ts"),
    ],
)
def test_bad_usage(project, run, arguments, message):
    before = read_tree(project)
    result = run(*shlex.split(arguments))
    assert (result.status, result.out, read_tree(project)) == (2, "", before)
    assert message in result.err


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (RecursionError(), "the input is nested too deeply"),
        (MemoryError(), "out of memory"),
        (PermissionError(13, "Permission denied", "a"), "a: Permission denied"),
        (KeyError("a"), "internal error: KeyError('a')"),
    ],
)
def test_a_crash_is_one_message(project, run, monkeypatch, error, message):
    def crash(*_):
        raise error

    monkeypatch.delenv("AHPGEN_TRACEBACK")
    monkeypatch.setattr("ahpgen.pipeline.load_protocol", crash)
    result = run("generate")
    assert result.status == 2
    assert result.err.startswith(f"ahpgen: error: {message}")


@pytest.mark.parametrize(("command", "status"), [("check", 1), ("inspect", 0)])
def test_a_closed_pipe_keeps_the_status(project, command, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*AHPGEN, command], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_text_that_the_locale_cannot_show_is_escaped(project):
    assert "na\\xefve" in execute(*AHPGEN, "inspect", "Ping", cwd=project, **ASCII_LOCALE)


def test_the_output_is_the_same_everywhere(tmp_path):
    trees = []
    for folder, line_end, variables in [
        ("a", "\n", {"PYTHONHASHSEED": "0"}),
        ("deep/er é", "\r\n", {"PYTHONHASHSEED": "1", "TZ": "Pacific/Kiritimati"}),
        ("c", "\r", {"PYTHONHASHSEED": "2", **ASCII_LOCALE}),
    ]:
        files = {name: text.replace("\n", line_end) for name, text in PROJECT.items()}
        write_tree(tmp_path / folder, dict(reversed(files.items())) if trees else files)
        execute(*AHPGEN, "generate", "--config", f"{folder}/ahpgen.yaml", cwd=tmp_path, **variables)
        trees.append(read_tree(tmp_path / folder / "generated"))
    assert "日本語".encode() in b"".join(filter(None, trees[0].values()))
    assert trees[0] == trees[1] == trees[2]


def test_init_in_an_empty_folder_gives_a_working_example(empty, run):
    assert "ahpgen init" in run("generate").err
    assert run("init").status == run("generate").status == 0
    assert (empty / "generated/python/protocol_types/__init__.py").exists()


@pytest.mark.parametrize(
    "name", ["types/a.ts", pytest.param("a, b: #c.ts", marks=pytest.mark.posix)]
)
def test_init_finds_sources(empty, run, name):
    write_tree(empty, {name: "export interface Mine { a: string }"})
    assert run("init", "--package", "null").out.startswith("wrote ahpgen.yaml")
    assert run("inspect", "Mine").status == 0


@pytest.mark.parametrize("name", ["openapi.yaml", "shop.swagger.json", "shop.schema.json"])
def test_init_finds_a_schema_or_an_api(empty, run, name):
    schemas = '{"Mine": {"properties": {"a": {"type": "string"}}}}'
    document = f'{{"openapi": "3.1.0", "components": {{"schemas": {schemas}}}}}'
    write_tree(empty, {name: document, "data.json": "[]"})
    assert run("init").out.startswith("wrote ahpgen.yaml")
    assert run("inspect", "Mine").status == 0


def test_init_writes_a_config_that_fits_an_api(empty, run):
    document = "openapi: 3.1.0\ninfo: {title: The Pet Shop REST API v2}\npaths: {/pets: {get: {}}}"
    write_tree(empty, {"openapi.yaml": document})
    assert run("init").status == run("generate").status == 0
    config = (empty / "ahpgen.yaml").read_text("utf-8")
    assert "package: pet_shop_api\n" in config
    assert "diff:\n  protect: clients" in config
    assert "operations" in config and "TypeScript" not in config and "numbers" not in config


def test_inspect_lists_and_describes(project, run):
    def words(*arguments):
        return " ".join(run("inspect", *arguments).out.split())

    assert 'Message open union 2 members, by "type"' in words()
    assert 'by "type": "ping" -> Ping "pong" -> Pong any other string' in words("Message")
    assert "tags (string | null)[] token string [sensitive] Used by Message" in words("Pong")
    assert "id nominal integer level? Level" in words("Ping", "--numbers", "integer")
    assert 'Low "low" High "high"' in words("Level", "--source", "types/log")
    assert words("LIMIT").endswith(") 3")


def test_inspect_as_json(project, run):
    whole = json.loads(run("inspect", "--json").out)
    ping = json.loads(run("inspect", "Ping", "--json").out)
    assert whole["types"]["Ping"] == ping
    assert (ping["kind"], ping["file"], ping["line"]) == ("struct", "message.ts", 6)
    assert ping["fields"][2]["type"] == {"kind": "ref", "name": "Level"}
    assert ping["fields"][2]["presence"] == "optional"
    cases = whole["types"]["Message"]["routes"]["object"]["cases"]
    assert [case["then"]["member"]["name"] for case in cases] == ["Ping", "Pong"]
