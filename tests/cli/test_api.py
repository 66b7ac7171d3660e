"""`import ahpgen`: the functions behind the commands, and targets from other packages."""

import json
import sys
from pathlib import Path

import pytest

import ahpgen
from ahpgen import ir
from tests.cli.projects import AHPGEN, commit, execute, write_tree
from tests.support.markdown import code_blocks

PAIR = {
    "old.ts": "export interface Note { text: string }",
    "new.ts": "export interface Note { text: string; 日本: string }",
}
TWICE_LEFT_OUT = """\
export interface A { a: string }
export interface One { data: string; close(): void }
export interface Two { data: string; close(): void }
"""
PLUGIN = """
def render(protocol, options):
    if options.settings.get("fail"):
        raise KeyError("oops")
    return options.settings.get("give", {"names.txt": " ".join(protocol.types) + "\\n"})
"""


@pytest.fixture
def silent(capfd):
    yield
    assert capfd.readouterr() == ("", "")


def test_importing_the_package_imports_nothing_else(empty):
    program = "import sys, typing, importlib; before = set(sys.modules); import ahpgen;"
    program += "print(*set(sys.modules) - before)"
    assert execute(sys.executable, "-c", program, cwd=empty).split() == ["ahpgen"]
    assert all(getattr(ahpgen, name).__name__ == name for name in ahpgen.__all__)
    assert set(ahpgen.__all__) <= set(dir(ahpgen))


@pytest.mark.parametrize("sources", ["types/log", Path("types/log"), ["types/log/level.ts"]])
def test_load_takes_a_path_or_several(project, silent, sources):
    assert list(ahpgen.load(sources).types) == ["Level"]


def test_load_reads_the_config_and_arguments_override_it(project, silent):
    protocol = ahpgen.load(numbers="integer", exclude="Note")
    assert protocol.types["Ping"].find("id").type is ir.Primitive.NOMINAL_INTEGER
    assert "Note" not in protocol.types
    assert "Note" in ahpgen.load(config=project).types


def test_generate_and_check_say_what_they_did(project, silent):
    module = project / "generated/python/demo/extra.py"
    assert not ahpgen.check()
    assert module in ahpgen.generate().written
    assert ahpgen.check().ok
    assert ahpgen.generate().written == ()
    (project / "types/extra/note.ts").unlink()
    assert ("stale", module) in [(each.drift, each.path) for each in ahpgen.check().changes]
    assert module in ahpgen.generate().removed


def test_diff_takes_sources_protocols_and_commits(project, silent):
    write_tree(project, PAIR)
    for sides in (PAIR, map(ahpgen.load, PAIR), (["old.ts"], ahpgen.load("new.ts"))):
        result = ahpgen.diff(*sides)
        assert not result
        assert [each.rule.id for each in result.findings] == ["required-field-added"]
    assert ahpgen.diff(*PAIR, fail_on="never").ok
    assert json.loads(result.report("json"))["findings"]
    execute("git", "init", cwd=project)
    execute("git", "add", ".", cwd=project)
    commit(project)
    assert ahpgen.diff("git:HEAD").findings == ()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ahpgen.load([]), "the list of sources is empty"),
        (lambda: ahpgen.load(""), "the path is empty"),
        (lambda: ahpgen.load("gone.ts"), "gone.ts does not exist"),
        (lambda: ahpgen.load(numbers="float"), "`numbers` must be"),
        (lambda: ahpgen.generate("types"), "pass `out`"),
        (lambda: ahpgen.generate(targets=[]), "the list of targets is empty"),
        (lambda: ahpgen.diff("types", "types", fail_on="all"), "`fail_on` must be"),
    ],
)
def test_bad_input_is_an_input_error(project, silent, call, message):
    with pytest.raises(ahpgen.InputError, match=message):
        call()


def test_a_misspelt_argument_is_a_type_error(project):
    with pytest.raises(TypeError, match="exclud'"):
        ahpgen.generate(exclud="Note")


