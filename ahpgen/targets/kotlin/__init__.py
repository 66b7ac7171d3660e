"""The Kotlin mirror: a Gradle project for kotlinx.serialization on the JVM."""

from collections.abc import Iterator, Sequence
from typing import Any

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.backend.versions import package_version
from ahpgen.backend.views import view_of
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.kotlin.classes import Classes
from ahpgen.targets.kotlin.models import Alias, Enum, Struct
from ahpgen.targets.kotlin.names import KOTLIN, TABLES_FILE
from ahpgen.targets.kotlin.syntax import identifier, string
from ahpgen.targets.kotlin.tables import constant_view, table_views
from ahpgen.targets.kotlin.unions import Union

_IMPORTS = ("kotlinx.serialization.Serializable", "kotlinx.serialization.json.*")
_PLATFORM_PACKAGES = ("java", "kotlin", "kotlinx")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(KOTLIN, protocol)
    package = package_name(options)
    namespace = ".".join(map(identifier, package.split(".")))
    folder = f"src/main/kotlin/{package.replace('.', '/')}"
    templates = Templates("kotlin", options, {"kotlin": string})
    version = string(package_version(protocol, options))
    files = {
        name: templates.render(f"{name}.j2", group=string(package), version=version)
        for name in ("build.gradle.kts", "settings.gradle.kts")
    }
    replacements = {
        "package wiretypes": f"package {namespace}",
        '"wiretypes.': f'"{package}.',
        **secret_tables(protocol, string),
    }
    for path, text in templates.runtime(f"// {HEADER}\n\n", replacements).items():
        files[f"{folder}/runtime/{path}"] = text
    imports = sorted([f"{namespace}.runtime.*", *_IMPORTS])
    for name, views in _declare(Classes(protocol)).items():
        shaped = [(each.shape, each) for each in views]
        files[f"{folder}/{name}.kt"] = templates.render(
            "models.kt.j2", namespace=namespace, imports=imports, declarations=shaped
        )
    return files


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Classes:
    _declare(names := Classes(protocol))
    return names


def package_name(options: TargetOptions) -> str:
    default = options.package.replace("_", "").lower()
    if default in _PLATFORM_PACKAGES:
        default += "types"
    return str(options.settings.get("package", default))


def _declare(names: Classes) -> dict[str, Sequence[Any]]:
    files = {file: [*_views(contents, names)] for file, contents in names.contents.items()}
    return {**files, TABLES_FILE: tables} if (tables := table_views(names)) else {**files}


def _views(contents: list[ir.Constant | ir.Declaration], names: Classes) -> Iterator[object]:
    for each in contents:
        if isinstance(each, ir.Constant):
            yield constant_view(names.constants[each.name], each.value, names.doc(each))
        else:
            yield view_of(each, names, Struct, Union, Alias, Enum)
