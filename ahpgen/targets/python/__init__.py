"""The Python target: a package of dataclasses and codecs that needs only the standard library."""

from ahpgen import ir
from ahpgen.backend.python.package import package_files
from ahpgen.backend.python.syntax import literal
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.python.calls import CallsModule
from ahpgen.targets.python.codecs import CodecModule
from ahpgen.targets.python.dispatch import DispatchModule
from ahpgen.targets.python.imports import import_lines, sorted_exports, sorted_names
from ahpgen.targets.python.models import ModelModule
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.tables import TablesModule

_RUNTIME_EXPORTS = {
    "._api": ["decode", "dumps", "encode", "loads"],
    "._errors": ["DecodeError", "EncodeError"],
    "._hooks": ["AsWire"],
    "._runtime": ["UNSET", "UnknownVariant", "Unset", "WireModel", "WireMethod"],
}


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    names = Names(protocol)
    templates = Templates("python", options, {"py": literal})
    code = _models(names, templates) | _codecs(names, templates)
    formatter = options.settings.get("formatter", "ruff")
    return package_files(code, formatter, protocol, options, templates)


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)


def _models(names: Names, templates: Templates) -> Files:
    code = templates.runtime(f"# {HEADER}\n", secret_tables(names.protocol, literal))
    exports = {module: [*found] for module, found in _RUNTIME_EXPORTS.items()}
    for module in names.contents:
        models = ModelModule(module, names)
        code[f"{module}.py"] = templates.render("models.py.j2", module=models)
        exports[f".{module}"] = models.exports
    if (tables := TablesModule(names)).tables:
        code["tables.py"] = templates.render("tables.py.j2", module=tables)
        exports[".tables"] = [table.name for table in tables.tables]
    if names.senders:
        # The package does not import it, so only those who send requests pay for it.
        code["calls.py"] = templates.render("calls.py.j2", module=CallsModule(names))
    code["__init__.py"] = templates.render(
        "init.py.j2",
        imports=import_lines({**exports, "._hooks": [*exports["._hooks"], "_link"]}),
        exports=sorted_exports(name for each in exports.values() for name in each),
        modules=sorted(names.contents),
    )
    return code


def _codecs(names: Names, templates: Templates) -> Files:
    views = [CodecModule(module, names) for module in names.contents]
    used = (each for each in views if each.structs or each.aliases or each.values)
    modules = {each.name: templates.render("codecs/models.py.j2", module=each) for each in used}
    modules["dispatch"] = templates.render("codecs/dispatch.py.j2", module=DispatchModule(names))
    modules["__init__"] = templates.render("codecs/init.py.j2", modules=sorted_names(modules))
    return {f"_codecs/{name}.py": text for name, text in modules.items()}
