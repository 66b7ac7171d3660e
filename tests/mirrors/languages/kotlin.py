"""Kotlin, compiled by `kotlinc` with the serialization plugin."""

import os
import re
import sys
import zipfile
from pathlib import Path

from ahpgen import ir
from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.kotlin import package_name
from ahpgen.targets.kotlin.classes import Classes
from tests.mirrors.corpus import UNKNOWN_VARIANT, Suite
from tests.mirrors.harness import Limit, write_mirror
from tests.mirrors.toolchains import CACHE, install_from_conda, installing, run
from tests.support import REPO

LIMITS = {Limit.FRACTION_IN_INTEGER, Limit.PAST_64_BITS}

PREFIX = CACHE / "kotlin"
HOME = PREFIX / "libexec" / "kotlin"
JARS = CACHE / "kotlinx-serialization"
JAVA = PREFIX / "bin" / "java"
DRIVERS = Path(__file__).parent.parent / "drivers" / "kotlin"


def install():
    install_from_conda("kotlin", "kotlin=2.3.20")
    with installing(JARS.name) as folder:
        if folder:
            # JetBrains' own wheel carries the library's jars.
            wheel = "kotlin-jupyter-kernel==0.19.0.944"
            run(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, wheel)
            (path,) = folder.iterdir()
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    if Path(name).match("kotlinx-serialization-*.jar"):
                        (folder / Path(name).name).write_bytes(archive.read(name))
            path.unlink()


def build(suites, folder):
    for suite in [*suites, _edges(folder)]:
        write_mirror("kotlin", suite, folder / "mirrors" / suite.package)
    libraries = [HOME / "lib" / "kotlin-stdlib.jar", *sorted(JARS.glob("*.jar"))]
    libraries.append(_compile(folder / "mirrors.jar", folder.glob("mirrors/*/src"), libraries))

    # A module of its own, so that it can use only what a user can.
    page = (REPO / "docs" / "mirrors" / "kotlin.md").read_text(encoding="utf-8")
    example = re.search(r"```kotlin\n(.*?)```", page, re.DOTALL)[1]
    (folder / "Example.kt").write_text(f"package example\n{example}", encoding="utf-8")
    (folder / "Suites.kt").write_text(_suites_source(suites), encoding="utf-8")
    sources = [*folder.glob("*.kt"), *DRIVERS.glob("*.kt")]
    libraries.append(_compile(folder / "driver.jar", sources, libraries))

    java = [str(JAVA), "-cp", _class_path(libraries)]
    run(*java, "example.ExampleKt")
    run(*java, "behaviour.BehaviourKt")
    run(*java, "user.UserKt")
    return [*java, "DriverKt"]


def _class_path(jars):
    return os.pathsep.join(map(str, jars))


def _compile(jar, sources, libraries):
    plugin = HOME / "lib" / "kotlinx-serialization-compiler-plugin.jar"
    options = ["-Werror", f"-Xplugin={plugin}", "-cp", _class_path(libraries), "-d", jar]
    env = {"JAVACMD": JAVA, "JAVA_OPTS": "-Xmx4g -XX:+UseSerialGC -XX:TieredStopAtLevel=1"}
    run(HOME / "bin" / "kotlinc", *options, *sources, env=env)
    return jar


def _edges(folder):
    """`edges.ts`, with declarations on both sides of each of the JVM's limits."""

    def each(count, pattern):
        return "".join(pattern.replace("#", str(index)) for index in range(count))

    declarations = [
        (DRIVERS / "edges.ts").read_text(encoding="utf-8"),
        "export interface Widest {" + each(120, "/** @integer */ f#: number;\n") + "}",
        "export interface WidestOptional {" + each(240, "f#?: string;") + "}",
        "export interface Wide { token: string;" + each(600, "f#?: string;") + "}",
        "/** @exhaustive */ export type LongestClass = " + each(2000, '| "v#"'),
        "/** @exhaustive */ export enum Longest {" + each(5000, 'V# = "v#",') + "}",
        "export type Many = " + each(320, '| { t: "m#" }'),
        f'export const BIG_TEXT = "{"é" * 70000}"',
        f"export const BIG_LIST = [{each(9000, '#,')}] as const",
    ]
    (folder / "edges.ts").write_text("\n".join(declarations), encoding="utf-8")
    return Suite("edges", load_protocol([folder / "edges.ts"]))


def _suites_source(suites):
    lines = ["import kotlinx.serialization.Serializable", "import kotlinx.serialization.serializer"]
    exact = next(suite for suite in suites if suite.package == "exact")
    lines += (f"@Serializable class Own{n}(val held: exact.{n})" for n in exact.protocol.types)
    for index, suite in enumerate(suites):
        lines += [f"private fun suite{index}() = buildList<Subject<*>> {{", *_subjects(suite), "}"]
    calls = ", ".join(f"suite{index}()" for index in range(len(suites)))
    return "\n".join([*lines, f"val SUITES = listOf({calls})\n"])


def _subjects(suite):
    package = package_name(TargetOptions(package=suite.package))
    names = Classes(suite.protocol)
    for name, declaration in suite.protocol.types.items():
        type_ = f"{package}.{names.types[name]}"
        if suite.package == "exact" and isinstance(declaration, ir.Alias):
            routes = f"listOf(ownClassRoute<Own{name}>())"
            yield f"add(Subject({package}.{names.serializers[name]}, {routes}))"
        elif suite.package == "exact":
            routes = f"treeRoutes<{type_}>() + ownClassRoute<Own{name}>()"
            yield f"add(Subject(serializer<{type_}>(), {routes}))"
        elif isinstance(declaration, ir.Alias) and name not in names.recursion.aliases:
            yield f"add(Subject({package}.{names.serializers[name]}))"
        elif isinstance(declaration, ir.Union):
            # With no `else`, the compiler checks that these are all of the variants.
            arms = [f'is {package}.{each} -> "{i}"' for i, each in enumerate(names.classes[name])]
            if declaration.open:
                arms.append(f'is {type_}.Unknown -> "{UNKNOWN_VARIANT}"')
            yield f"add(Subject(serializer<{type_}>()) {{ when (it) {{ {'; '.join(arms)} }} }})"
        else:
            yield f"add(Subject(serializer<{type_}>()))"
