"""The rules in docs/architecture.md."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from ahpgen.pipeline import load_protocol
from ahpgen.targets import TARGETS
from tests.support import REPO

PACKAGE = REPO / "ahpgen"
BASE = {
    "diagnostics",
    "wording",
    "naming",
    "graphs",
    "sources",
    "documents",
    "options",
    "secrets",
    "patterns",
}
IR = {*BASE, "ir", "constraints", "equality"}
DIFF = {"comparison", "release", "report"}

# What each part of ahpgen may import, besides itself. `targets` is the registry alone.
MAY_IMPORT = {
    **dict.fromkeys(BASE, BASE),
    **dict.fromkeys(["ir", "constraints", "equality", "draft", "backend", "show"], IR),
    "config": BASE,
    "frontends": {*IR, "draft"},
    "validation": {*IR, "frontends"},
    "passes": {*IR, "draft"},
    "pipeline": {*IR, "draft", "frontends", "passes"},
    "plugins": IR,
    "targets": {*IR, "backend", "plugins"},
    **{f"targets.{name}": {*IR, "backend", "targets"} for name in TARGETS},
    "output": {*BASE, "targets"},
    "history": {*BASE, "output"},
    "comparison": {*IR, "backend", "targets", "passes"},
    "release": {*IR, "backend", "config", "history", "pipeline", "comparison"},
    "report": {*IR, "backend", "comparison", "release"},
    "api": {*IR, *DIFF, "config", "pipeline", "frontends", "targets", "output", "validation"},
    "cli": {*IR, "__init__", "api", "config", "pipeline", "targets"}
    | {"output", *DIFF, "validation", "show"},
    "__init__": {*IR, "api"},
    "__main__": {"cli"},
}
MODULES = {
    ".".join(path.relative_to(REPO).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def part_of(module):
    steps = module.split(".")[1:] or ["__init__"]
    return ".".join(steps[:2]) if steps[0] == "targets" else steps[0]


def imported(nodes):
    """The modules of ahpgen that these statements name."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import"
            inner = (f"{node.module}.{each.name}" for each in node.names)
            names = [name if name in MODULES else node.module for name in inner]
        else:
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        yield from (name for name in names if name in MODULES)


@pytest.fixture(scope="module")
def imports():
    """Each module's imports, those inside functions and for type checkers included."""
    trees = {module: ast.parse(path.read_bytes()) for module, path in MODULES.items()}
    return {module: set(imported(ast.walk(tree))) for module, tree in trees.items()}


def test_every_part_has_a_rule_and_a_line_in_the_docs():
    assert set(map(part_of, MODULES)) == set(MAY_IMPORT)
    page = (REPO / "docs/architecture.md").read_text("utf-8")
    parts = {part for part in MAY_IMPORT if "." not in part and part != "__main__"}
    assert parts - set(re.findall(r"`(\w+)/?[\w/]*`", page)) == set()


def test_data_flows_one_way(imports):
    wrong = [
        f"{module} imports {other}"
        for module, others in imports.items()
        for other in others
        if part_of(other) not in {part_of(module), *MAY_IMPORT[part_of(module)]}
    ]
    assert wrong == []


def test_no_modules_import_each_other(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)


def test_only_the_commands_print():
    printing = re.compile(r"(?<![\w.\"`])print\(|sys\.std(out|err)")
    found = {name for name, path in MODULES.items() if printing.search(path.read_text("utf-8"))}
    assert set(map(part_of, found)) == {"cli"}


def test_each_match_over_the_ir_that_writes_code_is_exhaustive():
    open_ended = [
        f"{module}:{node.lineno}"
        for module, path in MODULES.items()
        if module.startswith(("ahpgen.ir", "ahpgen.backend", "ahpgen.targets"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Match)
        and any(re.search(r"\b(ir|Primitive)\b", ast.unparse(case.pattern)) for case in node.cases)
        and "assert_never(" not in ast.unparse(node.cases[-1])
    ]
    assert open_ended == []


def test_the_generator_names_no_type_of_the_protocol():
    # A single word, such as `Message`, is also plain English.
    names = {
        name for name in load_protocol([REPO / "types"]).types if re.search("[a-z][A-Z]", name)
    }
    templates = (path for path in (REPO / "templates").rglob("*.*") if path.is_file())
    files = [*MODULES.values(), *(path for path in templates if path.suffix != ".pyc")]
    words = {word for path in files for word in re.findall(r"\w+", path.read_text("utf-8"))}
    assert len(names) > 400
    assert names & words == {"JsonPrimitive"}  # kotlinx.serialization has a class of that name.
