"""How each generator is run, and the output of one run for the rows that need it."""

import importlib
import shutil
import sys
import tempfile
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
_PACKAGES = Path(sys.prefix).parent / "node_modules"

WEBHOOKS = _PACKAGES / "@octokit/webhooks-schemas/schema.json"
WEBHOOK_EXAMPLES = _PACKAGES / "@octokit/webhooks-examples/api.github.com/index.json"
WEBHOOK_TYPES = _PACKAGES / "@octokit/webhooks-types/schema.d.ts"
GITHUB = _PACKAGES / "@octokit/openapi/generated/api.github.com.json"
_FIGMA = _PACKAGES / "@figma/rest-api-spec/openapi/openapi.yaml"
PUBLISHED_SCHEMAS = {
    # Derived from upstream's declarations and not published, so a clone may lack it.
    "AHP's `wire.schema.json`": REPO.parent / "shared/ahp-0.9.0/wire.schema.json",
    "Agent Client Protocol v1": _PACKAGES / "@agentclientprotocol/sdk/schema/v1/schema.json",
    "GitHub's webhooks": WEBHOOKS,
    "Figma's OpenAPI": _FIGMA,
}


def ahpgen(*arguments: str | Path) -> Command:
    return [_BIN / "ahpgen", *arguments]


def ahpgen_to_python(source: Path, *options: str) -> Command:
    return ahpgen(
        "generate", source, "--target=python", f"--package={PACKAGE}", "--out=out", *options
    )


def datamodel_codegen(schema: Path, folder: Path = Path()) -> Command:
    """At its fastest setting: no formatter, its fast YAML parser, and no option that adds work."""
    options = f"""
        --input-file-type {"openapi" if schema in (GITHUB, _FIGMA) else "jsonschema"}
        --output-model-type pydantic_v2.BaseModel --target-python-version 3.11
        --no-formatters --disable-warnings --disable-timestamp
    """
    output = folder / f"{PYDANTIC_MODULE}.py"
    return [_BIN / "datamodel-codegen", "--input", schema, "--output", output, *options.split()]


def typescript_chain(source: Path) -> list[Command]:
    to_schema: Command = [
        _PACKAGES / ".bin" / "ts-json-schema-generator",
        *("--path", source, "--type", "*", "--no-type-check", "--additional-properties"),
        *("--out", "schema.json"),
    ]
    return [to_schema, datamodel_codegen(Path("schema.json"))]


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
        return self.compiled(ahpgen_to_python(TYPES, "--numbers=integer")) / "out" / "python"

    def compiled(self, *commands: Command) -> Path:
        """A new folder with what the commands write, and its bytecode."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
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
