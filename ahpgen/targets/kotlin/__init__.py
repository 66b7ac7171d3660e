"""The Kotlin mirror: a Gradle project for kotlinx.serialization on the JVM."""

from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.backend.versions import package_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.kotlin.enums import enum_view
from ahpgen.targets.kotlin.expressions import Expressions
from ahpgen.targets.kotlin.names import KOTLIN, TABLES_FILE, Names
from ahpgen.targets.kotlin.structs import struct_view
from ahpgen.targets.kotlin.syntax import identifier, string
from ahpgen.targets.kotlin.tables import Property, constant_view, table_views
from ahpgen.targets.kotlin.unions import BASE, Hierarchy, Holder

_PLACEHOLDERS = {
    "package wiretypes": "'package ' ~ namespace",
    '"wiretypes.': """'"' ~ namespace.replace('`', '') ~ '.'""",
    "SENSITIVE_KEYS: Set<String> = setOf()": "'SENSITIVE_KEYS: Set<String> = setOf(' ~ keys ~ ')'",
}
_RUNTIME = Runtime(".kt", "// {{ header }}\n\n", _PLACEHOLDERS, "runtime/")
_IMPORTS = ("kotlinx.serialization.Serializable", "kotlinx.serialization.json.*")
_PLATFORM_PACKAGES = ("java", "kotlin", "kotlinx")


class Alias(NamedTuple):
    name: str
    doc: str
    type: str
    reader: str
    serializer: str


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(KOTLIN, protocol)
    package = package_name(options)
    namespace = ".".join(map(identifier, package.split(".")))
    folder = f"src/main/kotlin/{package.replace('.', '/')}"
    templates = Templates("kotlin", options, {"kotlin": string}, runtime=_RUNTIME)
    version = string(package_version(protocol, options))
    files = {
        name: templates.render(f"{name}.j2", group=string(package), version=version)
        for name in ("build.gradle.kts", "settings.gradle.kts")
    }
    keys = ", ".join(map(string, protocol.sensitive_keys))
    for path, text in templates.runtime(namespace=namespace, keys=keys).items():
        files[f"{folder}/runtime/{path}"] = text
    imports = sorted([f"{namespace}.runtime.*", *_IMPORTS])
    for name, declarations in _declare(Names(protocol)).items():
        files[f"{folder}/{name}.kt"] = templates.render(
            "models.kt.j2", namespace=namespace, imports=imports, declarations=declarations
        )
    return files


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    _declare(names := Names(protocol))
    return names


def package_name(options: TargetOptions) -> str:
    default = options.package.replace("_", "").lower()
    if default in _PLATFORM_PACKAGES:
        default += "types"
    return str(options.settings.get("package", default))


def _declare(names: Names) -> dict[str, list[tuple[str, object]]]:
    spelling = Expressions(names)
    hierarchy = Hierarchy(spelling)
    files = {
        file: [view for each in contents for view in _views(each, spelling, hierarchy)]
        for file, contents in names.contents.items()
    }
    if tables := list(table_views(spelling)):
        files[TABLES_FILE] = tables
    return files


def _views(
    each: ir.Constant | ir.Declaration, spelling: Expressions, hierarchy: Hierarchy
) -> Iterator[tuple[str, object]]:
    yield _declaration(each, spelling, hierarchy)
    names = spelling.names
    if isinstance(each, ir.Union) and (serializer := names.serializers.get(each.name)):
        name, serializer = names.types[each.name], names.note(each, "serializer", serializer)
        yield "property", Property(serializer, f"WireSerializer<{name}>", f"get() = {name}", "")


def _declaration(
    each: ir.Constant | ir.Declaration, spelling: Expressions, hierarchy: Hierarchy
) -> tuple[str, object]:
    """The shape that the template gives a declaration, and its view."""
    names = spelling.names
    if isinstance(each, ir.Constant):
        return "property", constant_view(names.constants[each.name], each.value, names.doc(each))
    if isinstance(each, ir.Struct):
        supertypes = hierarchy.supertypes(each.name)
        return "struct", struct_view(each, supertypes, hierarchy.overrides[each.name], spelling)
    if isinstance(each, ir.Union):
        return "union", hierarchy.view(each)
    if not isinstance(each, ir.Alias):
        return enum_view(each, names)
    name, doc = names.types[each.name], names.doc(each)
    type_, reader = spelling.spell(each.type)
    if each.name in spelling.wrapped_aliases:
        return "holder", Holder(name, string(each.name), BASE, reader, type_, doc=doc)
    serializer = names.note(each, "serializer", names.serializers[each.name])
    return "alias", Alias(name, doc, type_, reader, serializer)
