"""Past a limit, a source is refused at a place. Just under it, everything works."""

import json
import re

import pytest

from ahpgen.frontends.typescript.drafting import MAX_INLINE_DEPTH, MAX_PARTS
from ahpgen.sources import MAX_SOURCE_BYTES
from tests.cli.projects import write_tree
from tests.robustness.child import EVERY_TARGET, ahpgen, finish, start
from tests.robustness.limits import LIMITS, nested, numbered
from tests.support import REPO

CYCLES = {
    "extends.ts": "export interface A extends B {} export interface B extends A {}",
    "alias.ts": "export type C = D; export type D = C",
    "union.ts": "export type E = F | 1; export type F = E | 2",
    "one.ts": "import { H } from './other'; export interface G extends H {}",
    "other.ts": "import { G } from './one'; export type H = Partial<G>",
    "all-of.json": '{"$defs": {"A": {"allOf": [{"$ref": "#/$defs/A"}]}}}',
    "ref.json": '{"$ref": "#"}',
    "anchor.yaml": "$schema: http://json-schema.org/draft-07/schema\nitems: &a [*a]",
}
ENDLESS = {
    "growing.ts": "interface F<T> { f: F<T[]> } export type A = F<1>",
    "branching.ts": "interface F<T> { a: F<[T, T]>; b: F<{ t: T }> } export type B = F<1>",
    "alias.ts": "type F<T> = F<T[]>; export type C = F<1>",
    "text.ts": "type F<T extends string> = F<`${T}${T}`>; export type D = F<'a'>",
    "doubling.ts": f"type P<T> = [T, T]; export type E = {nested('P<', '1', '>', 20)}",
    "tree.ts": numbered("interface F{m}<T> {{ a: F{n}<[T]>; b: F{n}<T[]> }}", 40)
    + "interface F0<T> { t: T } export type G = F40<1>",
    "steps.ts": (
        "type D = 0|1|2|3|4|5|6|7|8|9; type K = `${D}${D}${D}`;"
        "export type I = { [A in K]: { [B in K]: 1 }[K] }[K]"
    ),
    "brackets.ts": f"export type H = {nested('[', '1', ']', 100_000)}",
    "deep.json": nested('{"items":', "{}", "}", 100_000),
    "deep.yaml": f"items: {nested('[', '', ']', 100_000)}",
    "laughs.yaml": "type: object\nl0: &l0 [ha]\n" + numbered("l{m}: &l{m} [*l{n}, *l{n}]", 60),
}


def refusals(folder, names):
    """What `generate` says of each file. It must write nothing."""
    err = ahpgen("generate", *names, "--out", "out", cwd=folder, status=2).err
    assert not (folder / "out").exists()
    return dict(re.findall(r"^(\S+):\d+:\d+: error: (.*)", err, re.MULTILINE))


@pytest.mark.parametrize("limit", LIMITS.values(), ids=LIMITS)
def test_one_past_a_limit(tmp_path, limit):
    write_tree(tmp_path, {(name := f"input{limit.suffix}"): limit.just_over()})
    assert limit.refusal.format(f"{limit.value:,}") in refusals(tmp_path, [name])[name]


def test_a_file_past_the_size_limit(tmp_path):
    with (tmp_path / "vast.ts").open("wb") as file:
        file.truncate(100 * MAX_SOURCE_BYTES)
    result = ahpgen("inspect", "--source", "vast.ts", cwd=tmp_path, status=2)
    assert "vast.ts is larger than 256 MiB" in result.err


def test_cycles(tmp_path):
    write_tree(tmp_path, CYCLES)
    said = refusals(tmp_path, CYCLES)
    assert said.keys() >= CYCLES.keys() - {"other.ts"}
    assert all(re.search("itself|its own anchor", message) for message in said.values())


@pytest.mark.slow
def test_endless_sources(tmp_path):
    write_tree(tmp_path, ENDLESS)
    said = refusals(tmp_path, ENDLESS)
    assert said.keys() == ENDLESS.keys()
    assert all(re.search(r"(more than|after) \d", message) for message in said.values())


def test_a_vast_constant_is_left_out_with_a_warning(tmp_path):
    source = f"""export type A = 1; const K0 = [1]; {numbered("const K{m} = [K{n}, K{n}];", 40)}
    export const VAST = K40; export const DEEP = {nested("[", "1", "]", MAX_INLINE_DEPTH + 1)};"""
    write_tree(tmp_path, {"a.ts": source})
    err = ahpgen("inspect", "--source", "a.ts", "--all-warnings", cwd=tmp_path).err
    assert f"warning: `VAST` is left out: its value has more than {MAX_PARTS:,} parts" in err
    assert "warning: `DEEP` is left out: its value is nested more than 64 levels deep" in err


@pytest.mark.slow
def test_just_under_every_limit(tmp_path):
    files = {
        f"types/s{n}{each.suffix}": each.just_under() for n, each in enumerate(LIMITS.values())
    }
    files["types/large.json"] = '{"type": "string"}'.ljust(MAX_SOURCE_BYTES)
    files["types/all.ts"] = f"""export const DEEPEST = {nested("[{a:", "1", "}]", 32)};
    import {{ Grid }} from "./s{list(LIMITS).index("arrays")}"; export type Root = Grid;"""
    sources = list(files)
    grid = '{"a":' + nested("[", "{}", "]", LIMITS["arrays"].value) + "}"
    config = json.dumps({"sources": sources, "package": "wire"})
    write_tree(
        tmp_path,
        files | {"ahpgen.yaml": config, "grid.json": grid, "old.ts": "export type Grid = 1"},
    )

    generated = ahpgen("generate", *EVERY_TARGET, cwd=tmp_path)
    assert "left out" not in generated.err
    program = "import sys; sys.path[0] = 'generated/python'; import wire;"
    program += f"print(wire.dumps(wire.loads('Grid', {grid!r})))"
    assert finish(start("-c", program, cwd=tmp_path)).out.strip() == grid
    assert "Grid" in ahpgen("inspect", cwd=tmp_path).out
    assert "all valid" in ahpgen("validate", "Grid", "grid.json", cwd=tmp_path).out
    ahpgen("diff", "types", "types", cwd=tmp_path)


def test_the_manual_states_each_limit():
    manual = (REPO / "docs/limits.md").read_text(encoding="utf-8")
    stated = {name: each.stated or f"{each.value:,}" for name, each in LIMITS.items()}
    assert [name for name, text in stated.items() if f"| {text} " not in manual] == []
