"""The Python target: a package of dataclasses and codecs that needs only the standard library."""

from collections.abc import Callable, Sequence

from ahpgen import ir
from ahpgen.backend.python.package import package_files
from ahpgen.backend.python.syntax import literal
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.diagnostics import Report
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.python import calls, http, rpc
from ahpgen.targets.python.descriptions import DescriptionsModule
from ahpgen.targets.python.extension import Extension
from ahpgen.targets.python.imports import natural_order
from ahpgen.targets.python.models import ModelModule, module_doc
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.rules import report_unchecked
from ahpgen.targets.python.tables import TablesModule

_RUNTIME_EXPORTS = {
    "_api": ["decode", "dumps", "encode", "loads"],
    "_errors": ["DecodeError", "EncodeError"],
    "_hooks": ["AsWire", "Tolerant"],
    "_numbers": ["ExactNumber"],
    "_runtime": ["UNSET", "UnknownVariant", "Unset", "WireMethod", "WireModel"],
}


# The package imports none of these, so only those who use one pay for it.
_EXTENSIONS: tuple[Callable[[Names, Templates], Extension | None], ...] = (
    calls.extension,
    rpc.extension,
    http.extension,
)


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    names = Names(protocol, typed_formats=options.settings.get("formats", False))
    templates = Templates("python", options, {"py": literal})
    extensions = [found for each in _EXTENSIONS if (found := each(names, templates))]
    code = {path: text for each in extensions for path, text in each.files.items()}
    # The descriptions come last: they hold the patterns that an extension's expressions use.
    code |= _models(names, templates, [*code])
    code |= _runtime(names, templates, extensions)
    extras = {name: needs for each in extensions for name, needs in each.extras.items()}
    formatter = options.settings.get("formatter", "ruff")
    return package_files(code, formatter, protocol, options, templates, extras)


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    names = Names(protocol)
    http.note_methods(names)
    return names


def warn(protocol: ir.Protocol, options: TargetOptions, report: Report) -> None:
    report_unchecked(protocol, report)


def _runtime(names: Names, templates: Templates, extensions: Sequence[Extension]) -> Files:
    folders = {"", "_codecs", *(folder for each in extensions for folder in each.runtime)}
    files = templates.runtime(f"# {HEADER}\n", secret_tables(names.protocol, literal))
    return {path: text for path, text in files.items() if _top_folder(path) in folders}


def _top_folder(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


def _models(names: Names, templates: Templates, other_files: Sequence[str]) -> Files:
    code = {}
    parts: dict[str, list[str]] = {}
    for file in names.layout:
        view = ModelModule(file, names)
        code[f"{file.replace('.', '/')}.py"] = templates.render("models.py.j2", module=view)
        module, _, part = file.partition(".")
        if part:
            parts.setdefault(module, []).append(part)
    for module, found in parts.items():
        code[f"{module}/__init__.py"] = templates.render(
            "parts.py.j2",
            doc=module_doc(names.contents[module]),
            parts=sorted(found, key=natural_order),
        )
    modules = [*names.contents]
    if (tables := TablesModule(names)).tables:
        code["tables.py"] = templates.render("tables.py.j2", module=tables)
        modules.append("tables")
    modules.sort(key=natural_order)
    code["__init__.py"] = templates.render("init.py.j2", runtime=_RUNTIME_EXPORTS, modules=modules)
    others = {_top_folder(path) or path.removesuffix(".py") for path in other_files}
    table_names = [each.name for each in tables.tables]
    code["_descriptions.py"] = templates.render(
        "descriptions.py.j2",
        descriptions=DescriptionsModule(names, names.describer, names.layout, table_names),
        typed_formats=names.typed_formats,
        public_modules=sorted(name for name in {*modules, *others} if not name.startswith("_")),
    )
    return code
