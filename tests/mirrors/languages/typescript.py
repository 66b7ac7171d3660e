"""TypeScript, compiled by `tsc` and run by Node."""

import json
import re
import shutil

from ahpgen import ir
from ahpgen.backend.samples import Samples
from ahpgen.pipeline import load_protocol
from ahpgen.targets.typescript.expressions import codec_of
from ahpgen.targets.typescript.names import Names
from ahpgen.targets.typescript.syntax import literal
from tests.mirrors.corpus import Suite
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import run
from tests.support import REPO
from tests.support.npm import npm_package, npm_tool

LIMITS = {Limit.PAST_53_BITS, Limit.PAST_DOUBLE}

DRIVERS = REPO / "tests" / "mirrors" / "drivers" / "typescript"
# A user who imports the sources compiles them with their own flags, so try the strictest.
STRICTEST = """
    declaration erasableSyntaxOnly exactOptionalPropertyTypes isolatedDeclarations isolatedModules
    noFallthroughCasesInSwitch noImplicitOverride noImplicitReturns
    noPropertyAccessFromIndexSignature noUncheckedIndexedAccess noUnusedLocals noUnusedParameters
    strict verbatimModuleSyntax
"""


def install():
    return npm_tool("typescript", "tsc")


def build(suites, folder):
    tsc = install()
    edges = Suite("edges", load_protocol([DRIVERS / "edges.ts"]))
    for suite in [*suites, edges, Suite("empty", ir.Protocol(types={}))]:
        mirror = write_mirror("typescript", suite, folder / suite.package)
        (mirror / "samples.ts").write_text(_samples(suite.protocol), encoding="utf-8")

    # The manual's example uses the package as built by its own manifest, and found by its name.
    package = write_mirror("typescript", suites[0], folder / "node_modules" / "ahp-types")
    run(tsc, cwd=package)
    page = (REPO / "docs" / "mirrors" / "typescript.md").read_text(encoding="utf-8")
    example, printed = (
        re.search(f"```{tag}\n(.*?)```", page, re.DOTALL)[1] for tag in ("ts", "text")
    )
    (folder / "example.ts").write_text(example, encoding="utf-8")

    shutil.copy(DRIVERS / "behaviour.ts", folder)
    shutil.copy(DRIVERS / "user.ts", folder)
    standard = "@standard-schema/spec"
    shutil.copytree(npm_package(standard), folder / "node_modules" / standard)
    (folder / "package.json").write_text('{"type": "module"}')
    options = {"target": "es2022", "module": "nodenext", "types": [], "outDir": "out"}
    options |= {"rootDir": ".", **dict.fromkeys(STRICTEST.split(), True)}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    run(tsc, cwd=folder)

    out = folder / "out"
    assert run("node", out / "example.js") == printed
    run("node", out / "behaviour.js")
    run("node", out / "user.js")
    _check_bundles(folder)
    (out / "suites.js").write_text(_suite_table(suites), encoding="utf-8")
    # Node 20 has `JSON.rawJSON` only behind a flag.
    has_raw_json = run("node", "--print", "typeof JSON.rawJSON") == "function\n"
    flags = [] if has_raw_json else ["--harmony-json-parse-with-source"]
    return ["node", *flags, shutil.copy(DRIVERS / "driver.js", out)]


def _check_bundles(folder):
    """A bundle runs, and holds what its program uses and little else."""
    for name, source, use, most_bytes in (
        ("CLIENT_DISPATCHABLE", "ahp-types", 'has("chat/turnStarted")', 2_000),
        ("ChatDeltaAction", "ahp-types/codecs", "is({}) === false", 10_000),
    ):
        entry, bundle = folder / "entry.js", folder / "bundle.js"
        entry.write_text(f'import {{ {name} }} from "{source}"; console.log({name}.{use});')
        run(npm_tool("esbuild", "esbuild"), entry, "--bundle", "--minify", f"--outfile={bundle}")
        assert run("node", bundle) == "true\n"
        assert bundle.stat().st_size < most_bytes, name


def _samples(protocol):
    """A value of each type, so that the compiler judges the declarations as well."""
    samples, names = Samples(protocol), Names(protocol)
    lines = [
        f"export const sample{index}: types.{name} = {literal(samples.of(type_))};"
        for index, (source_name, name) in enumerate(names.types.items())
        if samples.exists(type_ := ir.Ref(source_name))
    ]
    return "\n".join(['import type * as types from "./src/index.js";', *lines]) if lines else ""


def _suite_table(suites):
    """For each type its codec, and for a union the codecs of its members."""
    exact = [suite.package for suite in suites].index("exact")
    lines = ["export const SUITES = [];", f"export const EXACT = {exact};"]
    for suite in suites:
        names = Names(suite.protocol)
        lines += [
            f'{{ const {{ codecs }} = await import("./{suite.package}/src/index.js");',
            f'const $ = await import("./{suite.package}/src/runtime/index.js");',
            "SUITES.push([",
        ]
        for each in suite.protocol.types.values():
            types = [ir.Ref(each.name), *(each.members if isinstance(each, ir.Union) else ())]
            lines.append(f"[{', '.join(codec_of(t, names, 'codecs.') for t in types)}],")
        lines.append("]); }")
    return "\n".join(lines)
