"""On published packages, every exported object has the fields that the compiler gives it."""

import os

import pytest

from ahpgen import draft
from ahpgen.diagnostics import Report
from ahpgen.frontends.typescript import read_typescript
from ahpgen.options import ReadOptions
from ahpgen.passes.links import Shapes
from tests.support.compiler import ask_compiler
from tests.support.real_sources import TYPESCRIPT, installed_package, real_source
from tests.support.typescript import Reading

pytestmark = pytest.mark.interop


def objects_in(shape, shapes):
    shape = shapes.resolve(shape)
    if isinstance(shape, draft.AnyOf):
        for member in shape.members:
            yield from objects_in(member, shapes)
    elif isinstance(shape, draft.Object) and shape.properties:
        yield shape


def disagreements(name, exported):
    """What differs, and how many types were compared."""
    found = read_typescript([real_source(name)], ReadOptions(skip_unsupported=True), Report())
    shapes = Shapes(found.definitions)
    ours = {
        (os.path.realpath(each.path), each.span.line, each.name): each
        for each in found.definitions
        if not each.synthetic
    }
    gone = {each.name.rpartition(".")[2] for each in found.left_out if not each.field}
    dropped = {each.field for each in found.left_out}
    differences, compared = [], 0
    for theirs in exported:
        definition = ours.get((os.path.realpath(theirs["file"]), theirs["line"], theirs["name"]))
        if definition is None:
            if theirs["name"] not in gone:
                differences.append(f"{theirs['name']} is missing, and nothing says so")
        elif shapes.target(draft.Link(definition.key)).key not in found.unsupported:
            compared += 1
            objects = list(objects_in(definition.shape, shapes))
            differences += (
                f"{theirs['name']}: {each}"
                for each in compare(objects, theirs["objects"], shapes, dropped)
            )
    return differences, compared


def compare(ours, theirs, shapes, dropped):
    def keys(pairs):
        return frozenset(
            key + "?" * optional for key, optional in pairs if not (optional and key in dropped)
        )

    our_keys = {keys((each.name, each.optional) for each in it.properties) for it in ours}
    their_keys = {keys((key, each["optional"]) for key, each in it.items()) for it in theirs}
    if our_keys != their_keys:
        yield f"only we have {our_keys - their_keys}, and only they {their_keys - our_keys}"
        return
    for key in {each.name for it in ours for each in it.properties}:
        listed = [it[key]["kinds"] for it in theirs if key in it]
        own = [each.shape for it in ours for each in it.properties if each.name == key]
        kinds = {kind.value for shape in own for kind in shapes.kinds(shape)}
        if None not in listed and kinds != set().union(*listed):
            yield f"{key} takes {sorted(kinds)}, not {sorted(set().union(*listed))}"


@pytest.mark.parametrize("name", TYPESCRIPT)
def test_objects_have_the_compilers_keys_optionality_and_json_types(name):
    [exported] = ask_compiler("objects", real_source(name))
    differences, compared = disagreements(name, exported)
    assert differences == []
    assert compared > len(exported) * 0.7


def test_the_types_of_node_and_of_a_schema_library(tmp_path):
    (tmp_path / "node_modules" / "@types").mkdir(parents=True)
    (tmp_path / "node_modules/@types/node").symlink_to(installed_package("@types/node@24.10.1"))
    (tmp_path / "node_modules/zod").symlink_to(installed_package("zod@4.1.12"))
    source = """import type { UUID } from "crypto"; import type { URL as Link } from "node:url";
    import type { z } from "zod";
    declare const schema: z.ZodObject<{ a: z.ZodString; b: z.ZodOptional<z.ZodNumber> }>;
    export type Inferred = z.infer<typeof schema>;
    export interface A { id: UUID; link: Link; env: NodeJS.Dict<1>; at: Date; all: Array<1> }"""
    types = Reading(tmp_path, source, main="main.d.ts").types
    assert (types["Inferred"], types["UUID"]) == ("{a: string; b?: number}", "string")
    assert types["A"] == "{id: UUID; link: URL; env: {*: 1}; at: string; all: Array<1>}"
    assert types["URL"] == "string"
