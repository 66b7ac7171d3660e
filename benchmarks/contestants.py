"""How each generator is run, and the output of one run for the rows that need it."""

import importlib
import shutil
import sys
from functools import cached_property
from pathlib import Path
from types import ModuleType

from benchmarks import REPO
from benchmarks.processes import Command, run

TYPES = REPO / "types"
PACKAGE = "ahp_types"
PYDANTIC_MODULE = "pydantic_models"

# `make bench` installs ahpgen and the peers side by side, and runs this with their Python.
_BIN = Path(sys.executable).parent
_NODE_BIN = Path(sys.prefix).parent / "node_modules" / ".bin"


def ahpgen(*arguments: str | Path) -> Command:
    return [_BIN / "ahpgen", *arguments]


def ahpgen_to_python(source: Path = TYPES) -> Command:
    options = f"--target python --numbers integer --package {PACKAGE} --out out"
    return ahpgen("generate", source, *options.split())


def datamodel_codegen(schema: str | Path) -> Command:
    options = f"""
        --input-file-type jsonschema --output-model-type pydantic_v2.BaseModel
        --target-python-version 3.11 --formatters builtin --infer-union-discriminators
        --extra-fields allow --disable-warnings --output {PYDANTIC_MODULE}.py
    """
    return [_BIN / "datamodel-codegen", "--input", schema, *options.split()]


def typescript_chain() -> list[Command]:
    to_schema: Command = [
        _NODE_BIN / "ts-json-schema-generator",
        *("--path", TYPES / "index.ts", "--tsconfig", TYPES / "tsconfig.json", "--type", "*"),
        *("--no-type-check", "--additional-properties", "--out", "schema.json"),
    ]
    return [to_schema, datamodel_codegen("schema.json")]


class Outputs:
    """Each is made when a row first asks for it."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    @cached_property
    def project(self) -> Path:
        """A copy of this repository's protocol, with every target generated."""
        folder = self.scratch / "project"
        shutil.copytree(TYPES, folder / "types")
        shutil.copy(REPO / "ahpgen.yaml", folder)
        run(ahpgen("generate"), folder)
        return folder

    @property
    def schema(self) -> Path:
        return self.project / "generated" / "schema" / f"{PACKAGE}.schema.json"

    @cached_property
    def our_models(self) -> Path:
        return self._compiled("ours", ahpgen_to_python()) / "out" / "python"

    @cached_property
    def schema_models(self) -> Path:
        return self._compiled("from_schema", datamodel_codegen(self.schema))

    @cached_property
    def chain_models(self) -> Path:
        return self._compiled("from_typescript", *typescript_chain())

    def _compiled(self, name: str, *commands: Command) -> Path:
        folder = self.scratch / name
        folder.mkdir()
        for command in commands:
            run(command, folder)
        run([sys.executable, "-m", "compileall", "-q", "."], folder)
        return folder


def import_from(folder: Path, module: str) -> ModuleType:
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(module)
    finally:
        sys.path.remove(str(folder))
