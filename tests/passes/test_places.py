"""A type's module depends on its own source alone."""

import ahpgen
from tests.cli.projects import write_tree

VENDOR = "node_modules/@acme/sdk/dist/esm"
FILES = {
    f"{VENDOR}/spec.d.ts": 'import { Part } from "./inner/part"; export interface Tool { a: Part }',
    f"{VENDOR}/inner/part.d.ts": "export interface Part { b: string }",
    "node_modules/@acme/sdk/package.json": '{"name": "@acme/sdk"}',
    "src/local.ts": "export interface Local { c: string }",
    "src/user.ts": f'import {{ Tool }} from "../{VENDOR}/spec"; export type User = [Tool]',
}


def modules(folder, *sources):
    write_tree(folder, FILES)
    protocol = ahpgen.load([folder / each for each in sources])
    return {name: each.module for name, each in protocol.types.items()}


def test_another_source_moves_no_type(tmp_path):
    before = modules(tmp_path, f"{VENDOR}/spec.d.ts")
    assert before == {"Tool": "", "Part": "inner"}
    assert modules(tmp_path, f"{VENDOR}/spec.d.ts", "src/local.ts") == before | {"Local": ""}


def test_the_types_of_an_imported_package_go_by_its_name(tmp_path):
    assert modules(tmp_path, "src/user.ts") == {
        "User": "",
        "Tool": "@acme/sdk",
        "Part": "@acme/sdk",
    }