def test_warnings_of_one_kind_are_one(empty, run):
    write_tree(empty, {"a.ts": TWICE_LEFT_OUT})
    warnings = []
    ahpgen.load("a.ts", on_warning=warnings.append)
    assert [(each.span.line, len(each.similar)) for each in warnings] == [(2, 1)]
    folded = run("inspect", "--source=a.ts").err
    assert (folded.count("warning:"), "(the first of 2 like it)" in folded) == (1, True)
    unfolded = run("inspect", "--source=a.ts", "--all-warnings").err
    assert (unfolded.count("warning:"), "the first of" in unfolded) == (2, False)


@pytest.mark.parametrize("format_", ["json", "markdown", "github"])
def test_reports_are_utf8_on_any_console(empty, format_):
    write_tree(empty, PAIR)
    command = (*AHPGEN, "diff", *PAIR, "--format", format_)
    report = execute(*command, cwd=empty, status=1, PYTHONIOENCODING="cp1252")
    assert "日本" in (str(json.loads(report)) if format_ == "json" else report)


@pytest.mark.parametrize(
    ("line", "secrets"),
    [("", ["token"]), ("sensitive: []", []), ("sensitive: tags", ["tags", "token"])],
)
def test_the_config_says_which_keys_are_secret(project, line, secrets):
    write_tree(project, {"ahpgen.yaml": f"sources: types\n{line}"})
    assert [each.name for each in ahpgen.load().types["Pong"].fields if each.sensitive] == secrets


@pytest.fixture
def install(project, monkeypatch):
    def add(distribution, entry):
        folder = f"site/{distribution}-1.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1\n"
        files = {
            f"{folder}/METADATA": metadata,
            f"{folder}/entry_points.txt": f"[ahpgen.targets]\n{entry}\n",
            "site/names_target.py": PLUGIN,
        }
        write_tree(project, files)
        monkeypatch.syspath_prepend(project / "site")

    return add


@pytest.mark.parametrize("value", ["names_target", "names_target:render"])
def test_a_target_from_another_package(project, install, run, value):
    install("extra", f"listing = {value}")
    assert run("generate", "--target", "listing").status == 0
    assert "Ping" in (project / "generated/listing/names.txt").read_text()
    assert "Did you mean `listing`" in run("generate", "--target", "listin").err
    config = "sources: types\ntargets: [listing]\nlisting: {give: {other.txt: text}}"
    write_tree(project, {"ahpgen.yaml": config})
    assert [path.name for path in ahpgen.generate().removed] == ["names.txt"]
    assert (project / "generated/listing/other.txt").read_text() == "text"


@pytest.mark.parametrize(
    ("entry", "settings", "message"),
    [
        ("listing = missing_module", "", "`listing` of extra failed: ModuleNotFoundError"),
        ("listing = names_target", "fail: true", "`listing` of extra failed: KeyError"),
        ("listing = names_target", "give: [a]", "must return a mapping of paths to text"),
        ("listing = names_target", "give: {../up: a}", "not a safe file name"),
        ("../listing = names_target", "", "cannot name a folder"),
    ],
)
def test_a_broken_target_is_named(project, install, entry, settings, message):
    install("extra", entry)
    name = entry.split()[0]
    config = f"sources: types\ntargets: [{name}]\n{name}: {{{settings}}}"
    write_tree(project, {"ahpgen.yaml": config})
    with pytest.raises(ahpgen.InputError, match=message):
        ahpgen.generate()


def test_two_packages_cannot_share_a_target(project, install):
    install("one", "listing = names_target")
    install("two", "listing = names_target")
    with pytest.raises(ahpgen.InputError, match="one and two each have a target `listing`"):
        ahpgen.generate(targets="listing")


def test_the_example_in_the_docs(project):
    [program] = code_blocks("docs/python-api.md", "python")
    assert "files written" in execute(sys.executable, "-c", program, cwd=project)
