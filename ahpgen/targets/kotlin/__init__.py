"""The Kotlin mirror: a Gradle project for kotlinx.serialization on the JVM."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ahpgen import ir
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.kotlin.enums import enum_view
from ahpgen.targets.kotlin.expressions import Expressions
from ahpgen.targets.kotlin.names import TABLES_FILE, Names
from ahpgen.targets.kotlin.structs import struct_view
from ahpgen.targets.kotlin.syntax import LONG_RANGE, identifier, string
from ahpgen.targets.kotlin.tables import constant_view, table_views
from ahpgen.targets.kotlin.unions import BASE, Hierarchy, Holder

_PLACEHOLDERS = {
    "package wiretypes": "'package ' ~ namespace",
    '"wiretypes.': """'"' ~ namespace.replace('`', '') ~ '.'""",
}
_RUNTIME = Runtime(".kt", "// {{ header }}\n\n", _PLACEHOLDERS, "runtime/")
_IMPORTS = ("kotlinx.serialization.Serializable", "kotlinx.serialization.json.*")
_PLATFORM_PACKAGES = ("java", "kotlin", "kotlinx")
# A class file has room for 65,535 constants, and a field or a member takes several.
_MAX_MEMBERS = 5000
# Gradle names the jar after it.
_VERSION = re.compile(r"[0-9A-Za-z][0-9A-Za-z.+-]{0,99}")


@dataclass(frozen=True, slots=True)
class Alias:
    name: str
    doc: str
    type: str
    reader: str
    serializer: str


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    if faults := list(_past_limits(protocol)):
        raise InputError(*faults)
    package = package_name(options)
    namespace = ".".join(map(identifier, package.split(".")))
    folder = f"src/main/kotlin/{package.replace('.', '/')}"
    templates = Templates("kotlin", options, runtime=_RUNTIME)
    plain = _VERSION.fullmatch(protocol.version or "")
    version = string(plain[0] if plain else "0.0.0")
    files = {
        name: templates.render(f"{name}.j2", group=string(package), version=version)
        for name in ("build.gradle.kts", "settings.gradle.kts")
    }
    for path, text in templates.runtime(namespace=namespace).items():
        files[f"{folder}/runtime/{path}"] = text
    imports = sorted([f"{namespace}.runtime.*", *_IMPORTS])
    for name, declarations in _declarations_by_file(protocol).items():
        files[f"{folder}/{name}.kt"] = templates.render(
            "models.kt.j2", namespace=namespace, imports=imports, declarations=declarations
        )
    return files


def package_name(options: TargetOptions) -> str:
    default = options.package.replace("_", "").lower()
    if default in _PLATFORM_PACKAGES:
        default += "types"
    return str(options.settings.get("package", default))


def _declarations_by_file(protocol: ir.Protocol) -> dict[str, list[tuple[str, object]]]:
    names = Names(protocol)
    spelling = Expressions(names)
    hierarchy = Hierarchy(spelling)
    files: dict[str, list[tuple[str, object]]] = defaultdict(list)
    for name, constant in zip(names.constants, protocol.constants, strict=True):
        view = constant_view(name, constant.value, names.doc(constant.doc))
        files[names.files[constant.module]].append(("property", view))
    for each in protocol.types.values():
        files[names.files[each.module]].append(_declaration(each, spelling, hierarchy))
    if tables := list(table_views(spelling)):
        files[TABLES_FILE] = tables
    return files


def _declaration(
    each: ir.Declaration, spelling: Expressions, hierarchy: Hierarchy
) -> tuple[str, object]:
    """The shape that the template gives a declaration, and its view."""
    names = spelling.names
    if isinstance(each, ir.Struct):
        supertypes = hierarchy.supertypes(each.name)
        return "struct", struct_view(each, supertypes, hierarchy.overrides[each.name], spelling)
    if isinstance(each, ir.Union):
        return "union", hierarchy.view(each)
    if not isinstance(each, ir.Alias):
        return enum_view(each, names)
    name, doc = names.types[each.name], names.doc(each.doc)
    type_, reader = spelling.spell(each.type)
    if each.name in spelling.wrapped_aliases:
        return "holder", Holder(name, string(each.name), BASE, reader, type_, doc=doc)
    serializer = names.serializers[each.name]
    return "alias", Alias(name, doc, type_, reader, serializer)


def _past_limits(protocol: ir.Protocol) -> Iterator[Diagnostic]:
    hint = "List it under `exclude` in the config, or leave out the `kotlin` target."
    for each in protocol.types.values():
        if isinstance(each, ir.Alias):
            continue
        size = len(each.fields if isinstance(each, ir.Struct) else each.members)
        if size > _MAX_MEMBERS:
            fault = f"{size} members, and a Kotlin class has room for {_MAX_MEMBERS}"
            yield Diagnostic(f"`{each.name}` has {fault}", each.span, hint)
        members = each.members if isinstance(each, ir.IntegerEnum | ir.Bitset) else ()
        if any(member.value not in LONG_RANGE for member in members):
            fault = "a value that Kotlin's `Long` cannot hold"
            yield Diagnostic(f"`{each.name}` has {fault}", each.span, hint)
