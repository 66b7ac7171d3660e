"""Swift, with the `swiftc` on PATH, or else Debian 13's in a folder of its own."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ahpgen import ir
from ahpgen.pipeline import load_protocol
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.unions import Union
from tests.mirrors import debian_root
from tests.mirrors.corpus import Suite
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import CACHE, installing, run
from tests.support import REPO

LIMITS = {Limit.FRACTION_IN_INTEGER, Limit.PAST_64_BITS, Limit.LONE_SURROGATE}

DRIVERS = REPO / "tests" / "mirrors" / "drivers"
SWIFTC = ("swiftc", "-warnings-as-errors", "-swift-version", "6", "-whole-module-optimization")
MAIN = """
switch CommandLine.arguments.dropFirst().first {
case "example": try example()
case "behaviour": try checkBehaviour()
case "user": try checkUser()
case "own types": try checkOwnTypes()
default:
    while let line = readLine() {
        let parts = line.split(separator: "\\t", maxSplits: 2)
        print(suites[Int(parts[0])!](Int(parts[1])!, String(parts[2])))
    }
}
"""


def install():
    if shutil.which("swiftc"):
        return
    with installing("swift") as root:
        if root:
            packages = "swiftlang", "swiftlang-dev", "libc6-dev", "libstdc++-14-dev"
            debian_root.bootstrap(root, "trixie", *packages)


def build(suites, folder):
    enter = [] if shutil.which("swiftc") else debian_root.inside(CACHE / "swift", folder)
    # It is never run: it has the shapes and names that only a compiler can fault.
    hostile = Suite("hostile", load_protocol([DRIVERS / "swift_hostile.ts"]))
    package = write_mirror("swift", hostile, folder / "package")
    by_size = sorted(enumerate(suites), key=lambda pair: -len(pair[1].protocol.types))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        libraries = [pool.submit(_compile, enter, *pair, folder) for pair in by_size]
        options = "--package-path", package, "-Xswiftc", "-warnings-as-errors"
        pool.submit(run, *enter, "swift", "build", *options).result()
    objects = [each.result() for each in libraries]

    example, printed = _example()
    imports = "".join(f"import {Names(s.protocol, s.package).module}\n" for s in suites)
    table = ", ".join(f"runSuite{index}" for index in range(len(suites)))
    programs = {
        "main.swift": f"{imports}let suites: [(Int, String) -> String] = [{table}]\n{MAIN}",
        "example.swift": example,
    }
    for name, text in programs.items():
        (folder / name).write_text(text, encoding="utf-8")
    sources = [folder / name for name in programs]
    for name in ("behaviour", "own_types", "user"):
        sources.append(shutil.copy(DRIVERS / f"swift_{name}.swift", folder))
    run(*enter, *SWIFTC, "-I", folder, *sources, *objects, "-o", folder / "driver")
    command = [*enter, folder / "driver"]
    assert run(*command, "example") == printed
    run(*command, "behaviour")
    run(*command, "user")
    run(*command, "own types")
    return command


def _compile(enter, index, suite, folder):
    """Compile a suite as a module that also answers for the driver, and return its object file."""
    names = Names(suite.protocol, suite.package)
    sources = write_mirror("swift", suite, folder / suite.package) / "Sources"
    shutil.copy(DRIVERS / "swift_suite.swift", sources)
    (sources / "swift_types.swift").write_text(_type_table(index, suite, names), encoding="utf-8")
    stem = folder / names.module
    options = ["-parse-as-library", "-module-name", names.module, "-c", "-o", f"{stem}.o"]
    options += ["-emit-module-path", f"{stem}.swiftmodule"]
    run(*enter, *SWIFTC, *options, *sorted(sources.rglob("*.swift")))
    return Path(f"{stem}.o")


def _type_table(index, suite, names):
    answer = "everyRoute" if suite.package == "exact" else "answer"
    lines = [f"public func runSuite{index}(_ type: Int, _ text: String) -> String {{"]
    lines.append("switch type {")
    for position, each in enumerate(names.protocol.types.values()):
        cases = Union(each, names).cases[: len(each.members)] if type(each) is ir.Union else []
        labels = (case.name.strip("`") for case in cases)
        variants = {label: number for number, label in enumerate(labels)}
        table = json.dumps(variants, ensure_ascii=False)[1:-1] or ":"
        lines.append(f"case {position}: {answer}({names.types[each.name]}.self, text, [{table}])")
    return "\n".join([*lines, "default: fatalError()", "}}\n"])


def _example():
    """The manual's example as a function, and what the manual says that it prints."""
    page = (REPO / "docs" / "mirrors" / "swift.md").read_text(encoding="utf-8")
    code, printed = (
        re.search(f"```{tag}\n(.*?)```", page, re.DOTALL)[1] for tag in ("swift", "text")
    )
    imports, _, body = code.partition("\n\n")
    return f"{imports}\nfunc example() throws {{\n{body}}}\n", printed
